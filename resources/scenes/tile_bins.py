"""Running out of tile bins.

A quad is listed in every tile of its bounding box, so 280 thin beams from corner to corner fill all 300 tiles. They
fit in the fork's four overflow sets. With the switch off there are two, and the scene overflows.

Switch: opb_overflow
"""

from raylib import *

InitWindow(640, 480, "Running out of tile bins")
SetFrameCount(60)

while not WindowShouldClose():
    BeginDrawing()
    ClearBackground((8, 8, 24))
    for beam in range(280):
        angle = (37 + 9 * sinf(beam + GetTime())) * (1 if beam % 2 else -1)
        DrawRectanglePro((320, 240, 1100, 1.5), (550, 0), angle, Fade(ColorFromHSV(beam, 0.8, 1), 0.4))
    EndDrawing()
