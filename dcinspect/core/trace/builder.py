"""Builds a Trace, a call or a column at a time."""

from __future__ import annotations

import hashlib
import struct
from array import array
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np

from dcinspect.core.cache import MIB
from dcinspect.core.errors import InputError
from dcinspect.core.trace import op
from dcinspect.core.trace.arguments import Pointer, pack, run_layout
from dcinspect.core.trace.pages import Page, PageFile
from dcinspect.core.trace.storage import BLOB_PLACE, ChunkPage, PagedStorage, store_chunk
from dcinspect.core.trace.table import BY_NAME, CALLS, CallSpec
from dcinspect.core.trace.trace import Chunk, Site, Trace, TraceInfo

MAX_CALLS = 2_000_000_000
MAX_FRAMES = 2_000_000
MAX_FRAME_CALLS = 16_000_000
MAX_FRAME_WORDS = 96_000_000
MAX_BLOB_BYTES = 256 * MIB
MAX_BLOBS = 8_000_000
MAX_SITES = 1_000_000
MAX_STRINGS = 1_000_000
MAX_TEXT_CHARACTERS = 64_000_000
_REMEMBERED_BLOBS = 1_000_000
_CHUNK_CALLS = 1 << 15
_BLOB_PAGE_BYTES = 1 << 18
DRAWING_OPS = [
    spec.opcode
    for spec in CALLS
    if spec.name.startswith(("glVertex2", "glVertex3", "rlVertex", "glRect", "rlDrawVertex", "DrawMesh"))
    or spec.name in ("glDrawArrays", "glDrawElements")
]
"""The calls that make vertices."""


def check_limit(what: str, count: int, limit: int) -> None:
    if count > limit:
        raise InputError(f"it has more than {limit:,} {what}, which is the limit")


def find_call(name: str) -> CallSpec:
    if name not in BY_NAME:
        raise InputError(f"{name[:60]!r} is not a call that dcinspect knows")
    return BY_NAME[name]


def closing_calls(tail: np.ndarray) -> list[str]:
    """The calls that make a frame of the opcodes after a program's last swap; none if those drew nothing."""
    if not np.isin(tail, DRAWING_OPS).any():
        return []
    # A program on the batcher stopped with its last vertices waiting, and they are what its user looks for.
    batched = np.isin(tail, (op.rlVertex2i, op.rlVertex2f, op.rlVertex3f)).any()
    return ["rlDrawRenderBatchActive", "glKosSwapBuffers"] if batched else ["glKosSwapBuffers"]


class TraceBuilder:
    """Errors are `InputError`s without a file or place, which the reader adds with `InputError.at`."""

    def __init__(self) -> None:
        self._pages = PageFile()
        self._chunks: list[ChunkPage] = []
        self._chunk_starts = [0]
        self._frame_starts = array("q", [0])
        self._ops, self._args, self._sites = array("H"), bytearray(), array("I")
        self._blob_numbers: dict[bytes, int] = {}
        self._blob_count = 0
        self._blob_pages: list[Page] = []
        self._blob_places = array("I")
        self._blob_bytes = bytearray()
        self._strings: dict[str, int] = {}
        self._site_numbers: dict[Site, int] = {}
        self._text_characters = 0
        self._prologue = 0

    @property
    def frame_count(self) -> int:
        return len(self._frame_starts) - 1

    @property
    def call_count(self) -> int:
        return self._chunk_starts[-1] + len(self._ops)

    def blob(self, data: bytes) -> Pointer:
        """Store bytes, once however often they come, unless a million others have come since."""
        if len(data) > MAX_BLOB_BYTES:
            raise InputError(f"a block of {len(data):,} bytes is past the limit of {MAX_BLOB_BYTES // MIB} MiB")
        digest = hashlib.sha256(data).digest()
        if digest not in self._blob_numbers:
            check_limit("blobs", self._blob_count + 1, MAX_BLOBS)
            self._blob_count += 1
            if len(self._blob_numbers) >= _REMEMBERED_BLOBS:
                self._blob_numbers.clear()
            if len(self._blob_bytes) + len(data) > _BLOB_PAGE_BYTES:
                self._close_blob_page()
            self._blob_places.extend((len(self._blob_pages), len(self._blob_bytes), len(data)))
            self._blob_bytes += data
            self._blob_bytes += bytes(-len(data) % 8)
            self._blob_numbers[digest] = self._blob_count
        return Pointer(self._blob_numbers[digest])

    def text(self, text: str) -> int:
        if text not in self._strings:
            self._count_text(text)
            check_limit("different names", len(self._strings) + 1, MAX_STRINGS)
        return self._strings.setdefault(text, len(self._strings))

    def site(self, site: Site) -> int:
        """The number that `call` and `extend` take for a place in the program."""
        if site not in self._site_numbers:
            self._count_text(site.file + site.function)
            check_limit("sites", len(self._site_numbers) + 1, MAX_SITES)
        return self._site_numbers.setdefault(site, len(self._site_numbers) + 1)

    def call(self, name: str, *values: Any, site: int = 0) -> None:
        """Add one call, with its arguments as `arguments.pack` takes them."""
        spec = find_call(name)
        self._args += pack(spec, values, self)
        if site:
            self._pad_sites()
            self._sites.append(site)
        self._ops.append(spec.opcode)
        if spec.opcode == op.glKosSwapBuffers:
            self._end_frame()
        elif len(self._ops) % _CHUNK_CALLS == 0:
            self._check_size()

    def run(self, names: tuple[str, ...], values: Sequence[Any], site: int = 0) -> None:
        """`call` for a few drawing calls that take only numbers, with their arguments end to end. It is much faster."""
        opcodes, layout = run_layout(names)
        try:
            self._args += layout.pack(*values)
        except (struct.error, OverflowError):  # One at a time converts as C would, or names the argument at fault.
            rest = iter(values)
            for name in names[:-1]:
                self.call(name, *islice(rest, len(find_call(name).parameters)), site=site)
            self.call(names[-1], *rest, site=site)
            return
        if site:
            self._pad_sites()
            self._sites += array("I", [site]) * len(names)
        self._ops += opcodes
        if len(self._ops) % _CHUNK_CALLS < len(names):
            self._check_size()

    def extend(self, calls: Chunk) -> None:
        """Add calls that are already columns, with this builder's blob, string and site numbers."""
        ends = (np.flatnonzero(calls.check().ops == op.glKosSwapBuffers) + 1).tolist()
        starts = calls.starts
        for start, stop in zip([0, *ends], [*ends, len(calls.ops)], strict=True):
            if len(calls.sites):
                self._pad_sites()
                self._sites.frombytes(calls.sites[start:stop].astype(np.uint32, copy=False).tobytes())
            self._ops.frombytes(calls.ops[start:stop].astype(np.uint16, copy=False).tobytes())
            self._args += calls.args[starts[start] : starts[stop]].tobytes()
            if start < stop and self._ops[-1] == op.glKosSwapBuffers:
                self._end_frame()
        self._check_size()

    def end_prologue(self) -> None:
        """Hide the frames so far: they replay for their state, and the next frame is frame 0."""
        self._prologue = self.frame_count

    def snapshot(self, info: TraceInfo | None = None) -> Trace:
        """The whole frames so far. Building can go on, and later snapshots begin with the same calls."""
        self._close_chunk(self._frame_starts[-1] - self._chunk_starts[-1])
        self._close_blob_page()
        places = np.array(self._blob_places, np.uint32).view(BLOB_PLACE)
        return Trace(
            PagedStorage(self._pages, tuple(self._chunks), tuple(self._blob_pages), places),
            np.array(self._chunk_starts, np.int64),
            np.array(self._frame_starts, np.int64),
            tuple(self._strings),
            tuple(self._site_numbers),
            self._prologue,
            info or TraceInfo(),
        )

    def finish(self, info: TraceInfo | None = None) -> Trace:
        """The whole trace. Calls after the last swap become one more frame if they drew anything."""
        info = info or TraceInfo()
        tail = np.array(self._ops[self._frame_starts[-1] - self._chunk_starts[-1] :], np.uint16)
        for name in closing_calls(tail):
            self.call(name)
            info = replace(info, unfinished=True)
        if self.frame_count <= self._prologue:
            raise InputError("it holds no frame: nothing is drawn, and no glKosSwapBuffers ends one")
        self._close_chunk(len(self._ops))
        return self.snapshot(info)

    def _end_frame(self) -> None:
        self._check_size()
        check_limit("frames", self.frame_count + 1, MAX_FRAMES)
        self._frame_starts.append(self.call_count)
        if len(self._ops) >= _CHUNK_CALLS:
            self._close_chunk(len(self._ops))

    def _check_size(self) -> None:
        check_limit("calls in one frame", self.call_count - self._frame_starts[-1], MAX_FRAME_CALLS)
        check_limit("argument words in one frame", len(self._args) // 4, MAX_FRAME_WORDS)
        check_limit("calls", self.call_count, MAX_CALLS)

    def _count_text(self, text: str) -> None:
        self._text_characters += len(text)
        check_limit("characters in names and sites", self._text_characters, MAX_TEXT_CHARACTERS)

    def _pad_sites(self) -> None:
        self._sites.frombytes(bytes(4 * (len(self._ops) - len(self._sites))))

    def _close_chunk(self, count: int) -> None:
        if count <= 0:
            return
        if self._sites:
            self._pad_sites()
        waiting = Chunk(np.array(self._ops), np.frombuffer(bytes(self._args), np.uint32), np.array(self._sites))
        chunk = waiting if count == len(self._ops) else waiting.cut(0, count)
        self._chunks.append(store_chunk(self._pages, chunk))
        self._chunk_starts.append(self._chunk_starts[-1] + count)
        del self._ops[:count], self._args[: chunk.args.nbytes], self._sites[:count]

    def _close_blob_page(self) -> None:
        if self._blob_places and self._blob_places[-3] == len(self._blob_pages):
            self._blob_pages.append(self._pages.append(bytes(self._blob_bytes)))
            self._blob_bytes.clear()
