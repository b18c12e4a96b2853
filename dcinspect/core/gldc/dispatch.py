"""GLdc's entry points: from an opcode and its argument words to the code that models the call.

Calls that manage memory or fog are rare, and `driver.py` runs them in Python.
"""

import numpy as np

from dcinspect.core import gl
from dcinspect.core.gldc import attributes, immediate, lighting, matrix, state, texture_state
from dcinspect.core.gldc.context import COLOR, MAX_TEXTURES, NORMAL, POSITION
from dcinspect.core.jit import Record, i64, inlined, inner
from dcinspect.core.layout import HALF, ZERO, as_double, as_float, as_int, f32, pack_argb, truncate, wrapped_byte
from dcinspect.core.trace import op


@inlined
def color_of(opcode: int, words: np.ndarray) -> int:
    """The ARGB word of any glColor call."""
    if opcode == op.glColor4ub or opcode == op.glColor4ubv:
        return pack_argb(words[0], words[1], words[2], words[3])
    if opcode == op.glColor3ub or opcode == op.glColor3ubv:
        return pack_argb(words[0], words[1], words[2], 255)
    red, green = wrapped_byte(as_float(words[0])), wrapped_byte(as_float(words[1]))
    return pack_argb(
        red, green, wrapped_byte(as_float(words[2])), wrapped_byte(as_float(words[3])) if len(words) > 3 else 255
    )


@inlined
def set_current(context: Record, opcode: int, words: np.ndarray) -> None:
    """glTexCoord, glColor, glNormal and glVertex."""
    current = context.state.immediate
    if opcode >= op.glVertex2f:
        z = as_float(words[2]) if opcode >= op.glVertex3f else ZERO
        immediate.add_vertex(context, as_float(words[0]), as_float(words[1]), z)
    elif opcode >= op.glNormal3f:
        immediate.set_normal(context, as_float(words[0]), as_float(words[1]), as_float(words[2]))
    elif opcode >= op.glColor3f:
        current.argb = color_of(opcode, words)
    elif opcode == op.glMultiTexCoord2fARB:
        immediate.set_unit_coordinates(context, words[0], as_float(words[1]), as_float(words[2]))
    else:
        current.u, current.v = as_float(words[0]), as_float(words[1]) if opcode >= op.glTexCoord2f else ZERO


@inner
def _end_or_rectangle(context: Record, opcode: int, words: np.ndarray) -> None:
    if opcode == op.glRecti:
        x1, y1, x2, y2 = as_int(words[0]), as_int(words[1]), as_int(words[2]), as_int(words[3])
        immediate.begin_rectangle(context, f32(x1), f32(y1), f32(x2), f32(y2))
    elif opcode != op.glEnd:  # glRectiv too reads its integers as floats.
        immediate.begin_rectangle(
            context, as_float(words[0]), as_float(words[1]), as_float(words[2]), as_float(words[3])
        )
    immediate.end(context)


@inner
def _array_call(context: Record, blobs: np.ndarray, opcode: int, words: np.ndarray) -> None:
    if opcode >= op.glDrawArrays:
        indexed = opcode == op.glDrawElements
        context.counters.draw_elements_calls += indexed
        context.counters.draw_arrays_calls += not indexed
        first, count = (0, i64(words[1])) if indexed else (as_int(words[1]), i64(words[2]))
        indices = (i64(words[2]), i64(words[3]), i64(words[4])) if indexed else (0, 0, 0)
        attributes.draw(context, blobs, words[0], first, count, indices)
    elif opcode == op.glClientActiveTextureARB:
        attributes.set_client_unit(context, words[0])
    elif opcode >= op.glEnableClientState:
        attributes.enable_array(context, words[0], opcode == op.glEnableClientState)
    else:
        arrays = (POSITION, attributes.coordinate_array(context.state), COLOR, NORMAL)
        kind, stride, blob, offset = as_int(words[-4]), as_int(words[-3]), words[-2], words[-1]
        attributes.set_pointer(
            context, arrays[opcode - op.glVertexPointer], as_int(words[0]), kind, stride, blob, offset
        )


@inner
def build_matrix(m: np.ndarray, opcode: int, words: np.ndarray) -> None:
    """The matrix that a call loads or multiplies by."""
    matrix.copy(m, matrix.IDENTITY)
    if op.glLoadMatrixf <= opcode <= op.glMultTransposeMatrixf:
        matrix.read(m, words, opcode == op.glLoadTransposeMatrixf or opcode == op.glMultTransposeMatrixf)
    elif opcode == op.glTranslatef:
        m[12], m[13], m[14] = as_float(words[0]), as_float(words[1]), as_float(words[2])
    elif opcode == op.glScalef:
        m[0], m[5], m[10] = as_float(words[0]), as_float(words[1]), as_float(words[2])
    elif opcode == op.glRotatef:
        sine, cosine = matrix.sine_and_cosine(as_float(words[0]))
        matrix.rotation(m, sine, cosine, as_float(words[1]), as_float(words[2]), as_float(words[3]))
    elif opcode != op.glLoadIdentity:
        a, b, c, d = as_double(words, 0), as_double(words, 1), as_double(words, 2), as_double(words, 3)
        near, far = (as_double(words, 4), as_double(words, 5)) if len(words) > 8 else (-1.0, 1.0)
        if opcode == op.gluPerspective:
            matrix.perspective(m, a, b, c, d)
        elif opcode == op.glFrustum:
            matrix.frustum(m, a, b, c, d, near, far)
        else:
            matrix.ortho(m, a, b, c, d, near, far)


@inner
def _matrix_call(context: Record, opcode: int, words: np.ndarray) -> None:
    if opcode == op.glMatrixMode:
        matrix.set_mode(context, words[0])
    elif opcode == op.glPushMatrix:
        matrix.push(context)
    elif opcode == op.glPopMatrix:
        matrix.pop(context)
    elif opcode == op.gluLookAt:
        matrix.look_at(context, words)
    elif opcode == op.glViewport:
        matrix.set_viewport(
            context.state.matrices, as_int(words[0]), as_int(words[1]), as_int(words[2]), as_int(words[3])
        )
        context.derived.fresh = False
    else:
        build_matrix(context.operand, opcode, words)
        matrix.apply_operand(context, op.glLoadIdentity <= opcode <= op.glLoadTransposeMatrixf)


@inner
def _state_call(context: Record, opcode: int, words: np.ndarray) -> None:
    current, value = context.state, words[0]
    if opcode == op.glEnable or opcode == op.glDisable:
        state.set_capability(context, value, opcode == op.glEnable)
        if value == gl.TEXTURE_2D and current.unit == 0:
            current.wanted_enabled = opcode == op.glEnable
    elif opcode == op.glDepthMask:
        current.depth_mask = state.changed(context, current.depth_mask, value)
    elif opcode == op.glDepthFunc:
        current.depth_func = state.changed(context, current.depth_func, value)
    elif opcode == op.glFrontFace:
        current.front_face = state.changed(context, current.front_face, value)
    elif opcode == op.glCullFace:
        current.cull_face = state.changed(context, current.cull_face, value)
    elif opcode == op.glShadeModel:
        current.shade_model = state.changed(context, current.shade_model, value)
    elif opcode == op.glBlendFunc:
        current.source_factor = state.changed(context, current.source_factor, value)
        current.destination_factor = state.changed(context, current.destination_factor, words[1])
        context.origin.blend_func = context.call
    elif opcode == op.glLineWidth:
        current.half_line_width = as_float(value) * HALF
    elif opcode == op.glPointSize:
        current.half_point_size = as_float(value) * HALF
    elif opcode == op.glClear:
        state.clear(context, value)
    elif opcode == op.glClearColor:
        state.set_clear_color(context, as_float(value), as_float(words[1]), as_float(words[2]))
    elif opcode == op.glClearDepth or opcode == op.glClearDepthf:
        state.set_clear_depth(context, as_float(value) if opcode == op.glClearDepthf else f32(as_double(words, 0)))
    elif opcode == op.glAlphaFunc:
        state.set_alpha_function(context, value, as_float(words[1]))
    elif opcode == op.glScissor:
        state.set_scissor(context, words)
    else:
        _ignored_call(context, opcode, words)


@inner
def _ignored_call(context: Record, opcode: int, words: np.ndarray) -> None:
    """GLdc drops these. They are remembered so that a later draw can say what it lacks."""
    current, origin = context.state, context.origin
    if opcode == op.glColorMask:
        current.color_masked, origin.color_mask = min(words[0], words[1], words[2]) == 0, context.call
    elif opcode == op.glPolygonMode:
        current.polygon_mode, origin.polygon_mode = words[1] != gl.FILL, context.call
    elif opcode == op.glPolygonOffset:
        current.polygon_offset = as_float(words[0]) != ZERO or as_float(words[1]) != ZERO
        origin.polygon_offset = context.call
        state.mark_dirty(context)


@inner
def _lighting_call(context: Record, opcode: int, words: np.ndarray) -> None:
    if opcode <= op.glLightfv:
        lighting.set_light(context, words, opcode == op.glLightfv)
    elif opcode <= op.glLightModeliv:
        lighting.set_light_model(context, words, opcode == op.glLightModelf or opcode == op.glLightModelfv)
    elif opcode <= op.glMaterialf:
        value = as_float(words[2]) if opcode == op.glMaterialf else f32(as_int(words[2]))
        lighting.set_shininess(context, words[0], words[1], value)
    elif opcode == op.glMaterialfv:
        lighting.set_material(context, words)
    else:
        lighting.set_color_material(context, words[0], words[1])


@inner
def _texture_call(context: Record, opcode: int, words: np.ndarray) -> None:
    if opcode == op.glActiveTextureARB:
        texture_state.set_unit(context, words[0])
    elif opcode == op.glBindTexture:
        texture_state.bind(context, words[0], words[1])
        if words[0] == gl.TEXTURE_2D and context.state.unit == 0 and words[1] < MAX_TEXTURES:
            context.state.wanted_bound = words[1]
    else:
        is_float = opcode == op.glTexParameterf or opcode == op.glTexEnvf
        value = truncate(as_float(words[2])) if is_float else as_int(words[2])
        if opcode <= op.glTexParameterf:
            texture_state.set_parameter(context, words[0], words[1], value)
        else:
            texture_state.set_environment(context, words[0], words[1], value)


@inner
def is_current_value(opcode: int) -> bool:
    return op.glTexCoord1f <= opcode <= op.glVertex3fv


@inner
def execute(context: Record, blobs: np.ndarray, opcode: int, words: np.ndarray) -> bool:
    """Run a call other than `set_current`'s. False if it is the driver's. The ranges are the call table's groups."""
    if opcode <= op.glFinish:
        pass
    elif opcode == op.glBegin:
        immediate.begin(context, words[0])
    elif opcode <= op.glRectiv:
        _end_or_rectangle(context, opcode, words)
    elif opcode <= op.glDrawElements:
        _array_call(context, blobs, opcode, words)
    elif opcode <= op.glViewport or op.gluOrtho2D <= opcode <= op.gluLookAt:
        _matrix_call(context, opcode, words)
    elif opcode <= op.glStencilOp:
        _state_call(context, opcode, words)
    elif op.glLightf <= opcode <= op.glColorMaterial:
        _lighting_call(context, opcode, words)
    elif op.glActiveTextureARB <= opcode <= op.glTexEnvf:
        _texture_call(context, opcode, words)
    else:
        return False
    return True
