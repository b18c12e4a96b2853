"""Writes a trace as a call log that reads back to the same calls, bit for bit. Blobs that no call uses are left out."""

from __future__ import annotations

import base64
import gzip
import os
from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path

import numpy as np
import orjson

from dcinspect.core.errors import InputError
from dcinspect.core.files import atomic_write
from dcinspect.core.progress import Progress, no_progress
from dcinspect.core.trace.arguments import Pointer, vector_length
from dcinspect.core.trace.call_log import FORMAT, MAX_LINE_BYTES, SCREEN, VERSION
from dcinspect.core.trace.documents import info_to_json, to_json
from dcinspect.core.trace.table import CALLS, CONFIG_FIELDS, Kind, Parameter
from dcinspect.core.trace.trace import Chunk, Trace

_BLOCK_CALLS = 1 << 15
_SOURCE_PIECE = MAX_LINE_BYTES // 8  # JSON spends at most six bytes on a character.
_MAX_LISTED_IDS = 4096
_NUMBER_TYPES = {Kind.INT: "<i4", Kind.FLOAT: "<f4", Kind.DOUBLE: "<f8"}
_DOUBLE_ROUNDED = np.uint32(0x15AE43FD).view(np.float32)
"""The one float whose shortest decimal comes back as its neighbour when it is read by way of a double."""


def write_call_log(trace: Trace, path: str | os.PathLike[str], progress: Progress = no_progress) -> None:
    """It is gzipped if the name ends in `.gz`."""
    zipped = Path(path).suffix.lower() == ".gz"
    with atomic_write(path) as file, gzip.GzipFile("", "wb", 4, file, mtime=0) if zipped else nullcontext(file) as out:
        for text in _Writer(trace).pieces(progress):
            out.write(text + b"\n")


class _Writer:
    def __init__(self, trace: Trace) -> None:
        self._trace = trace
        self._blobs = {0}
        self._sites = {0}
        self._site = 0

    def pieces(self, progress: Progress) -> Iterator[bytes]:
        """The whole log, one or more lines at a time."""
        trace = self._trace
        info = info_to_json(trace.info)
        sources = info.pop("sources", {})
        extras = {key: value for key, value in (("prologue", trace.prologue), ("info", info)) if value}
        yield _checked(to_json({"format": FORMAT, "version": VERSION, **SCREEN, **extras}))
        for name, text in sources.items():
            for start in range(0, len(text) or 1, _SOURCE_PIECE):
                yield _checked(to_json(["source", name, text[start : start + _SOURCE_PIECE]]))
        for number, first in enumerate(trace.chunk_starts[:-1].tolist()):
            chunk = trace.chunk(number)
            for start in range(0, len(chunk.ops), _BLOCK_CALLS):
                progress(first + start, trace.call_count)
                calls = chunk.cut(start, min(start + _BLOCK_CALLS, len(chunk.ops)))
                yield from self._new_blobs(calls)
                yield b"\n".join(self._with_sites(self._lines(calls), calls))

    def _new_blobs(self, calls: Chunk) -> Iterator[bytes]:
        for number in sorted(set(calls.args[calls.pointer_words].tolist()) - self._blobs):
            self._blobs.add(number)
            yield b'["blob",%d,"%b"]' % (number, base64.b64encode(self._trace.read(Pointer(number)).tobytes()))

    def _lines(self, calls: Chunk) -> list[bytes]:
        lines = np.empty(len(calls.ops), object)
        for opcode in np.unique(calls.ops).tolist():
            spec, positions = CALLS[opcode], np.flatnonzero(calls.ops == opcode)
            rows = calls.args[calls.starts[positions, None] + np.arange(spec.words)]
            template = b'["%b"%b]' % (spec.name.encode(), b",%b" * len(spec.parameters))
            columns = [self._column(parameter, rows) for parameter in spec.parameters]
            texts = list(map(template.__mod__, zip(*columns, strict=True))) if columns else [template]
            lines[positions] = np.array(texts, object)
        return lines.tolist()

    def _column(self, parameter: Parameter, rows: np.ndarray) -> list[bytes]:
        """One argument of many calls, as JSON."""
        words, kind = rows[:, parameter.offset : parameter.offset + parameter.words], parameter.kind
        if kind is Kind.POINTER:
            return [_pointer(*row) for row in words.tolist()]
        if kind is Kind.IDS:
            return [self._ids(*row) for row in rows[:, parameter.offset - 1 : parameter.offset + 2].tolist()]
        if kind is Kind.TEXTURE:
            return [b'{"texture":%d}' % texture if texture else b"null" for texture in words.ravel().tolist()]
        if kind is Kind.CONFIG:
            return [to_json(dict(zip(CONFIG_FIELDS, row, strict=True))) for row in words.tolist()]
        if kind is Kind.TEXT:
            strings, numbers = self._trace.strings, words.ravel().tolist()
            quoted = {n: _checked(to_json(strings[n] if n < len(strings) else "")) for n in set(numbers)}
            return [quoted[number] for number in numbers]
        texts = _numbers(words, kind)
        if not parameter.length:
            return texts
        lengths = [parameter.length] * len(rows)
        if parameter.padded:
            last_used = (np.arange(1, parameter.length + 1) * (words != 0)).max(axis=1).tolist()
            lengths = list(map(max, last_used, map(vector_length, rows[:, parameter.offset - 1].tolist())))
        starts = range(0, len(texts), parameter.length)
        return [b"[%b]" % b",".join(texts[start : start + n]) for start, n in zip(starts, lengths, strict=True)]

    def _ids(self, count: int, blob: int, offset: int) -> bytes:
        data = self._trace.read(Pointer(blob))
        if blob and not offset and len(data) == 4 * count and count <= _MAX_LISTED_IDS:
            return to_json(data.view("<u4").tolist())
        return _pointer(blob, offset)

    def _with_sites(self, lines: list[bytes], calls: Chunk) -> list[bytes]:
        """Put an "at" line before each call whose site is not that of the call before it."""
        sites = calls.sites if len(calls.sites) else np.zeros(len(lines), np.uint32)
        sites = np.where(sites <= len(self._trace.sites), sites, 0)
        changes = np.flatnonzero(np.diff(sites, prepend=self._site))
        for position, site in zip(changes.tolist(), sites[changes].tolist(), strict=True):
            lines[position] = b'["at",%b]\n%b' % (b"%d" % site if site else b"null", lines[position])
            if site not in self._sites:
                self._sites.add(site)
                lines[position] = (
                    _checked(to_json(["site", site, *self._trace.sites[site - 1]])) + b"\n" + lines[position]
                )
        self._site = int(sites[-1])
        return lines


def _checked(line: bytes) -> bytes:
    if len(line) > MAX_LINE_BYTES - 1024:
        raise InputError("a text in this trace is too long for a call log; save it as a capture")
    return line


def _pointer(blob: int, offset: int) -> bytes:
    if not blob:
        return b"null"
    return b'{"blob":%d,"offset":%d}' % (blob, offset) if offset else b'{"blob":%d}' % blob


def _numbers(words: np.ndarray, kind: Kind) -> list[bytes]:
    values = (words & 0xFF if kind is Kind.UBYTE else words).flatten().view(_NUMBER_TYPES.get(kind, "<u4"))
    texts = orjson.dumps(values, option=orjson.OPT_SERIALIZE_NUMPY)[1:-1].split(b",")
    if values.dtype.kind == "f":
        with np.errstate(invalid="ignore"):
            irregular = ~np.isfinite(values) | (np.abs(values) == _DOUBLE_ROUNDED)
        for position in np.flatnonzero(irregular).tolist():
            texts[position] = _float_as_text(values[position : position + 1])
    return texts


def _float_as_text(value: np.ndarray) -> bytes:
    for name in ("nan", "-nan", "inf", "-inf"):
        if np.array(float(name), value.dtype).tobytes() == value.tobytes():
            return to_json(name)
    return to_json("0x" + value.tobytes()[::-1].hex())
