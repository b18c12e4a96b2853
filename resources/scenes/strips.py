"""A model as DCMesh strips.

With its sidecar the torus is a few long strips. With the switch off it is separate triangles, with about three times
the vertices to transform and store.

Switch: dcmesh
"""

from raylib import *

InitWindow(640, 480, "A model as DCMesh strips")
SetFrameCount(120)
torus = LoadModelWithStrips(GenMeshTorus(0.4, 4, 32, 16), weld=True)
checks = LoadTextureFromImage(GenImageChecked(128, 128, 8, 16, GOLD, MAROON))
SetMaterialTexture(torus.materials[0], MATERIAL_MAP_DIFFUSE, checks)

while not WindowShouldClose():
    BeginDrawing()
    ClearBackground((24, 28, 44))
    BeginMode3D(Camera3D((0, 4, 7), (0, 0, 0)))
    DrawModelEx(torus, (0, 0, 0), (1, 0.4, 0.2), 20 + 90 * GetTime(), (1, 1, 1), WHITE)
    EndMode3D()
    EndDrawing()
