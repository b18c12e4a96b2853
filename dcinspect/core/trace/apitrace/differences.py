"""Counts the calls and draws for which GLdc does not do what OpenGL does. They stay in the trace as they are.

These are rules about state, not comparisons of pictures: a count says that pixels may differ. What the replay itself
shows, such as a refused texture or the order of the lists, is left to the findings.
"""

from __future__ import annotations

import numpy as np

from dcinspect.core import gl
from dcinspect.core.jit import Record, inner
from dcinspect.core.trace import op
from dcinspect.core.trace.apitrace import code, settings
from dcinspect.core.trace.apitrace.code import ARGUMENTS
from dcinspect.core.trace.apitrace.lacks import Lack
from dcinspect.core.trace.apitrace.settings import setting_number
from dcinspect.core.trace.apitrace.state import count_lack

_ONE, _CUTOFF_OF_NO_SPOT = np.array((1, 180), np.float32).view(np.uint32).tolist()
_CAPABILITIES = tuple(settings.CAPABILITIES)
_TEXTURE_PARAMETERS = (gl.TEXTURE_MAG_FILTER, gl.TEXTURE_MIN_FILTER, gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T)
_COLOR_BIT, _NORMAL_BIT = code.array_bit(gl.COLOR_ARRAY), code.array_bit(gl.NORMAL_ARRAY)
_FINE = -1
_MAGNITUDE = 0x7FFFFFFF
_W_FROM_Z = 11
"""The element of a projection matrix that makes it a perspective."""

_LIGHTING, _COLOR_MATERIAL, _NORMALIZE, _BLEND, _CULL_FACE, _DEPTH_TEST = (
    setting_number("glDisable", capability)
    for capability in (gl.LIGHTING, gl.COLOR_MATERIAL, gl.NORMALIZE, gl.BLEND, gl.CULL_FACE, gl.DEPTH_TEST)
)
_COLOR, _DEPTH_MASK, _MATRIX_MODE = map(setting_number, ("glColor4f", "glDepthMask", "glMatrixMode"))
_DIFFUSE = setting_number("glMaterialfv", gl.FRONT, gl.DIFFUSE)
_LIGHTS = tuple(
    (setting_number("glDisable", light), setting_number("glLightfv", light, gl.POSITION)) for light in settings.LIGHTS
)

# The kinds of draw that have written depth in a frame
_UNTESTED, _ORTHOGRAPHIC, _PERSPECTIVE = 1, 2, 4


@inner
def _lacking(opcode: int, first: int, second: int, third: int) -> int:
    """The enumerant that GLdc cannot honour in a call with these words, 0 for the whole call, or _FINE."""
    if opcode == op.glEnable:
        return _FINE if first in _CAPABILITIES else first
    if opcode == op.glTexParameteri:
        return _FINE if second in _TEXTURE_PARAMETERS else second
    if opcode == op.glTexEnvi and second == gl.TEXTURE_ENV_MODE:
        return _FINE if third in (gl.MODULATE, gl.DECAL, gl.REPLACE) else third
    if opcode == op.glTexEnvi:
        return _FINE if second == gl.TEXTURE_LOD_BIAS else second
    if opcode in (op.glLightf, op.glLightfv):
        return second if second == gl.SPOT_CUTOFF and third != _CUTOFF_OF_NO_SPOT else _FINE
    if opcode in (op.glLightModelf, op.glLightModeli, op.glLightModelfv, op.glLightModeliv):
        return first if first == gl.LIGHT_MODEL_TWO_SIDE and second else _FINE
    if opcode == op.glPolygonMode:
        return _FINE if second == gl.FILL else second
    if opcode == op.glAlphaFunc:
        return _FINE if first == gl.GREATER else first
    if opcode == op.glColorMaterial:
        return _FINE if first == gl.FRONT_AND_BACK else first
    if opcode == op.glActiveTextureARB:
        return _FINE if first == gl.TEXTURE0 else first
    if opcode == op.glColorMask:
        return _FINE if first and second and third else 0
    return 0 if opcode == op.glBindFramebufferEXT and second else _FINE


@inner
def _is_on(machine: Record, setting: int) -> bool:
    return machine.settings[setting, 0] == op.glEnable


@inner
def _count_if(machine: Record, condition: bool, lack: int) -> None:
    if condition:
        count_lack(machine, lack, 0)


@inner
def _color_is_white(machine: Record) -> bool:
    color = machine.settings[_COLOR]
    white = True
    for word in range(ARGUMENTS, code.SIZES[color[0]]):
        white &= color[word] == (_ONE if code.ENCODINGS[color[0], 0] == code.FLOAT else 255)
    return white


@inner
def _check_lighting(machine: Record, mode: int, vertices: int, normals: int) -> None:
    """GLdc reorders or repeats the vertices of most primitives, but not their normals."""
    is_quads = mode == gl.QUADS or (mode == gl.POLYGON and vertices == 4)
    is_fan = mode in (gl.TRIANGLE_FAN, gl.POLYGON) and vertices > 3
    mixed_up = 4 * normals > vertices if is_quads else is_fan or mode == gl.QUAD_STRIP or mode < gl.TRIANGLES
    _count_if(machine, mixed_up, Lack.NORMAL_ORDER.value)
    directional = False
    for enabled, position in _LIGHTS:
        directional |= _is_on(machine, enabled) and not machine.settings[position, -1] & _MAGNITUDE
    _count_if(machine, directional, Lack.DIRECTIONAL_LIGHT.value)
    _count_if(machine, _is_on(machine, _NORMALIZE), Lack.NORMALIZE.value)
    _count_if(machine, _is_on(machine, _COLOR_MATERIAL), Lack.COLOR_MATERIAL.value)
    _count_if(machine, _is_on(machine, _BLEND) and machine.settings[_DIFFUSE, -1] != _ONE, Lack.DIFFUSE_ALPHA.value)


@inner
def _check_depth(machine: Record, projection: int) -> None:
    """GLdc writes depth with the test off, and its depth is 1/w in perspective but comes from z otherwise."""
    tested = _is_on(machine, _DEPTH_TEST)
    if tested:
        _count_if(machine, machine.depth_writers & _UNTESTED != 0, Lack.UNTESTED_DEPTH.value)
        _count_if(machine, machine.depth_writers & ~(_UNTESTED | projection) != 0, Lack.MIXED_DEPTH.value)
    if machine.settings[_DEPTH_MASK, ARGUMENTS]:
        machine.depth_writers |= projection if tested else _UNTESTED


@inner
def _check_draw(machine: Record, mode: int, vertices: int, normals: int) -> None:
    perspective = machine.perspectives & 1 != 0
    _count_if(machine, mode == gl.QUAD_STRIP and _is_on(machine, _CULL_FACE), Lack.QUAD_STRIP_WINDING.value)
    _count_if(machine, mode < gl.TRIANGLES and perspective, Lack.LINE_WIDTH.value)
    if _is_on(machine, _LIGHTING):
        _check_lighting(machine, mode, vertices, normals)
    _check_depth(machine, _PERSPECTIVE if perspective else _ORTHOGRAPHIC)


@inner
def _check_arrays(machine: Record) -> None:
    """OpenGL gives the current colour and normal to arrays that have none."""
    lit = _is_on(machine, _LIGHTING)
    needs_color = not machine.gldc_arrays & _COLOR_BIT and (not lit or _is_on(machine, _COLOR_MATERIAL))
    _count_if(machine, needs_color and not _color_is_white(machine), Lack.ARRAY_COLOR.value)
    _count_if(machine, lit and not machine.gldc_arrays & _NORMAL_BIT, Lack.ARRAY_NORMAL.value)


@inner
def _follow_projection(machine: Record, opcode: int, source: np.ndarray, at: int) -> None:
    if opcode == op.glPushMatrix:
        machine.perspectives = machine.perspectives << 1 | machine.perspectives & 1
    elif opcode == op.glPopMatrix:
        machine.perspectives >>= 1
    elif opcode in (op.glLoadIdentity, op.glLoadMatrixf):
        machine.perspectives &= ~1
    is_matrix = opcode in (op.glLoadMatrixf, op.glMultMatrixf)
    if opcode == op.glFrustum or (is_matrix and source[at + ARGUMENTS + _W_FROM_Z] & _MAGNITUDE):
        machine.perspectives |= 1


@inner
def check_call(machine: Record, source: np.ndarray, at: int) -> None:
    """Look at the call at `source[at]`, before it is made."""
    opcode, first, second, third = code.leading_words(source, at)
    lacking = _lacking(opcode, first, second, third)
    if lacking != _FINE:
        count_lack(machine, opcode, lacking)
    if opcode == op.glBegin:
        machine.block_mode, machine.block_vertices, machine.block_normals = first, 0, 0
    elif opcode in (op.glNormal3f, op.glNormal3fv):
        machine.block_normals += 1
    elif opcode == op.glEnd:
        _check_draw(machine, machine.block_mode, machine.block_vertices, machine.block_normals)
        machine.block_vertices = 0
    elif opcode in (op.glMaterialf, op.glMaterialfv, op.glMateriali):
        _count_if(machine, machine.block_vertices > 0, Lack.VERTEX_MATERIAL.value)
    elif opcode in (op.glDrawArrays, op.glDrawElements):
        vertices = third if opcode == op.glDrawArrays else second
        _check_arrays(machine)
        _check_draw(machine, first, vertices, vertices)
    elif opcode == op.glClear:
        _count_if(machine, machine.drew_in_frame != 0 and machine.has_swaps != 0, Lack.LATE_CLEAR.value)
    elif machine.settings[_MATRIX_MODE, ARGUMENTS] == gl.PROJECTION:
        _follow_projection(machine, opcode, source, at)
