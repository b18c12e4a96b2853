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
_SETUP_ERROR = 2.0**-20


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
    """The triangles, and the tiles' lists. Only PT's hold culled ones, which count toward its chunks."""
    strips = parsed.strips
    count = int(strips[-1]["first_triangle"]) + int(strips[-1]["triangle_count"]) if len(strips) else 0
    triangles, listed = np.empty(count, TRIANGLE), np.zeros(count, bool)
    starts = np.zeros(usage.lost_from.size + 2, np.int32)
    binning = _binning(parsed, usage, triangles, listed, starts[2:])
    _assemble(parsed.ta, parsed.ta.view(np.float32), binning)
    np.cumsum(starts, out=starts)
    entries = np.empty(starts[-1], np.int32)
    _bin_listed(binning._replace(ends=starts[1:], entries=entries))  # moves each list's start up to the next one's
    return triangles, Bins(starts[:-1], entries)


def count_by_bin(parsed: Parsed, usage: Usage, triangles: np.ndarray, chosen: np.ndarray) -> np.ndarray:
    """How many of the chosen triangles the console puts in each list of each tile, in the order of Bins."""
    counts = np.zeros(usage.lost_from.size, np.int32)
    _bin_listed(_binning(parsed, usage, triangles, chosen, counts))
    return counts


class _Binning(NamedTuple):
    strips: np.ndarray
    triangles: np.ndarray
    listed: np.ndarray
    lost_from: np.ndarray
    overflowed: bool
    ends: np.ndarray
    entries: np.ndarray
    """Empty while the lists are only being counted."""


def _binning(parsed: Parsed, usage: Usage, triangles: np.ndarray, listed: np.ndarray, ends: np.ndarray) -> _Binning:
    return _Binning(parsed.strips, triangles, listed, usage.lost_from, usage.overflowed, ends, ends[:0])


@inlined
def _shape_fate(values: np.ndarray, first: int, second: int, third: int, cull: int) -> int:
    a, b, c = values[np.uint32(first)], values[np.uint32(second)], values[np.uint32(third)]
    x0, x1, x2 = np.float64(a[X]), np.float64(b[X]), np.float64(c[X])
    y0, y1, y2 = np.float64(a[Y]), np.float64(b[Y]), np.float64(c[Y])
    determinant = (x1 - x0) * (y2 - y0) - (x2 - x0) * (y1 - y0)
    error = (abs(x0) + abs(x1) + abs(x2)) * (abs(y0) + abs(y1) + abs(y2)) * _SETUP_ERROR
    if abs(determinant) <= SMALL_DETERMINANT + error:  # only then can the console's arithmetic decide otherwise
        determinant = total(cross(x1, y1, x2, y2), cross(x2, y2, x0, y0), cross(x0, y0, x1, y1))
    if not math.isfinite(determinant + a[Z] + b[Z] + c[Z]):
        return Fate.NON_FINITE.value
    if cull != header.CULL_NONE and abs(determinant) <= SMALL_DETERMINANT:
        return Fate.SMALL.value
    culled = cull == (header.CULL_NEGATIVE if determinant < 0 else header.CULL_POSITIVE)
    return Fate.CULLED.value if culled else Fate.DRAWN.value


@inlined
def _append(binning: _Binning, bin_number: int, index: int) -> None:
    end = binning.ends[np.uint32(bin_number)]
    binning.ends[np.uint32(bin_number)] = end + 1
    if len(binning.entries):
        binning.entries[np.uint32(end)] = index


@inlined
def _bin(binning: _Binning, strip: Record, triangle: Record, index: int) -> int:
    """Adds a triangle that is on the grid to its tiles' lists. Says why if none takes it."""
    left, top, right, bottom = triangle.tiles[0], triangle.tiles[1], triangle.tiles[2], triangle.tiles[3]
    list_index, per_row = list_row(strip.list), binning.lost_from.shape[2] * len(LISTS)
    if strip.clip_mode == header.CLIP_OFF and not binning.overflowed and right - left <= 1 and bottom - top <= 1:
        first = top * per_row + left * len(LISTS) + list_index  # most triangles, and quicker without loops
        _append(binning, first, index)
        if right > left:
            _append(binning, first + len(LISTS), index)
        if bottom > top:
            _append(binning, first + per_row, index)
            if right > left:
                _append(binning, first + per_row + len(LISTS), index)
        return Fate.DRAWN.value
    fate, listed = Fate.USER_CLIP.value, False
    for row in range(top, bottom + 1):
        for column in range(left, right + 1):
            if not clip_allows(strip, column, row):
                continue
            if binning.overflowed and triangle.records[2] >= binning.lost_from[list_index, row, column]:
                fate = Fate.OVERFLOW.value
            else:
                _append(binning, row * per_row + column * len(LISTS) + list_index, index)
                listed = True
    return Fate.DRAWN.value if listed else fate


@inlined
def _decide_fate(ta: np.ndarray, values: np.ndarray, binning: _Binning, strip: Record, index: int) -> int:
    """Also counts the triangle in the lists that take it."""
    if not strip.modelled:
        return Fate.NO_HEADER.value if strip.header < 0 else Fate.NOT_MODELLED.value
    triangle, cull = binning.triangles[np.uint32(index)], get(header.CULL, i64(ta[np.uint32(strip.header), ISP]))
    shape = _shape_fate(values, triangle.records[0], triangle.records[1], triangle.records[2], cull)
    if shape == Fate.NON_FINITE.value:
        return shape
    if triangle.tiles[0] > triangle.tiles[2] or triangle.tiles[1] > triangle.tiles[3]:
        return Fate.OFF_SCREEN.value
    if shape != Fate.DRAWN.value and strip.list != header.PT:
        return shape
    binning.listed[np.uint32(index)] = True
    place = _bin(binning, strip, triangle, index)
    return shape or place


@kernel
def _assemble(ta: np.ndarray, values: np.ndarray, binning: _Binning) -> None:
    columns = binning.lost_from.shape[2]
    for strip_index in range(len(binning.strips)):
        strip = binning.strips[strip_index]
        index, older, newer = i64(strip.first_triangle), -1, -1
        older_tile = newer_tile = (0, TILE_ROWS)
        for record in range(i64(strip.first), i64(strip.last) + 1):
            if not is_vertex(ta, record):
                continue
            tile = vertex_tile(values, record, columns)
            if older >= 0:
                triangle = binning.triangles[np.uint32(index)]
                first, second = (newer, older) if (index - strip.first_triangle) & 1 else (older, newer)
                triangle.records[0], triangle.records[1], triangle.records[2] = first, second, record
                triangle.strip, triangle.header, triangle.list = strip_index, strip.header, strip.list
                xs, ys = (older_tile[0], newer_tile[0], tile[0]), (older_tile[1], newer_tile[1], tile[1])
                box = on_grid((min(xs), min(ys), max(xs), max(ys)), columns)
                triangle.tiles[0], triangle.tiles[1], triangle.tiles[2], triangle.tiles[3] = box
                triangle.fate = _decide_fate(ta, values, binning, strip, index)
                index += 1
            older, newer, older_tile, newer_tile = newer, record, newer_tile, tile


@kernel
def _bin_listed(binning: _Binning) -> None:
    for index in range(len(binning.triangles)):
        if binning.listed[index]:
            triangle = binning.triangles[index]
            _bin(binning, binning.strips[np.uint32(triangle.strip)], triangle, index)
