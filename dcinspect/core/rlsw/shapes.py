"""Set-up: polygons, axis-aligned quads, lines, points and clears, each as planes and an outline of trapezoids.

A pixel belongs to a shape if its centre does, with left and bottom edges inside, as on llvmpipe.
"""

from typing import Any

import numpy as np

from dcinspect.core import gl
from dcinspect.core.jit import Record, inlined, inner
from dcinspect.core.layout import HALF, ONE, ZERO, f32, i64
from dcinspect.core.pvr2.registers import HEIGHT, WIDTH
from dcinspect.core.rlsw import context as layout
from dcinspect.core.rlsw.context import ALL_CHANNELS, BAND, BOTTOM, LEFT, LINE, NONE, RIGHT, TOP, W, X, Y, Z
from dcinspect.core.rlsw.reciprocal import counted_reciprocal
from dcinspect.core.rlsw.state import SCISSOR_TEST, color_word
from dcinspect.core.rlsw.styles import add_plain_style
from dcinspect.core.simd import F32x8, bits_of, load, store

Gradient = tuple[Any, Any]
"""How much of a vertex's difference from the origin one pixel across, and one down, adds."""
LEVEL = (ZERO, ZERO)
_COLOR_LANES = 0b1111


@inlined
def _first_column(x: Any) -> int:
    return i64(np.ceil(x - HALF))


@inlined
def _first_row(y: Any) -> int:
    return i64(np.floor(y + HALF))


@inner
def color_of_vertex(vertex: Record) -> int:
    return color_word(vertex.values[0], vertex.values[1], vertex.values[2], vertex.values[3])


@inner
def set_planes(
    context: Record, origin: Record, first: Record, second: Record, by_first: Gradient, by_second: Gradient
) -> None:
    """Those of the next shape, through three vertices."""
    shape, window = context.shapes[context.filled.shapes], origin.window
    base, to_first, to_second = (
        load(F32x8, origin.values, 0),
        load(F32x8, first.values, 0),
        load(F32x8, second.values, 0),
    )
    uniform = bits_of((base == to_first) & (base == to_second)) & _COLOR_LANES == _COLOR_LANES
    shape.flat = uniform or context.state.flat
    if shape.flat:
        shape.color = context.primitive_color if context.state.flat else color_of_vertex(origin)
    style = context.styles[context.filled.styles - 1]
    varies = not shape.flat or style.texture != 0 or style.fogged
    shape.perspective = varies and (window[W] != first.window[W] or window[W] != second.window[W])
    if shape.perspective:
        base, to_first, to_second = base * window[W], to_first * first.window[W], to_second * second.window[W]
    to_first, to_second = to_first - base, to_second - base
    store(shape.origin, 0, base)
    store(shape.across, 0, to_first * by_first[X] + to_second * by_second[X])
    store(shape.down, 0, to_first * by_first[Y] + to_second * by_second[Y])
    z_first, z_second = first.window[Z] - window[Z], second.window[Z] - window[Z]
    shape.x, shape.y, shape.z = window[X] - HALF, window[Y] - HALF, window[Z]
    shape.z_across = z_first * by_first[X] + z_second * by_second[X]
    shape.z_down = z_first * by_first[Y] + z_second * by_second[Y]


@inlined
def _set_edge(context: Record, edge: Record, upper: int, lower: int) -> None:
    """From its lower end, the one that can lie on a row of its own, so that edges which meet there agree exactly."""
    outline = context.outline
    edge.x, edge.y, edge.slope = outline[lower, X] - HALF, outline[lower, Y] - HALF, ZERO
    if outline[lower, X] != outline[upper, X]:
        per_row = counted_reciprocal(context, outline[lower, Y] - outline[upper, Y], layout.TRIANGLE)
        edge.slope = (outline[lower, X] - outline[upper, X]) * per_row


@inlined
def _descend(outline: np.ndarray, count: int, edge: tuple[int, int], step: int, row: int) -> tuple[int, int]:
    """The edge of one side that crosses a row. A later corner is below it, so the walk ends."""
    upper, lower = edge
    while _first_row(outline[lower, Y]) <= row:
        upper, lower = lower, lower + step - count if lower + step >= count else lower + step
    return upper, lower


@inner
def add_shape(context: Record, count: int, clockwise: bool, primitive: int) -> None:
    """Keep the next shape, with `count` points of `context.outline`, if any of it is in the style's box."""
    outline, filled = context.outline, context.filled
    box, highest = context.styles[filled.styles - 1].box, 0
    least_x, most_x, most_y = outline[0, X], outline[0, X], outline[0, Y]
    for index in range(1, count):
        least_x, most_x = min(least_x, outline[index, X]), max(most_x, outline[index, X])
        highest, most_y = index if outline[index, Y] < outline[highest, Y] else highest, max(most_y, outline[index, Y])
    row, stop = max(_first_row(outline[highest, Y]), box[TOP]), min(_first_row(most_y), box[BOTTOM])
    if row >= stop or max(_first_column(least_x), box[LEFT]) >= min(_first_column(most_x), box[RIGHT]):
        return
    if filled.shapes + 1 == layout.MAX_PRIMITIVES or filled.trapezoids + count > layout.MAX_TRAPEZOIDS:
        filled.overflowed = True
        return
    left = right = (highest, highest)
    while row < stop:
        left = _descend(outline, count, left, count - 1 if clockwise else 1, row)
        right = _descend(outline, count, right, 1 if clockwise else count - 1, row)
        piece = context.trapezoids[filled.trapezoids]
        piece.top, piece.shape = row, filled.shapes
        row = min(_first_row(min(outline[left[1], Y], outline[right[1], Y])), stop)
        piece.bottom = row
        _set_edge(context, piece.left, left[0], left[1])
        _set_edge(context, piece.right, right[0], right[1])
        context.bands[filled.trapezoids] = (2 << (row - 1) // BAND) - (1 << piece.top // BAND)
        filled.trapezoids += 1
    shape = context.shapes[filled.shapes]
    shape.style, shape.primitive = filled.styles - 1, primitive
    filled.shapes += 1


@inner
def _outline_band(context: Record, start: tuple[Any, Any], end: tuple[Any, Any], spread: tuple[Any, Any]) -> bool:
    """The parallelogram that reaches `spread` to each side of a segment, and whether its corners go clockwise."""
    for corner in range(4):
        point, side = end if 1 <= corner <= 2 else start, ONE if corner >= 2 else -ONE
        context.outline[corner, X], context.outline[corner, Y] = (
            point[X] + side * spread[X],
            point[Y] + side * spread[Y],
        )
    return (end[X] - start[X]) * spread[Y] > (end[Y] - start[Y]) * spread[X]


@inner
def add_segment(context: Record, start: Record, end: Record, is_point: bool, depth_offset: Any) -> None:
    """A line without antialiasing is a run of columns or of rows, as long as it is wide. A point is a square."""
    first, last = (start.window[X], start.window[Y]), (end.window[X], end.window[Y])
    across, down, half = last[X] - first[X], last[Y] - first[Y], context.state.line_width * HALF
    spread, gradient = (ZERO, half), LEVEL
    if is_point:
        half = context.state.point_size * HALF
        first, last, spread = (first[X] - half, first[Y]), (first[X] + half, first[Y]), (ZERO, half)
    elif abs(down) > abs(across):
        spread, gradient = (half, ZERO), (ZERO, counted_reciprocal(context, down, LINE))
    elif across != ZERO:
        gradient = (counted_reciprocal(context, across, LINE), ZERO)
    set_planes(context, start, end, start, gradient, LEVEL)
    context.shapes[context.filled.shapes].z += depth_offset
    add_shape(context, 4, _outline_band(context, first, last, spread), context.filled.primitives - 1)


@inner
def clear(context: Record, buffers: int) -> None:
    """A clear of everything only changes what the pass starts from."""
    state, filled = context.state, context.filled
    write_mask = state.write_mask if buffers & gl.COLOR_BUFFER_BIT else 0
    depth_write = state.depth_write and buffers & gl.DEPTH_BUFFER_BIT != 0
    if write_mask == ALL_CHANNELS and depth_write and not state.caps & SCISSOR_TEST:
        filled.shapes = filled.trapezoids = 0
        context.background_color, context.background_depth = state.clear_color, state.clear_depth
        return
    add_plain_style(context)
    style, shape = context.styles[filled.styles - 1], context.shapes[filled.shapes]
    style.write_mask, style.depth_write = write_mask, depth_write
    shape.flat, shape.perspective, shape.color = True, False, state.clear_color
    shape.x, shape.y, shape.z, shape.z_across, shape.z_down = ZERO, ZERO, state.clear_depth, ZERO, ZERO
    middle = f32(HEIGHT) * HALF
    add_shape(context, 4, _outline_band(context, (ZERO, middle), (f32(WIDTH), middle), (ZERO, middle)), NONE)
