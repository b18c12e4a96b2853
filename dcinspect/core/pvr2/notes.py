"""The notes that the renderer takes while it is inspecting: counts for statistics, and values for pixel history.

A note's values are those of one of its pixels, so they tell most when the window is a single pixel.
"""

from __future__ import annotations

import numpy as np

from dcinspect.core.jit import Record, i64, inlined, inner
from dcinspect.core.pvr2.isp import depth_at, depth_plane
from dcinspect.core.pvr2.setup import plane_at, w_plane_of
from dcinspect.core.pvr2.tile import BLOCKS, COVERED, DEPTH, LANES, SET_VECTORS, SHADED, SURFACE_DEPTH, swap_layout
from dcinspect.core.simd import F32x8, I32x8, U32x8, Vector, count_bits, lane_of, load, mask_of, select, store


@inlined
def _first_lane(mask: int) -> int:
    return count_bits((mask & -mask) - 1) & LANES - 1


@inner
def first_color(tile: Record, slot: Record) -> int:
    """The colour so far of the first pixel that a slot is shading."""
    return tile.colors[slot.first, _first_lane(i64(slot.coverage[slot.blocks[0]]))]


@inlined
def _count_pixels(tile: Record, layer: int, block: int, mask: int) -> None:
    counts = load(I32x8, tile.layers, layer * BLOCKS + block)
    store(tile.layers, layer * BLOCKS + block, select(mask_of(mask), counts + 1, counts))


@inner
def measure_set(pixels: np.ndarray) -> tuple[int, int, int]:
    """How many pixels, rows and runs along rows a set has."""
    count = rows = runs = 0
    for part in range(SET_VECTORS):
        eight_rows = swap_layout(load(U32x8, pixels, part))
        for lane in range(LANES):
            row = i64(lane_of(eight_rows, lane))
            count, rows, runs = count + count_bits(row), rows + (row != 0), runs + count_bits(row & ~(row << 1))
    return count, rows, runs


@inner
def note_coverage(tile: Record, slot: Record) -> None:
    """Starts a slot's note, with its blocks listed and before their depth test."""
    note = tile.notes[slot.number]
    note.covered, note.rows, _ = measure_set(slot.coverage)
    note.blended = note.clear = note.solid = note.visible = 0
    for index in range(i64(slot.count)):
        block = i64(slot.blocks[index])
        mask = i64(slot.coverage[block])
        _count_pixels(tile, COVERED, block, mask)
        if index == 0:
            note.depth = lane_of(depth_at(depth_plane(tile, slot), block), _first_lane(mask))
            note.stored_depth = lane_of(load(F32x8, tile.layers, DEPTH * BLOCKS + block), _first_lane(mask))


@inner
def note_blend(
    tile: Record, block: int, slots: Vector, mask: int, visible: int, source: Vector, result: Vector
) -> None:
    _count_pixels(tile, SHADED, block, mask)
    for lane in range(LANES):
        if mask >> lane & 1:
            slot = i64(lane_of(slots, lane))
            note = tile.notes[slot]
            note.source, note.result = lane_of(source, lane), lane_of(result, lane)
            note.blended += 1
            note.clear += note.source >> 24 == 0
            note.solid += note.source >> 24 == 255
            if visible >> lane & 1:
                note.visible += 1
                w_plane = w_plane_of(tile, tile.slots[slot])
                depth = plane_at(w_plane, tile.x[block, lane], tile.y[block, lane])
                tile.layers[SURFACE_DEPTH, block, lane] = np.float32(depth).view(np.int32)
