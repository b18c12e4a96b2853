"""glBegin to glEnd (immediate.c). GLdc keeps a vertex given outside them, and glEnd draws it in the last mode."""

from typing import Any

from dcinspect.core import gl
from dcinspect.core.gldc.context import MAX_RECORDS, NORMAL, POSITION, SECOND_UV
from dcinspect.core.gldc.draw import open_row, open_submission, submit
from dcinspect.core.gldc.events import Event, note, raise_error
from dcinspect.core.gldc.texture_state import wanted_texture
from dcinspect.core.jit import Record, inlined, inner
from dcinspect.core.layout import ONE, ZERO


def reset_immediate(immediate: Record) -> None:
    """The normal counts as zero until the first glNormal, because until then its array is off."""
    immediate.mode, immediate.argb = gl.TRIANGLES, 0xFFFFFFFF


@inner
def begin(context: Record, mode: int) -> None:
    immediate = context.state.immediate
    context.counters.immediate_begin_calls += 1
    if immediate.active:
        raise_error(context, gl.INVALID_OPERATION)
    else:
        immediate.active, immediate.mode = True, mode


@inlined
def stage(context: Record, vertex: Record, current: Record, x: Any, y: Any, z: Any) -> None:
    """Fill in a staged vertex, with the texture coordinates and colour that `current` holds."""
    vertex.x, vertex.y, vertex.z, vertex.w = x, y, z, ONE
    vertex.u, vertex.v, vertex.argb = current.u, current.v, current.argb
    vertex.nx, vertex.ny, vertex.nz = current.nx, current.ny, current.nz
    vertex.call, vertex.wanted_texture = context.call, wanted_texture(context.state)


@inlined
def add_vertex(context: Record, x: Any, y: Any, z: Any) -> None:
    immediate = context.state.immediate
    context.counters.immediate_vertices += 1
    immediate.attributes |= 1 << POSITION
    if immediate.held < MAX_RECORDS:
        stage(context, context.immediate_vertices[immediate.held], immediate, x, y, z)
        immediate.held += 1


@inner
def set_normal(context: Record, x: Any, y: Any, z: Any) -> None:
    immediate = context.state.immediate
    if not immediate.attributes & 1 << NORMAL:
        for index in range(immediate.held):
            context.immediate_vertices[index].nz = ONE  # The array is on now, and they had the default normal.
        immediate.attributes |= 1 << NORMAL
    immediate.nx, immediate.ny, immediate.nz = x, y, z


@inner
def set_unit_coordinates(context: Record, unit: int, u: Any, v: Any) -> None:
    immediate = context.state.immediate
    if unit == gl.TEXTURE0:
        immediate.u, immediate.v = u, v
    elif unit == gl.TEXTURE1:
        immediate.attributes |= 1 << SECOND_UV
    else:
        raise_error(context, gl.INVALID_ENUM)


@inner
def end(context: Record) -> None:
    immediate = context.state.immediate
    if not immediate.active:
        note(context, Event.END_WITHOUT_BEGIN, immediate.held, 0)
    immediate.active = False
    context.counters.immediate_end_calls += 1
    context.counters.draw_arrays_calls += 1
    if open_submission(context, immediate.mode, immediate.held, immediate.attributes & 1 << POSITION != 0):
        open_row(context).immediate = True
        submit(context, context.immediate_vertices[: immediate.held], immediate.attributes, False)
    immediate.held = 0


@inner
def begin_rectangle(context: Record, x1: Any, y1: Any, x2: Any, y2: Any) -> None:
    """glRect, up to its glEnd."""
    begin(context, gl.QUADS)
    for corner in range(4):
        add_vertex(context, x2 if 1 <= corner <= 2 else x1, y2 if corner >= 2 else y1, ZERO)
