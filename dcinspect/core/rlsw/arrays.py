"""Client arrays, with signed types and every size. A vertex whose position lies outside its array draws nothing."""

from typing import Any

import numpy as np

from dcinspect.core import gl
from dcinspect.core.gldc.attributes import type_size
from dcinspect.core.gldc.context import COLOR, NORMAL, POSITION, UV
from dcinspect.core.jit import Record, array_view, inlined, inner
from dcinspect.core.layout import BYTE_MAX, ONE, ZERO, as_float, as_int, f32, i64
from dcinspect.core.rlsw.context import ALPHA, BLUE, MAX_VERTICES, RED, U, V, W, X, Y, Z
from dcinspect.core.rlsw.state import LIGHTING
from dcinspect.core.rlsw.vertices import add_vertex, begin, end
from dcinspect.core.simd import F32x4, F32x8, load, store
from dcinspect.core.trace import op
from dcinspect.core.trace.blobs import blob_bytes, read_double, read_unsigned

_PACKED = gl.UNSIGNED_INT_2_10_10_10_REV
_TEN_BIT_MAX = f32(511)


@inner
def set_pointer(state: Record, opcode: int, words: np.ndarray) -> None:
    attribute = (POSITION, UV, COLOR, NORMAL)[opcode - op.glVertexPointer]
    size, kind, stride = 3 if attribute == NORMAL else as_int(words[0]), as_int(words[-4]), as_int(words[-3])
    known = gl.BYTE <= kind <= gl.FLOAT or kind == gl.DOUBLE or (kind == _PACKED and attribute == NORMAL)
    fits = (2, 1, 1, 3, 3)[attribute] <= size <= 4 or (attribute == COLOR and size == gl.BGRA)
    if known and fits and stride >= 0 and not (attribute == UV and state.client_unit):
        array = state.arrays[attribute]
        array.components, array.type, array.blob, array.offset = size, kind, words[-2], words[-1]
        array.stride = stride or _element_bytes(array)


@inner
def enable_array(state: Record, name: int, on: bool) -> None:
    bit = 1 << UV if name == gl.TEXTURE_COORD_ARRAY and not state.client_unit else 0
    if gl.VERTEX_ARRAY <= name <= gl.COLOR_ARRAY:
        bit = 1 << (POSITION, NORMAL, COLOR)[name - gl.VERTEX_ARRAY]
    state.enabled_arrays = state.enabled_arrays | bit if on else state.enabled_arrays & ~bit


@inlined
def _element_bytes(array: Record) -> int:
    return 4 if array.type == _PACKED else min(array.components, 4) * type_size(i64(array.type))


@inner
def _converted(data: np.ndarray, at: int, kind: int, index: int, normalized: bool) -> Any:
    if kind == gl.DOUBLE:
        return f32(read_double(data, at + 8 * index))
    if kind == _PACKED:
        return max(f32((read_unsigned(data, at, 4) >> 10 * index & 0x3FF ^ 0x200) - 0x200) / _TEN_BIT_MAX, -ONE)
    size = type_size(kind)
    value, sign = read_unsigned(data, at + size * index, size), 1 << 8 * size - 1
    if kind == gl.BYTE or kind == gl.SHORT or kind == gl.INT:
        value = (value ^ sign) - sign
        return f32((2 * value + 1) / (2 * sign - 1)) if normalized else f32(value)
    return f32(value / (2 * sign - 1)) if normalized else f32(value)


@inlined
def _fetch(array: Record, data: np.ndarray, index: int, out: np.ndarray, scale: Any) -> None:
    """One element, unless it lies outside the data. With a `scale`, integers count as fractions of their range."""
    at, kind = index * array.stride, i64(array.type)
    if not 0 <= at <= len(data) - _element_bytes(array):
        return
    for component in range(len(out)):
        if component >= array.components:
            break
        if kind == gl.FLOAT:
            out[component] = as_float(read_unsigned(data, at + 4 * component, 4)) * (scale or ONE)
        elif kind == gl.UNSIGNED_BYTE and scale != ONE:
            out[component] = f32(read_unsigned(data, at + component, 1))
        else:
            out[component] = _converted(data, at, kind, component, scale != ZERO) * (scale or ONE)


@array_view
def _data(blobs: np.ndarray, array: Record) -> np.ndarray:
    return blob_bytes(blobs, i64(array.blob), i64(array.offset))


@inner
def draw_arrays(context: Record, blobs: np.ndarray, opcode: int, words: np.ndarray) -> None:
    """glDrawArrays or glDrawElements. An attribute without an array has its current value.

    raylib's mesh colours are RGBA. It is only the Dreamcast port that declares them as GL_BGRA.
    """
    state, fetched, arrays, indexed = context.state, context.fetched, context.state.arrays, opcode == op.glDrawElements
    first, count = (0, as_int(words[1])) if indexed else (as_int(words[1]), as_int(words[2]))
    size = type_size(i64(words[2]))
    indices = blob_bytes(blobs, i64(words[3]) if indexed else 0, i64(words[4]) if indexed else 0)
    if words[0] > gl.POLYGON or first < 0 or (indexed and size > 4) or not state.enabled_arrays & 1 << POSITION:
        return
    begin(context, i64(words[0]))
    positions, uvs = _data(blobs, arrays[POSITION]), _data(blobs, arrays[UV])
    colors, normals = _data(blobs, arrays[COLOR]), _data(blobs, arrays[NORMAL])
    recorded = len(indices) // size if indexed else len(positions) // max(arrays[POSITION].stride, 1) + 1 - first
    for step in range(min(count, recorded, MAX_VERTICES + 1) if context.drawing else 0):
        index = read_unsigned(indices, size * step, size) if indexed else first + step
        store(fetched.values, 0, load(F32x8, state.current.values, 0))
        store(fetched.normal, 0, load(F32x4, state.current.normal, 0))
        fetched.position[X], fetched.position[Y], fetched.position[Z], fetched.position[W] = np.nan, ZERO, ZERO, ONE
        _fetch(arrays[POSITION], positions, index, fetched.position[:], ZERO)
        if state.enabled_arrays & 1 << UV:
            fetched.values[V] = ZERO
            _fetch(arrays[UV], uvs, index, fetched.values[U : V + 1], ZERO)
        if state.enabled_arrays & 1 << COLOR:
            fetched.values[ALPHA] = BYTE_MAX
            _fetch(arrays[COLOR], colors, index, fetched.values[: ALPHA + 1], BYTE_MAX)
            if arrays[COLOR].components == gl.BGRA and not context.draws_mesh:
                fetched.values[RED], fetched.values[BLUE] = fetched.values[BLUE], fetched.values[RED]
        if state.enabled_arrays & 1 << NORMAL and state.caps & LIGHTING:
            _fetch(arrays[NORMAL], normals, index, fetched.normal[:W], ONE)
        add_vertex(context)
    end(context)
