"""From a draw's vertices to shapes: assembly, clipping, culling, polygon mode and polygon offset."""

from typing import Any

from dcinspect.core import gl
from dcinspect.core.jit import Record, inlined, inner
from dcinspect.core.layout import ZERO, f32, i64
from dcinspect.core.rlsw.clipping import NOT_FINITE, clip_corners
from dcinspect.core.rlsw.context import MAX_PRIMITIVES, QUAD, TRIANGLE, W, X, Y, Z
from dcinspect.core.rlsw.reciprocal import counted_reciprocal
from dcinspect.core.rlsw.shapes import add_segment, add_shape, color_of_vertex, set_planes
from dcinspect.core.rlsw.state import BACK, CULL_FACE, FRONT, OFFSET_POINT
from dcinspect.core.simd import F32x8, bits_of, load

_DEPTH_UNIT = f32(2.0**-22)
"""The least difference that survives the rounding of a float32 depth plane."""
Corners = tuple[int, int, int, int]


@inlined
def _area(origin: Record, first: Record, second: Record) -> Any:
    """Twice a triangle's, positive if it goes clockwise."""
    a, b, c = origin.window, first.window, second.window
    return (b[X] - a[X]) * (c[Y] - a[Y]) - (c[X] - a[X]) * (b[Y] - a[Y])


@inlined
def _offset_is_on(state: Record, polygon_mode: int) -> bool:
    return state.caps & OFFSET_POINT << polygon_mode - gl.POINT != 0


@inner
def _is_rectangle(context: Record, corners: Corners) -> bool:
    """Whether an unclipped quad is axis-aligned, with all its values on one plane."""
    vertices = context.vertices
    a, b, c, d = vertices[corners[0]], vertices[corners[1]], vertices[corners[2]], vertices[corners[3]]
    if a.outside | b.outside | c.outside | d.outside:
        return False
    along = X if a.window[X] == b.window[X] else Y
    for axis in range(4):
        first, second = (b, d) if axis == along or axis >= Z else (d, b)
        if a.window[axis] != first.window[axis] or c.window[axis] != second.window[axis]:
            return False
    near, far = load(F32x8, b.values, 0) - load(F32x8, a.values, 0), load(F32x8, c.values, 0) - load(F32x8, d.values, 0)
    return a.window[W] == c.window[W] and bits_of(near != far) == 0


@inner
def _set_polygon_planes(context: Record, first: int, area: Any, is_rectangle: bool) -> None:
    """Through corner 0, corner `first` and the next. A rectangle's go along its two sides."""
    corners, vertices = context.corners[0], context.vertices
    origin = vertices[corners[0]]
    one, other = vertices[corners[1 if is_rectangle else first]], vertices[corners[3 if is_rectangle else first + 1]]
    if is_rectangle and one.window[X] == origin.window[X]:
        one, other = other, one
    one_x, one_y = one.window[X] - origin.window[X], one.window[Y] - origin.window[Y]
    other_x, other_y = other.window[X] - origin.window[X], other.window[Y] - origin.window[Y]
    if is_rectangle:
        by_one, by_other = (
            (counted_reciprocal(context, one_x, QUAD), ZERO),
            (ZERO, counted_reciprocal(context, other_y, QUAD)),
        )
    else:
        scale = counted_reciprocal(context, area, TRIANGLE)
        by_one, by_other = (other_y * scale, -other_x * scale), (-one_y * scale, one_x * scale)
    set_planes(context, origin, one, other, by_one, by_other)


@inner
def _add_polygon(context: Record, count: int, is_rectangle: bool) -> None:
    state, corners, vertices = context.state, context.corners[0], context.vertices
    area, widest = ZERO, 1
    for index in range(1, count - 1):
        fan = _area(vertices[corners[0]], vertices[corners[index]], vertices[corners[index + 1]])
        if abs(fan) > abs(area):
            area, widest = fan, index
    side = FRONT if (area < ZERO) == (state.front_face == gl.CCW) else BACK
    if area == ZERO or (state.caps & CULL_FACE and state.cull_face != (gl.BACK, gl.FRONT)[side]):
        return
    _set_polygon_planes(context, widest, area, is_rectangle)
    shape, mode, offset = context.shapes[context.filled.shapes], i64(state.polygon_modes[side]), ZERO
    if _offset_is_on(state, mode):
        offset = state.offset_factor * max(abs(shape.z_across), abs(shape.z_down)) + state.offset_units * _DEPTH_UNIT
    shape.z += offset
    for index in range(count):
        here, there = vertices[corners[index]], vertices[corners[index + 1 if index + 1 < count else 0]]
        if mode == gl.FILL:
            context.outline[index, X], context.outline[index, Y] = here.window[X], here.window[Y]
        else:
            add_segment(context, here, there if mode == gl.LINE else here, mode == gl.POINT, offset)
    if mode == gl.FILL:
        add_shape(context, count, area > ZERO, context.filled.primitives - 1)


@inner
def _add_piece(context: Record, given: Corners, count: int, is_rectangle: bool) -> None:
    corners, vertices = context.corners[0], context.vertices
    any_outside, all_outside = 0, -1
    for index in range(count):
        corners[index] = given[index]
        any_outside |= vertices[given[index]].outside
        all_outside &= vertices[given[index]].outside
    if all_outside or any_outside & NOT_FINITE:
        return
    left = clip_corners(context, count) if any_outside else count
    if count > 2:
        _add_polygon(context, left, is_rectangle)
    elif left == count:
        add_segment(context, vertices[corners[0]], vertices[corners[count - 1]], count == 1, ZERO)


@inner
def _add_primitive(context: Record, corners: Corners, count: int, provoking: int) -> None:
    filled, vertices, modes = context.filled, context.vertices, context.state.polygon_modes
    if filled.primitives == MAX_PRIMITIVES:
        filled.overflowed = True
        return
    row, earliest, latest = context.primitives[filled.primitives], corners[0], corners[0]
    for index in range(1, count):
        earliest, latest = min(earliest, corners[index]), max(latest, corners[index])
    row.call, row.last_call, row.draw = vertices[earliest].call, vertices[latest].call, filled.draws - 1
    filled.primitives += 1
    if context.state.flat:
        context.primitive_color = color_of_vertex(vertices[provoking])
    is_rectangle = count == 4 and _is_rectangle(context, corners)
    if count == 4 and not is_rectangle and gl.FILL in (modes[FRONT], modes[BACK]):
        _add_piece(context, corners, 3, False)
        corners, count = (corners[0], corners[2], corners[3], 0), 3
    _add_piece(context, corners, count, is_rectangle)


@inlined
def _primitive_count(mode: int, count: int) -> int:
    if mode == gl.POINTS or (mode == gl.LINE_LOOP and count > 1):
        return count
    if mode == gl.LINES or mode == gl.TRIANGLES or mode == gl.QUADS:
        return count // (2 if mode == gl.LINES else 3 if mode == gl.TRIANGLES else 4)
    return count - 1 if mode <= gl.LINE_STRIP else count // 2 - 1 if mode == gl.QUAD_STRIP else count - 2


@inlined
def _corners(mode: int, index: int, count: int) -> tuple[Corners, int, int]:
    """A primitive's vertices, their number, and the one whose colour flat shading takes."""
    if mode == gl.QUADS:
        return (4 * index, 4 * index + 1, 4 * index + 2, 4 * index + 3), 4, 4 * index + 3
    if mode == gl.TRIANGLES:
        return (3 * index, 3 * index + 1, 3 * index + 2, 0), 3, 3 * index + 2
    if mode == gl.TRIANGLE_STRIP:
        return (index + (index & 1), index + 1 - (index & 1), index + 2, 0), 3, index + 2
    if mode == gl.QUAD_STRIP:
        return (2 * index, 2 * index + 1, 2 * index + 3, 2 * index + 2), 4, 2 * index + 3
    if mode == gl.TRIANGLE_FAN or mode == gl.POLYGON:
        return (0, index + 1, index + 2, 0), 3, 0 if mode == gl.POLYGON else index + 2
    if mode == gl.POINTS:
        return (index, 0, 0, 0), 1, index
    start = 2 * index if mode == gl.LINES else index
    return (start, (start + 1) % count, 0, 0), 2, (start + 1) % count


@inner
def assemble(context: Record) -> None:
    """Draw the vertices that are held. Those that complete no primitive are dropped."""
    state, filled, mode, count = context.state, context.filled, i64(context.mode), i64(context.held)
    if count == 0 or filled.draws == MAX_PRIMITIVES:
        filled.overflowed |= count > 0
        return
    row = context.draws[filled.draws]
    row.first_call, row.mode, row.vertex_count, row.style = context.vertices[0].call, mode, count, filled.styles - 1
    row.texture = context.styles[row.style].texture
    row.polygon_mode = state.polygon_modes[FRONT] if mode >= gl.TRIANGLES else gl.FILL
    is_offset = state.offset_factor != ZERO or state.offset_units != ZERO
    row.offset = is_offset and mode >= gl.TRIANGLES and _offset_is_on(state, i64(row.polygon_mode))
    filled.draws += 1
    for index in range(_primitive_count(mode, count)):
        corners, size, provoking = _corners(mode, index, count)
        _add_primitive(context, corners, size, provoking)
