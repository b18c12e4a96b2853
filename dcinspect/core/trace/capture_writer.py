"""Writes a `.dccap`, a chunk at a time. Blobs that no call uses are left out."""

from __future__ import annotations

import os
from collections.abc import Iterator
from typing import Any, BinaryIO

import numpy as np

from dcinspect.core.errors import InputError
from dcinspect.core.files import atomic_write
from dcinspect.core.progress import Progress, no_progress
from dcinspect.core.trace import capture_file as dccap
from dcinspect.core.trace.arguments import Pointer
from dcinspect.core.trace.documents import info_to_json, to_json
from dcinspect.core.trace.layouts import layout_to_json
from dcinspect.core.trace.pages import Page, release_file, write_page
from dcinspect.core.trace.saved_state import (
    SavedCapture,
    annotations_from_json,
    annotations_to_json,
    switches_from_json,
    switches_to_json,
)
from dcinspect.core.trace.storage import chunk_bytes
from dcinspect.core.trace.table import CALLS
from dcinspect.core.trace.trace import Chunk, Trace

_LEVEL = 3
_BLOB_PAGE_BYTES = 1 << 18


def write_capture(saved: SavedCapture, path: str | os.PathLike[str], progress: Progress = no_progress) -> None:
    """`path` may be the very file that the trace is read from."""
    trace = saved.trace
    try:
        index = _describe(saved)
        with atomic_write(path, release=release_file) as file:
            file.write(dccap.HEADER.pack(dccap.MAGIC, dccap.VERSION))
            index |= _write_calls_and_blobs(file, trace, progress)
            index["frames"] = _write_table(file, np.diff(trace.frame_starts), dccap.FRAME_ROW)
            text = to_json(index)
            dccap.check_index_size(text)
            file.write(dccap.TRAILER.pack(*write_page(file, text, _LEVEL), dccap.MAGIC))
    except InputError as error:
        raise error.at(path) from None


def _describe(saved: SavedCapture) -> dict[str, Any]:
    trace = saved.trace
    switches, annotations = switches_to_json(saved.switches), annotations_to_json(saved.annotations)
    # What would not open again is refused now, while the old file is whole.
    switches_from_json(switches)
    annotations_from_json(annotations, trace.frame_count - trace.prologue)
    return {
        "info": info_to_json(trace.info),
        "prologue": int(trace.prologue),
        "strings": list(trace.strings),
        "sites": [[site.file, int(site.line), site.function, int(site.address)] for site in trace.sites],
        "switches": switches,
        "assumed_profile": bool(saved.assumed_profile),
        "annotations": annotations,
    }


def _write_calls_and_blobs(file: BinaryIO, trace: Trace, progress: Progress) -> dict[str, Any]:
    """Calls take the first half of the progress, and blobs the second."""
    codes: dict[int, int] = {}
    blobs: set[int] = set()
    chunks, blob_pages = [], []
    for number, first in enumerate(trace.chunk_starts[:-1].tolist()):
        progress(first, 2 * trace.call_count)
        chunk = trace.chunk(number)
        blobs.update(chunk.args[chunk.pointer_words].tolist())
        page = write_page(file, chunk_bytes(_renumbered(chunk, codes)), _LEVEL)
        chunks.append((page, len(chunk.ops), len(chunk.args), len(chunk.sites)))
    done = 0
    for group in _blob_groups(trace, sorted(blobs - {0})):
        progress(trace.call_count + trace.call_count * done // len(blobs), 2 * trace.call_count)
        blob_pages.append((_write_blobs(file, group), min(group), len(group)))
        done += len(group)
    return {
        "calls": [layout_to_json(CALLS[opcode]) for opcode in codes],
        "chunks": _write_table(file, chunks, dccap.CHUNK_ROW),
        "blob_pages": _write_table(file, blob_pages, dccap.BLOB_PAGE_ROW),
    }


def _renumbered(chunk: Chunk, codes: dict[int, int]) -> Chunk:
    """The chunk with the file's numbers for its calls. `codes` gives them by opcode, and gains the new ones."""
    table = np.zeros(len(CALLS), np.uint16)
    for opcode in np.flatnonzero(np.bincount(chunk.ops)).tolist():
        table[opcode] = codes.setdefault(opcode, len(codes))
    return Chunk(table[chunk.ops], chunk.args, chunk.sites)


def _blob_groups(trace: Trace, numbers: list[int]) -> Iterator[dict[int, bytes]]:
    group: dict[int, bytes] = {}
    size = 0
    for number in numbers:
        data = trace.read(Pointer(number)).tobytes()
        if group and (size + len(data) > _BLOB_PAGE_BYTES or len(group) == dccap.MAX_PAGE_BLOBS):
            yield group
            group, size = {}, 0
        group[number] = data
        size += len(data)
    if group:
        yield group


def _write_blobs(file: BinaryIO, group: dict[int, bytes]) -> Page:
    directory = np.array([list(group), [len(data) for data in group.values()]], "<u4").tobytes()
    padded = (data + bytes(-len(data) % dccap.BLOB_ALIGN) for data in group.values())
    return write_page(file, b"".join((directory, *padded)), _LEVEL)


def _write_table(file: BinaryIO, rows: Any, row: np.dtype) -> list[int]:
    return list(write_page(file, np.array(rows, row).tobytes(), _LEVEL))
