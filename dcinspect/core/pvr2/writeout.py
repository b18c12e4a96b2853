"""Write-out: tile colours to the RGB565 of a framebuffer or render target. The vertical filter is not modelled."""

from __future__ import annotations

import numpy as np

from dcinspect.core.jit import kernel

DITHER = np.array([[5, 13, 7, 15], [9, 1, 11, 3], [6, 14, 4, 12], [10, 2, 8, 0]], np.uint16)
_CHANNEL_DITHER = (DITHER[..., None] >> (1, 2, 1)).astype(np.uint8)


@kernel
def _pack(channels: np.ndarray, pixels: np.ndarray) -> None:
    for index in range(len(pixels)):
        red, green, blue = channels[3 * index], channels[3 * index + 1], channels[3 * index + 2]
        pixels[index] = red >> 3 << 11 | green >> 2 << 5 | blue >> 3


def pack565(image: np.ndarray, dither: bool) -> np.ndarray:
    """RGB uint8 (height, width, 3) as uint16 (height, width)."""
    height, width = image.shape[:2]
    if dither:
        noise = np.tile(_CHANNEL_DITHER, (height // 4 + 1, width // 4 + 1, 1))[:height, :width]
        image = image + np.minimum(noise, 255 - image)
    pixels = np.empty((height, width), np.uint16)
    _pack(np.ascontiguousarray(image[..., :3], np.uint8).reshape(-1), pixels.reshape(-1))
    return pixels


def widen(channel: np.ndarray, bits: int) -> np.ndarray:
    """The low 4 to 8 `bits` of each value as 8, by repeating the top ones."""
    channel = channel & (1 << bits) - 1
    return channel << 8 - bits | channel >> 2 * bits - 8


def unpack565(pixels: np.ndarray) -> np.ndarray:
    """uint16 (height, width) as RGB uint8 (height, width, 3)."""
    return np.stack([widen(pixels >> 11, 5), widen(pixels >> 5, 6), widen(pixels, 5)], axis=-1).astype(np.uint8)
