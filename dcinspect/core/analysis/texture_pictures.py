"""Pictures of textures and passes for people: thumbnails, single channels and palettes."""

from __future__ import annotations

from collections.abc import Hashable

import numpy as np
from PIL import Image

from dcinspect.core.cache import MIB, SizedCache
from dcinspect.core.frame.texture import Texture
from dcinspect.core.gldc.vram import Content, Vram, digest
from dcinspect.core.pvr2 import header
from dcinspect.core.pvr2.texture import Layout, content_key, decode, layout_of
from dcinspect.core.pvr2.twiddle import twiddle_order

CHANNELS = ("RGBA", "RGB", "Red", "Green", "Blue", "Alpha")
_PALETTE_SIDE = 16
_THUMBNAILS: SizedCache[np.ndarray] = SizedCache(32 * MIB, lambda pixels: pixels.nbytes)


def thumbnail(pixels: np.ndarray, longest_side: int) -> np.ndarray:
    image = Image.fromarray(pixels)
    image.thumbnail((longest_side, longest_side), Image.Resampling.BOX)
    return np.asarray(image)


def version_of(texture: Texture) -> Hashable:
    """Equal only where `texture.levels()` is."""
    if not texture.address:
        return None
    return content_key(layout_of(*texture.words), texture.render_pass.registers, texture.render_pass.vram)


def texture_thumbnail(texture: Texture, longest_side: int) -> np.ndarray | None:
    if not texture.address:
        return None
    return _THUMBNAILS.get((version_of(texture), longest_side), lambda: thumbnail(texture.levels()[0], longest_side))


def in_channels(pixels: np.ndarray, channels: str) -> np.ndarray:
    """RGBA as one of CHANNELS. A single channel is grey."""
    if channels in CHANNELS[:2]:
        return pixels[..., : len(channels)]
    return pixels[..., [CHANNELS.index(channels) - 2] * 3]


def palette_of(texture: Texture) -> tuple[Layout, np.ndarray] | None:
    """A paletted texture's layout and its entries as RGBA, 16 to a row."""
    if not texture.address or not texture.stored.format.paletted:
        return None
    # The decoder reads the entries, as it does for any texture: here one whose texels count up.
    layout, size = layout_of(*texture.words), _PALETTE_SIDE**2
    indices = np.argsort(twiddle_order(_PALETTE_SIDE, _PALETTE_SIDE).ravel()).astype(np.uint8)
    stored = indices if layout.texel_bits == 8 else indices[::2] & 15 | indices[1::2] << 4
    vram = Vram().written(0, Content(digest(stored), lambda: stored), len(stored))
    word = texture.words[1] & ~header.bits(header.ADDRESS, -1) & ~header.bits(header.MIPMAPPED, 1)
    tsp = header.bits(header.WIDTH, 1) | header.bits(header.HEIGHT, 1)
    entries = decode(tsp, word, texture.render_pass.registers, vram)[0]
    return layout, entries[: min(1 << layout.texel_bits, size) // _PALETTE_SIDE]
