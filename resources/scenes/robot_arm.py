"""SH4ZAM's 16-bit angles.

SH4ZAM's MatrixRotateZ cuts its angle to a 65536th of a turn. Along a chain of 60 joints the errors add up, and with
the switch on the tip of the arm moves by about a pixel.

Switch: sh4zam
"""

from raylib import *

InitWindow(640, 480, "SH4ZAM's 16-bit angles")
SetFrameCount(60)

while not WindowShouldClose():
    BeginDrawing()
    ClearBackground((24, 28, 44))
    joint = MatrixTranslate(30, 150, 0)
    for link in range(60):
        bend = 0.012 + 0.01 * sinf(link / 6 + 2 * GetTime())
        joint = MatrixMultiply(MatrixMultiply(MatrixRotateZ(bend), MatrixTranslate(10, 0, 0)), joint)
        rlPushMatrix()
        rlMultMatrixf(MatrixToFloat(joint))
        DrawRectangle(0, link // 6 - 14, 9, 28 - link // 3, ColorFromHSV(6 * link, 0.6, 1))
        rlPopMatrix()
    EndDrawing()
