"""200 sprites, one submission.

The batcher turns 200 DrawTexture calls into one GLdc submission with one header. Without it, each sprite is a
submission of its own.

Switch: batcher
"""

from raylib import *

InitWindow(640, 480, "200 sprites, one submission")
SetFrameCount(120)
sprite = LoadTextureFromImage(GenImageChecked(16, 16, 4, 4, WHITE, GRAY))

while not WindowShouldClose():
    BeginDrawing()
    ClearBackground((24, 28, 44))
    for index in range(200):
        row, column = divmod(index, 20)
        wave = 12 * sinf(3 * GetTime() + column / 3)
        DrawTexture(sprite, 26 + 30 * column, 60 + 38 * row + wave, ColorFromHSV(1.8 * index, 0.6, 1))
    EndDrawing()
