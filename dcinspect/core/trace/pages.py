"""Compressed pages in a file: how a trace keeps its calls and blobs without holding them in memory."""

from __future__ import annotations

import os
import tempfile
import threading
import weakref
from typing import IO, NamedTuple

import numpy as np
import zstandard

from dcinspect.core.cache import MIB, SizedCache
from dcinspect.core.errors import InputError

MAX_PAGE_BYTES = 512 * MIB
_IN_MEMORY = 64 * MIB


class Page(NamedTuple):
    """Where one zstd frame is in the file, and the bytes that it expands to."""

    offset: int
    stored: int
    size: int


class PageFile:
    """Reads and appends pages, from any thread. Without `file`, they go to memory, then to a temporary file."""

    def __init__(self, file: IO[bytes] | None = None, path: str | os.PathLike[str] | None = None) -> None:
        self._file = file or tempfile.SpooledTemporaryFile(_IN_MEMORY)  # noqa: SIM115 (closed by the finalizer)
        self._path = path
        self._lock = threading.Lock()
        self._expanded: SizedCache[np.ndarray] = SizedCache(96 * MIB, len)
        weakref.finalize(self, self._file.close)

    def append(self, data: bytes) -> Page:
        compressed = zstandard.ZstdCompressor(level=1, write_checksum=True).compress(data)
        with self._lock:
            page = Page(self._file.seek(0, os.SEEK_END), len(compressed), len(data))
            self._file.write(compressed)
        self._expanded.put(page, np.frombuffer(data, np.uint8))
        return page

    def compressed(self, page: Page) -> bytes:
        with self._lock:
            self._file.seek(page.offset)
            return self._file.read(page.stored)

    def read(self, page: Page) -> np.ndarray:
        """A page's bytes, read-only."""
        return self._expanded.get(page, lambda: self._expand(page))

    def _expand(self, page: Page) -> np.ndarray:
        try:
            compressed = self.compressed(page)
            if page.size > MAX_PAGE_BYTES or zstandard.frame_content_size(compressed) != page.size:
                raise zstandard.ZstdError("its size is not the one in the index")
            return np.frombuffer(zstandard.ZstdDecompressor().decompress(compressed), np.uint8)
        except (zstandard.ZstdError, OSError) as error:
            raise InputError(f"damaged data ({error})", self._path, f"byte {page.offset}") from None
