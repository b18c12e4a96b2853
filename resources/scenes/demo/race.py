"""The demo: the end of a kart race, which is a correct program on both the fork and stock raylib.

Each frame has two passes. During the race the first renders the map to a texture. After the finish it renders the
whole world to that texture, and the results go over it.
"""

import art
import hud
from island import FINISH, LIGHTHOUSE, SIGHT, Island, ground
from karts import Kart
from raylib import *

FINISH_FRAME = 250
PRIZES = 0.95
"""The angle of the row of prizes."""
KILOMETRES_AN_HOUR = 5.2
"""For a unit a second."""
MAP_CAMERA = Camera3D((0, 120, 0), (0, 0, 0), (0, 0, -1), 330, CAMERA_ORTHOGRAPHIC)


def set_up_fog():
    """The colour comes first, because GLdc scales the table by the alpha that it already has."""
    glFogfv(GL_FOG_COLOR, [channel / 255 for channel in (*art.HAZE, 255)])
    glFogi(GL_FOG_MODE, GL_LINEAR)
    glFogf(GL_FOG_END, SIGHT)
    glFogf(GL_FOG_START, SIGHT / 2)


def switch(capability, on):
    """A direct GL call does not flush the batch, so it would also change what is waiting there."""
    rlDrawRenderBatchActive()
    (glEnable if on else glDisable)(capability)


def blend_with(destination):
    rlDrawRenderBatchActive()
    glBlendFunc(GL_SRC_ALPHA, destination)


def draw_prizes():
    for lane in (-3.4, 0, 3.4):
        rlPushMatrix()
        rlTranslatef(*Vector3(0, 1.3, 0) + ground(PRIZES, lane))
        rlRotatef(140 * GetTime() + 20 * lane, 0.5, 1, 0.3)
        DrawCube((0, 0, 0), 0.6, 0.6, 0.6, WHITE)
        DrawCube((0, 0, 0), 1.3, 1.3, 1.3, Fade(ColorFromHSV(200 + 25 * lane, 0.7, 1), 0.6))
        rlPopMatrix()


def draw_effects(camera):
    """The translucent list is drawn in the order sent, so nothing here writes depth."""
    glow = textures["glow"]
    rlDisableDepthMask()
    with Label("Lake"):
        island.draw_lake()
    with Label("Shadows"):
        for kart in karts:
            kart.draw_shadow(glow)
    if player.angle() < PRIZES + 0.1:
        with Label("Prizes"):
            draw_prizes()
    with Label("Dust"):
        for kart in karts:
            kart.draw_dust(camera, glow)
    with Label("Lights"):
        lamp = Vector3(0, 22, 0) + LIGHTHOUSE
        blend_with(GL_ONE)
        DrawBillboard(camera, glow, lamp + Vector3Normalize(camera.position - lamp) * 3, 9, (255, 220, 130, 230))
        player.draw_flames(camera, glow)
        blend_with(GL_ONE_MINUS_SRC_ALPHA)
    rlEnableDepthMask()


def draw_world(camera):
    """GLdc picks the list: opaque with blending off, punch-through with the alpha test, translucent with blending."""
    ClearBackground(art.HAZE)
    BeginMode3D(camera)
    rlDisableColorBlend()
    with Label("Sky"):
        island.draw_sky(camera)
    switch(GL_FOG, True)
    with Label("Ground"):
        island.draw_ground(camera)
    with Label("Buildings"):
        island.draw_buildings()
    with Label("Karts"):
        for kart in karts:
            kart.draw()
    with Label("Foliage"):
        switch(GL_ALPHA_TEST, True)
        island.draw_plants(camera)
        rlEnableColorBlend()
        glDisable(GL_ALPHA_TEST)
    with Label("Balloons"):
        island.draw_balloons()
    draw_effects(camera)
    EndMode3D()
    glDisable(GL_FOG)


def draw_map():
    ClearBackground((44, 92, 64))
    BeginMode3D(MAP_CAMERA)
    rlDisableColorBlend()
    island.draw_ground()
    island.draw_lake()
    for kart in karts:
        DrawCylinder(kart.position() + Vector3(0, 3 + 2 * (kart is player), 0), 0, 6, 1, 8, kart.paint)
    rlEnableColorBlend()
    EndMode3D()


def end_first_pass():
    """EndMode3D has flushed the batch, which would otherwise be left for the screen's pass."""
    target = textures["target"]
    glKosFlushToTexture(glKosTextureData(target.id), target.width, target.height)
    return target


def draw_frame():
    eye, target = player.position(0.26) + Vector3(0, 2.7, 0), player.position(-0.45) + Vector3(0, 1.1, 0)
    camera = Camera3D(eye, target, fovy=60)
    if GetFrameNumber() < FINISH_FRAME:
        with Label("Map"):
            draw_map()
        map_picture = end_first_pass()
        draw_world(camera)
        speed = Vector3Distance(player.position(), player.position(0.1)) * 10 * KILOMETRES_AN_HOUR
        with Label("HUD"):
            hud.draw_race(sorted(karts, key=Kart.angle, reverse=True), player, speed, map_picture)
    else:
        draw_world(camera)
        world_picture = end_first_pass()
        shown = min((GetFrameNumber() - FINISH_FRAME) / 20, 1)
        order = sorted(karts, key=finish_time)
        with Label("Results"):
            DrawTextureRec(world_picture, (0, 0, 640, 480), (0, 0), ColorLerp(WHITE, (150, 140, 190), shown))
            hud.draw_results(order, [finish_time(kart) for kart in order], shown)


def finish_time(kart):
    return (FINISH - kart.start) / kart.speed


InitWindow(640, 480, "Maple Lake")
SetFrameCount(300)
rlSetClipPlanes(0.5, 400)
set_up_fog()
glAlphaFunc(GL_GREATER, 0.5)
textures = art.load_textures()
island = Island(textures)
player = Kart("YOU", (236, 56, 60), 0.56, 0.35, 0)
karts = [
    Kart("JUNIPER", (56, 132, 255), 0.76, 0.295, -3),
    Kart("BRAMBLE", (255, 196, 40), 0.645, 0.31, 3),
    Kart("FERN", (168, 88, 232), 0.9, 0.245, 3.4),
    player,
]

while not WindowShouldClose():
    BeginDrawing()
    draw_frame()
    EndDrawing()
