"""GLdc's matrix stacks (matrix.c, glu.c). Matrices are 16 floats, column by column.

Every step rounds to float32 in the order of the SH4's `ftrv`, but as IEEE arithmetic: a console's last bits differ.
"""

import math
from typing import Any

import numpy as np

from dcinspect.core import gl
from dcinspect.core.gldc.context import COLOR_MATRIX, MODELVIEW, PROJECTION, STACK_DEPTH, TEXTURE_MATRIX
from dcinspect.core.gldc.events import Event, note
from dcinspect.core.jit import Record, array_view, i64, inlined, inner
from dcinspect.core.layout import HALF, ONE, ZERO, as_double, as_float, as_word, f32, truncate
from dcinspect.core.pvr2.registers import HEIGHT, WIDTH
from dcinspect.core.sh4 import fsca, fsrra
from dcinspect.core.simd import F32x4, Vector, lane_of, load

IDENTITY = np.eye(4, dtype=np.float32).ravel()
_STEPS_PER_DEGREE = f32(182.04444443)
"""In 65536ths of a turn, which is how `fsca` takes an angle."""
_TRANSPOSED = np.array([0, 4, 8, 12, 1, 5, 9, 13, 3, 6, 10, 14, 4, 7, 11, 15])
"""GLdc's transposing calls have 3 and 4 here in place of 2 and 3."""


def reset_matrices(matrices: Record) -> None:
    matrices.stacks[:, 0] = matrices.normal[:] = IDENTITY
    set_viewport(matrices, 0, 0, WIDTH, HEIGHT)


@inner
def transform(m: np.ndarray, x: Any, y: Any, z: Any, w: Any) -> tuple[Any, Any, Any, Any]:
    return (
        m[0] * x + m[4] * y + m[8] * z + m[12] * w,
        m[1] * x + m[5] * y + m[9] * z + m[13] * w,
        m[2] * x + m[6] * y + m[10] * z + m[14] * w,
        m[3] * x + m[7] * y + m[11] * z + m[15] * w,
    )


@inlined
def columns_of(m: np.ndarray) -> tuple[Vector, Vector, Vector, Vector]:
    return load(F32x4, m, 0), load(F32x4, m, 1), load(F32x4, m, 2), load(F32x4, m, 3)


@inlined
def place(record: Record, columns: tuple[Vector, Vector, Vector, Vector], vertex: Record) -> None:
    """`transform` of a vertex's position into a record, in one vector. For kernels only."""
    moved = columns[0] * vertex.x + columns[1] * vertex.y + columns[2] * vertex.z + columns[3] * vertex.w
    record.x, record.y, record.z, record.w = lane_of(moved, 0), lane_of(moved, 1), lane_of(moved, 2), lane_of(moved, 3)


@inner
def multiply(out: np.ndarray, left: np.ndarray, right: np.ndarray) -> None:
    """`out` may be `right`, but not `left`."""
    for at in range(0, 16, 4):
        column = transform(left, right[at], right[at + 1], right[at + 2], right[at + 3])
        out[at], out[at + 1], out[at + 2], out[at + 3] = column


@inner
def copy(out: np.ndarray, matrix: np.ndarray) -> None:
    for index in range(16):
        out[index] = matrix[index]


@inner
def normalized(x: Any, y: Any, z: Any) -> tuple[Any, Any, Any]:
    """A zero vector gives NaN."""
    scale = ONE / np.sqrt(x * x + y * y + z * z)
    return x * scale, y * scale, z * scale


@array_view
def top(context: Record, stack: int) -> np.ndarray:
    matrices = context.state.matrices
    return matrices.stacks[stack, matrices.tops[stack]]


@inner
def set_mode(context: Record, mode: int) -> None:
    if gl.MODELVIEW <= mode <= gl.COLOR:
        context.state.matrices.mode = mode - gl.MODELVIEW
    else:
        note(context, Event.BAD_MATRIX_MODE, mode, 0)


@inner
def _changed(context: Record) -> None:
    context.derived.fresh = False
    context.state.matrices.normal_stale |= context.state.matrices.mode == MODELVIEW


@inner
def push(context: Record) -> None:
    matrices = context.state.matrices
    if matrices.tops[matrices.mode] + 1 == STACK_DEPTH:
        note(context, Event.STACK_OVERFLOW, STACK_DEPTH, 0)
        return
    below = top(context, matrices.mode)
    matrices.tops[matrices.mode] += 1
    copy(top(context, matrices.mode), below)
    _changed(context)


@inner
def pop(context: Record) -> None:
    matrices = context.state.matrices
    if matrices.tops[matrices.mode] == 0:
        note(context, Event.STACK_UNDERFLOW, 0, 0)
        return
    popped = top(context, matrices.mode)
    for index in range(16):
        popped[index] = 0  # So that equal states have equal bytes.
    matrices.tops[matrices.mode] -= 1
    _changed(context)


@inner
def apply_operand(context: Record, replace: bool) -> None:
    """Load `context.operand` into the current matrix, or multiply that by it."""
    current = top(context, context.state.matrices.mode)
    if not replace:
        multiply(context.operand, current, context.operand)
    copy(current, context.operand)
    _changed(context)


@inner
def read(m: np.ndarray, words: np.ndarray, transposed: bool) -> None:
    for index in range(16):
        m[index] = as_float(words[_TRANSPOSED[index] if transposed else index])


@inner
def rotation(m: np.ndarray, sine: Any, cosine: Any, x: Any, y: Any, z: Any) -> None:
    """This and the other builders fill in an identity matrix."""
    x, y, z = normalized(x, y, z)
    rest = ONE - cosine
    m[0], m[1], m[2] = x * x * rest + cosine, x * y * rest + z * sine, x * z * rest - y * sine
    m[4], m[5], m[6] = x * y * rest - z * sine, y * y * rest + cosine, y * z * rest + x * sine
    m[8], m[9], m[10] = x * z * rest + y * sine, y * z * rest - x * sine, z * z * rest + cosine


@inner
def sine_and_cosine(degrees: Any) -> tuple[Any, Any]:
    """Of the angle cut to 16 bits, as the SH4 takes it."""
    return fsca(truncate(degrees * _STEPS_PER_DEGREE))


@inner
def ortho(m: np.ndarray, left: float, right: float, bottom: float, up: float, near: float, far: float) -> None:
    m[0], m[5], m[10] = 2 / (right - left), 2 / (up - bottom), -2 / (far - near)
    m[12], m[13], m[14] = -(right + left) / (right - left), -(up + bottom) / (up - bottom), -(far + near) / (far - near)


@inner
def frustum(m: np.ndarray, left: float, right: float, bottom: float, up: float, near: float, far: float) -> None:
    twice_near = np.float64(f32(2 * near))
    m[0], m[5] = twice_near / (right - left), twice_near / (up - bottom)
    m[8], m[9], m[10] = (right + left) / (right - left), (up + bottom) / (up - bottom), -((far + near) / (far - near))
    m[11], m[14], m[15] = -1, -(2 * far * near / (far - near)), 0


@inner
def perspective(m: np.ndarray, degrees: float, aspect: float, near: float, far: float) -> None:
    height = math.tan(degrees * (math.pi / 360)) * near
    frustum(m, -(height * aspect), height * aspect, -height, height, near, far)


@inner
def _unit_or_zero(x: Any, y: Any, z: Any) -> tuple[Any, Any, Any]:
    return normalized(x, y, z) if x * x + y * y + z * z != ZERO else (x, y, z)


@inner
def cross(a: tuple[Any, Any, Any], b: tuple[Any, Any, Any]) -> tuple[Any, Any, Any]:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


@inner
def view(m: np.ndarray, words: np.ndarray) -> None:
    """The matrix of gluLookAt's nine doubles."""
    x, y, z = as_double(words, 0), as_double(words, 1), as_double(words, 2)
    ahead = _unit_or_zero(f32(as_double(words, 3) - x), f32(as_double(words, 4) - y), f32(as_double(words, 5) - z))
    side = cross(ahead, (f32(as_double(words, 6)), f32(as_double(words, 7)), f32(as_double(words, 8))))
    side = _unit_or_zero(side[0], side[1], side[2])
    up = cross(side, ahead)
    for axis in range(3):
        m[4 * axis], m[4 * axis + 1], m[4 * axis + 2] = side[axis], up[axis], -ahead[axis]
    m[12], m[13], m[14], m[15] = transform(m, f32(-x), f32(-y), f32(-z), ONE)


@inner
def look_at(context: Record, words: np.ndarray) -> None:
    """GLdc pre-multiplies the modelview, whatever the mode, and forgets to refresh the normal matrix."""
    copy(context.operand, IDENTITY)
    view(context.operand, words)
    multiply(top(context, MODELVIEW), context.operand, top(context, MODELVIEW))
    context.derived.fresh = False


@inner
def set_viewport(matrices: Record, x: int, y: int, width: int, height: int) -> None:
    """The viewport is a matrix, so it clips nothing."""
    m = matrices.viewport
    m[0], m[5], m[10], m[15] = f32(width) * HALF, f32(height) * -HALF, 1, 1
    m[12], m[13] = f32(x) + f32(width) * HALF, f32(HEIGHT) - (f32(y) + f32(height) * HALF)


@inner
def refresh_products(context: Record) -> None:
    derived = context.derived
    if derived.fresh:
        return
    multiply(derived.projection, context.state.matrices.viewport, top(context, PROJECTION))
    multiply(derived.combined, derived.projection, top(context, MODELVIEW))
    derived.fresh, derived.textures, derived.colors, derived.hash = True, False, False, 0
    textures, colors = top(context, TEXTURE_MATRIX), top(context, COLOR_MATRIX)
    for index in range(16):
        derived.textures |= as_word(textures[index]) != as_word(IDENTITY[index])
        derived.colors |= as_word(colors[index]) != as_word(IDENTITY[index])
        derived.hash = mix(mix(derived.hash, as_word(derived.combined[index] + ZERO)), as_word(textures[index]))


@inner
def mix(digest: Any, word: Any) -> Any:
    """One step of a 32-bit hash, for telling states apart."""
    product = (i64(digest) ^ i64(word)) * 0x1000193 & 0xFFFFFFFF
    return np.uint32(product ^ product >> 15)


@inner
def refresh_normal_matrix(context: Record) -> None:
    """Plain GLdc inverts as if the modelview only rotated, so it gets its 3x3 back. SH4ZAM really inverts."""
    matrices = context.state.matrices
    m = matrices.normal
    if matrices.normal_stale:
        matrices.normal_stale = False
        copy(m, top(context, MODELVIEW))
        m[12] = m[13] = m[14] = 0
        if context.switches.sh4zam:
            a, b, c = (m[0], m[1], m[2]), (m[4], m[5], m[6]), (m[8], m[9], m[10])
            cofactors = cross(b, c), cross(c, a), cross(a, b)
            determinant = a[0] * cofactors[0][0] + a[1] * cofactors[0][1] + a[2] * cofactors[0][2]
            scale = fsrra(determinant * determinant) * (ONE if determinant > ZERO else -ONE)
            for column in range(3):
                for row in range(3):
                    m[4 * column + row] = cofactors[column][row] * scale
