"""Texture sampling for a slot's blocks: coordinates, mip level, wrapping and filtering.

Supersampling is not modelled: its bit is ignored.
"""

from __future__ import annotations

import numpy as np

from dcinspect.core.jit import Record, i64, inlined, inner
from dcinspect.core.pvr2 import header
from dcinspect.core.pvr2.color import ALPHA, FULL
from dcinspect.core.pvr2.header import CONTROL, ISP, TEXTURE, TSP, U, X, Y, get
from dcinspect.core.pvr2.setup import (
    CONSTANT,
    LOW_RECIPROCAL,
    PER_COLUMN,
    PER_ROW,
    Plane,
    plane_at,
    plane_of,
    set_up_planes,
    w_plane_of,
)
from dcinspect.core.pvr2.sheets import first_row_of
from dcinspect.core.pvr2.texture import is_filtered, shape_of
from dcinspect.core.simd import (
    F32x4,
    F32x8,
    F64x4,
    I16x16,
    I32x8,
    U16x16,
    U32x4,
    U32x8,
    Vector,
    convert,
    count_bits,
    cut,
    floor,
    gather,
    gather_pairs,
    lane_of,
    load,
    maximum,
    minimum,
    select,
    shuffler,
    splat,
    store,
    view,
)

FRACTION_BITS = 5
TEXEL = 1 << FRACTION_BITS
"""Coordinates are in these parts of a texel, the steps of the bilinear weight."""
MIP_BITS = 8
SHORTER_SIDE_SHARE = 27146 / 65536
"""A length is taken as the longer side plus this much of the shorter."""
_NOT_REPEATING = sum(header.bits(bit, 1) for bit in (header.CLAMP_U, header.CLAMP_V, header.FLIP_U, header.FLIP_V))
_uv_uv = shuffler(0, 1, 0, 1)
_first_of_each = shuffler(0, 4, 0, 4)


@inlined
def _coordinates(slot: Record, corner: int, short: int) -> Vector:
    """A corner's u and v, twice."""
    words = load(U32x4, slot.corners, (8 * corner + U) // 4)
    words = _first_of_each(words & 0xFFFF0000, words << 16) if short else _uv_uv(words, words)
    return convert(F64x4, view(F32x4, words))


@inner
def _mip_scale(tile: Record, slot: Record, width: int) -> float:
    """Texels for each pixel, at a depth of 1. The console takes the derivatives at the screen's origin."""
    group, lane = tile.groups[slot.number >> 2], slot.number & 3
    x = y = 0.0
    if get(header.EXACT_MIP, i64(slot.words[ISP])):
        vertex = convert(F64x4, load(F32x4, slot.corners, 0))
        x, y = lane_of(vertex, X), lane_of(vertex, Y)
    planes, w_plane = tile.planes, group.w_plane
    w = w_plane[PER_COLUMN, lane] * x + w_plane[PER_ROW, lane] * y + w_plane[CONSTANT, lane]
    u = planes[PER_COLUMN, 0] * x + planes[PER_ROW, 0] * y + planes[CONSTANT, 0]
    v = planes[PER_COLUMN, 1] * x + planes[PER_ROW, 1] * y + planes[CONSTANT, 1]
    longest = 0.0
    for step in range(PER_COLUMN, PER_ROW + 1):
        du, dv = abs(planes[step, 0] * w - u * w_plane[step, lane]), abs(planes[step, 1] * w - v * w_plane[step, lane])
        longest = max(longest, max(du, dv) + SHORTER_SIDE_SHARE * min(du, dv))
    return cut(longest * width * (get(header.MIP_BIAS, i64(slot.words[TSP])) or 4) / 4, MIP_BITS)


@inlined
def _mip_level(reciprocal: Vector, scale: float, mode: int, last_level: int) -> tuple[Vector, Vector]:
    """The level to read, and the weight of a trilinear pass."""
    w = cut(reciprocal, MIP_BITS)
    distance = view(I32x8, maximum(cut(w * w, MIP_BITS) * scale, 1))
    level, fraction = (distance >> 23) - 127, distance >> 16 & 127
    share = select(fraction == 127, FULL, 2 * fraction)
    if mode == header.TRILINEAR_B:
        return minimum(level + 1, last_level), share
    return minimum(level, last_level), FULL - share


@inlined
def _wrap(place: Vector, span: Vector, clamps: int, mirrors: int) -> Vector:
    if not clamps:
        if not mirrors:
            return place & span - 1
        place &= 2 * span - 1
        place = minimum(place, 2 * span - TEXEL - place)
    return minimum(maximum(place, 0), span - TEXEL)


@inlined
def _scaled_plane(tile: Record, lane: int, size: int) -> Plane:
    """The plane of u or v, in parts of a texel."""
    (a, b, c), scale = plane_of(tile.planes, lane), np.float32(size * TEXEL)
    return a * scale, b * scale, c * scale


@inlined
def _place(plane: Plane, x: Vector, y: Vector, reciprocal: Vector) -> Vector:
    return convert(I32x8, floor(plane_at(plane, x, y) * reciprocal))


@inlined
def _store_places(tile: Record, index: int, u: Vector, v: Vector, top: Vector, width: int) -> None:
    store(tile.addresses, index, (top + (v >> FRACTION_BITS)) * (width + 1) + (u >> FRACTION_BITS))
    store(tile.fractions, index, u & TEXEL - 1 | (v & TEXEL - 1) << 16)


@inlined
def _between(first: Vector, second: Vector, fraction: Vector) -> Vector:
    start = view(I16x16, first)
    return view(U16x16, start + ((view(I16x16, second) - start) * view(I16x16, fraction) >> FRACTION_BITS))


@inlined
def _bilinear(sheet: int, pitch: int, addresses: Vector, fractions: Vector) -> Vector:
    along, down = fractions & 0xFFFF | fractions << 16, fractions >> 16 | fractions & 0xFFFF0000
    upper, lower = gather_pairs(sheet, addresses), gather_pairs(sheet + 4 * pitch, addresses)
    a, b, c, d = view(U16x16, upper[0]), view(U16x16, upper[1]), view(U16x16, lower[0]), view(U16x16, lower[1])
    low = _between(_between(a & 255, b & 255, along), _between(c & 255, d & 255, along), down)
    high = _between(_between(a >> 8, b >> 8, along), _between(c >> 8, d >> 8, along), down)
    return view(U32x8, low | high << 8)


@inner
def locate_texels(tile: Record, slot: Record) -> None:
    """Sets `tile.addresses` and `tile.fractions` for a slot's blocks, and with mipmaps `tile.fades`."""
    tsp, short, count = i64(slot.words[TSP]), get(header.SHORT_UV, i64(slot.words[CONTROL])), i64(slot.count)
    set_up_planes(tile, slot, _coordinates(slot, 0, short), _coordinates(slot, 1, short), _coordinates(slot, 2, short))
    width, height, mipmapped = shape_of(tsp, i64(slot.words[TEXTURE]))
    w_plane, u_plane, v_plane = w_plane_of(tile, slot), _scaled_plane(tile, 0, width), _scaled_plane(tile, 1, height)
    mode = get(header.FILTER, tsp)
    half, kept = (TEXEL // 2, -1) if is_filtered(mode, mipmapped) else (0, -TEXEL)
    if not (mipmapped or tsp & _NOT_REPEATING):  # the usual cases have loops of their own
        u_mask, v_mask, top = width * TEXEL - 1, height * TEXEL - 1, splat(I32x8, 0)
        if not half and w_plane[PER_COLUMN] == 0 and w_plane[PER_ROW] == 0:
            reciprocal = LOW_RECIPROCAL / splat(F32x8, w_plane[CONSTANT]) / TEXEL
            for index in range(count):
                x, y = load(F32x8, tile.x, slot.blocks[index]), load(F32x8, tile.y, slot.blocks[index])
                u, v = _place(u_plane, x, y, reciprocal), _place(v_plane, x, y, reciprocal)
                store(tile.addresses, index, (v & height - 1) * (width + 1) + (u & width - 1))
            return
        for index in range(count):
            x, y = load(F32x8, tile.x, slot.blocks[index]), load(F32x8, tile.y, slot.blocks[index])
            reciprocal = LOW_RECIPROCAL / plane_at(w_plane, x, y)
            u, v = _place(u_plane, x, y, reciprocal) - half, _place(v_plane, x, y, reciprocal) - half
            _store_places(tile, index, u & u_mask, v & v_mask, top, width)
        return
    scale = _mip_scale(tile, slot, width) if mipmapped else 0.0
    for index in range(count):
        x, y = load(F32x8, tile.x, slot.blocks[index]), load(F32x8, tile.y, slot.blocks[index])
        reciprocal = LOW_RECIPROCAL / plane_at(w_plane, x, y)
        u, v = _place(u_plane, x, y, reciprocal) - half, _place(v_plane, x, y, reciprocal) - half
        u_span, v_span, top = splat(I32x8, width * TEXEL), splat(I32x8, height * TEXEL), splat(I32x8, 0)
        if mipmapped:
            level, fade = _mip_level(reciprocal, scale, mode, count_bits(width - 1))
            u, v, u_span, v_span = u >> level, v >> level, u_span >> level, v_span >> level
            top = first_row_of(level, height)
            store(tile.fades, index, fade)
        u = _wrap(u & kept, u_span, get(header.CLAMP_U, tsp), get(header.FLIP_U, tsp))
        v = _wrap(v & kept, v_span, get(header.CLAMP_V, tsp), get(header.FLIP_V, tsp))
        _store_places(tile, index, u, v, top, width)


@inner
def fetch_texels(tile: Record, slot: Record) -> bool:
    """Sets a slot's colours to the texels that were located. Returns whether it is a trilinear pass."""
    tsp, first, count, sheet = i64(slot.words[TSP]), i64(slot.first), i64(slot.count), slot.sheet
    width, _, mipmapped = shape_of(tsp, i64(slot.words[TEXTURE]))
    mode, forced = get(header.FILTER, tsp), ALPHA if get(header.IGNORE_TEXEL_ALPHA, tsp) else 0
    if is_filtered(mode, mipmapped):
        for index in range(count):
            addresses, fractions = load(I32x8, tile.addresses, index), load(U32x8, tile.fractions, index)
            store(tile.colors, first + index, _bilinear(sheet, width + 1, addresses, fractions) | forced)
    else:
        for index in range(count):
            store(tile.colors, first + index, gather(U32x8, sheet, load(I32x8, tile.addresses, index)) | forced)
    return mipmapped and mode >= header.TRILINEAR_A
