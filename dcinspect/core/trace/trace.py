"""The Trace: a program's calls as immutable columns, in chunks of whole frames that load when asked for."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, Protocol

import numpy as np

from dcinspect.core.cache import MIB, SizedCache
from dcinspect.core.errors import InputError
from dcinspect.core.layout import read_only
from dcinspect.core.trace import op
from dcinspect.core.trace.arguments import Pointer
from dcinspect.core.trace.indexing import UNKNOWN_OPCODE, find_pointers, find_starts
from dcinspect.core.trace.table import WORDS

_NO_BYTES = np.frombuffer(b"", np.uint8)


class Site(NamedTuple):
    """A place in the program that made calls. What is not known is empty or 0."""

    file: str = ""
    line: int = 0
    function: str = ""
    address: int = 0

    def __str__(self) -> str:
        place = f"{self.file}:{self.line}" if self.file else f"0x{self.address:08x}"
        return f"{self.function} at {place}" if self.function else place


@dataclass(frozen=True)
class TraceInfo:
    """What a trace knows of its origin."""

    name: str = ""
    profile: str | None = None
    """The stack that the program was built on, where the recording says."""
    sh4zam: bool = False
    unfinished: bool = False
    """The program never ended the last frame; the trace adds its swap."""
    notes: tuple[str, ...] = ()
    """What a user should know of how the calls were obtained, a sentence each."""
    sources: Mapping[str, str] = field(default_factory=dict)
    """The text of source files, by the name that sites give them."""
    symbols: tuple[str, ...] = ()
    """The program's `shz_*` symbols."""


@dataclass(frozen=True, eq=False)
class Chunk:
    """Consecutive calls: an opcode each, their argument words end to end, and a site each or no sites at all."""

    ops: np.ndarray
    args: np.ndarray
    sites: np.ndarray

    @cached_property
    def _index(self) -> tuple[np.ndarray, int]:
        starts = np.empty(len(self.ops) + 1, np.uint32)
        pointers = find_starts(read_only(self.ops), starts)
        if pointers == UNKNOWN_OPCODE:
            raise InputError("a call has an unknown opcode")
        return starts, pointers

    @property
    def starts(self) -> np.ndarray:
        """Each call's first argument word, and then the end of the last."""
        return self._index[0]

    @cached_property
    def pointer_words(self) -> np.ndarray:
        """The positions in `args` of every blob number."""
        positions = np.empty(self._index[1], np.uint32)
        if len(positions):
            find_pointers(read_only(self.ops), self.starts, positions)
        return positions

    def words(self, call: int) -> np.ndarray:
        return self.args[self.starts[call] : self.starts[call + 1]]

    def cut(self, start: int, stop: int) -> Chunk:
        if stop - start == len(self.ops):
            return self
        return Chunk(self.ops[start:stop], self.args[self.starts[start] : self.starts[stop]], self.sites[start:stop])

    def select(self, keep: np.ndarray) -> Chunk:
        """The calls where the mask `keep` is true."""
        args = self.args[np.repeat(keep, WORDS.take(self.ops))]
        return Chunk(self.ops[keep], args, self.sites[keep] if len(self.sites) else self.sites)

    def check(self) -> Chunk:
        """Refuse columns from a file that do not fit each other, so that kernels can trust them."""
        if self.starts[-1] != len(self.args) or len(self.sites) not in (0, len(self.ops)):
            raise InputError("the calls and their arguments differ in length")
        return self


class Storage(Protocol):
    """Where a trace's chunks and blobs come from. Any thread may ask."""

    def chunk(self, number: int) -> Chunk: ...

    def blob(self, number: int) -> np.ndarray:
        """The bytes of blob 1, 2, ...; none for a number that the trace lacks."""


@dataclass(frozen=True, eq=False)
class Trace:
    """Calls are numbered from 0 through the whole trace. Each frame ends with its glKosSwapBuffers.

    The first `prologue` frames only set up state, and users number frames from the one after them. Calls after the
    last swap, which drew nothing, are in the last chunk and in no frame.
    """

    storage: Storage
    chunk_starts: np.ndarray
    """The first call of each chunk, and then the number of calls."""
    frame_starts: np.ndarray
    """The first call of each frame, and then the end of the last."""
    strings: Sequence[str] = ()
    sites: Sequence[Site] = ()
    """A chunk's site n is `sites[n - 1]`; 0 is unknown."""
    prologue: int = 0
    info: TraceInfo = field(default_factory=TraceInfo)
    path: Path | None = None
    """The file that chunks still load from, for errors to name."""
    builds: Mapping[frozenset[str], Trace] = field(default_factory=dict)
    """Where switches change a scene script's own calls: its trace for each set of those that are on. One is saved."""

    @property
    def build_switches(self) -> frozenset[str]:
        return frozenset().union(*self.builds)

    def built_with(self, on: frozenset[str]) -> Trace:
        """The calls that the program makes with these switches on, as far as they are known."""
        build = self.builds.get(on & self.build_switches, self)
        return self if build.storage is self.storage else replace(build, builds=self.builds)

    @cached_property
    def _chunks(self) -> SizedCache[Chunk]:
        return SizedCache(64 * MIB, lambda chunk: 10 * len(chunk.ops) + chunk.args.nbytes)

    @property
    def frame_count(self) -> int:
        """Frames, those of the prologue included."""
        return len(self.frame_starts) - 1

    @property
    def call_count(self) -> int:
        return int(self.chunk_starts[-1])

    def chunk(self, number: int) -> Chunk:
        return self._chunks.get(number, lambda: self._load(number))

    def _load(self, number: int) -> Chunk:
        first, stop = self.chunk_starts[number : number + 2]
        ends = self.frame_starts[slice(*np.searchsorted(self.frame_starts, (first, stop), "right"))]
        try:
            chunk = self.storage.chunk(number).check()
            swaps = np.flatnonzero(chunk.ops == op.glKosSwapBuffers)
            if len(chunk.ops) != stop - first or not np.array_equal(first + swaps + 1, ends):
                raise InputError("the calls do not match the index of frames")
        except InputError as error:
            raise error.at(self.path or self.info.name, f"chunk {number}") from None
        return chunk

    def locate(self, call: int) -> tuple[Chunk, int]:
        """The chunk that holds a call, and the call's position in it."""
        number = self.chunk_of(call)
        return self.chunk(number), call - int(self.chunk_starts[number])

    def chunk_of(self, call: int) -> int:
        return int(self.chunk_starts.searchsorted(call, "right")) - 1

    def frame_calls(self, frame: int) -> Chunk:
        """One frame's calls. `frame` counts the prologue."""
        first, stop = self.frame_starts[frame : frame + 2].tolist()
        chunk, position = self.locate(first)
        return chunk.cut(position, position + stop - first)

    def frame_of(self, call: int) -> int:
        return int(np.searchsorted(self.frame_starts, call, "right")) - 1

    def read(self, pointer: Pointer | None) -> np.ndarray:
        """The bytes from a pointer to the end of its blob."""
        return _NO_BYTES if pointer is None else self.storage.blob(pointer.blob)[pointer.offset :]
