"""Mipmaps on a distant floor.

The fork's GenTextureMipmaps has GLdc make the smaller levels, and the floor fades to an even blue. With the switch
off it makes none, and the distance shimmers.

Switch: mipmaps
"""

from raylib import *

InitWindow(640, 480, "Mipmaps on a distant floor")
SetFrameCount(120)
image = GenImageChecked(128, 128, 8, 8, RAYWHITE, DARKBLUE)
ImageFormat(image, PIXELFORMAT_UNCOMPRESSED_R8G8B8)  # GLdc's mipmaps of RGBA textures have the wrong colours.
floor = LoadTextureFromImage(image)
GenTextureMipmaps(floor)
SetTextureFilter(floor, TEXTURE_FILTER_BILINEAR)

while not WindowShouldClose():
    BeginDrawing()
    ClearBackground(SKYBLUE)
    BeginMode3D(Camera3D((0, 2, -GetTime()), (0, 0, -8 - GetTime()), fovy=60))
    rlSetTexture(floor.id)
    rlBegin(RL_QUADS)
    corners = [(-80, 0, -2.1), (80, 0, -2.1), (80, 0, -160), (-80, 0, -160)]
    rlVertices(corners, [(0, 0), (20, 0), (20, 20), (0, 20)], WHITE)
    rlEnd()
    rlSetTexture(0)
    EndMode3D()
    EndDrawing()
