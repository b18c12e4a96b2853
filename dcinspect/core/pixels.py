"""Client pixel data as the full-colour RGBA that desktop OpenGL would make of it."""

from __future__ import annotations

import numpy as np

from dcinspect.core import gl

_ONE = -1
_SWIZZLES = {
    gl.RED: (0, None, None, _ONE),
    gl.ALPHA: (_ONE, _ONE, _ONE, 0),
    gl.LUMINANCE: (0, 0, 0, _ONE),
    gl.INTENSITY: (0, 0, 0, 0),
    gl.LUMINANCE_ALPHA: (0, 0, 0, 1),
    gl.RGB: (0, 1, 2, _ONE),
    gl.BGR: (2, 1, 0, _ONE),
    gl.RGBA: (0, 1, 2, 3),
    gl.BGRA: (2, 1, 0, 3),
}
"""Which component of the source each of R, G, B and A is. An alpha texture is white, which is how it modulates."""
_PACKED = {
    gl.UNSIGNED_SHORT_5_6_5: ((11, 5), (5, 6), (0, 5)),
    gl.UNSIGNED_SHORT_5_6_5_REV: ((0, 5), (5, 6), (11, 5)),
    gl.UNSIGNED_SHORT_4_4_4_4: ((12, 4), (8, 4), (4, 4), (0, 4)),
    gl.UNSIGNED_SHORT_4_4_4_4_REV: ((0, 4), (4, 4), (8, 4), (12, 4)),
    gl.UNSIGNED_SHORT_5_5_5_1: ((11, 5), (6, 5), (1, 5), (0, 1)),
    gl.UNSIGNED_SHORT_1_5_5_5_REV: ((0, 5), (5, 5), (10, 5), (15, 1)),
}
"""The shift and width of each component in a 16-bit pixel."""


def rgba_pixels(data: np.ndarray, width: int, height: int, source: int, kind: int) -> np.ndarray | None:
    """uint8 (height, width, 4) from tightly packed rows. None for indices, other types, or too little data."""
    swizzle = _SWIZZLES.get(source)
    if swizzle is None or min(width, height) <= 0:
        return None
    count = 1 + max(index for index in swizzle if index is not None)
    if kind in (gl.UNSIGNED_BYTE, gl.BYTE, gl.UNSIGNED_INT_8_8_8_8_REV) and len(data) >= width * height * count:
        components = list(data[: width * height * count].reshape(-1, count).T)
    elif len(_PACKED.get(kind, ())) == count and len(data) >= 2 * width * height:
        words = data[: 2 * width * height].view("<u2").astype(np.uint32)
        components = [
            ((words >> shift) % (1 << bits) * 510 // ((1 << bits) - 1) + 1) // 2 for shift, bits in _PACKED[kind]
        ]
    else:
        return None
    rgba = np.zeros((width * height, 4), np.uint8)
    for channel, index in enumerate(swizzle):
        if index is not None:
            rgba[:, channel] = 255 if index == _ONE else components[index]
    return rgba.reshape(height, width, 4)
