"""Punch-through and its boxes.

The PowerVR2 does not discard a texel that fails the alpha test: it blends it with an alpha of 0. With the switch off
the headers say ONE/ZERO, and each tree stands in a box.

Switch: pt_blend
"""

from raylib import *

InitWindow(640, 480, "Punch-through and its boxes")
SetFrameCount(120)
image = GenImageColor(64, 64, BLANK)
ImageDrawRectangle(image, 29, 36, 6, 28, BROWN)
for x, y, color in ((20, 32, DARKGREEN), (44, 32, DARKGREEN), (32, 18, LIME)):
    ImageDrawCircle(image, x, y, 15, color)
tree = LoadTextureFromImage(image)
glAlphaFunc(GL_GREATER, 0.5)
camera = Camera3D((0, 3, 11), (0, 1.5, 0))

while not WindowShouldClose():
    UpdateCamera(camera, CAMERA_ORBITAL)
    BeginDrawing()
    ClearBackground(SKYBLUE)
    BeginMode3D(camera)
    rlDisableColorBlend()
    DrawPlane((0, 0, 0), (14, 14), BEIGE)
    glEnable(GL_ALPHA_TEST)  # DrawPlane's rlPopMatrix has flushed the batch.
    for index in range(7):
        DrawBillboard(camera, tree, (4 * sinf(index * 0.9), 1.5, 4 * cosf(index * 0.9)), 3, WHITE)
    rlEnableColorBlend()
    glDisable(GL_ALPHA_TEST)
    EndMode3D()
    EndDrawing()
