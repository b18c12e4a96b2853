"""A trace's chunks and blobs, kept as compressed pages."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from dcinspect.core.errors import InputError
from dcinspect.core.trace.pages import Page, PageFile
from dcinspect.core.trace.trace import Chunk

BLOB_PLACE = np.dtype([("page", "<u4"), ("offset", "<u4"), ("size", "<u4")])
"""Where a blob is among the blob pages. Small blobs share a page."""


class ChunkPage(NamedTuple):
    """A chunk's page holds its argument words, then its sites, then its 16-bit opcodes."""

    page: Page
    words: int
    sites: int


def store_chunk(pages: PageFile, chunk: Chunk) -> ChunkPage:
    data = b"".join(column.tobytes() for column in (chunk.args, chunk.sites, chunk.ops))
    return ChunkPage(pages.append(data), len(chunk.args), len(chunk.sites))


@dataclass(frozen=True, eq=False)
class PagedStorage:
    pages: PageFile
    chunks: Sequence[ChunkPage]
    blob_pages: Sequence[Page]
    blob_places: np.ndarray

    def chunk(self, number: int) -> Chunk:
        page, words, sites = self.chunks[number]
        data, ops_start = self.pages.read(page), 4 * (words + sites)
        if ops_start > len(data) or len(data) % 2:
            raise InputError("the page is too short for its calls")
        wide = data[:ops_start].view(np.uint32)
        return Chunk(data[ops_start:].view(np.uint16), wide[:words], wide[words:])

    def blob(self, number: int) -> np.ndarray:
        if not 1 <= number <= len(self.blob_places):
            return np.frombuffer(b"", np.uint8)
        page, offset, size = self.blob_places[number - 1].item()
        return self.pages.read(self.blob_pages[page])[offset : offset + size]
