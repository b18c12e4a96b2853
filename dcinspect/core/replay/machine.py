"""The interpreter's memory, a pool of them for threads to borrow, and checkpoints of one between frames."""

from __future__ import annotations

import functools
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import zstandard

from dcinspect.core.dcmesh.runtime import MeshRuntime
from dcinspect.core.gldc.context import CONTEXT, NO_CALL
from dcinspect.core.gldc.driver import DriverState, reset_gldc
from dcinspect.core.layout import fields_of, struct
from dcinspect.core.rlgl.batcher import BATCHER, reset_batcher
from dcinspect.core.switches import Switches

_MACHINE = struct(batcher=BATCHER, context=CONTEXT)
_IDLE: list[Machine] = []


@dataclass(frozen=True)
class Checkpoint:
    """Everything at the start of a frame. Two are equal if every later call would do the same from both."""

    state: bytes
    """GLdc's and the batcher's state records, compressed."""
    buffers: tuple[bytes, ...]
    """What waits in the buffers, and the stale normals."""
    driver: DriverState
    meshes: MeshRuntime
    origins: bytes = field(compare=False)

    @classmethod
    def at_start(cls, switches: Switches) -> Checkpoint:
        state, buffers, origins = _first_records()
        return cls(state, buffers, DriverState.at_start(switches), MeshRuntime(switches), origins)

    def bytes_beyond(self, before: Checkpoint) -> int:
        """Roughly the memory that it does not share with an earlier one."""
        buffers = 0 if self.buffers is before.buffers else sum(map(len, self.buffers))
        textures = self.driver.textures
        tables = len(textures.allocator.used) + 128 * (len(textures.objects) + len(textures.vram.writes))
        return len(self.state) + buffers + (textures is not before.driver.textures) * tables


class Machine:
    """Its buffers are sized for the limits, but only the pages that a frame touches are ever resident."""

    def __init__(self) -> None:
        memory = fields_of(np.zeros(1, _MACHINE))
        self.one: np.ndarray = memory.one
        self.context, self.batcher = context, batcher = memory.context, memory.batcher
        self.scratch = np.zeros(16, np.uint32)
        self._states = context.state.raw, batcher.state.raw
        self._origins = context.origin.raw, batcher.watch.raw
        self._per_frame = context.counters.raw, context.logged.raw, context.derived.raw, batcher.counters.raw
        self._state, self._immediate, self._batch = self.context.state, self.context.state.immediate, self.batcher.state
        self._staged = self.context.immediate_vertices, self.batcher.vertices, self.context.normals
        self._lists, self._list_origins = self.context.lists, self.context.list_origins
        self._compressor, self._decompressor = zstandard.ZstdCompressor(level=1), zstandard.ZstdDecompressor()

    def _waiting(self) -> list[np.ndarray]:
        counts = self._immediate.held, self._batch.held, self._state.normals_written
        parts = [buffer[:count] for buffer, count in zip(self._staged, counts, strict=True)]
        return parts + [self._lists[target, :count] for target, count in enumerate(self._state.list_lengths.tolist())]

    def configure(self, switches: Switches) -> None:
        for record in (self.context.switches, self.batcher.switches):
            for name in record.names:
                setattr(record, name, switches[name])

    def save(self, earlier: tuple[bytes, ...] = ()) -> tuple[bytes, tuple[bytes, ...], bytes]:
        """A checkpoint's state, buffers and origins. Buffers equal to the `earlier` ones are shared with them."""
        state = self._compressor.compress(b"".join(map(np.ndarray.tobytes, self._states)))
        buffers = tuple(part.tobytes() for part in self._waiting())
        return state, earlier if buffers == earlier else buffers, b"".join(map(np.ndarray.tobytes, self._origins))

    def restore(self, checkpoint: Checkpoint) -> None:
        self._staged[-1][: self._state.normals_written] = 0
        _scatter(self._decompressor.decompress(checkpoint.state), self._states)
        _scatter(checkpoint.origins, self._origins)
        for part, saved in zip(self._waiting(), checkpoint.buffers, strict=True):
            if saved:
                part.view(np.uint8).reshape(-1)[:] = np.frombuffer(saved, np.uint8)
        for target, count in enumerate(self._state.list_lengths.tolist()):
            if count:  # Between frames a list holds only the scissor's clip record.
                self._list_origins[target, :count] = (self.context.origin.scissor, -1)

    def begin_frame(self) -> None:
        for part in self._per_frame:
            part.fill(0)
        self.batcher.logged = 0


def _scatter(data: bytes, parts: tuple[np.ndarray, ...]) -> None:
    position = 0
    for part in parts:
        part[:] = np.frombuffer(data, np.uint8, len(part), position)
        position += len(part)


@contextmanager
def borrowed_machine(switches: Switches) -> Iterator[Machine]:
    try:
        machine = _IDLE.pop()
    except IndexError:
        machine = Machine()
    machine.configure(switches)
    try:
        yield machine
    finally:
        _IDLE.append(machine)


@functools.cache
def _first_records() -> tuple[Any, ...]:
    machine = Machine()
    reset_gldc(machine.context.state)
    reset_batcher(machine.batcher.state)
    machine.context.origin.raw.view(np.int32).fill(NO_CALL)
    _IDLE.append(machine)
    return machine.save()
