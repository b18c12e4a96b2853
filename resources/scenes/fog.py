"""Changing fog between scenes.

Fog lives in registers that the frame before is still rendering with. The fork queues a change until that frame is
done. With the switch off it is written at once, under a frame that was meant to have the old fog.

Switch: deferred_fog
"""

from raylib import *

InitWindow(640, 480, "Changing fog between scenes")
SetFrameCount(120)

while not WindowShouldClose():
    BeginDrawing()
    fog = ColorFromHSV(200 + 3 * GetFrameNumber(), 0.35, 0.9)
    glKosQueueFogTableLinear(1, fog.r / 255, fog.g / 255, fog.b / 255, 0, 40)
    ClearBackground(fog)
    BeginMode3D(Camera3D((0, 2, 4), (0, 1.5, -10), fovy=60))
    glEnable(GL_FOG)
    DrawPlane((0, 0, -24), (60, 52), DARKGREEN)
    for pillar in range(16):
        DrawCube((3 if pillar % 2 else -3, 2, -5 * (pillar // 2) - 2), 1, 4, 1, MAROON)
    EndMode3D()
    glDisable(GL_FOG)
    EndDrawing()
