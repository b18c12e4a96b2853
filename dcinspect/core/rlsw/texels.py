"""What an upload's bytes mean, at full colour: RGBA uint8 (height, width, 4), or palette indices (height, width).

Rows are tightly packed, whatever GL_UNPACK_ALIGNMENT says. GLdc's own formats are read as the console reads them.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from dcinspect.core import gl
from dcinspect.core.gldc import texture_formats as formats
from dcinspect.core.gldc.uploads import OES_ENTRIES, OES_PALETTES, Image, padded_bytes
from dcinspect.core.pixels import rgba_pixels
from dcinspect.core.pvr2 import header
from dcinspect.core.pvr2.registers import Registers
from dcinspect.core.pvr2.texture import Layout, decode_argb
from dcinspect.core.pvr2.twiddle import twiddle_order
from dcinspect.core.rlsw.context import ALL_CHANNELS, ALPHA_CHANNEL, COLOR_CHANNELS
from dcinspect.core.trace.trace import Trace

INDEX_SOURCES = formats.INDEX_SOURCES
_TWIDDLED_INDICES = (gl.COLOR_INDEX4_TWID_KOS, gl.COLOR_INDEX8_TWID_KOS)
_TWIDDLED_TYPES = {
    gl.UNSIGNED_SHORT_5_6_5_TWID_KOS: gl.UNSIGNED_SHORT_5_6_5,
    gl.UNSIGNED_SHORT_1_5_5_5_REV_TWID_KOS: gl.UNSIGNED_SHORT_1_5_5_5_REV,
    gl.UNSIGNED_SHORT_4_4_4_4_REV_TWID_KOS: gl.UNSIGNED_SHORT_4_4_4_4_REV,
}
_ENTRY_LAYOUTS = {
    gl.RGB565_KOS: (gl.RGB, gl.UNSIGNED_SHORT_5_6_5),
    gl.RGBA4: (gl.RGBA, gl.UNSIGNED_SHORT_4_4_4_4),
    gl.RGB5_A1: (gl.RGBA, gl.UNSIGNED_SHORT_5_5_5_1),
}
_LUMINANCE_FORMATS = (1, gl.LUMINANCE, *range(gl.LUMINANCE4, gl.LUMINANCE16 + 1))
_ALPHA_FORMATS = (gl.ALPHA, *range(gl.ALPHA4, gl.ALPHA16 + 1))
_ONE_PIXEL = np.zeros(4, np.uint8)
PALETTE_SIZE = 256


def channels_of(internal_format: int) -> int:
    """The mask of the channels that a texture keeps. The others are 255."""
    stored = formats.stored_format(internal_format, True) or formats.VQ_FORMATS.get(internal_format)
    if internal_format in _LUMINANCE_FORMATS or (stored and stored.pixels == header.RGB565):
        return COLOR_CHANNELS
    return ALPHA_CHANNEL if internal_format in _ALPHA_FORMATS else ALL_CHANNELS


def _is_twiddled(image: Image) -> bool:
    return image.type in _TWIDDLED_TYPES or image.source in _TWIDDLED_INDICES


def has_twiddled_sides(image: Image) -> bool:
    return all(0 < side <= 1024 and side & side - 1 == 0 for side in image[:2])


def is_readable(image: Image) -> bool:
    kind = _TWIDDLED_TYPES.get(image.type, image.type)
    known = image.source in INDEX_SOURCES or rgba_pixels(_ONE_PIXEL, 1, 1, image.source, kind) is not None
    return known and (has_twiddled_sides(image) or not _is_twiddled(image))


def read_texels(trace: Trace, image: Image, channels: int) -> np.ndarray:
    width, height = image[:2]
    data = padded_bytes(trace, image.data, width * height * (1 if image.source in INDEX_SOURCES else 4))
    if image.source in INDEX_SOURCES:
        indices = formats.nibbles(data) if image.source in formats.FOUR_BIT_SOURCES else data
        texels = indices[: width * height].reshape(height, width)
    else:
        colors = rgba_pixels(data, width, height, image.source, _TWIDDLED_TYPES.get(image.type, image.type))
        assert colors is not None
        texels = (colors.view(np.uint32) | ALL_CHANNELS ^ channels).view(np.uint8)
    return texels.reshape(-1, *texels.shape[2:])[twiddle_order(width, height)] if _is_twiddled(image) else texels


def as_color_table(table: Image) -> Image:
    """A table's format may name an OES palette or a packed entry. This gives it the usual format and type."""
    source = OES_ENTRIES[(table.source - OES_PALETTES.start) % 5][0] if table.source in OES_PALETTES else table.source
    source, kind = _ENTRY_LAYOUTS.get(source, (source, table.type))
    return table._replace(source=source, type=kind)


def read_oes_image(trace: Trace, image: Image) -> np.ndarray:
    """A colour table, and then the indices. `image.source` is the format."""
    is_8_bit, entry = divmod(image.source - OES_PALETTES.start, len(OES_ENTRIES))
    entries, source = (PALETTE_SIZE, gl.COLOR_INDEX8_EXT) if is_8_bit else (16, gl.COLOR_INDEX4_EXT)
    table = read_texels(
        trace, as_color_table(Image(entries, 1, image.source, gl.UNSIGNED_BYTE, image.data)), ALL_CHANNELS
    )
    data = image.data and image.data._replace(offset=image.data.offset + entries * OES_ENTRIES[entry][1])
    return table[0][read_texels(trace, image._replace(source=source, data=data), ALL_CHANNELS)]


class _Bytes(NamedTuple):
    """Compressed data as the video memory that holds only it."""

    data: np.ndarray

    def read(self, address: int, size: int) -> np.ndarray:
        return self.data[address : address + size]

    def version(self, address: int, size: int) -> int:
        return 0


def vq_layout(image: Image) -> Layout:
    mipmapped = image.source >= gl.COMPRESSED_RGB_565_VQ_MIPMAP_KOS and image.width == image.height
    return Layout(0, image.width, image.height, formats.VQ_FORMATS[image.source].pixels, True, mipmapped, True, 0)


def decode_vq(layout: Layout, data: np.ndarray, level: int) -> np.ndarray:
    words = decode_argb(layout, Registers(), _Bytes(data))[level]
    return np.ascontiguousarray(words[..., None].view(np.uint8)[..., [2, 1, 0, 3]])


def halved(texels: np.ndarray) -> np.ndarray:
    """The next mip level: the mean of each 2x2 block, or the first of its indices."""
    height, width = (max(side // 2, 1) for side in texels.shape[:2])
    if texels.ndim == 2:
        return texels[::2, ::2][:height, :width]
    even = np.pad(texels, [(0, int(side == 1)) for side in texels.shape], "edge")[: 2 * height, : 2 * width]
    rows = even[::2].astype(np.uint16) + even[1::2]
    return (rows[:, ::2] + rows[:, 1::2] + 2 >> 2).astype(np.uint8)


def pasted(texels: np.ndarray, patch: np.ndarray, x: int, y: int) -> np.ndarray:
    result = texels.copy()
    place = result[y : y + patch.shape[0], x : x + patch.shape[1]]
    place[...] = patch[: place.shape[0], : place.shape[1]]
    return result
