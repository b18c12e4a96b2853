"""A HUD over a render-to-texture pass.

The world is rendered to a texture, which the screen's pass then draws. glKosFlushToTexture does not flush the batcher,
so the sign that was meant for the texture lands on the screen. The switch flushes first, and puts it in the picture.

Switch: flush_on_direct_gl
"""

from raylib import *

InitWindow(640, 480, "A HUD over a render-to-texture pass")
SetFrameCount(120)
target = Texture2D(glGenTextures(1), 1024, 512)  # KOS always renders 640x480.
glBindTexture(GL_TEXTURE_2D, target.id)
glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB565_KOS, 1024, 512, 0, GL_RGB, GL_UNSIGNED_SHORT_5_6_5, bytes(2 * 1024 * 512))
SetTextureFilter(target, TEXTURE_FILTER_BILINEAR)
camera = Camera3D((4, 3, 5), (0, 0.5, 0))

while not WindowShouldClose():
    UpdateCamera(camera, CAMERA_ORBITAL)
    BeginDrawing()
    ClearBackground(SKYBLUE)
    BeginMode3D(camera)
    DrawPlane((0, 0, 0), (6, 6), LIME)
    DrawCylinder((0, 0, 0), 0, 1.2, 2.5, 4, MAROON)
    EndMode3D()
    DrawText("CAMERA 1", 20, 20, 40, GOLD)
    glKosFlushToTexture(glKosTextureData(target.id), target.width, target.height)

    ClearBackground((24, 28, 44))
    DrawTexturePro(target, (0, 0, 640, 480), (120, 90, 400, 300), (0, 0), 0, WHITE)
    DrawText("The HUD is always on top", 130, 360, 20, WHITE)
    EndDrawing()
