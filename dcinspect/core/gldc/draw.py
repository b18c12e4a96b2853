"""A submission (`submitVertices` in draw.c): its list, its header if it needs one, its records and its provenance.

Whoever draws calls `open_submission`, stages the vertices, and calls `submit`.
"""

import numpy as np

from dcinspect.core import gl
from dcinspect.core.gldc import effects, primitives
from dcinspect.core.gldc import state as caps
from dcinspect.core.gldc.context import (
    FAST_PATH,
    LAST_VERTEX_FLAG,
    MAX_LIGHTS,
    MAX_RECORDS,
    MODELVIEW,
    NO_CALL,
    NORMAL,
    PUC_PATH,
    SECOND_UV,
    TRANSLUCENT,
    VERTEX_FLAG,
)
from dcinspect.core.gldc.events import Event, note, note_at, raise_error
from dcinspect.core.gldc.matrix import IDENTITY, columns_of, copy, place, refresh_products, top
from dcinspect.core.gldc.poly_header import (
    HARDWARE_LISTS,
    UNMAPPED,
    active_list,
    blend_factor,
    can_sample,
    header_words,
    lacks_palette,
)
from dcinspect.core.gldc.texture_state import enabled_texture
from dcinspect.core.jit import Record, i64, inner
from dcinspect.core.layout import as_float, unsigned

_UNUSED_WORD = 0xFFFFFFFF


@inner
def open_submission(context: Record, mode: int, count: int, has_positions: bool) -> bool:
    """Count a draw. If it will make records, start its row of the log, on the fast path, and return True."""
    counters, logged = context.counters, context.logged
    if context.state.immediate.active:
        raise_error(context, gl.INVALID_OPERATION)
        return False
    counters.submit_vertices_calls += 1
    counters.vertices_transformed += count
    if not has_positions or count == 0:
        return False
    shape = primitives.polygon_mode(count) if mode == gl.POLYGON else i64(mode)
    records = primitives.record_count(shape, count)
    if records <= 0:
        note(context, Event.BAD_PRIMITIVE, mode, count)
        return False
    if max(records, count) >= MAX_RECORDS - logged.records:
        note(context, Event.LISTS_FULL, records, 0)
        return False
    if shape == gl.QUAD_STRIP and count % 2:
        note(context, Event.ODD_QUAD_STRIP, count, 0)
    if primitives.leftover_count(shape, count):
        note(context, Event.LEFTOVER_VERTICES, logged.submissions, primitives.leftover_count(shape, count))
    row = context.submissions[logged.submissions]
    row.mode, row.vertex_count, row.record_count, row.path, row.flush = shape, count, records, FAST_PATH, -1
    row.indexed, row.immediate, row.slow_array, row.slow_components, row.slow_type = False, False, -1, 0, 0
    return True


@inner
def open_row(context: Record) -> Record:
    return context.submissions[context.logged.submissions]


@inner
def submit(context: Record, vertices: np.ndarray, attributes: int, in_eye_space: bool) -> None:
    """Append the open submission's records. `attributes` are those that the draw supplied."""
    state, row = context.state, open_row(context)
    plain = row.path == FAST_PATH and not row.indexed and not attributes & (1 << SECOND_UV | 1 << NORMAL)
    if plain and context.switches.puc_fast_path and (row.mode == gl.QUADS or row.mode == gl.TRIANGLES):
        row.path = PUC_PATH
    else:
        _store_normals(context, vertices)
    context.counters.fast_path_hits += row.path <= FAST_PATH
    context.counters.fast_path_misses += row.path > FAST_PATH

    refresh_products(context)
    target = active_list(state)
    _describe(context, row, target, vertices[0].call)
    if row.new_header:
        _append_header(context, row, target)
    start = i64(state.list_lengths[target])
    records = context.lists[target][start : start + row.record_count]

    # Lighting works in eye space, and projects afterwards.
    lit = state.caps & caps.LIGHTING != 0
    if in_eye_space and lit:
        copy(context.operand, IDENTITY)
    elif lit:
        copy(context.operand, top(context, MODELVIEW))
    else:
        copy(context.operand, context.derived.projection if in_eye_space else context.derived.combined)
    _make_records(context, row, vertices, records, context.list_origins[target][start:])
    if row.mode == gl.POINTS:
        primitives.widen_points(records, state.half_point_size)
    elif row.mode <= gl.LINE_STRIP:
        primitives.widen_lines(records, state.half_line_width)
    if lit:
        effects.light_and_project(context, records)
    if context.derived.textures:
        effects.apply_texture_matrix(context, records)
    if context.derived.colors:
        effects.apply_color_matrix(context, records)

    _note_wrong_textures(context, vertices)
    state.list_lengths[target] += row.record_count
    context.logged.records += row.record_count + row.new_header
    context.logged.submissions += 1


@inner
def _store_normals(context: Record, vertices: np.ndarray) -> None:
    normals = context.normals
    for index in range(len(vertices)):
        vertex = vertices[index]
        normals[index, 0], normals[index, 1], normals[index, 2] = vertex.nx, vertex.ny, vertex.nz
    context.state.normals_written = max(context.state.normals_written, len(vertices))


@inner
def _make_records(context: Record, row: Record, vertices: np.ndarray, records: np.ndarray, origins: np.ndarray) -> None:
    mode, count, submission = i64(row.mode), i64(row.vertex_count), context.logged.submissions
    columns = columns_of(context.operand)
    for index in range(len(records)):
        source, ends_strip = primitives.source_of(mode, index, count)
        vertex, record = vertices[unsigned(source)], records[index]
        place(record, columns, vertex)
        record.u, record.v, record.argb = vertex.u, vertex.v, vertex.argb
        record.flag = LAST_VERTEX_FLAG if ends_strip else VERTEX_FLAG
        origins[index].call, origins[index].submission = vertex.call, submission


@inner
def sampled_texture(state: Record) -> int:
    """The texture that a header made now would name, or -1. Texture 0 is an object like any other."""
    sampled = state.caps & caps.TEXTURE_2D != 0 and can_sample(state.textures[state.bound[0]])
    return i64(state.bound[0]) if sampled else -1


@inner
def _append_header(context: Record, row: Record, target: int) -> None:
    state = context.state
    texture = sampled_texture(state)
    if texture >= 0 and lacks_palette(state, state.textures[texture]):
        note(context, Event.NO_PALETTE, texture, 0)
    control, isp, tsp, texture_word = header_words(context, texture)
    position = state.list_lengths[target]
    record, origin = context.lists[target, position], context.list_origins[target, position]
    record.flag, record.x, record.y, record.z = control, as_float(isp), as_float(tsp), as_float(texture_word)
    record.u = record.v = record.w = as_float(_UNUSED_WORD)
    record.argb = _UNUSED_WORD
    origin.call, origin.submission = row.call, context.logged.submissions
    state.list_lengths[target] += 1
    state.dirty = False
    context.counters.headers_emitted += 1


@inner
def _describe(context: Record, row: Record, target: int, first_call: int) -> None:
    state = context.state
    row.call, row.first_call, row.render_pass = context.call, first_call, context.logged.passes
    row.list, row.list_was_empty = HARDWARE_LISTS[target], state.list_lengths[target] == 0
    row.new_header = row.list_was_empty or state.dirty
    row.header_call = context.origin.dirty if state.dirty else NO_CALL
    row.texture, row.bound_texture = max(sampled_texture(state), 0), enabled_texture(state)
    row.caps, row.matrix, row.alpha_reference = state.caps, context.derived.hash, state.alpha_reference
    row.scissor_call, row.ignored_call, row.lights = context.origin.scissor, _ignored_call(context, target), 0
    for index in range(4):
        row.scissor[index] = state.scissor[index]
    for index in range(MAX_LIGHTS if state.caps & caps.LIGHTING else 0):
        row.lights += state.lighting.lights[index].enabled


@inner
def _ignored_call(context: Record, target: int) -> int:
    state, origin = context.state, context.origin
    if state.color_masked:
        return origin.color_mask
    if state.polygon_mode:
        return origin.polygon_mode
    if state.polygon_offset and state.caps & caps.POLYGON_OFFSET:
        return origin.polygon_offset
    factors = blend_factor(state.source_factor, gl.DST_COLOR), blend_factor(state.destination_factor, gl.SRC_COLOR)
    return origin.blend_func if target == TRANSLUCENT and min(factors[0], factors[1]) == UNMAPPED else NO_CALL


@inner
def _note_wrong_textures(context: Record, vertices: np.ndarray) -> None:
    """One event for each run of vertices that asked for another texture than they got."""
    actual = previous = enabled_texture(context.state)
    for index in range(len(vertices)):
        wanted = i64(vertices[index].wanted_texture)
        if wanted != previous and wanted != actual:
            note_at(context, vertices[index].call, Event.WRONG_TEXTURE, context.logged.submissions, wanted)
        previous = wanted
