"""Vertices, from glBegin to glEnd: their current values, lighting, fog distance and place in clip space."""

from typing import Any

import numpy as np

from dcinspect.core import gl
from dcinspect.core.gldc.context import COLOR_MATRIX, MODELVIEW, TEXTURE_MATRIX
from dcinspect.core.jit import Record, inlined, inner
from dcinspect.core.layout import BYTE_MAX, ONE, ZERO, as_float, as_int, f32
from dcinspect.core.rlsw.clipping import classify
from dcinspect.core.rlsw.context import ALPHA, DISTANCE, MAX_VERTICES, U, V, W, X, Y, Z
from dcinspect.core.rlsw.lighting import light_vertex
from dcinspect.core.rlsw.matrices import refresh_normal_matrix, refresh_products, times, to_clip_space, top
from dcinspect.core.rlsw.primitives import assemble
from dcinspect.core.rlsw.state import FOG, LIGHTING
from dcinspect.core.rlsw.styles import refresh_style
from dcinspect.core.simd import F32x4, F32x8, lane_of, load, maximum, minimum, store
from dcinspect.core.trace import op

_LEAST = np.array([0, 0, 0, 0, -1e30, -1e30, -1e30, 1], np.float32)
_MOST = np.array([255, 255, 255, 255, 1e30, 1e30, 1e30, 1], np.float32)


@inner
def begin(context: Record, mode: int) -> None:
    context.inside, context.mode, context.held = True, mode, 0
    refresh_style(context)
    if context.drawing and not context.derived.matrices_fresh:
        refresh_products(context)
    if context.drawing and context.state.caps & LIGHTING and not context.derived.normal_fresh:
        refresh_normal_matrix(context)


@inner
def end(context: Record) -> None:
    context.inside = False
    assemble(context)


@inner
def _apply_effects(context: Record, values: np.ndarray, source: Record) -> None:
    state = context.state
    if state.caps & LIGHTING:
        light_vertex(context, values, source)
    if context.derived.colors:
        store(values, 0, times(top(state, COLOR_MATRIX), load(F32x4, values, 0)))
    if context.derived.textures:
        m, u, v = top(state, TEXTURE_MATRIX), values[U], values[V]
        divisor = m[3] * u + m[7] * v + m[15]
        values[U], values[V] = (m[0] * u + m[4] * v + m[12]) / divisor, (m[1] * u + m[5] * v + m[13]) / divisor
    if state.caps & FOG:
        values[DISTANCE] = lane_of(times(top(state, MODELVIEW), load(F32x4, source.position, 0)), Z)


@inner
def add_vertex(context: Record) -> None:
    """The one in `context.fetched`."""
    if context.held == MAX_VERTICES:
        context.filled.overflowed = True
        return
    vertex, source = context.vertices[context.held], context.fetched
    store(vertex.values, 0, load(F32x8, source.values, 0))
    if context.state.caps & (LIGHTING | FOG) or context.derived.colors or context.derived.textures:
        _apply_effects(context, vertex.values, source)
    store(
        vertex.values, 0, minimum(maximum(load(F32x8, vertex.values, 0), load(F32x8, _LEAST, 0)), load(F32x8, _MOST, 0))
    )
    to_clip_space(context, vertex.clip, source.position)
    classify(context, vertex)
    vertex.call = context.call
    context.held += 1


@inner
def add_position(context: Record, x: Any, y: Any, z: Any) -> None:
    """glVertex, which does nothing outside glBegin and glEnd."""
    if context.inside and context.drawing:
        position = context.fetched.position
        position[X], position[Y], position[Z], position[W] = x, y, z, ONE
        store(context.fetched.values, 0, load(F32x8, context.state.current.values, 0))
        store(context.fetched.normal, 0, load(F32x4, context.state.current.normal, 0))
        add_vertex(context)


@inlined
def set_current(context: Record, opcode: int, words: np.ndarray) -> None:
    """glTexCoord, glColor, glNormal and glVertex."""
    values = context.state.current.values
    if opcode >= op.glVertex2f:
        add_position(context, as_float(words[0]), as_float(words[1]), as_float(words[2]) if len(words) > 2 else ZERO)
    elif opcode >= op.glNormal3f:
        for axis in range(3):
            context.state.current.normal[axis] = as_float(words[axis])
    elif opcode >= op.glColor3f:
        is_bytes, values[ALPHA] = op.glColor3ub <= opcode <= op.glColor3ubv or opcode >= op.glColor4ub, BYTE_MAX
        for channel in range(len(words)):
            values[channel] = f32(words[channel] & 0xFF) if is_bytes else as_float(words[channel]) * BYTE_MAX
    elif opcode != op.glMultiTexCoord2fARB:
        values[U], values[V] = as_float(words[0]), as_float(words[1]) if len(words) > 1 else ZERO
    elif words[0] == gl.TEXTURE0:
        values[U], values[V] = as_float(words[1]), as_float(words[2])


@inner
def draw_rectangle(context: Record, words: np.ndarray, is_integer: bool) -> None:
    begin(context, gl.QUADS)
    for corner in range(4):
        x, y = words[2 if 1 <= corner <= 2 else 0], words[3 if corner >= 2 else 1]
        add_position(
            context, f32(as_int(x)) if is_integer else as_float(x), f32(as_int(y)) if is_integer else as_float(y), ZERO
        )
    end(context)
