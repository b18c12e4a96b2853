"""The default font's atlas: the size and format of raylib's, with our own glyphs and a white patch for shapes."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from dcinspect.core.scene.glyphs import GLYPHS
from dcinspect.core.scene.images import Image
from dcinspect.core.scene.recording import current
from dcinspect.core.scene.sprites import texcoords_of
from dcinspect.core.scene.structs import Numbers, Rectangle, Texture2D
from dcinspect.core.scene.textures import LoadTextureFromImage

DEFAULT_SIZE = 10
_ATLAS_SIDE = 128
_CELL_WIDTH, _CELL_HEIGHT = 8, 12
_WHITE_SIDE = 8
"""The white square in the atlas's last corner. Shapes use its middle, so that filtering never leaves it."""


@dataclass
class Font:
    baseSize: int
    texture: Texture2D
    recs: dict[str, Rectangle]
    """Each character's place in the texture. It must have "?", which stands for those that it lacks."""


def SetShapesTexture(texture: Texture2D, source: Numbers) -> None:
    state = current().state
    state.shapes_texture, state.shapes_corners = texture.id, tuple(texcoords_of(texture, source))


def load_default_font() -> None:
    pixels = np.full((_ATLAS_SIDE, _ATLAS_SIDE, 4), (255, 255, 255, 0), np.uint8)
    places = {}
    for index, (character, art) in enumerate(GLYPHS.items()):
        row, column = divmod(index, _ATLAS_SIDE // _CELL_WIDTH)
        x, y = column * _CELL_WIDTH + 1, row * _CELL_HEIGHT + 1
        ink = np.array([list(line) for line in art.split()]) == "#"
        pixels[y + 1 : y + 1 + ink.shape[0], x : x + ink.shape[1], 3] = 255 * ink
        places[character] = Rectangle(x, y, ink.shape[1], DEFAULT_SIZE)
    pixels[-_WHITE_SIDE:, -_WHITE_SIDE:] = 255
    texture = LoadTextureFromImage(Image(pixels))
    current().state.font = Font(DEFAULT_SIZE, texture, places)
    middle = _ATLAS_SIDE - _WHITE_SIDE * 3 // 4
    SetShapesTexture(texture, (middle, middle, _WHITE_SIDE // 2, _WHITE_SIDE // 2))
