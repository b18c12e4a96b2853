"""The image synthesis processor: which pixels of a tile a triangle covers, and which pass the depth test."""

from __future__ import annotations

from dcinspect.core.jit import Record, i64, inlined, inner
from dcinspect.core.pvr2 import header
from dcinspect.core.pvr2.registers import TILE
from dcinspect.core.pvr2.setup import CONSTANT, PER_COLUMN, PER_ROW
from dcinspect.core.pvr2.tile import (
    BLOCK_X,
    BLOCK_Y,
    BLOCKS,
    DEPTH,
    LANE_NUMBERS,
    LANES,
    SET_VECTORS,
    swap_layout,
)
from dcinspect.core.simd import (
    F32x8,
    I32x8,
    U32x8,
    Vector,
    bits_of,
    convert,
    cut,
    load,
    mask_of,
    maximum,
    minimum,
    select,
    splat,
    store,
    view,
)

DEPTH_BITS = 19
_REACH = 40
"""More columns than a tile has. An edge's crossing is only worked out this far from the first column."""


@inlined
def _narrow(group: Record, lane: int, edge: int, rows: Vector, first: Vector, last: Vector) -> tuple[Vector, Vector]:
    """Narrows eight rows' spans of columns to the inside of an edge."""
    per_column = splat(I32x8, group.edges[edge, PER_COLUMN, lane])
    start = rows * group.edges[edge, PER_ROW, lane] + group.edges[edge, CONSTANT, lane]
    step = abs(per_column)
    # floor(start / step), from an estimate that is right or one too high. A level edge gives plus or minus _REACH.
    estimate = (convert(F32x8, start) + 0.5) / maximum(convert(F32x8, step), 1 / 1024) + (_REACH + 0.001)
    steps = convert(I32x8, minimum(maximum(estimate, 0), 2 * _REACH)) - _REACH
    steps = select(steps * step > start, steps - 1, steps)
    rising = per_column > 0
    return select(rising, maximum(first, 0 - steps), first), select(rising, last, minimum(last, steps))


@inlined
def cover(tile: Record, slot: int) -> None:
    """Sets a slot's coverage to the pixels inside its edges."""
    group, lane = tile.groups[slot >> 2], slot & 3
    first_row, last_row = group.first_row[lane], group.last_row[lane]
    for part in range(SET_VECTORS):
        store(group.coverage, lane * SET_VECTORS + part, splat(U32x8, 0))
    for part in range(max(first_row, 0) >> 3, (min(last_row, TILE - 1) >> 3) + 1):
        rows = load(I32x8, LANE_NUMBERS, 0) + LANES * part
        first, last = splat(I32x8, 0), splat(I32x8, TILE - 1)
        for edge in range(3):
            first, last = _narrow(group, lane, edge, rows, first, last)
        spans = view(U32x8, (-1 << (first & 31)) & ~(-2 << (last & 31)))
        spans = select((first <= last) & (rows >= first_row) & (rows <= last_row), spans, 0)
        store(group.coverage, lane * SET_VECTORS + part, swap_layout(spans) & load(U32x8, tile.settings.window, part))


DepthPlane = tuple[int, int, int, float]


@inlined
def depth_plane(tile: Record, slot: int) -> DepthPlane:
    group, lane = tile.groups[slot >> 2], slot & 3
    return (
        group.depth[PER_COLUMN, lane],
        group.depth[PER_ROW, lane],
        group.depth[CONSTANT, lane],
        group.depth_unit[lane],
    )


@inlined
def depth_at(plane: DepthPlane, block: int) -> Vector:
    units = load(I32x8, BLOCK_X, block) * plane[0] + load(I32x8, BLOCK_Y, block) * plane[1] + plane[2]
    units &= ~(maximum(units, 0) >> 22)  # clears a low bit, so that the conversion cannot round up into the kept ones
    return cut(convert(F32x8, units) * plane[3], DEPTH_BITS)


@inner
def test_depth(tile: Record, slot: int, count: int, compare: int, writes: bool, loses_ties_at: float) -> None:
    """Takes the pixels in hand that fail out of the slot's coverage."""
    coverage, plane = tile.groups[slot >> 2].coverage[slot & 3], depth_plane(tile, slot)
    if_less = 255 if compare & header.LESS else 0
    if_equal = 255 if compare & header.EQUAL else 0
    if_greater = 255 if compare & header.GREATER else 0
    for index in range(count):
        block = i64(tile.blocks[index])
        depth, stored = depth_at(plane, block), load(F32x8, tile.layers, DEPTH * BLOCKS + block)
        less, equal = bits_of(depth < stored), bits_of(depth == stored)
        tied = equal & bits_of(depth != loses_ties_at)
        passed = tile.live[block] & (less & if_less | tied & if_equal | ~(less | equal) & if_greater)
        coverage[block] = passed
        if writes:
            store(tile.layers, DEPTH * BLOCKS + block, select(mask_of(passed), depth, stored))
