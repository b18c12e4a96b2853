"""Where GLdc puts mip levels, and how glGenerateMipmap averages them (framebuffer.c)."""

from __future__ import annotations

import numpy as np

from dcinspect.core.gldc.texture_formats import Format
from dcinspect.core.pvr2 import header
from dcinspect.core.pvr2.texture import mip_offset

_SIDES = {1 << n for n in range(11)}
_CHANNELS_565, _CHANNELS_1555 = ((11, 5), (5, 6), (0, 5)), ((10, 5), (5, 5), (0, 5))


def level_offset(stored: Format, side: int) -> int:
    """The byte at which the level with this side starts."""
    if side not in _SIDES:
        return 0
    return mip_offset(side) // 4 if stored.vq else mip_offset(side) * stored.texel_bytes


def _halved(texels: np.ndarray, stored: Format) -> np.ndarray:
    """Four consecutive twiddled texels are a square. GLdc takes 4444 texels for 1555, and an index is not averaged."""
    squares = texels.reshape(-1, 4)
    if stored.paletted:
        return squares[:, 0]
    is_565 = stored.pixels == header.RGB565
    result = np.zeros(len(squares), np.uint16) if is_565 else squares.max(axis=1) & 0x8000
    for shift, width in _CHANNELS_565 if is_565 else _CHANNELS_1555:
        result |= (squares >> shift & (1 << width) - 1).sum(axis=1, dtype=np.uint16) >> 2 << shift
    return result


def smaller_levels(level: np.ndarray, stored: Format) -> np.ndarray:
    """From the bytes of level 0, those of all the others, smallest first."""
    levels = [level if stored.paletted else level.view("<u2")]
    while len(levels[0]) > 1:
        levels.insert(0, _halved(levels[0], stored))
    return np.concatenate(levels[:-1])
