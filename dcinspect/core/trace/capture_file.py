"""Reads a `.dccap`. Opening reads only its index; calls and blobs load when a frame needs them.

The file is a header, pages, and a trailer that points to the page of JSON that describes the rest.
docs/file-formats.md has the details.
"""

from __future__ import annotations

import os
import struct
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import orjson

from dcinspect.core.cache import MIB, SizedCache
from dcinspect.core.errors import InputError
from dcinspect.core.files import open_input
from dcinspect.core.progress import Progress, no_progress
from dcinspect.core.trace.builder import MAX_BLOBS, MAX_CALLS, MAX_FRAME_CALLS, MAX_FRAMES, check_limit
from dcinspect.core.trace.documents import check_version, expect, info_from_json, site_from_json, texts, whole
from dcinspect.core.trace.layouts import FileTable
from dcinspect.core.trace.pages import MAX_PAGE_BYTES, Page, PageFile
from dcinspect.core.trace.saved_state import SavedCapture, annotations_from_json, switches_from_json
from dcinspect.core.trace.storage import ChunkPage, load_chunk
from dcinspect.core.trace.trace import Chunk, Trace

MAGIC = b"\x89DCCAP\r\n"
VERSION = 1
HEADER = struct.Struct("<8sI")
TRAILER = struct.Struct("<QIII8s")
"""The index's `Page`, then the magic again."""
_PAGE = [("offset", "<u8"), ("stored", "<u4"), ("size", "<u4"), ("checksum", "<u4")]
CHUNK_ROW = np.dtype([("page", _PAGE), ("calls", "<u4"), ("words", "<u4"), ("sites", "<u4")])
BLOB_PAGE_ROW = np.dtype([("page", _PAGE), ("first", "<u4"), ("count", "<u4")])
"""A blob page holds its blobs' numbers, ascending, then their sizes, then their bytes, each padded to `BLOB_ALIGN`."""
BLOB_ALIGN = 8
MAX_PAGE_BLOBS = 4096
FRAME_ROW = np.dtype("<u4")
"""The number of calls in a frame."""
MAX_INDEX_BYTES = 128 * MIB
MAX_INDEX_VALUES = 8_000_000
_MAX_CHUNK_CALLS = MAX_FRAME_CALLS + (1 << 20)
_NO_BYTES = np.frombuffer(b"", np.uint8)


def read_capture(path: Path, progress: Progress = no_progress) -> SavedCapture:
    with open_input(path) as file:
        index_page = _find_index(file)
        pages = PageFile.holding(file, path)
        try:
            return _from_index(_read_index(pages, index_page), pages, path)
        except InputError as error:
            raise error.at(path, "index") from None


def check_index_size(text: bytes) -> None:
    if len(text) > MAX_INDEX_BYTES or sum(map(text.count, (b",", b"[", b"{"))) > MAX_INDEX_VALUES:
        raise InputError(
            f"its names, sites, sources and notes are past the limit of {MAX_INDEX_BYTES // MIB} MiB "
            f"or {MAX_INDEX_VALUES:,} values"
        )


def _find_index(file: BinaryIO) -> Page:
    header = file.read(HEADER.size)
    if len(header) < HEADER.size or not header.startswith(MAGIC):
        raise InputError("it does not begin as a capture does", place="byte 0")
    check_version(HEADER.unpack(header)[1], VERSION, "capture")
    size = file.seek(0, os.SEEK_END)
    file.seek(max(size - TRAILER.size, HEADER.size))
    trailer = file.read(TRAILER.size)
    if len(trailer) < TRAILER.size or not trailer.endswith(MAGIC):
        raise InputError("the capture is cut short: its index is missing", place=f"byte {size}")
    return Page(*TRAILER.unpack(trailer)[:-1])


def _read_index(pages: PageFile, page: Page) -> dict[str, Any]:
    if page.size > MAX_INDEX_BYTES:
        raise InputError(f"it is past the limit of {MAX_INDEX_BYTES // MIB} MiB")
    text = pages.read(page).tobytes()
    check_index_size(text)
    try:
        return expect(orjson.loads(text), dict, "it")
    except orjson.JSONDecodeError as error:
        raise InputError(f"it is not valid JSON ({error})") from None


def _from_index(index: dict[str, Any], pages: PageFile, path: Path) -> SavedCapture:
    frames = _table(pages, index, "frames", FRAME_ROW, MAX_FRAMES)
    chunks = _table(pages, index, "chunks", CHUNK_ROW, MAX_FRAMES + 1)
    blob_pages = _table(pages, index, "blob_pages", BLOB_PAGE_ROW, MAX_BLOBS)
    frame_starts, chunk_starts = _starts(frames), _starts(chunks["calls"])
    _check_frames(frames, frame_starts, chunks, chunk_starts)
    _check_pages(chunks, blob_pages)
    layouts = expect(index.get("calls"), list, "calls")
    whole(len(layouts), "the number of kinds of call", 1 << 16)
    trace = Trace(
        _CaptureStorage(pages, path, FileTable(layouts), chunks, blob_pages),
        chunk_starts,
        frame_starts,
        texts(index.get("strings"), "strings"),
        tuple(map(site_from_json, expect(index.get("sites"), list, "sites"))),
        whole(index.get("prologue"), "the prologue", len(frames)),
        info_from_json(index.get("info"), ""),
        path,
    )
    return SavedCapture(
        trace,
        switches_from_json(index.get("switches")),
        expect(index.get("assumed_profile"), bool, "assumed_profile"),
        annotations_from_json(index.get("annotations"), trace.frame_count - trace.prologue),
    )


def _table(pages: PageFile, index: dict[str, Any], name: str, row: np.dtype, most_rows: int) -> np.ndarray:
    numbers = [whole(number, f"the place of {name}", 1 << 63) for number in expect(index.get(name), list, name)]
    if len(numbers) != len(Page._fields) or (page := Page(*numbers)).size % row.itemsize:
        raise InputError(f"the table of {name} is damaged")
    check_limit(name, page.size // row.itemsize, most_rows)
    return pages.read(page).view(row)


def _starts(counts: np.ndarray) -> np.ndarray:
    return np.concatenate(([0], np.cumsum(counts, dtype=np.int64)))


def _check_frames(frames: np.ndarray, frame_starts: np.ndarray, chunks: np.ndarray, chunk_starts: np.ndarray) -> None:
    if not len(frames):
        raise InputError("it holds no frame")
    check_limit("calls", chunk_starts[-1], MAX_CALLS)
    check_limit("calls in one frame", frames.max(), MAX_FRAME_CALLS)
    check_limit("calls in one chunk", chunks["calls"].max(initial=0), _MAX_CHUNK_CALLS)
    whole_frames = frame_starts[-1] <= chunk_starts[-1] and np.isin(chunk_starts[:-1], frame_starts).all()
    if not (whole_frames and frames.all() and chunks["calls"].all()):
        raise InputError("its frames and its chunks do not fit each other")


def _check_pages(chunks: np.ndarray, blob_pages: np.ndarray) -> None:
    """Pages may not overlap, or a small file could hold one large page many times."""
    places = np.concatenate((chunks["page"], blob_pages["page"]))
    if (places["size"] > MAX_PAGE_BYTES).any():
        raise InputError(f"a page is past the limit of {MAX_PAGE_BYTES // MIB} MiB")
    expected = 4 * (chunks["words"].astype(np.int64) + chunks["sites"]) + 2 * chunks["calls"].astype(np.int64)
    in_order = (places["offset"][1:] >= (places["offset"] + places["stored"])[:-1]).all()
    ascending = (blob_pages["first"][1:] > blob_pages["first"][:-1]).all()
    if not (in_order and ascending and np.array_equal(expected, chunks["page"]["size"])):
        raise InputError("its tables of pages are damaged")
    check_limit("blobs", blob_pages["count"].sum(dtype=np.int64), MAX_BLOBS)


@dataclass(frozen=True, eq=False)
class _CaptureStorage:
    pages: PageFile
    path: Path
    table: FileTable
    chunks: np.ndarray
    blob_pages: np.ndarray

    @cached_property
    def _firsts(self) -> np.ndarray:
        return self.blob_pages["first"].astype(np.int64)

    @cached_property
    def _directories(self) -> SizedCache[dict[int, slice]]:
        return SizedCache(16 * MIB, lambda directory: 200 * (len(directory) + 1))

    def chunk(self, number: int) -> Chunk:
        page, _, words, sites = self.chunks[number].item()
        return self.table.translate(load_chunk(self.pages, ChunkPage(Page(*page), words, sites)))

    def blob(self, number: int) -> np.ndarray:
        row = int(self._firsts.searchsorted(number, "right")) - 1
        if row < 0:
            return _NO_BYTES
        place, _, count = self.blob_pages[row].item()
        data = self.pages.read(Page(*place))
        return data[self._directories.get(row, lambda: self._directory(data, count, row)).get(number, slice(0))]

    def _directory(self, data: np.ndarray, count: int, row: int) -> dict[int, slice]:
        """Where each of a page's blobs is in it."""
        if count <= MAX_PAGE_BLOBS and 8 * count <= len(data):
            numbers, sizes = data[: 8 * count].view("<u4").reshape(2, count).astype(np.int64)
            starts = 8 * count + _starts(sizes + -sizes % BLOB_ALIGN)
            if starts[-1] == len(data):
                places = map(slice, starts[:-1].tolist(), (starts[:-1] + sizes).tolist())
                return dict(zip(numbers.tolist(), places, strict=True))
        raise InputError("the blobs do not fit their page", self.path, f"blob page {row}")
