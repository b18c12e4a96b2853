"""The loop over a frame's calls. An rlgl call is the GL call that stock rlgl makes, at once."""

import numpy as np

from dcinspect.core import gl
from dcinspect.core.jit import Record, inner, kernel
from dcinspect.core.layout import ZERO, as_float, as_int, f32, i64, truncate
from dcinspect.core.rlgl.dispatch import GL_CALLS, NOTHING, translate
from dcinspect.core.rlsw import arrays, state, vertices
from dcinspect.core.rlsw.lighting import keep_material, run_lighting_call
from dcinspect.core.rlsw.matrices import run_matrix_call
from dcinspect.core.rlsw.shapes import clear
from dcinspect.core.trace import op
from dcinspect.core.trace.table import WORDS

_FOR_PYTHON = np.zeros(len(WORDS), bool)
_FOR_PYTHON[[*range(op.glFogi, op.glFogfv + 1), *range(op.glDeleteTextures, op.glColorSubTableEXT + 1)]] = True
_FOR_PYTHON[[*range(op.gluBuild2DMipmaps, op.glKosQueueFogTableFlat + 1), op.rlGenTextureMipmaps, op.DrawMesh]] = True


@inner
def _texture_call(context: Record, opcode: int, words: np.ndarray) -> None:
    current, target = context.state, i64(words[0])
    if opcode == op.glActiveTextureARB:
        current.unit = target != gl.TEXTURE0
    elif opcode == op.glBindTexture:
        if target == gl.TEXTURE_2D:
            state.bind(current, i64(words[1]))
    elif current.unit == 0:
        is_float = opcode == op.glTexParameterf or opcode == op.glTexEnvf
        name, value = i64(words[1]), truncate(as_float(words[2])) if is_float else as_int(words[2])
        context.derived.style_fresh = False
        if opcode <= op.glTexParameterf and target == gl.TEXTURE_2D:
            state.set_parameter(context, name, value)
        elif name == gl.TEXTURE_ENV_MODE and value in (gl.MODULATE, gl.DECAL, gl.REPLACE):
            current.environment = value


@inner
def _state_call(context: Record, opcode: int, words: np.ndarray) -> None:
    current = context.state
    context.derived.style_fresh = False
    if opcode == op.glViewport:
        state.set_rectangle(current.viewport, words)
    elif opcode <= op.glDisable:
        keep_material(current)
        state.set_capability(current, i64(words[0]), opcode == op.glEnable)
    elif opcode == op.glClear:
        clear(context, i64(words[0]))
    else:
        state.set_fragment_state(current, opcode, words)
        state.set_geometry_state(current, opcode, words)


@inner
def _execute(context: Record, blobs: np.ndarray, opcode: int, words: np.ndarray) -> None:
    """The ranges are the call table's groups."""
    current = context.state
    if opcode == op.glEnd and context.inside:
        vertices.end(context)
    elif opcode == op.glEnd or (context.inside and not op.glMateriali <= opcode <= op.glMaterialfv):
        state.raise_error(context, gl.INVALID_OPERATION)
    elif opcode <= op.glBegin:
        if opcode == op.glBegin and words[0] <= gl.POLYGON:
            vertices.begin(context, i64(words[0]))
    elif opcode <= op.glRectiv:
        vertices.draw_rectangle(context, words, opcode >= op.glRecti)
    elif opcode <= op.glNormalPointer:
        arrays.set_pointer(current, opcode, words)
    elif opcode <= op.glDisableClientState:
        arrays.enable_array(current, i64(words[0]), opcode == op.glEnableClientState)
    elif opcode == op.glClientActiveTextureARB:
        current.client_unit = words[0] != gl.TEXTURE0
    elif opcode <= op.glDrawElements:
        arrays.draw_arrays(context, blobs, opcode, words)
    elif opcode <= op.glFrustum or op.gluOrtho2D <= opcode <= op.gluLookAt:
        run_matrix_call(context, opcode, words)
    elif opcode <= op.glStencilOp:
        _state_call(context, opcode, words)
    elif opcode <= op.glColorMaterial:
        run_lighting_call(current, opcode, words)
    elif opcode <= op.glTexEnvf:
        _texture_call(context, opcode, words)


@inner
def _set_texture(context: Record, texture: int, enabled: bool) -> None:
    current = context.state
    if context.inside:
        state.raise_error(context, gl.INVALID_OPERATION)
    elif current.unit == 0:
        current.caps = current.caps | state.TEXTURE_2D if enabled else current.caps & ~state.TEXTURE_2D
        state.bind(current, texture)


@kernel
def run_calls(
    memory: np.ndarray,
    scratch: np.ndarray,
    blobs: np.ndarray,
    ops: np.ndarray,
    args: np.ndarray,
    start: tuple[int, int],
    first_call: int,
) -> tuple[int, int]:
    """As the console's `run_calls`: from `start` to the end, or to a call that Python must run."""
    context, (index, word) = memory[0], start
    while index < len(ops):
        opcode = i64(ops[index])
        words = args[word : word + WORDS[opcode]]
        if first_call >= 0:
            context.call = first_call + index
        if _FOR_PYTHON[opcode]:
            break
        index, word = index + 1, word + len(words)
        if opcode == op.rlVertex2i:
            vertices.add_position(context, f32(as_int(words[0])), f32(as_int(words[1])), ZERO)
            continue
        if op.rlEnd <= opcode <= op.rlColor4f:
            opcode = GL_CALLS[opcode, 0]
        elif op.rlSetTexture <= opcode <= op.rlDisableTexture:
            texture = i64(words[0]) if len(words) else 0
            _set_texture(context, texture, opcode == op.rlEnableTexture or texture != 0)
            continue
        elif opcode >= op.rlBegin:
            opcode = translate(opcode, words, scratch) if opcode <= op.rlDrawVertexArrayElements else NOTHING
            words = scratch[: WORDS[max(opcode, 0)]]
        if op.glTexCoord1f <= opcode <= op.glVertex3fv:
            vertices.set_current(context, opcode, words)
        elif opcode != NOTHING:
            context.draws_mesh = op.rlDrawVertexArray <= ops[index - 1] <= op.rlDrawVertexArrayElements
            _execute(context, blobs, opcode, words)
    return index, word
