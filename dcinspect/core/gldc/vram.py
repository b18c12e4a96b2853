"""Video memory as an immutable list of writes, whose bytes are made only when something reads them.

A checkpoint shares all of it with its neighbours, and counting a trace converts no texel and renders no target.
"""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from dcinspect.core.cache import MIB, SizedCache
from dcinspect.core.pvr2.registers import VRAM_BYTES

_MADE: SizedCache[np.ndarray] = SizedCache(192 * MIB, len)
_MOST_LAYERS = 64
_MOST_INHERITED = 256
"""Versions that memory passes on to itself after a write, which spares a frame from hashing them all again."""


def digest(*parts: object) -> bytes:
    """A key for whatever the parts decide. They are bytes, arrays, or values with a faithful repr."""
    hashed = hashlib.sha256()
    for part in parts:
        hashed.update(np.ascontiguousarray(part).data if isinstance(part, np.ndarray) else repr(part).encode())
        hashed.update(b"|")
    return hashed.digest()[:16]


@dataclass(frozen=True)
class Content:
    """Bytes that can be made again. Equal keys mean equal bytes."""

    key: bytes
    make: Callable[[], np.ndarray] = field(compare=False, repr=False)
    needs: tuple[Content, ...] = field(default=(), compare=False, repr=False)
    """What `make` reads. A target that samples the frame before it makes a chain as long as the trace."""
    rendered_by: tuple[int, int] | None = field(default=None, compare=False)
    """For a render target, the frame (counting the prologue) and the pass that drew it."""
    copied_from: tuple[Vram, int] | None = field(default=None, compare=False, repr=False)
    """For a copy of memory with a render target in it, that memory and the address."""

    @property
    def holds_target(self) -> bool:
        return self.rendered_by is not None or self.copied_from is not None

    def bytes(self) -> np.ndarray:
        waiting, expanded = [self], set()
        while True:
            content = waiting[-1]
            data = _MADE.find(content.key)
            missing = [] if data is not None else [need for need in content.needs if _MADE.find(need.key) is None]
            if missing and content.key not in expanded:  # Once only, since making one need may evict another.
                expanded.add(content.key)
                waiting += missing
                continue
            if data is None:
                data = _MADE.put(content.key, np.ascontiguousarray(content.make()).reshape(-1).view(np.uint8))
            waiting.pop()
            if not waiting:
                return data


class Write(NamedTuple):
    """The part from `start` to `stop` of a content that lies at `address`, as rows that are `pitch` bytes apart."""

    start: int
    stop: int
    address: int
    content: Content
    row_bytes: int
    pitch: int

    def paint(self, out: np.ndarray, address: int) -> None:
        start, stop = max(self.start, address), min(self.stop, address + len(out))
        data, window = self.content.bytes(), out[start - address : stop - address]
        if self.row_bytes == self.pitch:
            window[:] = data[start - self.address : stop - self.address]
            return
        first_row, skipped = divmod(start - self.address, self.pitch)
        rows = np.zeros((-(-(skipped + len(window)) // self.pitch), self.pitch), np.uint8)
        spread = rows.reshape(-1)[skipped : skipped + len(window)]
        spread[:] = window
        rows[:, : self.row_bytes] = data.reshape(-1, self.row_bytes)[first_row : first_row + len(rows)]
        window[:] = spread


@dataclass(frozen=True)
class Vram:
    """Memory starts as zeros, and freeing a texture does not clear it."""

    writes: tuple[Write, ...] = ()
    """Oldest first."""

    @cached_property
    def _bounds(self) -> np.ndarray:
        return np.array([write[:2] for write in self.writes], np.int64).reshape(-1, 2)

    @cached_property
    def _versions(self) -> dict[tuple[int, int], bytes]:
        return {}

    def _overlapping(self, address: int, size: int) -> list[int]:
        return np.flatnonzero((self._bounds[:, 0] < address + size) & (self._bounds[:, 1] > address)).tolist()

    def writes_in(self, address: int, size: int) -> list[Write]:
        return [self.writes[index] for index in self._overlapping(address, size)]

    def read(self, address: int, size: int) -> np.ndarray:
        out = np.zeros(size, np.uint8)
        for write in self.writes_in(address, size):
            write.paint(out, address)
        return out

    def version(self, address: int, size: int) -> bytes:
        if (address, size) not in self._versions:
            parts = [
                (max(w.start - address, 0), min(w.stop - address, size), w.address - address, w.content.key, *w[4:])
                for w in self.writes_in(address, size)
            ]
            self._versions[address, size] = digest(size, parts)
        return self._versions[address, size]

    def contents_in(self, spans: Iterable[tuple[int, int]]) -> tuple[Content, ...]:
        return tuple({write.content: None for span in spans for write in self.writes_in(*span)})

    def derive(self, address: int, size: int, purpose: object, change: Callable[[np.ndarray], np.ndarray]) -> Content:
        """A function of what memory holds now. `purpose` tells it from other functions of the same bytes."""
        part = Vram(tuple(self.writes_in(address, size)))
        key = digest(purpose, self.version(address, size))
        return Content(key, lambda: change(part.read(address, size)), part.contents_in([(address, size)]))

    def copy_of(self, address: int, size: int) -> Content:
        copy, part = self.derive(address, size, "copy", np.asarray), Vram(tuple(self.writes_in(address, size)))
        return replace(copy, copied_from=(part, address)) if any(need.holds_target for need in copy.needs) else copy

    def written(self, address: int, content: Content, row_bytes: int, rows: int = 1, pitch: int = 0) -> Vram:
        """Memory after `content` is put at `address`. What falls outside memory is lost."""
        if pitch <= row_bytes:
            row_bytes = pitch = row_bytes * rows
            rows = 1
        stop = min(address + (rows - 1) * pitch + row_bytes, VRAM_BYTES)
        if not 0 <= address < stop or not row_bytes:
            return self
        new, under = (
            Write(address, stop, address, content, row_bytes, pitch),
            self._overlapping(address, stop - address),
        )
        if rows > 1 and len(under) > _MOST_LAYERS:
            merged = self.written(address, self.copy_of(address, stop - address), stop - address)
            return merged.written(address, content, row_bytes, rows, pitch)
        writes = list(self.writes)
        for index in reversed(under):
            old = writes[index]
            if rows == 1:
                around = old._replace(stop=address), old._replace(start=stop)
                writes[index : index + 1] = [part for part in around if part.start < part.stop]
            elif old._replace(content=content) == new:
                del writes[index]
        after = Vram((*writes, new))
        known = list(self._versions.items())[-_MOST_INHERITED:]
        after._versions.update(item for item in known if item[0][0] >= stop or sum(item[0]) <= address)
        return after
