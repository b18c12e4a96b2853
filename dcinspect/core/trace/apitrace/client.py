"""OpenGL's client side: vertex arrays, the draws that read them, and the other calls that carry a list of values.

Each draw is preceded by the pointers that it reads, as in any trace. Arrays keep their types and strides, so GLdc
takes the path that it would take in a port. Texture units after the first, which GLdc never draws, get no arrays.
"""

from __future__ import annotations

import re
from functools import partial
from typing import NamedTuple

import numpy as np

from dcinspect.core import gl
from dcinspect.core.trace import op
from dcinspect.core.trace.apitrace import code
from dcinspect.core.trace.apitrace.memory import (
    ARRAY_BUFFER,
    ELEMENT_ARRAY_BUFFER,
    MAX_OBJECTS,
    Buffer,
    Handlers,
    Memory,
)
from dcinspect.core.trace.apitrace.uploads import TYPE_BYTES, Uploads
from dcinspect.core.trace.builder import check_limit

MAX_LISTS_AT_ONCE = 1 << 22
_CLIENT_STACK_DEPTH = 16
_PIXEL_STORE_BIT, _VERTEX_ARRAY_BIT = 1, 2
_POINTER_OPS = dict(
    zip(code.ARRAYS, (op.glVertexPointer, op.glTexCoordPointer, op.glNormalPointer, op.glColorPointer), strict=True)
)
_FIRST_INTERLEAVED = 0x2A20
_INTERLEAVED = """V2F V3F C4UB_V2F C4UB_V3F C3F_V3F N3F_V3F C4F_N3F_V3F T2F_V3F T4F_V4F T2F_C4UB_V3F T2F_C3F_V3F
T2F_N3F_V3F T2F_C4F_N3F_V3F T4F_C4F_N3F_V4F""".split()  # noqa: SIM905
_LIST_NAME_TYPES = dict(enumerate(("i1", "u1", "<i2", "<u2", "<i4", "<u4", "<f4", ">u2"), gl.BYTE)) | {0x1409: ">u4"}
_MAX_LABEL = 200


class Array(NamedTuple):
    size: int
    type: int
    stride: int
    buffer: Buffer | None
    place: tuple[int, int]
    """A blob and an offset in it; with a buffer, 0 and the offset in that."""

    @property
    def element_bytes(self) -> int:
        return (4 if self.size == gl.BGRA else self.size) * TYPE_BYTES.get(self.type, 1)


class ArrayState(NamedTuple):
    """What a vertex array object holds."""

    enabled: frozenset[int]
    arrays: dict[int, Array]
    indices: Buffer | None


def _index_stop(data: bytes, index_bytes: int) -> int:
    return int(np.frombuffer(data, f"<u{index_bytes}", len(data) // index_bytes).max(initial=0)) + 1


class Client:
    def __init__(self, writer: code.Writer, memory: Memory, uploads: Uploads) -> None:
        self._writer, self._memory, self._uploads = writer, memory, uploads
        self._enabled: set[int] = set()
        self._arrays: dict[int, Array] = {}
        self._unit = gl.TEXTURE0
        self._compiling = False
        self._objects: dict[int, ArrayState] = {}
        self._object = 0
        self._stack: list[tuple[int, ArrayState, Buffer | None, dict[int, int]]] = []

    def handlers(self) -> Handlers:
        return {
            "glEnableClientState": partial(self._switch, True),
            "glDisableClientState": partial(self._switch, False),
            "glClientActiveTexture": self._choose_unit,
            "glVertexPointer": partial(self._point, gl.VERTEX_ARRAY),
            "glTexCoordPointer": partial(self._point, gl.TEXTURE_COORD_ARRAY),
            "glColorPointer": partial(self._point, gl.COLOR_ARRAY),
            "glNormalPointer": partial(self._point, gl.NORMAL_ARRAY, 3),
            "glInterleavedArrays": self._interleave,
            "glBindVertexArray": self._bind_object,
            "glDeleteVertexArrays": self._delete_objects,
            "glPushClientAttrib": self._push,
            "glPopClientAttrib": self._pop,
            "glDrawArrays": self._draw_arrays,
            "glDrawElements": self._draw_elements,
            "glDrawRangeElements": lambda mode, start, end, count, kind, indices, *_: self._draw_elements(
                mode, count, kind, indices
            ),
            "glMultiDrawArrays": self._draw_many_arrays,
            "glMultiDrawElements": self._draw_many_elements,
            "glNewList": self._new_list,
            "glEndList": self._end_list,
            "glCallLists": self._call_lists,
            "glLightiv": partial(self._integer_vector, op.glLightfv),
            "glMaterialiv": partial(self._integer_vector, op.glMaterialfv),
            "glPushDebugGroup": self._label,
        }

    def _ignores(self, array: int) -> bool:
        return array == gl.TEXTURE_COORD_ARRAY and self._unit != gl.TEXTURE0

    def _switch(self, on: bool, array: int, *_: int) -> None:
        if array not in _POINTER_OPS:
            if on:
                self._writer.lack("glEnableClientState", array)
        elif not self._ignores(array):
            (self._enabled.add if on else self._enabled.discard)(array)
            self._writer.emit(op.glEnableClientState if on else op.glDisableClientState, array)

    def _choose_unit(self, unit: int, *_: int) -> None:
        self._unit = unit

    def _point(self, array: int, size: int, kind: int, stride: int, *rest: int) -> None:
        """The pointer comes last, as the EXT forms have a count before it."""
        if rest and not self._ignores(array):
            data = self._memory.batch.blob(rest[-1])
            if data is None and (buffer := self._memory.bound[ARRAY_BUFFER]):
                self._arrays[array] = Array(size, kind, stride, buffer, (0, rest[-1]))
            else:
                self._arrays[array] = Array(size, kind, stride, None, self._writer.store(data))

    def _interleave(self, layout: int, stride: int, offset: int, *_: int) -> None:
        """Only seen with a buffer object: apitrace itself takes apart those in the program's memory."""
        if not 0 <= layout - _FIRST_INTERLEAVED < len(_INTERLEAVED):
            return
        parts = {
            code.ARRAYS["VTNC".index(letter)]: (int(size), gl.FLOAT if kind == "F" else gl.UNSIGNED_BYTE)
            for letter, size, kind in re.findall(r"(\w)(\d)(F|UB)", _INTERLEAVED[layout - _FIRST_INTERLEAVED])
        }
        stride = stride or sum(size * TYPE_BYTES[kind] for size, kind in parts.values())
        for array in code.ARRAYS:
            self._switch(array in parts, array)
        for array, (size, kind) in parts.items():
            self._point(array, size, kind, stride, offset)
            offset += size * TYPE_BYTES[kind]

    def _save(self) -> ArrayState:
        return ArrayState(frozenset(self._enabled), dict(self._arrays), self._memory.bound[ELEMENT_ARRAY_BUFFER])

    def _restore(self, state: ArrayState) -> None:
        for array in sorted(self._enabled ^ state.enabled):
            self._writer.emit(op.glEnableClientState if array in state.enabled else op.glDisableClientState, array)
        self._enabled, self._arrays = set(state.enabled), dict(state.arrays)
        self._memory.bound[ELEMENT_ARRAY_BUFFER] = state.indices

    def _bind_object(self, name: int, *_: int) -> None:
        check_limit("vertex array objects", len(self._objects), MAX_OBJECTS)
        self._objects[self._object] = self._save()
        self._object = name
        self._restore(self._objects.get(name, ArrayState(frozenset(), {}, None)))

    def _delete_objects(self, count: int, *names: int) -> None:
        for name in filter(None, names):
            if name == self._object:
                self._bind_object(0)
            self._objects.pop(name, None)

    def _push(self, mask: int, *_: int) -> None:
        if len(self._stack) < _CLIENT_STACK_DEPTH:
            self._stack.append((mask, self._save(), self._memory.bound[ARRAY_BUFFER], dict(self._uploads.unpack)))

    def _pop(self, *_: int) -> None:
        if self._stack:
            mask, arrays, buffer, unpack = self._stack.pop()
            if mask & _VERTEX_ARRAY_BIT:
                self._restore(arrays)
                self._memory.bound[ARRAY_BUFFER] = buffer
            if mask & _PIXEL_STORE_BIT:
                self._uploads.unpack = unpack

    def _reads_buffers(self) -> bool:
        return any(array.buffer for name, array in self._arrays.items() if name in self._enabled)

    def _draw(self, first: int, count: int, opcode: int, *words: int) -> None:
        """Emit pointers to vertex `first`, with `count` vertices copied from those that are in buffers, and a draw."""
        emit = self._writer.emit
        if gl.VERTEX_ARRAY not in self._enabled:
            self._writer.lack("a draw without GL_VERTEX_ARRAY")
            return
        if self._compiling:
            emit(code.BORROW_ARRAYS, sum(map(code.array_bit, self._enabled)))
        for name, pointer_op in _POINTER_OPS.items():
            if name in self._enabled and (array := self._arrays.get(name)):
                place = self._locate(array, first, count) if first or array.buffer else array.place
                if name == gl.NORMAL_ARRAY:
                    emit(pointer_op, array.type, array.stride, *place)
                else:
                    emit(pointer_op, array.size, array.type, array.stride, *place)
        emit(opcode, *words)
        if self._compiling:
            emit(code.RETURN_ARRAYS)

    def _locate(self, array: Array, first: int, count: int) -> tuple[int, int]:
        step = array.stride or array.element_bytes
        start = array.place[1] + first * step
        if array.buffer is None:
            return array.place[0], min(max(start, 0), 2**31)
        return self._memory.derive(array.buffer, start, (count - 1) * step + array.element_bytes, self._writer.store)

    def _draw_arrays(self, mode: int, first: int, count: int, *_: int) -> None:
        skipped = first if first > 0 and self._reads_buffers() else 0
        self._draw(skipped, count, op.glDrawArrays, mode, first - skipped, count)

    def _draw_elements(self, mode: int, count: int, kind: int, indices: int, *_: int) -> None:
        index_bytes, buffer = TYPE_BYTES.get(kind, 1), self._memory.bound[ELEMENT_ARRAY_BUFFER]
        data, stop = self._memory.batch.blob(indices), 0
        if data is None and buffer:
            place = self._memory.derive(buffer, indices, count * index_bytes, self._writer.store)
            stop = self._memory.derive(buffer, indices, count * index_bytes, _index_stop, index_bytes)
        else:
            place = self._writer.store(data)
            if data and self._reads_buffers():
                stop = _index_stop(data, index_bytes)
        self._draw(0, stop, op.glDrawElements, mode, count, kind, *place)

    def _draw_many_arrays(self, mode: int, *rest: int) -> None:
        draws = (len(rest) - 1) // 2
        for index in range(draws):
            self._draw_arrays(mode, rest[index], rest[draws + index])

    def _draw_many_elements(self, mode: int, *rest: int) -> None:
        draws = (len(rest) - 2) // 2
        for index in range(draws):
            self._draw_elements(mode, rest[index], rest[draws], rest[draws + 1 + index])

    def _new_list(self, name: int, mode: int, *_: int) -> None:
        self._compiling = True
        self._writer.emit(code.NEW_LIST, name, mode)

    def _end_list(self, *_: int) -> None:
        self._compiling = False
        self._writer.emit(code.END_LIST)

    def _call_lists(self, count: int, kind: int, names: int, *_: int) -> None:
        waiting = len(self._writer.words) // code.SIZES[code.CALL_LIST_FROM_BASE]
        check_limit("lists called at once", waiting + count, MAX_LISTS_AT_ONCE)
        if kind not in _LIST_NAME_TYPES:
            self._writer.lack("glCallLists", kind)
            return
        data, element = self._memory.batch.blob(names) or b"", np.dtype(_LIST_NAME_TYPES[kind])
        instructions = np.zeros((min(max(count, 0), len(data) // element.itemsize), code.ARGUMENTS + 1), np.int64)
        instructions[:, 0] = code.CALL_LIST_FROM_BASE
        with np.errstate(invalid="ignore"):
            instructions[:, code.ARGUMENTS] = np.frombuffer(data, element, len(instructions))
        self._writer.words.frombytes(instructions.tobytes())

    def _integer_vector(self, opcode: int, target: int, pname: int, *values: int) -> None:
        is_color = pname in (gl.AMBIENT, gl.DIFFUSE, gl.SPECULAR, gl.EMISSION, gl.AMBIENT_AND_DIFFUSE)
        floats = (np.array([*values, 0, 0, 0, 0][:4]) / (2**31 - 1 if is_color else 1)).astype(np.float32)
        self._writer.emit(opcode, target, pname, *floats.view(np.uint32).tolist())

    def _label(self, source: int, number: int, length: int, message: int, *_: int) -> None:
        text = (self._memory.batch.blob(message) or b"")[:_MAX_LABEL].decode(errors="replace")
        self._writer.emit(op.push, self._writer.builder.text(text))
