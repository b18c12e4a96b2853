"""Client arrays (attributes.c): their pointers, whether they allow the fast path, and how GLdc reads each type.

GLdc reads every integer type as unsigned, and a position of size 4 as x and y alone.
"""

from typing import Any

import numpy as np

from dcinspect.core import gl
from dcinspect.core.gldc import state as caps
from dcinspect.core.gldc.context import COLOR, GENERIC_PATH, NORMAL, POSITION, SECOND_UV, UV
from dcinspect.core.gldc.draw import open_row, open_submission, submit
from dcinspect.core.gldc.events import Event, note, raise_error
from dcinspect.core.gldc.matrix import normalized
from dcinspect.core.gldc.texture_state import wanted_texture
from dcinspect.core.jit import Record, i64, inlined, inner
from dcinspect.core.layout import BYTE_MAX, ONE, ZERO, as_float, clamped_byte, f32, pack_argb
from dcinspect.core.trace.blobs import blob_bytes, read_double, read_unsigned

FAST_LAYOUTS = ((3, gl.FLOAT), (2, gl.FLOAT), (2, gl.FLOAT), (gl.BGRA, gl.UNSIGNED_BYTE), (3, gl.FLOAT))
"""The size and type that each array must have for the fast path."""
_PACKED = gl.UNSIGNED_INT_2_10_10_10_REV
_PER_BYTE, _PER_TEN_BITS = ONE / BYTE_MAX, ONE / f32(1023)
_SHORT_MAX, _UNSIGNED_SHORT_MAX, _UNSIGNED_INT_MAX = f32(0x7FFF), f32(0xFFFF), f32(0xFFFFFFFF)


def reset_arrays(arrays: Record) -> None:
    """GLdc works out the normals' stride before it sets their size, so that starts as 0."""
    arrays["type"], arrays["components"], arrays["stride"] = gl.FLOAT, (3, 2, 0, 4, 3), (12, 8, 0, 16, 0)


@inner
def type_size(kind: int) -> int:
    if kind == gl.BYTE or kind == gl.UNSIGNED_BYTE:
        return 1
    return 2 if kind == gl.SHORT or kind == gl.UNSIGNED_SHORT else 8 if kind == gl.DOUBLE else 4


@inner
def coordinate_array(state: Record) -> int:
    return SECOND_UV if state.client_unit else UV


@inner
def set_client_unit(context: Record, unit: int) -> None:
    if gl.TEXTURE0 <= unit <= gl.TEXTURE0 + 2:
        context.state.client_unit = unit == gl.TEXTURE1
    else:
        raise_error(context, gl.INVALID_ENUM)


@inner
def enable_array(context: Record, name: int, on: bool) -> None:
    state = context.state
    if name == gl.TEXTURE_COORD_ARRAY:
        bit = 1 << coordinate_array(state)
    elif gl.VERTEX_ARRAY <= name <= gl.COLOR_ARRAY:
        bit = 1 << (POSITION, NORMAL, COLOR)[name - gl.VERTEX_ARRAY]
    else:
        raise_error(context, gl.INVALID_ENUM)
        return
    state.enabled_arrays = state.enabled_arrays | bit if on else state.enabled_arrays & ~bit


@inner
def set_pointer(context: Record, attribute: int, size: int, kind: int, stride: int, blob: int, offset: int) -> None:
    """A call that GLdc refuses still sets the pointer."""
    array = context.state.arrays[attribute]
    array.blob, array.offset = blob, offset
    tight = (array.components if attribute == NORMAL else 4 if size == gl.BGRA else size) * type_size(kind)
    if attribute == NORMAL:
        if not (type_size(kind) == 1 or gl.INT <= kind <= gl.FLOAT or kind == gl.DOUBLE or kind == _PACKED):
            raise_error(context, gl.INVALID_ENUM)
            return
        size = 1 if kind == _PACKED else 3
    else:
        least = 2 if attribute == POSITION else 3 if attribute == COLOR else 1
        if not (least <= size <= 4 or (attribute == COLOR and size == gl.BGRA)):
            raise_error(context, gl.INVALID_VALUE)
            return
    array.components, array.type, array.stride = size, kind, stride or tight


@inner
def _suits_fast_path(array: Record, attribute: int) -> bool:
    size, kind = FAST_LAYOUTS[attribute]
    return array.components == size and array.type == kind


@inner
def choose_path(context: Record) -> None:
    """Send the open submission down the generic path if an enabled array does not suit the fast one."""
    state, row = context.state, open_row(context)
    for attribute in range(len(FAST_LAYOUTS) - 1, -1, -1):
        array = state.arrays[attribute]
        if state.enabled_arrays & 1 << attribute and not _suits_fast_path(array, attribute):
            row.path, row.slow_array = GENERIC_PATH, attribute
            row.slow_components, row.slow_type = array.components, array.type


@inner
def _component(data: np.ndarray, at: int, kind: int, index: int) -> Any:
    """One number of an element, unscaled."""
    size = type_size(kind)
    if size == 8:
        return f32(read_double(data, at + 8 * index))
    word = read_unsigned(data, at + size * index, size)
    return f32(word) if gl.BYTE <= kind <= gl.UNSIGNED_INT else as_float(word)


@inner
def _vector(data: np.ndarray, at: int, kind: int, size: int) -> tuple[Any, Any, Any]:
    scale = _PER_BYTE if type_size(kind) == 1 else ONE
    z = _component(data, at, kind, 2) * scale if size == 3 else ZERO
    return _component(data, at, kind, 0) * scale, _component(data, at, kind, 1) * scale, z


@inner
def _channel(data: np.ndarray, at: int, kind: int, index: int) -> Any:
    value = _component(data, at, kind, index)
    if type_size(kind) == 1:
        return i64(value)
    if gl.SHORT <= kind <= gl.UNSIGNED_INT:
        value /= _UNSIGNED_SHORT_MAX if type_size(kind) == 2 else _UNSIGNED_INT_MAX
    return clamped_byte(value * BYTE_MAX)


@inner
def _color(data: np.ndarray, at: int, kind: int, size: int) -> Any:
    if size == gl.BGRA and type_size(kind) == 1:
        return np.uint32(read_unsigned(data, at, 4))
    red = 2 if size == gl.BGRA else 0
    alpha = 255 if size == 3 else _channel(data, at, kind, 3)
    return pack_argb(
        _channel(data, at, kind, red), _channel(data, at, kind, 1), _channel(data, at, kind, 2 - red), alpha
    )


@inner
def _ten_bits(word: int, shift: int) -> Any:
    return f32(2 * ((word >> shift & 0x3FF ^ 0x200) - 0x200) + 1) * _PER_TEN_BITS


@inlined
def _read_fast(vertex: Record, attribute: int, data: np.ndarray, at: int) -> None:
    """An element of an array that has its layout in FAST_LAYOUTS."""
    if attribute == COLOR:
        vertex.argb = read_unsigned(data, at, 4)
        return
    x, y = as_float(read_unsigned(data, at, 4)), as_float(read_unsigned(data, at + 4, 4))
    if attribute == UV:
        vertex.u, vertex.v = x, y
    elif attribute == POSITION:
        vertex.x, vertex.y, vertex.z = x, y, as_float(read_unsigned(data, at + 8, 4))
    else:
        vertex.nx, vertex.ny, vertex.nz = x, y, as_float(read_unsigned(data, at + 8, 4))


@inner
def _gather(context: Record, attribute: int, data: np.ndarray, count: int) -> bool:
    """Read one array for the vertices whose indices wait in their `call` fields. False if any lies outside it."""
    array = context.state.arrays[attribute]
    kind, size, stride = i64(array.type), i64(array.components), i64(array.stride)
    if attribute != COLOR:
        size = 1 if attribute == NORMAL and kind == _PACKED else 3 if size == 3 and attribute != UV else 2
    last, inside, fast = len(data) - min(size, 4) * type_size(kind), True, _suits_fast_path(array, attribute)
    for index in range(count):
        vertex = context.gathered[index]
        at = vertex.call * stride
        if not 0 <= at <= last:
            inside = False
        elif fast:
            _read_fast(vertex, attribute, data, at)
        elif attribute == COLOR:
            vertex.argb = _color(data, at, kind, size)
        elif size == 1:
            word = read_unsigned(data, at, 4)
            vertex.nx, vertex.ny, vertex.nz = _ten_bits(word, 0), _ten_bits(word, 10), _ten_bits(word, 20)
        else:
            x, y, z = _vector(data, at, kind, size)
            if attribute == POSITION:
                vertex.x, vertex.y, vertex.z = x, y, z
            elif attribute == NORMAL:
                vertex.nx, vertex.ny, vertex.nz = x, y, z
            else:
                vertex.u, vertex.v = (x / _SHORT_MAX, y / _SHORT_MAX) if type_size(kind) == 2 else (x, y)
    return inside


@inner
def _read_indices(context: Record, data: np.ndarray, kind: int, first: int, count: int) -> bool:
    """GLdc reads 16-bit indices as signed, and takes an unknown type as 16-bit."""
    size = 1 if kind == gl.UNSIGNED_BYTE else 4 if kind == gl.UNSIGNED_INT else 2
    for index in range(count):
        at = size * (first + index)
        value = read_unsigned(data, at, size) if 0 <= at <= len(data) - size else 0
        context.gathered[index].call = np.int16(value) if size == 2 else value
    return first >= 0 and size * (first + count) <= len(data)


@inner
def draw(context: Record, blobs: np.ndarray, mode: int, first: int, count: int, indices: tuple[int, int, int]) -> None:
    """glDrawArrays, or glDrawElements with `indices` as their type, blob and offset. NULL indices draw in order."""
    state = context.state
    if not open_submission(context, mode, count, state.enabled_arrays & 1 << POSITION != 0):
        return
    row, inside = open_row(context), True
    row.indexed = indices[1] != 0
    choose_path(context)
    nz = -ONE if row.path == GENERIC_PATH else ONE if row.indexed else ZERO
    for index in range(count):
        vertex = context.gathered[index]
        vertex.x = vertex.y = vertex.z = vertex.u = vertex.v = vertex.nx = vertex.ny = ZERO
        vertex.w, vertex.nz, vertex.argb, vertex.call = ONE, nz, 0xFFFFFFFF, first + index
    if row.indexed:
        inside = _read_indices(context, blob_bytes(blobs, indices[1], indices[2]), indices[0], first, count)
    for attribute in range(len(FAST_LAYOUTS)):
        array = state.arrays[attribute]
        if state.enabled_arrays & 1 << attribute and attribute != SECOND_UV:
            inside &= _gather(context, attribute, blob_bytes(blobs, array.blob, array.offset), count)
    if not inside:
        note(context, Event.READ_OUTSIDE_ARRAY, 0, 0)
    normalize = state.caps & caps.NORMALIZE != 0 and row.path == GENERIC_PATH and not row.indexed
    call, texture = context.call, wanted_texture(state)
    for index in range(count):
        vertex = context.gathered[index]
        vertex.call, vertex.wanted_texture = call, texture
        if normalize:
            vertex.nx, vertex.ny, vertex.nz = normalized(vertex.nx, vertex.ny, vertex.nz)
    submit(context, context.gathered[:count], state.enabled_arrays, False)
