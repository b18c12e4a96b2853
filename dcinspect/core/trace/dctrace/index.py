"""Indexes a recording by skipping from one block's header to the next, and loads calls and data when asked.

The index only grows, so what an earlier Trace knows of it stays true.
"""

from __future__ import annotations

from array import array
from bisect import bisect_right

import numpy as np

from dcinspect.core.cache import MIB, SizedCache
from dcinspect.core.errors import InputError
from dcinspect.core.progress import Progress
from dcinspect.core.trace import builder
from dcinspect.core.trace.builder import check_limit
from dcinspect.core.trace.dctrace.calls import CallNames
from dcinspect.core.trace.dctrace.feed import Feed
from dcinspect.core.trace.dctrace.layout import BLOCK_HEADER, FILE_HEADER, MAGIC, SITE, VERSION, Block, padded
from dcinspect.core.trace.trace import Chunk

MAX_BLOCK_BYTES = builder.MAX_BLOB_BYTES + MIB
MAX_BLOCK_ITEMS = 1 << 16
MAX_FRAME_BYTES = 4 * builder.MAX_FRAME_WORDS
MAX_FACTS = 10_000
_CHUNK_BYTES = 1 << 18
_WINDOW_BYTES = 4096
_BLOCKS_A_REPORT = 4096
_CALL_BLOCKS = (Block.CALLS.value, Block.FRAME_END.value)
_KINDS = frozenset(Block)
_NO_BYTES = np.frombuffer(b"", np.uint8)


def _items(block: bytes, count: int) -> list[tuple[int, int]]:
    """Where each item of a block starts and stops."""
    places, at = [], 0
    for _ in range(count):
        size = int.from_bytes(block[at : at + 4], "little")
        places.append((at + 4, at + 4 + size))
        at += 4 + padded(size)
    if at != len(block):
        raise InputError("a block's items do not fit its size")
    return places


class Index:
    def __init__(self, feed: Feed) -> None:
        self.feed = feed
        self.strings: list[str] = []
        self.sites: list[tuple[int, bytes]] = []
        self.facts: list[tuple[str, str]] = []
        self.frame_starts = array("q", [0])
        self.chunk_starts = array("q", [0])
        self.end = FILE_HEADER.size
        """Of the last whole block."""
        self._header = feed.read(0, FILE_HEADER.size)
        self._names = CallNames([])
        self._text_bytes = self._calls = self._frame_bytes = self._chunk_bytes = 0
        self._call_offsets, self._call_sizes = array("q"), array("I")
        self._frame_block = 0
        """The first call block after the last whole frame."""
        self._chunk_blocks = array("q", [0])
        self._data_offsets, self._data_sizes, self._data_starts = array("q"), array("I"), array("q", [1])
        self._data: SizedCache[tuple[np.ndarray, np.ndarray]] = SizedCache(
            96 * MIB, lambda block: block[0].nbytes + block[1].nbytes + 1024
        )
        self._check_header()

    def _check_header(self) -> None:
        if len(self._header) < FILE_HEADER.size or not self._header.startswith(MAGIC):
            raise InputError("it does not begin as a .dctrace does")
        version = FILE_HEADER.unpack(self._header)[1]
        if version != VERSION:
            advice = "; update dcinspect to open it" if version > VERSION else ""
            raise InputError(f"it is a version {version} trace, and this dcinspect reads version {VERSION}{advice}")

    def scan(self, progress: Progress) -> None:
        """Take in the whole blocks that have come since the last scan."""
        size, window, window_start, blocks = self.feed.size(), b"", 0, 0
        try:
            while True:
                if self.end + BLOCK_HEADER.size > window_start + len(window):
                    window_start, window = self.end, self.feed.read(self.end, _WINDOW_BYTES)
                    if len(window) < BLOCK_HEADER.size:
                        break
                kind, length, count = BLOCK_HEADER.unpack_from(window, self.end - window_start)
                if not (kind or length or count):
                    break  # A file system may leave zeros for what a crash kept from the disk.
                if kind not in _KINDS or length % 4 or not 0 < count < length <= MAX_BLOCK_BYTES:
                    raise InputError("a block's header is damaged")
                start = self.end + BLOCK_HEADER.size
                if start + length > size:
                    break
                (self._add_calls if kind in _CALL_BLOCKS else self._add_items)(kind, start, length, count)
                self.end, blocks = start + length, blocks + 1
                if blocks % _BLOCKS_A_REPORT == 0:
                    progress(self.end, size)
        except InputError as error:
            raise error.at(self.feed.path, f"byte {self.end}") from None
        self._close_chunk()

    def _add_calls(self, kind: int, start: int, length: int, count: int) -> None:
        check_limit("calls in one frame", self._calls + count - self.frame_starts[-1], builder.MAX_FRAME_CALLS)
        check_limit("bytes of calls in one frame", self._frame_bytes + length, MAX_FRAME_BYTES)
        if kind == Block.FRAME_END:
            check_limit("frames", len(self.frame_starts), builder.MAX_FRAMES)
            check_limit("calls", self._calls + count, builder.MAX_CALLS)
        self._call_offsets.append(start)
        self._call_sizes.append(length)
        self._calls += count
        self._frame_bytes += length
        if kind == Block.FRAME_END:
            self.frame_starts.append(self._calls)
            self._frame_block = len(self._call_offsets)
            self._chunk_bytes, self._frame_bytes = self._chunk_bytes + self._frame_bytes, 0
            if self._chunk_bytes >= _CHUNK_BYTES:
                self._close_chunk()

    def _close_chunk(self) -> None:
        if self._chunk_bytes:
            self._chunk_blocks.append(self._frame_block)
            self.chunk_starts.append(self.frame_starts[-1])
            self._chunk_bytes = 0

    def _add_items(self, kind: int, start: int, length: int, count: int) -> None:
        check_limit("items in one block", count, MAX_BLOCK_ITEMS)
        if kind == Block.DATA:
            self._data_offsets.append(start)
            self._data_sizes.append(length)
            self._data_starts.append(self._data_starts[-1] + count)
            return
        check_limit("characters in names and sites", self._text_bytes + length, builder.MAX_TEXT_CHARACTERS)
        block = self.feed.read(start, length)
        items = [block[first:stop] for first, stop in _items(block, count)]
        if kind == Block.SITES:
            check_limit("sites", len(self.sites) + count, builder.MAX_SITES)
            if any(len(item) != SITE.size for item in items):
                raise InputError("a call site has the wrong size")
            self.sites += map(SITE.unpack, items)
        elif kind == Block.TEXT:
            check_limit("names", len(self.strings) + count, builder.MAX_STRINGS)
            self.strings += (item.decode(errors="replace") for item in items)
        elif kind == Block.FACT:
            check_limit("facts", len(self.facts) + count, MAX_FACTS)
            self.facts += (item.decode(errors="replace").partition("=")[::2] for item in items)
        elif self.end == FILE_HEADER.size:
            self._names = CallNames(items)
        else:
            raise InputError("the list of calls is not the first block")
        self._text_bytes += length

    def _check_run(self) -> None:
        if self.feed.read(0, FILE_HEADER.size) != self._header:
            raise InputError("it has been recorded over since it was opened; open it again", self.feed.path)

    def _call_blocks(self, first: int, stop: int) -> list[bytes]:
        blocks = list(map(self.feed.read, self._call_offsets[first:stop], self._call_sizes[first:stop]))
        self._check_run()
        return blocks

    def chunk(self, number: int) -> Chunk:
        return self._names.decode(self._call_blocks(*self._chunk_blocks[number : number + 2]))

    def tail(self) -> Chunk:
        """The calls after the last whole frame, with those of a block that the file ends in."""
        blocks = self._call_blocks(self._frame_block, len(self._call_offsets))
        header = self.feed.read(self.end, BLOCK_HEADER.size)
        if len(header) == BLOCK_HEADER.size:
            kind, length, _ = BLOCK_HEADER.unpack(header)
            if kind in _CALL_BLOCKS:
                blocks.append(self.feed.read(self.end + BLOCK_HEADER.size, min(length, MAX_BLOCK_BYTES)))
        return self._names.decode(blocks, cut_short=True)

    def blob(self, number: int) -> np.ndarray:
        if not 1 <= number < self._data_starts[-1]:
            return _NO_BYTES
        block = bisect_right(self._data_starts, number) - 1
        data, places = self._data.get(block, lambda: self._load_data(block))
        start, stop = places[number - self._data_starts[block]]
        return data[start:stop]

    def _load_data(self, block: int) -> tuple[np.ndarray, np.ndarray]:
        data = self.feed.read(self._data_offsets[block], self._data_sizes[block])
        self._check_run()
        try:
            places = _items(data, self._data_starts[block + 1] - self._data_starts[block])
        except InputError as error:
            raise error.at(self.feed.path, f"byte {self._data_offsets[block]}") from None
        return np.frombuffer(data, np.uint8), np.array(places)
