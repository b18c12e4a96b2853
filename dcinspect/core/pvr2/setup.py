"""Triangle set-up: edges, depth and attribute planes, in the console's arithmetic, which keeps 24 bits toward zero.

A plane is a x + b y + c on screen coordinates. Doubles hold each product exactly before it is cut. Not modelled: the
console's exponent range, and its mean depth for a triangle without area (which takes its third corner's here).
"""

from __future__ import annotations

from typing import Any

import numpy as np

from dcinspect.core.jit import Record, i64, inlined, inner
from dcinspect.core.pvr2.registers import TILE
from dcinspect.core.pvr2.tile import GROUP
from dcinspect.core.simd import (
    F32x4,
    F64x4,
    I32x4,
    Vector,
    convert,
    cut,
    floor,
    load,
    maximum,
    minimum,
    select,
    shuffler,
    splat,
    store,
)

PER_COLUMN, PER_ROW, CONSTANT = range(3)
"""The coefficients of a plane. Those of depth are integers, and start at the tile's first sample."""
SETUP_BITS, STEP_BITS, PLANE_BITS = 24, 20, 16
STEP_GRID, DEPTH_GRID = 2.0**-20, 2.0**-25
"""The last bit that is kept, over the first bit of the larger step, or of the tile's first depth."""
TIE = 64
"""An edge value within this many last bits of zero is a tie."""
LEVEL = 2.0**-16
"""A level edge is given this share of a tie as its step, so that it crosses each row somewhere."""
SMALLEST = 2.0**-126
_xs_and_ys, _zs = shuffler(1, 5, 2, 6), shuffler(3, 7, 3, 7)
_first_halves, _second_halves = shuffler(0, 1, 4, 5), shuffler(2, 3, 6, 7)


@inlined
def cross(x0: Vector, y0: Vector, x1: Vector, y1: Vector) -> Vector:
    return cut(cut(x0 * y1, SETUP_BITS) - cut(x1 * y0, SETUP_BITS), SETUP_BITS)


@inlined
def total(first: Vector, second: Vector, third: Vector) -> Vector:
    """The order matters: the first two are added first."""
    return cut(cut(first + second, SETUP_BITS) + third, SETUP_BITS)


@inlined
def _dot(a0: Vector, b0: Vector, a1: Vector, b1: Vector, third: Vector) -> Vector:
    return total(cut(a0 * b0, SETUP_BITS), cut(a1 * b1, SETUP_BITS), third)


@inlined
def _step_unit(per_column: Vector, per_row: Vector) -> Vector:
    return cut(maximum(abs(per_column), abs(per_row)), 1) * STEP_GRID


@inlined
def _set_up_edge(group: Record, edge: int, a: Vector, b: Vector, start: Vector) -> None:
    """Finds where an edge, positive inside, crosses the tile's rows. Top and left edges take the ties."""
    tie = maximum(_step_unit(a, b) * TIE, SMALLEST)
    a, b, start = cut(a, STEP_BITS), cut(b, STEP_BITS), cut(start, STEP_BITS)
    start = select(select(abs(a) <= tie, b, a) >= 0, start + tie, start - tie)
    columns = -1.0 / select(abs(a) < tie * LEVEL, tie * LEVEL, a)
    store(group.crossing, edge, convert(F32x4, start * columns + 1))
    store(group.slope, edge, convert(F32x4, b * columns))
    store(group.flip, edge, select(columns > 0, splat(I32x4, -1), 0))


@inlined
def _term(group: Record, coefficient: int, corner: int) -> Vector:
    return convert(F64x4, load(F32x4, group.terms, 3 * coefficient + corner))


@inlined
def _set_up_depth(group: Record, inverse: Vector, x: Vector, y: Vector, tested: bool) -> None:
    a = total(_term(group, PER_COLUMN, 0), _term(group, PER_COLUMN, 1), _term(group, PER_COLUMN, 2))
    b = total(_term(group, PER_ROW, 0), _term(group, PER_ROW, 1), _term(group, PER_ROW, 2))
    c = total(_term(group, CONSTANT, 0), _term(group, CONSTANT, 2), _term(group, CONSTANT, 1))
    per_column, per_row = cut(a * inverse, SETUP_BITS), cut(b * inverse, SETUP_BITS)
    store(group.w_plane, PER_COLUMN, convert(F32x4, per_column))
    store(group.w_plane, PER_ROW, convert(F32x4, per_row))
    store(group.w_plane, CONSTANT, convert(F32x4, cut(c * inverse, SETUP_BITS)))
    if not tested:
        return
    first = cut(_dot(a, x, b, y, c) * inverse, STEP_BITS)
    unit = maximum(maximum(_step_unit(per_column, per_row), cut(abs(first), 1) * DEPTH_GRID), SMALLEST)
    scale = 1.0 / unit
    store(group.depth, PER_COLUMN, convert(I32x4, cut(per_column, STEP_BITS) * scale))
    store(group.depth, PER_ROW, convert(I32x4, cut(per_row, STEP_BITS) * scale))
    store(group.depth, CONSTANT, convert(I32x4, first * scale))
    store(group.depth_unit, 0, convert(F32x4, unit))


@inlined
def _corner(slots: np.ndarray, first: int, corner: int) -> tuple[Vector, Vector, Vector]:
    """The x, y and z of one corner of four slots."""
    a, b = load(F32x4, slots[first].corners, 2 * corner), load(F32x4, slots[first + 1].corners, 2 * corner)
    c, d = load(F32x4, slots[first + 2].corners, 2 * corner), load(F32x4, slots[first + 3].corners, 2 * corner)
    ab, cd = _xs_and_ys(a, b), _xs_and_ys(c, d)
    x, y, z = _first_halves(ab, cd), _second_halves(ab, cd), _first_halves(_zs(a, b), _zs(c, d))
    return convert(F64x4, x), convert(F64x4, y), convert(F64x4, z)


@inlined
def _row_of(y: Vector, top: int) -> Vector:
    return convert(I32x4, minimum(maximum(floor(y) - top, -1.0), TILE))


@inner
def set_up_group(tile: Record, index: int, tested: bool) -> None:
    """Sets up four slots, one in each lane. Their depth is only needed if it is `tested`."""
    group, left, top = tile.groups[index], i64(tile.left), i64(tile.top)
    x0, y0, z0 = _corner(tile.slots, GROUP * index, 0)
    x1, y1, z1 = _corner(tile.slots, GROUP * index, 1)
    x2, y2, z2 = _corner(tile.slots, GROUP * index, 2)
    store(group.first_row, 0, _row_of(minimum(minimum(y0, y1), y2), top))
    store(group.last_row, 0, _row_of(maximum(maximum(y0, y1), y2) + 0.5, top))
    constants = cross(x1, y1, x2, y2), cross(x2, y2, x0, y0), cross(x0, y0, x1, y1)
    per_columns, per_rows = (y1 - y2, y2 - y0, y0 - y1), (x2 - x1, x0 - x2, x1 - x0)
    determinant = total(constants[0], constants[1], constants[2])
    flat, sign = determinant == 0, select(determinant < 0, splat(F64x4, -1), 1)
    x, y = splat(F64x4, left + 0.5), splat(F64x4, top + 0.5)
    for corner in range(3):  # and the edge across from it
        a, b, c = cut(per_columns[corner], SETUP_BITS), cut(per_rows[corner], SETUP_BITS), constants[corner]
        _set_up_edge(group, corner, a * sign, b * sign, _dot(a, x, b, y, c) * sign)
        z = (z0, z1, z2)[corner]
        a, b, c = select(flat, 0, a), select(flat, 0, b), select(flat, corner // 2, c)
        store(group.terms, 3 * PER_COLUMN + corner, convert(F32x4, cut(z * a, SETUP_BITS)))
        store(group.terms, 3 * PER_ROW + corner, convert(F32x4, cut(z * b, SETUP_BITS)))
        store(group.terms, 3 * CONSTANT + corner, convert(F32x4, cut(z * c, SETUP_BITS)))
    inverse = select(flat, 1, cut(1.0 / determinant, SETUP_BITS))
    store(group.inverse, 0, convert(F32x4, inverse))
    _set_up_depth(group, inverse, x, y, tested)


@inlined
def set_up_planes(tile: Record, slot: Record, first: Vector, second: Vector, third: Vector) -> None:
    """Sets `tile.planes` to those of four attributes over w, from their values at the three corners."""
    group, lane = tile.groups[slot.number >> 2], slot.number & 3
    terms = group.terms
    for coefficient in range(3):
        weights = splat(F64x4, terms[coefficient, 0, lane]), splat(F64x4, terms[coefficient, 1, lane])
        last = cut(third * terms[coefficient, 2, lane], SETUP_BITS)
        plane = _dot(first, weights[0], second, weights[1], last) * group.inverse[lane]
        store(tile.planes, coefficient, convert(F32x4, cut(plane, SETUP_BITS)))


Plane = tuple[Any, Any, Any]
"""Three float32."""


@inlined
def plane_of(planes: np.ndarray, lane: int) -> Plane:
    """A plane as the shading unit keeps it."""
    a, b, c = planes[PER_COLUMN, lane], planes[PER_ROW, lane], planes[CONSTANT, lane]
    return cut(a, PLANE_BITS), cut(b, PLANE_BITS), cut(c, PLANE_BITS)


@inlined
def w_plane_of(tile: Record, slot: Record) -> Plane:
    """The plane of 1/w."""
    return plane_of(tile.groups[slot.number >> 2].w_plane, i64(slot.number & 3))


@inlined
def plane_at(plane: Plane, x: Vector, y: Vector) -> Vector:
    """The console steps along each run of pixels in fixed point instead, which can differ in the last bit."""
    return cut(x * plane[0] + y * plane[1] + plane[2], PLANE_BITS)


LOW_RECIPROCAL = 1 - 2.0**-16
"""Stands for the console's table of reciprocals, which are slightly low."""
