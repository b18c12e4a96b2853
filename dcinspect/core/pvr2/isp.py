"""The image synthesis processor: which pixels of a tile a triangle covers, and which pass the depth test."""

from __future__ import annotations

from dcinspect.core.jit import Record, i64, inlined, inner
from dcinspect.core.pvr2 import header
from dcinspect.core.pvr2.header import ISP, get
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
_LOWEST_PASSING = (0, 0x80000000, 0, 0x80000000, 1, 1, 0, 0)
_PASSING_RANGE = (0, 0x7FFFFFFF, 0, 0x80000000, 0x7FFFFFFE, 0xFFFFFFFE, 0x7FFFFFFF, 0xFFFFFFFF)
"""For each compare mode but NEVER, the bits of new depth less stored depth that pass are one range, modulo 2^32."""
DepthPlane = tuple[int, int, int, float]


@inlined
def cover(tile: Record, slot: Record) -> None:
    """Sets a slot's coverage to the pixels inside its edges, eight rows at a time."""
    group, lane = tile.groups[slot.number >> 2], slot.number & 3
    first_row, last_row = group.first_row[lane], group.last_row[lane]
    for part in range(SET_VECTORS):
        store(slot.coverage, part, splat(U32x8, 0))
    for part in range(max(first_row, 0) >> 3, (min(last_row, TILE - 1) >> 3) + 1):
        rows = load(I32x8, LANE_NUMBERS, 0) + LANES * part
        inside = select((rows < first_row) | (rows > last_row), 0, splat(U32x8, -1))
        for edge in range(3):
            crossing = convert(F32x8, rows) * group.slope[edge, lane] + group.crossing[edge, lane]
            column = view(U32x8, convert(I32x8, minimum(maximum(crossing, 0), TILE)))
            inside &= select(column < TILE, -1 << column, 0) ^ group.flip[edge, lane]
        store(slot.coverage, part, swap_layout(inside) & load(U32x8, tile.settings.window, part))


@inlined
def depth_plane(tile: Record, slot: Record) -> DepthPlane:
    group, lane = tile.groups[slot.number >> 2], slot.number & 3
    depth = group.depth
    return depth[PER_COLUMN, lane], depth[PER_ROW, lane], depth[CONSTANT, lane], group.depth_unit[lane]


@inlined
def depth_at(plane: DepthPlane, block: int) -> Vector:
    units = load(I32x8, BLOCK_X, block) * plane[0] + load(I32x8, BLOCK_Y, block) * plane[1] + plane[2]
    units &= ~(maximum(units, 0) >> 22)  # clears a low bit, so that the conversion cannot round up into the kept ones
    return cut(convert(F32x8, units) * plane[3], DEPTH_BITS)


@inner
def test_depth(tile: Record, slot: Record, sorts: bool) -> None:
    """Takes the listed pixels that fail out of a slot's coverage. A sorted list ignores the header's depth bits."""
    plane, isp, count = depth_plane(tile, slot), i64(slot.words[ISP]), i64(slot.count)
    compare, background = get(header.DEPTH_COMPARE, isp), tile.settings.bg_depth
    if sorts:
        for index in range(count):
            block = i64(slot.blocks[index])
            depth, stored = depth_at(plane, block), load(F32x8, tile.layers, DEPTH * BLOCKS + block)
            # A tie goes to the later parameter address, and the background is stored last.
            slot.coverage[block] &= bits_of((depth > stored) | (depth == stored) & (depth != background))
    elif compare == header.NEVER:
        slot.coverage[:] = 0
    else:
        lowest, passing = _LOWEST_PASSING[compare], _PASSING_RANGE[compare]
        writes = not get(header.NO_DEPTH_WRITE, isp)
        for index in range(count):
            block = i64(slot.blocks[index])
            depth, stored = depth_at(plane, block), load(F32x8, tile.layers, DEPTH * BLOCKS + block)
            passed = mask_of(slot.coverage[block]) & (view(U32x8, depth - stored) - lowest <= passing)
            slot.coverage[block] = bits_of(passed)
            if writes:
                store(tile.layers, DEPTH * BLOCKS + block, select(passed, depth, stored))
