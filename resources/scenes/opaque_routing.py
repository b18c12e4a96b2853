"""Opaque models in the opaque list.

raylib leaves blending on, so everything goes to the translucent list, where hidden pixels are shaded too. The fork
turns it off around an opaque, textured DCMesh. With the switch off, the planets move from OP to TR.

Switch: opaque_routing
"""

from raylib import *

InitWindow(640, 480, "Opaque models in the opaque list")
SetFrameCount(120)
planet = LoadModelWithStrips(GenMeshSphere(1, 10, 16), weld=True)
bands = LoadTextureFromImage(GenImageChecked(64, 64, 64, 6, BEIGE, ORANGE))
planet.materials[0].maps[MATERIAL_MAP_DIFFUSE].texture = bands

while not WindowShouldClose():
    BeginDrawing()
    ClearBackground((8, 8, 24))
    BeginMode3D(Camera3D((0, 2, 9), (0, 0, 0)))
    for distance in (0, 3, 4.5):
        angle = distance + 3 * GetTime() / (1 + distance)
        DrawModel(planet, (distance * sinf(angle), 0, distance * cosf(angle)), 0.5 if distance else 2, WHITE)
    EndMode3D()
    EndDrawing()
