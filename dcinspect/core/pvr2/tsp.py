"""The texture and shading processor: the colours of the blocks in hand, a stage at a time, up to the blender.

The colour clamp and the vertex fog colour are as KOS leaves them, which makes the clamp do nothing.
"""

from __future__ import annotations

import numpy as np

from dcinspect.core.jit import Record, i64, inlined, inner
from dcinspect.core.pvr2 import header
from dcinspect.core.pvr2.color import ALPHA, RGB, add, mix_by_alpha, weigh
from dcinspect.core.pvr2.fog import amount_at, apply_fog
from dcinspect.core.pvr2.header import ARGB, OFFSET_ARGB, get
from dcinspect.core.pvr2.notes import color_in_hand
from dcinspect.core.pvr2.sampling import sample
from dcinspect.core.pvr2.setup import LOW_RECIPROCAL, Plane, plane_at, plane_of, set_up_planes
from dcinspect.core.simd import (
    F32x8,
    F64x4,
    I32x4,
    I32x8,
    U8x4,
    U32x8,
    Vector,
    convert,
    load,
    maximum,
    minimum,
    select,
    splat,
    store,
    view,
)

VERTEX_FOG_COLOR = 0x7F7F7F


@inlined
def _channels(ta: np.ndarray, record: int, word: int) -> Vector:
    return convert(F64x4, convert(I32x4, load(U8x4, ta, 8 * record + word)))


@inlined
def _channel_at(plane: Plane, x: Vector, y: Vector, reciprocal: Vector) -> Vector:
    return view(U32x8, convert(I32x8, minimum(maximum(plane_at(plane, x, y) * reciprocal + 0.5, 0), 255)))


@inner
def _interpolate(tile: Record, slot: int, count: int, ta: np.ndarray, word: int, forced: int) -> int:
    """Sets `tile.vertex_colors`, with the `forced` bits set. Returns its stride: 0 if one colour serves all."""
    group, lane = tile.groups[slot >> 2], slot & 3
    first, second, third = group.corners[0, lane], group.corners[1, lane], group.corners[2, lane]
    color = i64(ta[third, word])
    varying = (ta[first, word] ^ color | ta[second, word] ^ color) & ~forced
    if not (varying and get(header.GOURAUD, i64(group.control[lane]))):
        store(tile.vertex_colors, 0, splat(U32x8, color | forced))
        return 0
    set_up_planes(
        tile, group, lane, _channels(ta, first, word), _channels(ta, second, word), _channels(ta, third, word)
    )
    w_plane, planes = plane_of(group.w_plane, lane), tile.planes
    blue, green, red, alpha = plane_of(planes, 0), plane_of(planes, 1), plane_of(planes, 2), plane_of(planes, 3)
    for index in range(count):
        block = i64(tile.blocks[index])
        x, y = load(F32x8, tile.x, block), load(F32x8, tile.y, block)
        reciprocal = LOW_RECIPROCAL / plane_at(w_plane, x, y)
        colors = _channel_at(blue, x, y, reciprocal) | _channel_at(green, x, y, reciprocal) << 8
        colors |= _channel_at(red, x, y, reciprocal) << 16
        if varying & ALPHA:
            colors |= _channel_at(alpha, x, y, reciprocal) << 24
        else:
            colors |= (color | forced) & ALPHA
        store(tile.vertex_colors, index, colors)
    return 1


@inlined
def _combine(texels: Vector, colors: Vector, mode: int) -> Vector:
    if mode == header.DECAL:
        return texels
    if mode == header.DECAL_ALPHA:
        return mix_by_alpha(texels, colors) & RGB | colors & ALPHA
    product = weigh(texels, colors & 0x00FF00FF, colors >> 8 & 0x00FF00FF)
    alphas = texels
    if mode == header.MODULATE_ALPHA:
        alphas = select(colors >> 24 == 255, texels, select(texels >> 24 == 255, colors, product))
    return product & RGB | alphas & ALPHA


@inlined
def _table_fog(tile: Record, slot: int, count: int, replaces: bool) -> None:
    settings, w_plane = tile.settings, plane_of(tile.groups[slot >> 2].w_plane, slot & 3)
    fog_colors, density = splat(U32x8, settings.fog_color & RGB), settings.fog_density
    for index in range(count):
        block = i64(tile.blocks[index])
        depth = plane_at(w_plane, load(F32x8, tile.x, block), load(F32x8, tile.y, block))
        amount = amount_at(depth, settings.fog_table, density)
        colors = load(U32x8, tile.colors, index)
        store(tile.colors, index, fog_colors | amount << 24 if replaces else apply_fog(colors, fog_colors, amount))


@inner
def shade(tile: Record, slot: int, count: int, ta: np.ndarray) -> None:
    """Sets `tile.colors` for the blocks in hand."""
    group, lane, note, inspecting = tile.groups[slot >> 2], slot & 3, tile.notes[slot], tile.settings.inspecting
    control, tsp = i64(group.control[lane]), i64(group.tsp[lane])
    textured, fog = get(header.TEXTURED, control), get(header.FOG, tsp)
    fades = sample(tile, slot, count, ta) if textured else False
    if inspecting:
        note.texel = color_in_hand(tile)
    stride = _interpolate(tile, slot, count, ta, ARGB, 0 if get(header.USE_ALPHA, tsp) else ALPHA)
    for index in range(count):
        colors = load(U32x8, tile.vertex_colors, index * stride)
        if textured:
            colors = _combine(load(U32x8, tile.colors, index), colors, get(header.SHADING, tsp))
        store(tile.colors, index, colors)
    has_offset = textured and get(header.OFFSET_COLOR, control)
    if has_offset:
        stride = _interpolate(tile, slot, count, ta, OFFSET_ARGB, 0)
        for index in range(count):
            offsets = load(U32x8, tile.vertex_colors, index * stride)
            store(tile.colors, index, add(load(U32x8, tile.colors, index), offsets & RGB))
    if inspecting:
        note.shaded = color_in_hand(tile)
    if fog in (header.FOG_TABLE, header.FOG_TABLE_2):
        _table_fog(tile, slot, count, fog == header.FOG_TABLE_2)
    elif fog == header.FOG_VERTEX and has_offset:
        for index in range(count):
            amount = load(U32x8, tile.vertex_colors, index * stride) >> 24
            store(
                tile.colors, index, apply_fog(load(U32x8, tile.colors, index), splat(U32x8, VERTEX_FOG_COLOR), amount)
            )
    if inspecting:
        note.fogged = color_in_hand(tile)
    if fades:
        for index in range(count):
            weights = load(U32x8, tile.fades, index)
            weights |= weights << 16
            store(tile.colors, index, weigh(load(U32x8, tile.colors, index), weights, weights))
