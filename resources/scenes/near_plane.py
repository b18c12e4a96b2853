"""Clipping at the near plane.

The camera flies through a tunnel whose walls cross the near plane. The fork's edge formula nudges each new vertex
towards the visible side, so flipping the switch moves the clipped vertices and nothing else.

Switch: clip_edge
"""

import numpy as np
from raylib import *

InitWindow(640, 480, "Clipping at the near plane")
SetFrameCount(120)
tiles = LoadTextureFromImage(GenImageChecked(64, 64, 8, 8, ORANGE, MAROON))
WALL = np.array([(-2, -2, 0), (2, -2, 0), (2, -2, -8), (-2, -2, -8)])

while not WindowShouldClose():
    BeginDrawing()
    ClearBackground(BLACK)
    travelled = 1 + 3 * GetTime()
    BeginMode3D(Camera3D((0.5, -1, -travelled), (0, -0.5, -travelled - 5), fovy=70))
    for side in range(4):
        rlRotatef(90, 0, 0, 1)
        rlSetTexture(tiles.id)
        rlBegin(RL_QUADS)
        for section in range(6):
            shade = ColorBrightness(WHITE, -section / 7 - side % 2 / 5)
            rlVertices(WALL - (0, 0, 8 * section), [(0, 0), (1, 0), (1, 2), (0, 2)], shade)
        rlEnd()
        rlSetTexture(0)
    EndMode3D()
    EndDrawing()
