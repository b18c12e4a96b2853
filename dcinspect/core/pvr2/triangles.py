"""Strips to triangles, each with its fate, and triangles to the lists of the tiles that their boxes touch."""

from __future__ import annotations

import math
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from dcinspect.core.jit import Record, i64, inlined, kernel
from dcinspect.core.pvr2 import header
from dcinspect.core.pvr2.header import ISP, X, Y, Z, get
from dcinspect.core.pvr2.memory import Usage
from dcinspect.core.pvr2.setup import cross, total
from dcinspect.core.pvr2.ta import LISTS, TILE_ROWS, Parsed, clip_allows, is_vertex, list_row, on_grid, vertex_tile

SMALL_DETERMINANT = float(np.float32(0.01))
"""The small-cull register, as the BIOS leaves it."""


class Fate(IntEnum):
    """What becomes of a triangle before any pixel. DRAWN means that it reaches the depth test in some tile."""

    DRAWN = 0
    CULLED = 1
    SMALL = 2
    NON_FINITE = 3
    OFF_SCREEN = 4
    USER_CLIP = 5
    OVERFLOW = 6
    NO_HEADER = 7
    NOT_MODELLED = 8


TRIANGLE = np.dtype(
    [("records", "i4", 3), ("strip", "i4"), ("header", "i4"), ("tiles", "i1", 4), ("list", "u1"), ("fate", "u1")],
    align=True,
)
"""`records` has the first two swapped in a strip's odd triangles. `tiles` is its box on the grid, maybe empty."""


class Bins(NamedTuple):
    """List n of tile t is `triangles[starts[i] : starts[i + 1]]`, for i = t * len(LISTS) + n. Tiles go row by row."""

    starts: np.ndarray
    triangles: np.ndarray


def assemble(parsed: Parsed, usage: Usage) -> tuple[np.ndarray, Bins]:
    """The triangles, and the tiles' lists. Those hold culled triangles too, as the console's do."""
    strips, lost_from = parsed.strips, usage.lost_from
    count = int(strips[-1]["first_triangle"]) + int(strips[-1]["triangle_count"]) if len(strips) else 0
    triangles, starts = np.empty(count, TRIANGLE), np.zeros(lost_from.size + 2, np.int32)
    _assemble(parsed.ta, parsed.ta.view(np.float32), strips, lost_from, triangles, starts[2:])
    np.cumsum(starts, out=starts)
    entries = np.empty(starts[-1], np.int32)
    _fill_bins(strips, lost_from, triangles, starts[1:], entries)  # moves each list's start up to the next one's
    return triangles, Bins(starts[:-1], entries)


@inlined
def _shape_fate(values: np.ndarray, first: int, second: int, third: int, cull: int) -> int:
    x0, x1, x2 = np.float64(values[first, X]), np.float64(values[second, X]), np.float64(values[third, X])
    y0, y1, y2 = np.float64(values[first, Y]), np.float64(values[second, Y]), np.float64(values[third, Y])
    determinant = total(cross(x1, y1, x2, y2), cross(x2, y2, x0, y0), cross(x0, y0, x1, y1))
    if not math.isfinite(determinant + values[first, Z] + values[second, Z] + values[third, Z]):
        return Fate.NON_FINITE.value
    if cull != header.CULL_NONE and abs(determinant) <= SMALL_DETERMINANT:
        return Fate.SMALL.value
    culled = cull == (header.CULL_NEGATIVE if determinant < 0 else header.CULL_POSITIVE)
    return Fate.CULLED.value if culled else Fate.DRAWN.value


@inlined
def _bin(
    strip: Record, triangle: Record, index: int, lost_from: np.ndarray, ends: np.ndarray, entries: np.ndarray
) -> int:
    """Adds a triangle to its tiles' lists, or only counts it if `entries` is empty. Says why if none takes it."""
    fate, list_index = Fate.OFF_SCREEN.value, list_row(strip.list)
    listed = False
    for row in range(triangle.tiles[1], triangle.tiles[3] + 1):
        for column in range(triangle.tiles[0], triangle.tiles[2] + 1):
            if not clip_allows(strip, column, row):
                fate = max(fate, Fate.USER_CLIP.value)
            elif triangle.records[2] >= lost_from[list_index, row, column]:
                fate = Fate.OVERFLOW.value
            else:
                end = (row * lost_from.shape[2] + column) * len(LISTS) + list_index
                if len(entries):
                    entries[ends[end]] = index
                ends[end] += 1
                listed = True
    return Fate.DRAWN.value if listed else fate


@kernel
def _assemble(
    ta: np.ndarray, values: np.ndarray, strips: np.ndarray, lost_from: np.ndarray, out: np.ndarray, counts: np.ndarray
) -> None:
    columns = lost_from.shape[2]
    for strip_index in range(len(strips)):
        strip = strips[strip_index]
        index, older, newer = i64(strip.first_triangle), -1, -1
        older_tile = newer_tile = (0, TILE_ROWS)
        for record in range(i64(strip.first), i64(strip.last) + 1):
            if not is_vertex(ta, record):
                continue
            tile = vertex_tile(values, record, columns)
            if older >= 0:
                triangle = out[index]
                first, second = (newer, older) if (index - strip.first_triangle) & 1 else (older, newer)
                triangle.records[0], triangle.records[1], triangle.records[2] = first, second, record
                triangle.strip, triangle.header, triangle.list = strip_index, strip.header, strip.list
                xs, ys = (older_tile[0], newer_tile[0], tile[0]), (older_tile[1], newer_tile[1], tile[1])
                box = on_grid((min(xs), min(ys), max(xs), max(ys)), columns)
                for side in range(4):
                    triangle.tiles[side] = box[side]
                if strip.modelled:
                    shape = _shape_fate(values, first, second, record, get(header.CULL, i64(ta[strip.header, ISP])))
                    place = (
                        shape
                        if shape == Fate.NON_FINITE.value
                        else _bin(strip, triangle, index, lost_from, counts, counts[:0])
                    )
                    triangle.fate = place or shape
                else:
                    triangle.fate = Fate.NO_HEADER.value if strip.header < 0 else Fate.NOT_MODELLED.value
                index += 1
            older, newer, older_tile, newer_tile = newer, record, newer_tile, tile


@kernel
def _fill_bins(
    strips: np.ndarray, lost_from: np.ndarray, triangles: np.ndarray, ends: np.ndarray, entries: np.ndarray
) -> None:
    for index in range(len(triangles)):
        triangle = triangles[index]
        if triangle.fate <= Fate.SMALL.value:
            _bin(strips[triangle.strip], triangle, index, lost_from, ends, entries)
