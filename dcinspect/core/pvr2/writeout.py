"""Write-out: tile colours to the RGB565 of a framebuffer or render target. The vertical filter is not modelled."""

from __future__ import annotations

import numpy as np

DITHER = np.array([[5, 13, 7, 15], [9, 1, 11, 3], [6, 14, 4, 12], [10, 2, 8, 0]], np.uint16)


def pack565(image: np.ndarray, dither: bool) -> np.ndarray:
    """RGB uint8 (height, width, 3) as uint16 (height, width)."""
    height, width = image.shape[:2]
    red, green, blue = (image[..., channel].astype(np.uint16) for channel in range(3))
    if dither:
        noise = np.tile(DITHER, (height // 4 + 1, width // 4 + 1))[:height, :width]
        red, green, blue = (np.minimum(c + (noise >> shift), 255) for c, shift in ((red, 1), (green, 2), (blue, 1)))
    return red >> 3 << 11 | green >> 2 << 5 | blue >> 3


def widen(channel: np.ndarray, bits: int) -> np.ndarray:
    """The low 4 to 8 `bits` of each value as 8, by repeating the top ones."""
    channel = channel & (1 << bits) - 1
    return channel << 8 - bits | channel >> 2 * bits - 8


def unpack565(pixels: np.ndarray) -> np.ndarray:
    """uint16 (height, width) as RGB uint8 (height, width, 3)."""
    return np.stack([widen(pixels >> 11, 5), widen(pixels >> 5, 6), widen(pixels, 5)], axis=-1).astype(np.uint8)
