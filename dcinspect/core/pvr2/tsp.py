"""The texture and shading processor: the colours of a slot's blocks, a stage at a time, up to the blender.

The colour clamp and the vertex fog colour are as KOS leaves them, which makes the clamp do nothing.
"""

from __future__ import annotations

from dcinspect.core.jit import Record, i64, inlined, inner
from dcinspect.core.pvr2 import header
from dcinspect.core.pvr2.color import ALPHA, RGB, add, mix_by_alpha, modulate, weigh
from dcinspect.core.pvr2.fog import amount_at, apply_fog, entries_near
from dcinspect.core.pvr2.header import ARGB, CONTROL, OFFSET_ARGB, TSP, get
from dcinspect.core.pvr2.notes import first_color
from dcinspect.core.pvr2.sampling import fetch_texels, locate_texels
from dcinspect.core.pvr2.setup import LOW_RECIPROCAL, Plane, plane_at, plane_of, set_up_planes, w_plane_of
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
    splat,
    store,
    view,
)

VERTEX_FOG_COLOR = 0x7F7F7F


@inlined
def _channels(slot: Record, corner: int, word: int) -> Vector:
    return convert(F64x4, convert(I32x4, load(U8x4, slot.corners, 8 * corner + word)))


@inlined
def _channel_at(plane: Plane, x: Vector, y: Vector, reciprocal: Vector) -> Vector:
    return view(U32x8, convert(I32x8, minimum(maximum(plane_at(plane, x, y) * reciprocal + 0.5, 0), 255)))


@inner
def _interpolate(tile: Record, slot: Record, word: int, forced: int) -> int:
    """Sets `tile.vertex_colors`, with the `forced` bits set. Returns its stride: 0 if one colour serves all."""
    color = i64(slot.corners[2, word])
    varying = (slot.corners[0, word] ^ color | slot.corners[1, word] ^ color) & ~forced
    if not (varying and get(header.GOURAUD, i64(slot.words[CONTROL]))):
        store(tile.vertex_colors, 0, splat(U32x8, color | forced))
        return 0
    set_up_planes(tile, slot, _channels(slot, 0, word), _channels(slot, 1, word), _channels(slot, 2, word))
    w_plane, planes, alphas = w_plane_of(tile, slot), tile.planes, splat(U32x8, (color | forced) & ALPHA)
    blue, green, red, alpha = plane_of(planes, 0), plane_of(planes, 1), plane_of(planes, 2), plane_of(planes, 3)
    for index in range(i64(slot.count)):
        x, y = load(F32x8, tile.x, slot.blocks[index]), load(F32x8, tile.y, slot.blocks[index])
        reciprocal = LOW_RECIPROCAL / plane_at(w_plane, x, y)
        colors = _channel_at(blue, x, y, reciprocal) | _channel_at(green, x, y, reciprocal) << 8
        colors |= _channel_at(red, x, y, reciprocal) << 16
        if varying & ALPHA:
            alphas = _channel_at(alpha, x, y, reciprocal) << 24
        store(tile.vertex_colors, index, colors | alphas)
    return 1


@inner
def _combine(tile: Record, first: int, count: int, stride: int, mode: int) -> None:
    """Combines the texels with the vertex colours."""
    forced = ALPHA if mode == header.MODULATE else 0  # which leaves the texel's alpha as it is
    if mode == header.DECAL_ALPHA:
        for index in range(count):
            texels, colors = load(U32x8, tile.colors, first + index), load(U32x8, tile.vertex_colors, index * stride)
            store(tile.colors, first + index, mix_by_alpha(texels, colors) & RGB | colors & ALPHA)
    elif mode != header.DECAL and stride:
        for index in range(count):
            texels, colors = load(U32x8, tile.colors, first + index), load(U32x8, tile.vertex_colors, index)
            store(tile.colors, first + index, modulate(texels, colors | forced))
    elif mode != header.DECAL:
        colors = load(U32x8, tile.vertex_colors, 0) | forced
        for index in range(first, first + count):
            store(tile.colors, index, modulate(load(U32x8, tile.colors, index), colors))


@inner
def _table_fog(tile: Record, slot: Record) -> None:
    """Sets `tile.fog_amounts`."""
    settings, w_plane = tile.settings, w_plane_of(tile, slot)
    table, density, middle = settings.fog_table, settings.fog_density, slot.blocks[slot.count // 2]
    near = entries_near(plane_at(w_plane, load(F32x8, tile.x, middle), load(F32x8, tile.y, middle)), table, density)
    for index in range(i64(slot.count)):
        depth = plane_at(w_plane, load(F32x8, tile.x, slot.blocks[index]), load(F32x8, tile.y, slot.blocks[index]))
        store(tile.fog_amounts, index, amount_at(depth, table, density, near))


@inner
def _mix_fog(tile: Record, first: int, count: int, color: int) -> None:
    fog = splat(U32x8, color)
    for index in range(count):
        colors, amount = load(U32x8, tile.colors, first + index), load(U32x8, tile.fog_amounts, index)
        store(tile.colors, first + index, apply_fog(colors, fog, amount))


@inner
def _add_offsets(tile: Record, first: int, count: int, stride: int) -> None:
    """An offset colour's alpha is the amount of vertex fog."""
    for index in range(count):
        offsets = load(U32x8, tile.vertex_colors, index * stride)
        store(tile.colors, first + index, add(load(U32x8, tile.colors, first + index), offsets & RGB))
        store(tile.fog_amounts, index, offsets >> 24)


@inner
def shade(tile: Record, slot: Record) -> None:
    """Sets the colours of a slot's listed blocks."""
    control, tsp, first, count = i64(slot.words[CONTROL]), i64(slot.words[TSP]), i64(slot.first), i64(slot.count)
    textured, fog, inspecting = get(header.TEXTURED, control), get(header.FOG, tsp), tile.settings.inspecting
    stride, fades = _interpolate(tile, slot, ARGB, 0 if get(header.USE_ALPHA, tsp) else ALPHA), False
    if textured:
        locate_texels(tile, slot)
        fades = fetch_texels(tile, slot)
        if inspecting:
            tile.notes[slot.number].texel = first_color(tile, slot)
        _combine(tile, first, count, stride, get(header.SHADING, tsp))
    else:
        for index in range(count):
            store(tile.colors, first + index, load(U32x8, tile.vertex_colors, index * stride))
    has_offset = textured and get(header.OFFSET_COLOR, control)
    if has_offset:
        stride = _interpolate(tile, slot, OFFSET_ARGB, 0)
        _add_offsets(tile, first, count, stride)
    if inspecting:
        tile.notes[slot.number].shaded = first_color(tile, slot)
    if fog in (header.FOG_TABLE, header.FOG_TABLE_2):
        _table_fog(tile, slot)
    if fog == header.FOG_TABLE:
        _mix_fog(tile, first, count, i64(tile.settings.fog_color))
    elif fog == header.FOG_TABLE_2:
        for index in range(count):
            store(
                tile.colors, first + index, load(U32x8, tile.fog_amounts, index) << 24 | tile.settings.fog_color & RGB
            )
    elif fog == header.FOG_VERTEX and has_offset:
        _mix_fog(tile, first, count, VERTEX_FOG_COLOR)
    if inspecting:
        tile.notes[slot.number].fogged = first_color(tile, slot)
    for index in range(count if fades else 0):
        weights = load(U32x8, tile.fades, index)
        weights |= weights << 16
        store(tile.colors, first + index, weigh(load(U32x8, tile.colors, first + index), weights, weights))
