"""The demo's pixel art, painted from noise and a few shapes."""

import numpy as np
from raylib import *

HAZE = (250, 196, 160)
"""The colour of the fog and of the horizon."""
TREES = [(0, 0, 64, 96), (64, 0, 64, 96), (128, 0, 64, 96), (192, 0, 64, 96)]
PLANTS = [(32 * column, 96, 32, 32) for column in range(8)]
"""Places in the foliage atlas."""

rng = np.random.default_rng(7)
_BAYER = np.array([[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]]) / 16
_BARK = [(58, 34, 40), (92, 56, 48), (128, 82, 56)]
_GREENS = [(28, 72, 62), (44, 106, 64), (82, 144, 64), (148, 184, 76)]
_CROWNS = (
    [(92, 28, 52), (156, 40, 48), (212, 68, 48), (244, 124, 64)],
    [(132, 60, 44), (200, 104, 40), (240, 156, 48), (255, 208, 92)],
    _GREENS,
)


def noise(width, height, across, down=None):
    """Smooth values from 0 to 1 that tile, with `across` by `down` bumps."""
    values = rng.random((down or across, across))
    for axis, size in enumerate((height, width)):
        place = np.arange(size) * values.shape[axis] / size
        cell, share = place.astype(int), np.expand_dims(place % 1, 1 - axis)
        before, after = values.take(cell, axis), values.take(cell + 1, axis, mode="wrap")
        values = before + (after - before) * share * share * (3 - 2 * share)
    return values


def paint(level, palette, dither=0.6):
    """RGBA for levels from 0 to 1, with an ordered dither between the palette's colours."""
    y, x = np.indices(level.shape)
    index = np.clip(level * len(palette) + dither * (_BAYER[y % 4, x % 4] - 0.5), 0, len(palette) - 1)
    return np.array([(*color, 255)[:4] for color in palette], np.uint8)[index.astype(int)]


def grain(side, palette):
    level = 0.35 * noise(side, side, 4) + 0.35 * noise(side, side, 16) + 0.3 * rng.random((side, side))
    return paint(1.6 * level - 0.3, palette, 0)


def road():
    pixels = grain(128, [(78, 72, 92), (88, 82, 100), (96, 90, 106), (108, 100, 114)])
    y, x = np.indices((128, 128))
    from_edge = np.minimum(x, 127 - x)
    pixels[(abs(from_edge - 38) < 7) & (rng.random((128, 128)) < 0.4), :3] = (72, 66, 86)
    pixels[(from_edge == 12) | (from_edge == 13), :3] = (232, 224, 216)
    pixels[(from_edge == 63) & (y % 64 < 30), :3] = (255, 212, 96)
    pixels[from_edge < 9, :3] = (244, 236, 228)
    pixels[(from_edge < 9) & (y % 32 < 16), :3] = (216, 52, 56)
    return pixels


def stone():
    pixels = grain(32, [(140, 120, 124), (168, 148, 140), (196, 176, 156)])
    y, x = np.indices((32, 32))
    pixels[(y % 8 == 7) | ((x + y // 8 * 8) % 16 == 0), :3] = (92, 76, 92)
    return pixels


def stripes(first, second):
    """Bricks, painted in two bands."""
    bands = np.where(np.indices((32, 32, 1))[0] < 16, first, second)
    return bands * (0.8 + 0.2 * stone()[..., :1] / 196)


def signs():
    """A chequered banner above a board of chevrons."""
    y, x = np.indices((32, 32))
    chequers = paint((x // 4 + y // 4) % 2, [(32, 28, 44), (248, 244, 236)], 0)
    chevrons = paint((x - abs(y - 23.5)) // 8 % 2, [(255, 204, 48), (40, 36, 60)], 0)
    return np.where(y[..., None] < 16, chequers, chevrons)


def water():
    ripples = 0.6 * noise(64, 64, 6, 8) + 0.4 * noise(64, 64, 16)
    return paint(
        1.5 * ripples - 0.3, [(34, 102, 170, 204), (51, 136, 187, 204), (68, 170, 204, 204), (204, 238, 238, 238)]
    )


def sky():
    """Half a turn of the horizon, which is 40 rows above the bottom."""
    y, x = np.indices((256, 1024))
    dusk = np.array([(52, 72, 152), (96, 104, 184), (176, 132, 188), (244, 164, 160), HAZE])
    shades = np.stack([np.interp(np.linspace(0, 4, 14), range(5), channel) for channel in dusk.T], axis=1)
    pixels = paint((y - 20) / 185, shades, 1)
    pixels[np.hypot(x - 800, y - 136) < 21, :3] = (255, 244, 208)
    cloud = 0.55 * noise(1024, 256, 11, 14) + 0.3 * noise(1024, 256, 40, 36) + 0.15 * noise(1024, 256, 128, 85)
    cloud -= np.clip((y - 120) / 220, 0, 1)
    lit = paint(0.5 + 5 * (cloud - np.roll(cloud, -3, 0)), [(200, 148, 192), (244, 180, 184), (255, 228, 204)])
    pixels[cloud > 0.63] = lit[cloud > 0.63]
    for peak, bumps, color in ((84, 11, (176, 132, 184)), (54, 17, (144, 112, 168))):
        ridge = 1 - abs(2 * noise(1024, 1, bumps, 1) - 1)
        height = peak * (0.3 + 0.58 * ridge + 0.12 * noise(1024, 1, 90, 1))
        slope = paint((y - 150) / 50, np.linspace(color, HAZE, 9), 1)
        pixels[y > 216 - height] = slope[y > 216 - height]
    return pixels


def add_clump(pixels, center, radius, palette):
    """A ragged ball of leaves, lit from the top left."""
    y, x = np.indices(pixels.shape[:2])
    right, down = (x - center[0]) / radius, (y - center[1]) / radius
    leaves = noise(pixels.shape[1], pixels.shape[0], pixels.shape[1] // 2, pixels.shape[0] // 2)
    inside = np.hypot(right, down) < 0.75 + 0.4 * leaves
    pixels[inside] = paint(0.25 - 0.2 * right - 0.36 * down + 0.5 * leaves, palette, 0)[inside]


def trunk():
    pixels = np.zeros((96, 64, 4), np.uint8)
    y, x = np.indices((96, 64))
    aside = x - 32 - 1.5 * np.sin(y / 9)
    inside = (abs(aside) < 2.5 + np.maximum(y - 86, 0) / 3) & (y > 40)
    pixels[inside] = paint(0.5 - aside / 7, _BARK)[inside]
    return pixels


def maple(palette):
    pixels = trunk()
    for center in [(32, 50), (16, 56), (48, 56), (13, 42), (50, 40), (32, 16), (21, 26), (43, 25), (38, 44), (24, 40)]:
        add_clump(pixels, center, rng.uniform(10, 11.5), palette)
    return pixels


def pine():
    pixels = trunk()
    y, x = np.indices((96, 64))
    for top in (52, 39, 26, 13, 2):
        needles = rng.random((96, 64))
        inside = (abs(x - 32) < (y - top) * (0.45 + top / 110) + needles) & (y < top + 25 + 4 * needles[:1])
        level = 0.45 - (x - 32) / 60 + (y - top - 18) / 50 + 0.25 * needles - 0.15
        pixels[inside] = paint(level, [(20, 52, 60), (28, 80, 72), (48, 116, 80), (100, 156, 88)], 0)[inside]
    return pixels


def tuft(petals):
    pixels = np.zeros((32, 32, 4), np.uint8)
    for blade in range(13):
        lean, height = rng.uniform(-9, 9), int(rng.integers(12, 27))
        for step in range(height):
            x, y = int(16 + lean * (0.5 + 0.8 * (step / height) ** 2)), 31 - step
            pixels[y, x : x + 2] = (*_GREENS[1 + step * 3 // height], 255)
        if petals and blade % 2:
            pixels[y - 1 : y + 2, x - 2 : x + 3] = pixels[y - 2 : y + 3, x - 1 : x + 2] = (*petals, 255)
            pixels[y, x] = (255, 200, 48, 255)
    return pixels


def bush(palette):
    pixels = np.zeros((32, 32, 4), np.uint8)
    for center in [(16, 15), (9, 24), (22, 24)]:
        add_clump(pixels, center, 7.5, palette)
    return pixels


def foliage():
    trees = [*map(maple, _CROWNS), pine()]
    petals = (None, None, None, (255, 248, 240), (255, 128, 168), (255, 224, 80))
    plants = [*map(tuft, petals), bush(_GREENS), bush(_CROWNS[1])]
    return np.vstack([np.hstack(trees), np.hstack(plants)])


def load_solid(pixels, mipmaps=True):
    """An RGB565 texture. glGenerateMipmap is GLdc's own, so it works on stock raylib too."""
    texture = LoadTextureFromImage(Image(pixels[..., :3]))
    if mipmaps:
        glBindTexture(GL_TEXTURE_2D, texture.id)
        glGenerateMipmap(GL_TEXTURE_2D)
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST_MIPMAP_NEAREST)
        glBindTexture(GL_TEXTURE_2D, 0)
    return texture


def load_target():
    """KOS always renders 640x480, so a target is 1024x512, and it must not be twiddled."""
    target = Texture2D(glGenTextures(1), 1024, 512)
    glBindTexture(GL_TEXTURE_2D, target.id)
    blank = bytes(2 * target.width * target.height)
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB565_KOS, 1024, 512, 0, GL_RGB, GL_UNSIGNED_SHORT_5_6_5, blank)
    SetTextureFilter(target, TEXTURE_FILTER_BILINEAR)
    return target


def load_textures():
    glow = LoadTextureFromImage(GenImageGradientRadial(32, 32, 0.1, WHITE, Fade(WHITE, 0)))
    SetTextureFilter(glow, TEXTURE_FILTER_BILINEAR)
    return {
        "glow": glow,
        "road": load_solid(road()),
        "grass": load_solid(grain(64, [(72, 124, 60), (92, 148, 60), (112, 164, 64), (148, 184, 72)])),
        "sand": load_solid(grain(64, [(212, 176, 128), (228, 196, 140), (240, 212, 160)])),
        "stone": load_solid(stone()),
        "stripes": load_solid(stripes((224, 60, 56), (255, 248, 236))),
        "balloon": load_solid(stripes((40, 168, 200), (255, 232, 128))),
        "signs": load_solid(signs(), mipmaps=False),
        "sky": load_solid(sky(), mipmaps=False),
        "water": LoadTextureFromImage(Image(water())),
        "foliage": LoadTextureFromImage(Image(foliage())),
        "target": load_target(),
    }
