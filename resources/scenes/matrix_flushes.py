"""Matrix changes end every batch.

DrawCube pushes a matrix, and the batcher flushes at each change, so 100 cubes are 100 submissions. The switch tries the
remedy that the fork leaves for later: it transforms vertices as they are batched.

Switch: pretransform
"""

from raylib import *

InitWindow(640, 480, "Matrix changes end every batch")
SetFrameCount(60)

while not WindowShouldClose():
    BeginDrawing()
    ClearBackground((24, 28, 44))
    BeginMode3D(Camera3D((11, 10, 13), (0, -1, 0)))
    for index in range(100):
        x, z = index % 10 - 4.5, index // 10 - 4.5
        height = 1.5 + sinf(4 * GetTime() + 0.6 * (x + z))
        DrawCube((x, height / 2, z), 0.7, height, 0.7, ColorFromHSV(190 + 50 * height, 0.7, 0.5 + height / 5))
    EndMode3D()
    EndDrawing()
