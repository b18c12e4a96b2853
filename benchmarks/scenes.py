"""The benchmark's scenes. Each sets up, and returns the function that draws a frame from its number."""

import numpy as np

from dcinspect.core.scene import raylib as rl

CHANCE = np.random.default_rng


def noise(size, seed, channels=4):
    texels = CHANCE(seed).integers(0, 256, (size // 4, size // 4, channels), np.uint8).repeat(4, 0).repeat(4, 1)
    texture = rl.LoadTextureFromImage(rl.Image(texels))
    rl.SetTextureFilter(texture, rl.TEXTURE_FILTER_BILINEAR)
    return texture


def camera(frame, height=6):
    return rl.Camera3D((14 * np.sin(frame / 40), height, 14 * np.cos(frame / 40)), (0, 1, 0), fovy=60)


def quads(texture, corners, repeats=1):
    rl.rlSetTexture(texture.id)
    rl.rlBegin(rl.RL_QUADS)
    rl.rlVertices(corners, repeats * np.array([(0, 0), (0, 1), (1, 1), (1, 0)]), rl.WHITE)
    rl.rlEnd()
    rl.rlSetTexture(0)


def ground(texture):
    """3,200 triangles of hills."""
    cells = np.indices((40, 40)).reshape(2, -1, 1) + np.array([(0, 0, 1, 1), (0, 1, 1, 0)])[:, None]
    x, z = 2.0 * cells - 40
    quads(texture, np.stack([x, 0.4 * np.sin(x / 3) * np.cos(z / 2), z], -1))


def cards(texture, count, size):
    """Upright quads, in no order, which face every way."""
    chance = CHANCE(count)
    feet, turns = chance.uniform((-9, 0, -9), (9, 3, 9), (count, 1, 3)), chance.uniform(0, np.pi, (count, 1))
    across, up = size * np.array([-0.5, -0.5, 0.5, 0.5]), np.tile([size, 0, 0, size], (count, 1))
    rl.rlDisableBackfaceCulling()
    quads(texture, feet + np.stack([across * np.cos(turns), up, across * np.sin(turns)], -1))


def in_3d(draw, height=6):
    def draw_frame(frame):
        rl.BeginMode3D(camera(frame, height))
        draw(frame)
        rl.EndMode3D()

    return draw_frame


def opaque_ground(texture):
    rl.rlDisableColorBlend()
    ground(texture)
    rl.rlDrawRenderBatchActive()
    rl.rlEnableColorBlend()


def smoke():
    """600 blended cards over hills, for autosort."""
    grass, puff = noise(128, 1, 3), noise(64, 2)
    return in_3d(lambda frame: (opaque_ground(grass), cards(puff, 600, 1.6)))


def mipmaps():
    """Mipmapped hills and cards, from low down."""
    textures = noise(256, 3, 3), noise(128, 4, 3)
    for texture in textures:
        rl.GenTextureMipmaps(texture)
        rl.SetTextureFilter(texture, rl.TEXTURE_FILTER_BILINEAR)
    return in_3d(lambda frame: (opaque_ground(textures[0]), cards(textures[1], 200, 1.5)), height=3)


def foliage():
    """800 alpha-tested cards over hills."""
    grass, leaves = noise(128, 5, 3), noise(64, 6)
    rl.glAlphaFunc(rl.GL_GREATER, 0.5)

    def draw(frame):
        opaque_ground(grass)
        rl.rlDisableColorBlend()
        rl.glEnable(rl.GL_ALPHA_TEST)
        cards(leaves, 800, 1.6)
        rl.rlDrawRenderBatchActive()
        rl.glDisable(rl.GL_ALPHA_TEST)

    return in_3d(draw)


def monitor():
    """Hills and cards rendered to a texture, which fills the screen under a line of text."""
    grass, puff, target = noise(128, 7, 3), noise(64, 8), rl.Texture2D(rl.glGenTextures(1), 1024, 512)
    rl.glBindTexture(rl.GL_TEXTURE_2D, target.id)
    size = 1024, 512, 0
    rl.glTexImage2D(rl.GL_TEXTURE_2D, 0, rl.GL_RGB565_KOS, *size, rl.GL_RGB, rl.GL_UNSIGNED_SHORT_5_6_5, bytes(1 << 20))
    rl.SetTextureFilter(target, rl.TEXTURE_FILTER_BILINEAR)
    world = in_3d(lambda frame: (opaque_ground(grass), cards(puff, 200, 1.5)))

    def draw(frame):
        world(frame)
        rl.glKosFlushToTexture(rl.glKosTextureData(target.id), target.width, target.height)
        rl.DrawTexturePro(target, (0, 0, 640, 480), (0, 0, 640, 480), (0, 0), 0, rl.WHITE)
        rl.DrawText(f"CAMERA 1, FRAME {frame}", 20, 20, 20, rl.WHITE)

    return draw


def game():
    """About 10,000 calls of a 2D game: sprites from four textures, panels and text."""
    textures, places = [noise(32, seed) for seed in range(4)], CHANCE(9).uniform(0, (600, 440), (520, 2))

    def draw(frame):
        for index, (x, y) in enumerate((places + 9 * np.sin(places[::-1] + frame / 9)).tolist()):
            rl.DrawTextureV(textures[index // 13 % 4], (x, y), rl.WHITE)
        for row in range(10):
            rl.DrawRectangle(8, 8 + 24 * row, 220, 22, (0, 0, 0, 160))
            rl.DrawText(f"Player {row}: {frame * 37 * row:07}", 12, 10 + 24 * row, 20, rl.WHITE)

    return draw


def models(lit=False):
    """100 models of about 400 triangles, half of them with DCMesh strips."""
    shapes = (
        rl.LoadModelWithStrips(rl.GenMeshTorus(0.4, 1, 20, 10), True),
        rl.LoadModelFromMesh(rl.GenMeshSphere(0.5, 14, 14)),
    )
    for shape in shapes:
        rl.SetMaterialTexture(shape.materials[0], rl.MATERIAL_MAP_DIFFUSE, noise(64, 10, 3))
    places = CHANCE(11).uniform((-6, 0, -6), (6, 4, 6), (100, 3)).tolist()

    def draw(frame):
        for cap in (rl.GL_LIGHTING, rl.GL_LIGHT0, rl.GL_LIGHT1) * lit:
            rl.glEnable(cap)
        for index, place in enumerate(places):
            rl.DrawModelEx(shapes[index % 2], place, (1, 0.4, 0.2), 3 * frame + index, (1, 1, 1), rl.WHITE)

    return in_3d(draw)


def lit_models():
    """The same under two lights."""
    return models(lit=True)


def title():
    """A few hundred calls."""
    return lambda frame: rl.DrawText(f"Press start {frame}", 200, 220, 20, rl.WHITE)
