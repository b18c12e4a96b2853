"""One band of the framebuffer, at an address: colour, depth and primitive ids, with `rlsw_rgb565`'s 16-bit colour."""

import numpy as np
from numba import types

from dcinspect.core.jit import Record, inlined, inner
from dcinspect.core.pvr2.registers import WIDTH
from dcinspect.core.rlsw.context import ALPHA_CHANNEL, BAND, NONE
from dcinspect.core.simd import F32x8, I32x8, Kind, U8x32, U32x8, Vector, convert, load, shuffler, splat, store, view

LANES = 8
PITCH = WIDTH + LANES
"""A span's last vector may reach past the end of its row."""
_LAYER_BYTES = 4 * PITCH * BAND
CANVAS_BYTES = 3 * _LAYER_BYTES + 4 * BAND
_U16x8 = Kind(types.uint16, LANES)
_without_alpha = shuffler(*(byte for byte in range(4 * LANES) if byte % 4 < 3))


@inlined
def depth_address(canvas: int, pixel: int) -> int:
    return canvas + _LAYER_BYTES + 4 * pixel


@inlined
def id_address(canvas: int, pixel: int) -> int:
    return canvas + 2 * _LAYER_BYTES + 4 * pixel


@inlined
def spare_address(canvas: int) -> int:
    """Of a word for each row."""
    return canvas + 3 * _LAYER_BYTES


@inlined
def read_colors(canvas: int, pixel: int, rgb565: bool) -> Vector:
    if not rgb565:
        return load(U32x8, canvas + 4 * pixel, 0)
    packed = convert(U32x8, load(_U16x8, canvas + 2 * pixel, 0))
    red_blue, green = packed >> 8 & 0xF8 | packed << 19 & 0xF80000, packed << 5 & 0xFC00
    return red_blue | red_blue >> 5 & 0x070007 | green | green >> 6 & 0x0300 | ALPHA_CHANNEL


@inlined
def write_colors(canvas: int, pixel: int, rgb565: bool, colors: Vector) -> None:
    if rgb565:
        store(canvas + 2 * pixel, 0, convert(_U16x8, colors << 8 & 0xF800 | colors >> 5 & 0x07E0 | colors >> 19 & 0x1F))
    else:
        store(canvas + 4 * pixel, 0, colors)


@inner
def fill_background(context: Record, canvas: int) -> None:
    colors, depths = splat(U32x8, context.background_color), splat(F32x8, context.background_depth)
    for pixel in range(0, PITCH * BAND, LANES):
        write_colors(canvas, pixel, context.switches.rgb565, colors)
        store(depth_address(canvas, pixel), 0, depths)
        store(id_address(canvas, pixel), 0, splat(I32x8, NONE))


@inner
def present(context: Record, canvas: int, band: int, image: np.ndarray, ids: np.ndarray) -> None:
    for row in range(BAND):
        for group in range(WIDTH // LANES):
            pixel, place = row * PITCH + group * LANES, (band * BAND + row) * (WIDTH // LANES) + group
            colors = view(U8x32, read_colors(canvas, pixel, context.switches.rgb565))
            store(image, place, _without_alpha(colors, colors))
            store(ids, place, load(I32x8, id_address(canvas, pixel), 0))
