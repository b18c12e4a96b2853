"""The position, UV and colour path.

These arrays have the layout that the fork's GLdc has a loop of its own for. With the switch off, the same vertices
take the older fast path, which also visits normals and second texture coordinates.

Switch: puc_fast_path
"""

import numpy as np
from raylib import *

InitWindow(640, 480, "The position, UV and colour path")
SetFrameCount(120)
cloth = LoadTextureFromImage(GenImageChecked(64, 64, 8, 8, WHITE, SKYBLUE))
cells = np.indices((32, 24)).reshape(2, -1, 1).transpose(1, 2, 0)
uv = ((cells + np.array([(0, 0), (0, 1), (1, 1), (1, 0)])) / (32, 24)).reshape(-1, 2)

while not WindowShouldClose():
    wave = np.sin(9 * uv[:, 0] + 3 * uv[:, 1] - 5 * GetTime())
    positions = np.column_stack([80 + 480 * uv[:, 0], 80 + 320 * uv[:, 1] + 24 * wave * uv[:, 0], 0 * wave])
    colors = np.column_stack([200 + 55 * wave] * 3 + [np.full(len(uv), 255)])
    BeginDrawing()
    ClearBackground((24, 28, 44))
    rlEnableTexture(cloth.id)
    for array in (GL_VERTEX_ARRAY, GL_TEXTURE_COORD_ARRAY, GL_COLOR_ARRAY):
        glEnableClientState(array)
    glVertexPointer(3, GL_FLOAT, 0, positions)
    glTexCoordPointer(2, GL_FLOAT, 0, uv)
    glColorPointer(GL_BGRA, GL_UNSIGNED_BYTE, 0, colors)
    glDrawArrays(GL_QUADS, 0, len(uv))
    EndDrawing()
