"""A trace's chunks and blobs, kept as compressed pages."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from dcinspect.core.trace.pages import Page, PageFile
from dcinspect.core.trace.trace import Chunk

BLOB_PLACE = np.dtype([("page", "<u4"), ("offset", "<u4"), ("size", "<u4")])
"""Where a blob is among the blob pages. Small blobs share a page."""


class ChunkPage(NamedTuple):
    """A chunk's page holds its argument words, then its sites, then its 16-bit opcodes."""

    page: Page
    words: int
    sites: int


def chunk_bytes(chunk: Chunk) -> bytes:
    columns = ((chunk.args, "<u4"), (chunk.sites, "<u4"), (chunk.ops, "<u2"))
    return b"".join(np.ascontiguousarray(column, kind).data for column, kind in columns)


def store_chunk(pages: PageFile, chunk: Chunk) -> ChunkPage:
    return ChunkPage(pages.append(chunk_bytes(chunk)), len(chunk.args), len(chunk.sites))


def load_chunk(pages: PageFile, stored: ChunkPage) -> Chunk:
    data, ops_start = pages.read_once(stored.page), 4 * (stored.words + stored.sites)
    wide = data[:ops_start].view(np.uint32)
    return Chunk(data[ops_start:].view(np.uint16), wide[: stored.words], wide[stored.words :])


@dataclass(frozen=True, eq=False)
class PagedStorage:
    pages: PageFile
    chunks: Sequence[ChunkPage]
    blob_pages: Sequence[Page]
    blob_places: np.ndarray

    def chunk(self, number: int) -> Chunk:
        return load_chunk(self.pages, self.chunks[number])

    def blob(self, number: int) -> np.ndarray:
        if not 1 <= number <= len(self.blob_places):
            return np.frombuffer(b"", np.uint8)
        page, offset, size = self.blob_places[number - 1].item()
        return self.pages.read(self.blob_pages[page])[offset : offset + size]
