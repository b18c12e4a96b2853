"""Uploading a mesh every frame.

The water is uploaded again after each change. On OpenGL 1.1 raylib does not notice that it was uploaded before, so
with the switch off each upload leaks the mesh's array of buffer ids.

Switch: reupload_guard
"""

import numpy as np
from raylib import *

InitWindow(640, 480, "Uploading a mesh every frame")
SetFrameCount(120)
mesh = GenMeshPlane(8, 8, 16, 16)
water = LoadModelFromMesh(mesh)
tiles = LoadTextureFromImage(GenImageChecked(64, 64, 4, 4, BLUE, SKYBLUE))
SetMaterialTexture(water.materials[0], MATERIAL_MAP_DIFFUSE, tiles)
distance = np.hypot(mesh.vertices[:, 0], mesh.vertices[:, 2])

while not WindowShouldClose():
    mesh.vertices[:, 1] = 0.3 * np.cos(2 * distance - 6 * GetTime())
    UploadMesh(mesh, True)
    BeginDrawing()
    ClearBackground((24, 28, 44))
    BeginMode3D(Camera3D((6, 6, 8), (0, -0.5, 0)))
    DrawModel(water, (0, 0, 0), 1, WHITE)
    EndMode3D()
    EndDrawing()
