"""Texture memory: where a header's texture lies, and its texels as 8-bit colours.

Not modelled, since GLdc sends none of them: YUV and bump texels (read as RGB565), the stride bit, and VQ on palette
formats (ignored).
"""

from __future__ import annotations

import functools
from collections.abc import Hashable
from typing import NamedTuple

import numpy as np

from dcinspect.core.jit import inlined, inner, kernel
from dcinspect.core.pvr2 import header
from dcinspect.core.pvr2.header import get
from dcinspect.core.pvr2.registers import Registers, VideoMemory
from dcinspect.core.pvr2.twiddle import twiddle_order
from dcinspect.core.pvr2.writeout import widen

CODE_BOOK_BYTES = 2048
TEXELS_PER_CODE = 4
_TEXEL_BITS = {header.PALETTE4: 4, header.PALETTE8: 8}


@inner
def mip_offset(side: int) -> int:
    """The texel at which the mip map of this side starts. The smallest comes first."""
    return 3 + (side * side - 1) // 3


class Layout(NamedTuple):
    """How a texture is stored, with the bits that have no effect taken out."""

    address: int
    width: int
    height: int
    format: int
    twiddled: bool
    mipmapped: bool
    vq: bool
    first_entry: int
    """In the palette."""

    @property
    def texel_bits(self) -> int:
        return _TEXEL_BITS.get(self.format, 16)

    @property
    def paletted(self) -> bool:
        return self.format in _TEXEL_BITS

    @property
    def texel_count(self) -> int:
        return self.width * self.height + (mip_offset(self.width) if self.mipmapped else 0)

    @property
    def size(self) -> int:
        if self.vq:
            return CODE_BOOK_BYTES + self.texel_count // TEXELS_PER_CODE
        return self.texel_count * self.texel_bits // 8


@inlined
def shape_of(tsp: int, word: int) -> tuple[int, int, bool]:
    """The width and height, and whether there are mipmaps. Only a twiddled texture has them, and they are square."""
    paletted = header.PALETTE4 <= get(header.PIXEL_FORMAT, word) <= header.PALETTE8
    mipmapped = get(header.MIPMAPPED, word) == 1 and (paletted or get(header.NOT_TWIDDLED, word) == 0)
    width = 8 << get(header.WIDTH, tsp)
    return width, width if mipmapped else 8 << get(header.HEIGHT, tsp), mipmapped


@inlined
def is_filtered(mode: int, mipmapped: bool) -> bool:
    """Whether a header's filter is bilinear. Without mipmaps, a trilinear pass is point-sampled."""
    return mode != header.POINT if mipmapped else mode == header.BILINEAR


@functools.lru_cache(maxsize=4096)
def layout_of(tsp_word: int, texture_word: int) -> Layout:
    tsp, word = int(tsp_word), int(texture_word)
    pixel_format, bank = get(header.PIXEL_FORMAT, word), get(header.PALETTE_BANK, word)
    paletted = pixel_format in _TEXEL_BITS
    width, height, mipmapped = shape_of(tsp, word)
    return Layout(
        address=8 * get(header.ADDRESS, word),
        width=width,
        height=height,
        format=pixel_format,
        twiddled=paletted or not get(header.NOT_TWIDDLED, word),
        mipmapped=mipmapped,
        vq=not paletted and bool(get(header.VQ, word)),
        first_entry={header.PALETTE4: 16 * bank, header.PALETTE8: 256 * (bank >> 4)}.get(pixel_format, 0),
    )


def texture_span(tsp_word: int, texture_word: int) -> tuple[int, int]:
    """The address and size of the bytes that a header's texture is read from."""
    layout = layout_of(tsp_word, texture_word)
    return layout.address, layout.size


def content_key(layout: Layout, registers: Registers, vram: VideoMemory) -> Hashable:
    """Equal only where `decode_argb` gives equal texels."""
    palette = _palette(layout, registers).tobytes() if layout.paletted else None
    return layout, vram.version(layout.address, layout.size), palette


@kernel
def _look_up(colors: np.ndarray, stored: np.ndarray, texels: np.ndarray) -> None:
    """As `take`, which would first widen every index to 64 bits. The count of colours is a power of two."""
    for index in range(len(stored)):
        texels[index] = colors[stored[index] & len(colors) - 1]


def decode_argb(layout: Layout, registers: Registers, vram: VideoMemory) -> list[np.ndarray]:
    """Each level as ARGB uint32 (height, width), the largest first."""
    colors = _palette(layout, registers) if layout.paletted else _colors_of_16_bits(layout.format)
    stored = _stored_texels(layout, np.ascontiguousarray(vram.read(layout.address, layout.size)))
    texels = np.empty(len(stored), np.uint32)
    _look_up(colors, stored.astype(np.uint16, copy=False), texels)
    if not layout.twiddled:
        return [texels.reshape(layout.height, layout.width)]
    if not layout.mipmapped:
        return [texels.take(twiddle_order(layout.width, layout.height))]
    sides = [layout.width >> level for level in range(layout.width.bit_length())]
    return [texels[mip_offset(side) :].take(twiddle_order(side, side)) for side in sides]


def decode(tsp_word: int, texture_word: int, registers: Registers, vram: VideoMemory) -> list[np.ndarray]:
    """Each level as RGBA uint8 (height, width, 4), the largest first."""
    levels = decode_argb(layout_of(tsp_word, texture_word), registers, vram)
    return [np.ascontiguousarray(level[..., None].view(np.uint8)[..., [2, 1, 0, 3]]) for level in levels]


def _stored_texels(layout: Layout, data: np.ndarray) -> np.ndarray:
    """16-bit colours or palette indices, in the order of memory."""
    if layout.vq:
        return data[:CODE_BOOK_BYTES].view("<u8").take(data[CODE_BOOK_BYTES:]).view("<u2")
    if layout.format == header.PALETTE4:
        return np.stack([data & 15, data >> 4], axis=1).ravel()
    return data if layout.format == header.PALETTE8 else data.view("<u2")


def _palette(layout: Layout, registers: Registers) -> np.ndarray:
    entries = np.array(registers.palette, np.uint32)[layout.first_entry :][: 1 << layout.texel_bits]
    if registers.palette_format == header.PALETTE_ARGB8888:
        return entries
    return _colors_of_16_bits(registers.palette_format)[entries & 0xFFFF]


@functools.cache
def _colors_of_16_bits(pixel_format: int) -> np.ndarray:
    """The ARGB colour of every 16-bit texel."""
    texel = np.arange(1 << 16, dtype=np.uint32)
    if pixel_format == header.ARGB4444:
        alpha, red, green, blue = (widen(texel >> shift, 4) for shift in (12, 8, 4, 0))
    elif pixel_format == header.ARGB1555:
        alpha, red, green, blue = (texel >> 15) * 255, *(widen(texel >> shift, 5) for shift in (10, 5, 0))
    else:
        alpha, red, green, blue = np.full_like(texel, 255), widen(texel >> 11, 5), widen(texel >> 5, 6), widen(texel, 5)
    return alpha << 24 | red << 16 | green << 8 | blue
