"""Compressed pages in a file: how a trace keeps its calls and blobs without holding them in memory."""

from __future__ import annotations

import io
import os
import shutil
import tempfile
import threading
import weakref
from pathlib import Path
from typing import IO, NamedTuple

import numpy as np
import zstandard

from dcinspect.core.cache import MIB, SizedCache
from dcinspect.core.errors import InputError

MAX_PAGE_BYTES = 512 * MIB
_IN_MEMORY = 64 * MIB
_CHECKSUM_BYTES = 4
_holders: weakref.WeakSet[PageFile] = weakref.WeakSet()
_holders_lock = threading.Lock()


class Page(NamedTuple):
    """Where one zstd frame is in the file, and the bytes that it expands to."""

    offset: int
    stored: int
    size: int
    checksum: int
    """The frame's own, which tells it from another that has been written in its place."""


def write_page(file: IO[bytes], data: bytes, level: int) -> Page:
    if len(data) > MAX_PAGE_BYTES:
        raise InputError(f"a frame's calls are past the limit of {MAX_PAGE_BYTES // MIB} MiB")
    compressed = zstandard.ZstdCompressor(level=level, write_checksum=True).compress(data)
    page = Page(file.tell(), len(compressed), len(data), _checksum(compressed))
    file.write(compressed)
    return page


def _checksum(compressed: bytes) -> int:
    return int.from_bytes(compressed[-_CHECKSUM_BYTES:], "little")


def release_file(path: Path) -> None:
    """Make every trace that reads from `path` go on with a private copy. Windows cannot replace an open file."""
    with _holders_lock:
        holders = list(_holders)
    for holder in holders:
        holder.release(path)


class PageFile:
    """Reads and appends pages, from any thread. Without `file`, they go to memory, then to a temporary file."""

    def __init__(self, file: IO[bytes] | None = None, path: str | os.PathLike[str] | None = None) -> None:
        self._file = file or tempfile.SpooledTemporaryFile(_IN_MEMORY)  # noqa: SIM115 (closed by the finalizer)
        self._path = path
        self._lock = threading.Lock()
        self._expanded: SizedCache[np.ndarray] = SizedCache(96 * MIB, lambda data: len(data) + 256)
        self._close = weakref.finalize(self, self._file.close)

    @classmethod
    def holding(cls, file: IO[bytes], path: Path) -> PageFile:
        """The pages of an open file, which the caller may close. A small one is read now, and nothing can harm it."""
        size = file.seek(0, os.SEEK_END)
        file.seek(0)
        if size <= _IN_MEMORY:
            return cls(io.BytesIO(file.read(size)), path)
        pages = cls(os.fdopen(os.dup(file.fileno()), "rb", buffering=0), path)
        with _holders_lock:
            _holders.add(pages)
        return pages

    def release(self, path: Path) -> None:
        with self._lock:
            if os.path.samestat(os.fstat(self._file.fileno()), path.stat()):
                copy = tempfile.TemporaryFile()  # noqa: SIM115 (closed by the finalizer)
                close_copy = weakref.finalize(self, copy.close)
                self._file.seek(0)
                shutil.copyfileobj(self._file, copy)
                copy.flush()
                self._close()
                self._file, self._close = copy, close_copy

    def append(self, data: bytes) -> Page:
        try:
            with self._lock:
                self._file.seek(0, os.SEEK_END)
                page = write_page(self._file, data, level=1)
        except OSError as error:
            raise InputError(f"cannot keep its calls in {tempfile.gettempdir()}: {error.strerror or error}") from None
        self._expanded.put(page, np.frombuffer(data, np.uint8))
        return page

    def read(self, page: Page) -> np.ndarray:
        """A page's bytes, read-only."""
        return self._expanded.get(page, lambda: self._expand(page))

    def read_once(self, page: Page) -> np.ndarray:
        """The same for a caller that keeps what it makes of them, so that they are not kept twice."""
        found = self._expanded.find(page)
        return self._expand(page) if found is None else found

    def _compressed(self, page: Page) -> bytes:
        with self._lock:
            if page.offset + page.stored > self._file.seek(0, os.SEEK_END):
                raise zstandard.ZstdError("the file ends before it does")
            self._file.seek(page.offset)
            return self._file.read(page.stored)

    def _expand(self, page: Page) -> np.ndarray:
        try:
            if max(page.size, page.stored // 2) > MAX_PAGE_BYTES:
                raise zstandard.ZstdError(f"it is past the limit of {MAX_PAGE_BYTES // MIB} MiB")
            compressed = self._compressed(page)
            if zstandard.frame_content_size(compressed) != page.size or _checksum(compressed) != page.checksum:
                raise zstandard.ZstdError("it is not the one in the index")
            return np.frombuffer(zstandard.ZstdDecompressor().decompress(compressed), np.uint8)
        except (zstandard.ZstdError, OSError) as error:
            cause = f"a page is damaged, or the file has changed since it was opened ({error})"
            raise InputError(cause, self._path, f"byte {page.offset}") from None
