"""The formats that GLdc stores, the sources that it takes for each, and its conversions (texture.c)."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from dcinspect.core import gl
from dcinspect.core.pvr2 import header
from dcinspect.core.pvr2.twiddle import twiddle_order


class Format(NamedTuple):
    pixels: int
    """The hardware's pixel format."""
    twiddled: bool = True
    vq: bool = False

    @property
    def paletted(self) -> bool:
        return self.pixels in (header.PALETTE4, header.PALETTE8)

    @property
    def texel_bytes(self) -> int:
        """As GLdc counts them: one for 4-bit texels too."""
        return 1 if self.paletted else 2

    @property
    def bits(self) -> int:
        """Its part of the header's texture word."""
        flags = header.bits(header.NOT_TWIDDLED, not self.twiddled) | header.bits(header.VQ, self.vq)
        return flags | header.bits(header.PIXEL_FORMAT, self.pixels)

    def __str__(self) -> str:
        name = header.value_name(header.PIXEL_FORMAT, self.pixels)
        return f"{name}, {'VQ' if self.vq else 'twiddled' if self.twiddled else 'not twiddled'}"


_565, _4444, _1555 = header.RGB565, header.ARGB4444, header.ARGB1555
_EXPLICIT = {
    gl.RGB565_KOS: Format(_565, False),
    gl.ARGB4444_KOS: Format(_4444, False),
    gl.ARGB1555_KOS: Format(_1555, False),
    **dict.fromkeys((gl.RGB565_TWID_KOS, gl.RGB_TWID_KOS), Format(_565)),
    **dict.fromkeys((gl.ARGB4444_TWID_KOS, gl.RGBA_TWID_KOS), Format(_4444)),
    gl.ARGB1555_TWID_KOS: Format(_1555),
    **dict.fromkeys((gl.COLOR_INDEX4_EXT, gl.COLOR_INDEX4_TWID_KOS), Format(header.PALETTE4)),
    **dict.fromkeys((gl.COLOR_INDEX8_EXT, gl.COLOR_INDEX8_TWID_KOS), Format(header.PALETTE8)),
}
_RED_AND_GREEN = (0x8225, 0x8226, 0x8227, 0x8229, 0x822A, 0x822B, 0x822C)
_GENERAL = {
    **dict.fromkeys((2, 4, gl.ALPHA, gl.LUMINANCE_ALPHA, gl.RGBA, *range(gl.ALPHA4, gl.ALPHA16 + 1)), _4444),
    **dict.fromkeys((*range(gl.LUMINANCE4_ALPHA4, gl.INTENSITY16 + 1), *range(gl.RGBA2, gl.RGBA16 + 1)), _4444),
    **dict.fromkeys((1, gl.LUMINANCE, *range(gl.LUMINANCE4, gl.LUMINANCE16 + 1)), _1555),
    **dict.fromkeys((3, gl.RGB, gl.RED, gl.R3_G3_B2, *range(gl.RGB4, gl.RGB16 + 1), *_RED_AND_GREEN), _565),
}
VQ_FORMATS = {
    value: Format(_565 if "565" in name else _4444 if "4444" in name else _1555, vq=True)
    for name, value in vars(gl).items()
    if name.startswith("COMPRESSED_")
}
"""The header says twiddled for all of them, whatever their names say."""
INDEX_SOURCES = (
    gl.COLOR_INDEX, gl.COLOR_INDEX4_EXT, gl.COLOR_INDEX8_EXT, gl.COLOR_INDEX4_TWID_KOS, gl.COLOR_INDEX8_TWID_KOS,
)  # fmt: skip
SOURCE_FORMATS = (
    gl.ALPHA, gl.LUMINANCE, gl.INTENSITY, gl.LUMINANCE_ALPHA, gl.RED, gl.RGB, gl.RGBA, gl.BGRA, *INDEX_SOURCES,
)  # fmt: skip
FOUR_BIT_SOURCES = (gl.COLOR_INDEX4_EXT, gl.COLOR_INDEX4_TWID_KOS)
BYTE_TYPES = (gl.BYTE, gl.UNSIGNED_BYTE)
_BYTE_SOURCES = {gl.RED: 1, gl.ALPHA: 1, gl.RGB: 3, gl.RGBA: 4} | dict.fromkeys(INDEX_SOURCES, 1)
_PACKED_TYPES = (
    gl.UNSIGNED_SHORT_4_4_4_4, gl.UNSIGNED_SHORT_5_5_5_1, gl.UNSIGNED_SHORT_5_6_5, gl.UNSIGNED_SHORT_5_6_5_REV,
    gl.UNSIGNED_SHORT_4_4_4_4_REV, gl.UNSIGNED_SHORT_1_5_5_5_REV, gl.UNSIGNED_SHORT_5_6_5_TWID_KOS,
    gl.UNSIGNED_SHORT_1_5_5_5_REV_TWID_KOS, gl.UNSIGNED_SHORT_4_4_4_4_REV_TWID_KOS,
)  # fmt: skip


def stored_format(internal_format: int, twiddle: bool) -> Format | None:
    if internal_format in _GENERAL:
        return Format(_GENERAL[internal_format], twiddle)
    return _EXPLICIT.get(internal_format)


def source_texel_bytes(source: int, kind: int) -> int | None:
    """None where GLdc does not know, which includes luminance and BGRA bytes."""
    if kind in BYTE_TYPES:
        return _BYTE_SOURCES.get(source)
    if kind == gl.UNSIGNED_SHORT:
        return 2 if source in (gl.RED, gl.ALPHA) else 6 if source == gl.RGB else 8
    return 2 if kind in _PACKED_TYPES else None


def _channels(data: np.ndarray, count: int) -> np.ndarray:
    return data.reshape(-1, count).T.astype(np.uint16)


def _rgba_to_4444(data: np.ndarray) -> np.ndarray:
    red, green, blue, alpha = _channels(data, 4) >> 4
    return alpha << 12 | red << 8 | green << 4 | blue


def _to_565(data: np.ndarray, count: int) -> np.ndarray:
    red, green, blue = _channels(data, count)[:3]
    return red >> 3 << 11 | green >> 2 << 5 | blue >> 3


def _1555_to_4444(data: np.ndarray) -> np.ndarray:
    texels = data.view("<u2")
    return (texels >> 15) * 0xF000 | texels >> 3 & 0xF00 | texels >> 2 & 0xF0 | texels >> 1 & 0xF


def _words(data: np.ndarray) -> np.ndarray:
    return data.view("<u2")


def nibbles(data: np.ndarray) -> np.ndarray:
    """A 4-bit source has its first texel in the high nibble."""
    return np.stack([data >> 4, data & 0xF], axis=1).ravel()


class Conversion(NamedTuple):
    texels: Callable[[np.ndarray], np.ndarray]
    """From the source's bytes to an array of stored texels, in the same order."""
    converts: bool = True
    twiddles: bool = True
    packs: bool = False
    """Byte indices for a 4-bit texture."""

    @property
    def is_copy(self) -> bool:
        """GLdc needs no work buffer."""
        return not (self.converts or self.twiddles)


_PLAIN, _TWIDDLED_ALREADY = Conversion(_words, False), Conversion(_words, False, False)
_CONVERSIONS = {
    (_4444, gl.RGBA, gl.UNSIGNED_BYTE): Conversion(_rgba_to_4444),
    (_4444, gl.ALPHA, gl.UNSIGNED_BYTE): Conversion(lambda data: (data >> 4).astype(np.uint16) * 0x1111),
    (_4444, gl.RGBA, gl.UNSIGNED_SHORT_4_4_4_4): Conversion(lambda data: _words(data) << 12 | _words(data) >> 4),
    (_4444, gl.BGRA, gl.UNSIGNED_SHORT_1_5_5_5_REV): Conversion(_1555_to_4444),
    (_4444, gl.BGRA, gl.UNSIGNED_SHORT_4_4_4_4_REV): _PLAIN,
    (_4444, gl.BGRA, gl.UNSIGNED_SHORT_4_4_4_4_REV_TWID_KOS): _TWIDDLED_ALREADY,
    (_1555, gl.BGRA, gl.UNSIGNED_SHORT_1_5_5_5_REV): _PLAIN,
    (_1555, gl.BGRA, gl.UNSIGNED_SHORT_1_5_5_5_REV_TWID_KOS): _TWIDDLED_ALREADY,
    (_565, gl.RED, gl.UNSIGNED_BYTE): Conversion(lambda data: (data >> 3).astype(np.uint16) << 11),
    (_565, gl.RGB, gl.UNSIGNED_BYTE): Conversion(lambda data: _to_565(data, 3)),
    (_565, gl.RGBA, gl.UNSIGNED_BYTE): Conversion(lambda data: _to_565(data, 4)),
    (_565, gl.RGB, gl.UNSIGNED_SHORT_5_6_5): _PLAIN,
    (_565, gl.RGB, gl.UNSIGNED_SHORT_5_6_5_TWID_KOS): _TWIDDLED_ALREADY,
} | {
    (pixels, source, kind): conversion
    for kind in BYTE_TYPES
    for pixels, source, conversion in (
        (header.PALETTE8, gl.COLOR_INDEX, Conversion(np.asarray, False)),
        (header.PALETTE8, gl.COLOR_INDEX8_EXT, Conversion(np.asarray, False)),
        (header.PALETTE8, gl.COLOR_INDEX8_TWID_KOS, Conversion(np.asarray, False, False)),
        (header.PALETTE4, gl.COLOR_INDEX, Conversion(lambda data: data & 0xF, False, packs=True)),
        (header.PALETTE4, gl.COLOR_INDEX4_EXT, Conversion(nibbles, False)),
    )
}


def conversion_for(stored: Format, source: int, kind: int) -> Conversion | None:
    found = None if stored.vq else _CONVERSIONS.get((stored.pixels, source, kind))
    if found is None or stored.twiddled:
        return found
    return found._replace(twiddles=False) if found.twiddles else None


def lay_out(texels: np.ndarray, stored: Format, conversion: Conversion) -> np.ndarray:
    """A whole level's (height, width) texels as the bytes that GLdc writes."""
    if not conversion.twiddles:
        return texels
    height, width = texels.shape
    memory = np.zeros(texels.size, texels.dtype)
    memory[twiddle_order(width, height)] = texels
    if conversion.packs:
        return memory[: texels.size // 2]  # GLdc's packing loop packs nothing, so half of the bytes go as they are.
    return memory[0::2] | memory[1::2] << 4 if stored.pixels == header.PALETTE4 else memory
