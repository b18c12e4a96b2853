"""The matrix stacks, and `rlsw_matrix_kernels`: vector 4x4 products, and vertices transformed by a row-major copy.

A vector product adds in the scalar one's order, so the stacks are the same either way. A row-major transform adds in
pairs, which can move a vertex by its last bit.
"""

import math

import numpy as np

from dcinspect.core import gl
from dcinspect.core.gldc import matrix
from dcinspect.core.gldc.context import COLOR_MATRIX, MODELVIEW, PROJECTION, TEXTURE_MATRIX
from dcinspect.core.gldc.dispatch import build_matrix
from dcinspect.core.gldc.matrix import view
from dcinspect.core.jit import Record, array_view, inlined, inner
from dcinspect.core.layout import ONE, ZERO, as_float, f32
from dcinspect.core.rlsw.context import STACK_DEPTH, W, X, Y, Z
from dcinspect.core.rlsw.state import raise_error
from dcinspect.core.simd import F32x4, F32x8, Vector, lane_of, load, shuffler, store
from dcinspect.core.trace import op

_twice = shuffler(0, 1, 2, 3, 0, 1, 2, 3)
_evens_of_16, _odds_of_16 = shuffler(*range(0, 16, 2)), shuffler(*range(1, 16, 2))
_evens_of_8, _odds_of_8 = shuffler(0, 2, 4, 6), shuffler(1, 3, 5, 7)


@array_view
def top(state: Record, stack: int) -> np.ndarray:
    return state.stacks[stack, state.tops[stack]]


@inlined
def times(m: np.ndarray, vector: Vector) -> Vector:
    total = load(F32x4, m, X) * lane_of(vector, X) + load(F32x4, m, Y) * lane_of(vector, Y)
    return total + load(F32x4, m, Z) * lane_of(vector, Z) + load(F32x4, m, W) * lane_of(vector, W)


@inner
def _multiply(context: Record, out: np.ndarray, left: np.ndarray, right: np.ndarray) -> None:
    """`out` may be `right`, but not `left`."""
    context.tally.products += 1
    if context.switches.matrix_kernels:
        for column in range(4):
            store(out, column, times(left, load(F32x4, right, column)))
    else:
        matrix.multiply(out, left, right)


@inlined
def to_clip_space(context: Record, clip: np.ndarray, position: np.ndarray) -> None:
    derived = context.derived
    context.tally.transforms += 1
    if context.switches.matrix_kernels:
        both = _twice(load(F32x4, position, 0), load(F32x4, position, 0))
        upper, lower = load(F32x8, derived.rows, 0) * both, load(F32x8, derived.rows, 1) * both
        pairs = _evens_of_16(upper, lower) + _odds_of_16(upper, lower)
        store(clip, 0, _evens_of_8(pairs, pairs) + _odds_of_8(pairs, pairs))
    else:
        x, y, z, w = matrix.transform(derived.combined, position[X], position[Y], position[Z], position[W])
        clip[X], clip[Y], clip[Z], clip[W] = x, y, z, w


@inner
def _build(m: np.ndarray, opcode: int, words: np.ndarray) -> None:
    """GLdc's builders, but for the calls that it gets wrong."""
    matrix.copy(m, matrix.IDENTITY)
    if opcode == op.glRotatef:
        angle = math.radians(np.float64(as_float(words[0])))
        x, y, z = as_float(words[1]), as_float(words[2]), as_float(words[3])
        if x * x + y * y + z * z > ZERO:
            matrix.rotation(m, f32(math.sin(angle)), f32(math.cos(angle)), x, y, z)
    elif opcode == op.glLoadTransposeMatrixf or opcode == op.glMultTransposeMatrixf:
        for index in range(16):
            m[index] = as_float(words[index % 4 * 4 + index // 4])
    elif opcode == op.gluLookAt:
        view(m, words)
    else:
        build_matrix(m, opcode, words)


@inner
def run_matrix_call(context: Record, opcode: int, words: np.ndarray) -> None:
    state = context.state
    current, mode = top(state, state.matrix_mode), state.matrix_mode
    if opcode == op.glMatrixMode:
        if gl.MODELVIEW <= words[0] <= gl.COLOR:
            state.matrix_mode = words[0] - gl.MODELVIEW
    elif opcode == op.glPushMatrix:
        if state.tops[mode] + 1 == STACK_DEPTH:
            raise_error(context, gl.STACK_OVERFLOW)
        else:
            state.tops[mode] += 1
            matrix.copy(top(state, mode), current)
    elif opcode == op.glPopMatrix and state.tops[mode] == 0:
        raise_error(context, gl.STACK_UNDERFLOW)
    else:
        context.derived.matrices_fresh = context.derived.normal_fresh = False
        if opcode == op.glPopMatrix:
            state.tops[mode] -= 1
            return
        _build(context.operand, opcode, words)
        if not op.glLoadIdentity <= opcode <= op.glLoadTransposeMatrixf:
            _multiply(context, context.operand, current, context.operand)
        matrix.copy(current, context.operand)


@inner
def refresh_products(context: Record) -> None:
    state, derived = context.state, context.derived
    _multiply(context, derived.combined, top(state, PROJECTION), top(state, MODELVIEW))
    context.tally.refreshes += 1
    derived.matrices_fresh, derived.textures, derived.colors = True, False, False
    textures, colors = top(state, TEXTURE_MATRIX), top(state, COLOR_MATRIX)
    for index in range(16):
        derived.textures |= textures[index] != matrix.IDENTITY[index]
        derived.colors |= colors[index] != matrix.IDENTITY[index]
    for index in range(16 if context.switches.matrix_kernels else 0):
        derived.rows[index] = derived.combined[index % 4 * 4 + index // 4]


@inner
def refresh_normal_matrix(context: Record) -> None:
    """The inverse transpose of the modelview's 3x3."""
    matrix.copy(context.derived.normal, top(context.state, MODELVIEW))
    m = context.derived.normal
    a, b, c = (m[0], m[1], m[2]), (m[4], m[5], m[6]), (m[8], m[9], m[10])
    cofactors = matrix.cross(b, c), matrix.cross(c, a), matrix.cross(a, b)
    scale = ONE / (a[0] * cofactors[0][0] + a[1] * cofactors[0][1] + a[2] * cofactors[0][2])
    for index in range(16):
        m[index] = cofactors[index // 4][index % 4] * scale if index < 12 and index % 4 < 3 else ZERO
    context.derived.normal_fresh = True
