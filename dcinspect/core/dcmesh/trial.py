"""Trying another sidecar: the same trace, as if that file had lain beside a model."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from dcinspect.core.dcmesh.draw_calls import OWN_BLOB
from dcinspect.core.dcmesh.runtime import LoadedModel
from dcinspect.core.trace.table import BY_NAME
from dcinspect.core.trace.trace import Chunk, Trace

_SIDECAR_WORD = BY_NAME["LoadModel"].parameters[-1].offset


@dataclass(frozen=True, eq=False)
class _WithSidecar:
    """Points one LoadModel call at a blob of its own."""

    inner: Trace
    chunk_number: int
    word: int
    blob_number: int
    data: np.ndarray

    def chunk(self, number: int) -> Chunk:
        chunk = self.inner.storage.chunk(number)
        if number != self.chunk_number:
            return chunk
        args = chunk.args.copy()
        args[self.word : self.word + 2] = self.blob_number, 0
        return Chunk(chunk.ops, args, chunk.sites)

    def blob(self, number: int) -> np.ndarray:
        return self.data if number == self.blob_number else self.inner.storage.blob(number)


def with_sidecar(trace: Trace, model: LoadedModel, sidecar: bytes) -> Trace:
    """No file is written. The new trace says in its notes that it is not the one that was opened."""
    chunk, position = trace.locate(model.call)
    number = int(np.searchsorted(trace.chunk_starts, model.call, "right")) - 1
    # Added blobs are numbered down from the top, far from the trace's own.
    blob = trace.storage.blob_number - 1 if isinstance(trace.storage, _WithSidecar) else OWN_BLOB - 1
    word, data = int(chunk.starts[position]) + _SIDECAR_WORD, np.frombuffer(sidecar, np.uint8)
    note = f"{model.path} is replayed with a sidecar that dcinspect made, in place of any that the game had."
    info = replace(trace.info, notes=tuple(dict.fromkeys((*trace.info.notes, note))))
    return replace(trace, storage=_WithSidecar(trace, number, word, blob, data), info=info)


def is_trial(trace: Trace) -> bool:
    return isinstance(trace.storage, _WithSidecar)


def as_opened(trace: Trace) -> Trace:
    """The trace before any sidecar was tried."""
    while isinstance(trace.storage, _WithSidecar):
        trace = trace.storage.inner
    return trace
