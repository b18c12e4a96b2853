"""Where a call's data is: in the recording itself, or in a buffer object, which GLdc lacks and a port keeps in RAM."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from dcinspect.core.cache import MIB
from dcinspect.core.errors import InputError
from dcinspect.core.trace.apitrace.budget import BYTES_PER_STEP, Budget
from dcinspect.core.trace.apitrace.code import Writer
from dcinspect.core.trace.apitrace.stream import Batch
from dcinspect.core.trace.builder import check_limit

Handlers = dict[str, Callable[..., None]]
"""By function name. A handler takes the call's flattened values, and must accept more than it needs."""

ARRAY_BUFFER, ELEMENT_ARRAY_BUFFER, PIXEL_UNPACK_BUFFER = 0x8892, 0x8893, 0x88EC
MAX_BUFFER_BYTES = 512 * MIB
MAX_OBJECTS = 1 << 17
_MAX_REMEMBERED = 1 << 16
_MAX_MAPPED = 64


@dataclass(eq=False)
class Buffer:
    data: np.ndarray = field(default_factory=lambda: np.zeros(0, np.uint8))
    version: int = 0
    """Unique among all buffers' contents."""


class Memory:
    batch: Batch
    """The batch whose calls are being handled."""

    def __init__(self, writer: Writer, budget: Budget) -> None:
        self.bound: dict[int, Buffer | None] = dict.fromkeys((ARRAY_BUFFER, ELEMENT_ARRAY_BUFFER, PIXEL_UNPACK_BUFFER))
        self._writer, self._budget = writer, budget
        self._buffers: dict[int, Buffer] = {}
        self._mapped: dict[Buffer, tuple[int, int]] = {}
        self._remembered: dict[tuple, Any] = {}
        self._bytes = self._versions = 0

    def handlers(self) -> Handlers:
        return {
            "glBindBuffer": self._bind,
            "glBufferData": self._allocate,
            "glBufferStorage": self._allocate,
            "glBufferSubData": self._update,
            "glDeleteBuffers": self._delete,
            "glMapBuffer": lambda target, access, address=0, *_: self._map(target, 0, 0, access, address),
            "glMapBufferRange": self._map,
            "glUnmapBuffer": self._unmap,
            "memcpy": self._copy_to_mapped,
        }

    def read(self, buffer: Buffer, start: int, size: int) -> bytes:
        """As much of a range as the buffer has."""
        data = buffer.data[max(start, 0) : max(start + size, 0)]
        self._budget.spend(len(data) // BYTES_PER_STEP)
        return data.tobytes()

    def derive(self, buffer: Buffer, start: int, size: int, how: Callable[..., Any], *more: int) -> Any:
        """`how(bytes, *more)` for a range of a buffer, worked out once while the buffer stays the same."""
        key = buffer.version, start, size, how, more
        if key not in self._remembered:
            if len(self._remembered) == _MAX_REMEMBERED:
                self._remembered.clear()
            self._remembered[key] = how(self.read(buffer, start, size), *more)
        return self._remembered[key]

    def _bind(self, target: int, name: int, *_: int) -> None:
        if name and name not in self._buffers:
            check_limit("buffer objects", len(self._buffers) + 1, MAX_OBJECTS)
            self._buffers[name] = Buffer()
        if target in self.bound:
            self.bound[target] = self._buffers.get(name)
        elif name:
            self._writer.lack("glBindBuffer", target)

    def _resize(self, buffer: Buffer, size: int) -> None:
        self._bytes += size - len(buffer.data)
        if self._bytes > MAX_BUFFER_BYTES:
            raise InputError(f"its buffer objects are past the limit of {MAX_BUFFER_BYTES // MIB} MiB")
        self._budget.spend(size // BYTES_PER_STEP)
        buffer.data = np.zeros(size, np.uint8)

    def _write(self, buffer: Buffer, start: int, value: int) -> None:
        data = self.batch.blob(value) or b""
        if 0 <= start <= len(buffer.data) - len(data):
            buffer.data[start : start + len(data)] = np.frombuffer(data, np.uint8)
        self._versions += 1
        buffer.version = self._versions

    def _allocate(self, target: int, size: int, data: int, *_: int) -> None:
        if (buffer := self.bound.get(target)) and size >= 0:
            if size != len(buffer.data):
                self._resize(buffer, size)
            self._write(buffer, 0, data)

    def _update(self, target: int, offset: int, size: int, data: int, *_: int) -> None:
        if buffer := self.bound.get(target):
            self._write(buffer, offset, data)

    def _delete(self, count: int, *names: int) -> None:
        for name in names:
            if buffer := self._buffers.pop(name, None):
                self._resize(buffer, 0)
                self._write(buffer, 0, 0)
                self._mapped.pop(buffer, None)
                self.bound = {target: None if held is buffer else held for target, held in self.bound.items()}

    def _map(self, target: int, offset: int, length: int, access: int, address: int = 0, *_: int) -> None:
        if (buffer := self.bound.get(target)) and address and len(self._mapped) < _MAX_MAPPED:
            self._mapped[buffer] = address, offset

    def _unmap(self, target: int, *_: int) -> None:
        if buffer := self.bound.get(target):
            self._mapped.pop(buffer, None)

    def _copy_to_mapped(self, destination: int, data: int, *_: int) -> None:
        """apitrace records what a program wrote to a mapped buffer as a memcpy."""
        below = [(address, buffer) for buffer, (address, _) in self._mapped.items() if address <= destination]
        if not below:
            self._writer.lack("glMapBuffer")
            return
        address, buffer = max(below, key=lambda mapping: mapping[0])
        self._write(buffer, self._mapped[buffer][1] + destination - address, data)
