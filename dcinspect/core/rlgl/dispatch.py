"""rlgl's entry points on OpenGL 1.1: what each makes the batcher do, and the GL call that it becomes."""

import numpy as np

from dcinspect.core import gl
from dcinspect.core.gldc import state
from dcinspect.core.gldc.context import MAX_TEXTURES, MODELVIEW
from dcinspect.core.gldc.dispatch import color_of
from dcinspect.core.jit import Record, i64, inlined, inner
from dcinspect.core.layout import BYTE_MAX, ZERO, as_float, as_int, as_word, f32, unsigned
from dcinspect.core.rlgl import batcher as batching
from dcinspect.core.rlgl import reasons
from dcinspect.core.trace import op
from dcinspect.core.trace.table import BY_NAME, CALLS, WORDS

NOTHING = -1
_SAME_ARGUMENTS = (
    "Begin End Vertex2f Vertex3f TexCoord2f Normal3f Color4ub Color3f Color4f MatrixMode PushMatrix PopMatrix "
    "LoadIdentity Translatef Rotatef Scalef MultMatrixf Ortho Frustum Viewport Scissor ColorMask"
)
_CAPABILITIES = {
    "ColorBlend": gl.BLEND,
    "DepthTest": gl.DEPTH_TEST,
    "BackfaceCulling": gl.CULL_FACE,
    "ScissorTest": gl.SCISSOR_TEST,
    "SmoothLines": gl.LINE_SMOOTH,
}
_FIXED_ARGUMENTS = {
    **{f"rlEnable{name}": ("glEnable", cap, 0) for name, cap in _CAPABILITIES.items()},
    **{f"rlDisable{name}": ("glDisable", cap, 0) for name, cap in _CAPABILITIES.items()},
    "rlEnableDepthMask": ("glDepthMask", 1, 0),
    "rlDisableDepthMask": ("glDepthMask", 0, 0),
    "rlEnableWireMode": ("glPolygonMode", gl.FRONT_AND_BACK, gl.LINE),
    "rlDisableWireMode": ("glPolygonMode", gl.FRONT_AND_BACK, gl.FILL),
    "rlEnablePointMode": ("glPolygonMode", gl.FRONT_AND_BACK, gl.POINT),
    "rlClearScreenBuffers": ("glClear", gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT, 0),
}
_PROGRAM_POINT_SIZE = 0x8642


def _gl_calls() -> np.ndarray:
    table = np.full((len(CALLS), 3), NOTHING)
    for name in _SAME_ARGUMENTS.split():
        table[BY_NAME[f"rl{name}"].opcode, 0] = BY_NAME[f"gl{name}"].opcode
    table[op.rlSetLineWidth, 0] = op.glLineWidth
    for name, (gl_name, first, second) in _FIXED_ARGUMENTS.items():
        table[BY_NAME[name].opcode] = BY_NAME[gl_name].opcode, first, second
    return table


GL_CALLS = _gl_calls()
"""For each rlgl opcode, the GL opcode that it becomes, and the first two arguments where it fixes them."""


@inlined
def batch_value(batcher: Record, context: Record, opcode: int, words: np.ndarray) -> bool:
    """rlVertex, rlTexCoord, rlNormal and rlColor. True if the batcher keeps the call from GLdc.

    The batch must not be full, and rlVertex2i must have become rlVertex2f.
    """
    batch = batcher.state
    if opcode <= op.rlVertex3f:
        if batch.inside:
            z = as_float(words[2]) if opcode == op.rlVertex3f else ZERO
            batching.add_vertex(batcher, context, as_float(words[0]), as_float(words[1]), z)
    elif opcode == op.rlTexCoord2f:
        batch.u, batch.v = as_float(words[0]), as_float(words[1])
    elif opcode != op.rlNormal3f:
        batch.argb = color_of(GL_CALLS[opcode, 0], words)
    return batch.inside


@inlined
def batch_values(
    batcher: Record, context: Record, ops: np.ndarray, args: np.ndarray, start: tuple[int, int], first_call: int
) -> tuple[int, int]:
    """Inside a block, `batch_value` for a run of such calls: most of a trace. It leaves the last of `ops` alone."""
    index, word = start
    while index < len(ops) - 1 and first_call >= 0 and not batching.is_full(batcher):
        opcode = i64(ops[unsigned(index)])
        if not op.rlVertex2f <= opcode <= op.rlColor4ub:
            break
        context.call = first_call + index
        batch_value(batcher, context, opcode, args[word:])
        index, word = index + 1, word + WORDS[unsigned(opcode)]
    return index, word


@inner
def _flush_reason(batcher: Record, context: Record, opcode: int) -> int:
    """rlMatrixMode, rlViewport, line width, wire mode and the clear colour do not flush."""
    if op.rlPushMatrix <= opcode <= op.rlFrustum:
        pretransformed = batcher.switches.pretransform and context.state.matrices.mode == MODELVIEW
        return NOTHING if pretransformed else reasons.MATRIX
    if opcode == op.rlClearScreenBuffers or opcode == op.rlDrawRenderBatchActive:
        return reasons.EXPLICIT
    changes_state = op.rlEnableColorBlend <= opcode <= op.rlSetCullFace or opcode >= op.rlDrawVertexArray
    return reasons.STATE if changes_state or op.rlEnableTexture <= opcode <= op.rlDisableTexture else NOTHING


@inlined
def _intercept(batcher: Record, context: Record, opcode: int, value: int) -> bool:
    """The batcher's hooks. True if it takes the call, whose first argument is `value`."""
    batch = batcher.state
    if opcode == op.rlEnd:
        inside, batch.inside = batch.inside, False
        return inside
    if opcode == op.rlSetTexture:
        batching.set_texture(batcher, context, value)
        return True
    if opcode == op.rlBegin and (value == gl.QUADS or value == gl.TRIANGLES):
        batching.begin_block(batcher, context, value)
        return True
    reason = reasons.UNCAPTURED if opcode == op.rlBegin else _flush_reason(batcher, context, opcode)
    if reason != NOTHING:
        batching.flush(batcher, context, reason, value)
    if reason == reasons.STATE:
        batching.forget_binding(batcher)
    elif reason == reasons.EXPLICIT or reason == reasons.UNCAPTURED:
        batching.resolve_unbind(batcher, context)
    if opcode == op.rlBegin:
        batch.inside = False
    elif opcode == op.rlEnableTexture or opcode == op.rlDisableTexture:
        batch.texture = value
        batch.unbind_pending &= not batcher.switches.strict_textures
    return False


@inlined
def execute(batcher: Record, context: Record, opcode: int, words: np.ndarray, out: np.ndarray) -> int:
    """Run an rlgl call. Returns the GL opcode to run next, with its arguments in `out`, or NOTHING."""
    value = i64(words[0]) if len(words) else 0
    binds = op.rlSetTexture <= opcode <= op.rlDisableTexture
    enables = opcode == op.rlEnableTexture or value != 0
    taken = batcher.switches.batcher and _intercept(batcher, context, opcode, value)
    if binds and context.state.unit == 0:
        context.state.wanted_enabled, context.state.wanted_bound = enables, value if value < MAX_TEXTURES else 0
    if taken:
        return NOTHING
    if binds:
        batching.set_gl_texture(context, enables, value)
    elif opcode == op.rlEnablePointMode:
        state.set_capability(context, _PROGRAM_POINT_SIZE, True)
    return translate(opcode, words, out)


@inner
def translate(opcode: int, words: np.ndarray, out: np.ndarray) -> int:
    """The GL opcode that an rlgl call becomes, with its arguments in `out`. NOTHING for those that bind a texture."""
    value = i64(words[0]) if len(words) else 0
    if opcode == op.rlBegin and value != gl.LINES and value != gl.TRIANGLES and value != gl.QUADS:
        return NOTHING
    if opcode == op.rlDrawVertexArray:
        out[0], out[1], out[2] = gl.TRIANGLES, words[0], words[1]
        return op.glDrawArrays
    if opcode == op.rlDrawVertexArrayElements:
        out[0], out[1], out[2], out[3] = gl.TRIANGLES, words[1], gl.UNSIGNED_SHORT, words[2]
        out[4] = words[3] + 2 * max(as_int(words[0]), 0)
        return op.glDrawElements
    if opcode == op.rlClearColor:
        for channel in range(4):
            out[channel] = as_word(f32(words[channel] & 0xFF) / BYTE_MAX)
        return op.glClearColor
    if opcode == op.rlSetCullFace and value <= 1:
        out[0] = gl.BACK if value else gl.FRONT
        return op.glCullFace
    if GL_CALLS[opcode, 1] != NOTHING:
        out[0], out[1] = GL_CALLS[opcode, 1], GL_CALLS[opcode, 2]
    else:
        for index in range(len(words)):
            out[index] = words[index]
    return GL_CALLS[opcode, 0]
