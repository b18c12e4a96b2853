"""Reads a call log: JSON lines, one for each call, gzipped or not. docs/file-formats.md describes the format.

Each line becomes a *record*: its opcode as a 32-bit word, then its argument words. `line_scanner` makes those of
calls with plain numbers. The others go through JSON, once for each distinct line. numpy turns records into columns.
"""

from __future__ import annotations

import binascii
import json
import re
import struct
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import orjson

from dcinspect.core.cache import MIB
from dcinspect.core.errors import InputError
from dcinspect.core.files import open_input
from dcinspect.core.progress import Progress, no_progress
from dcinspect.core.trace.arguments import Pointer, pack
from dcinspect.core.trace.builder import (
    MAX_BLOB_BYTES,
    MAX_BLOBS,
    MAX_FRAMES,
    MAX_SITES,
    MAX_TEXT_CHARACTERS,
    TraceBuilder,
    check_limit,
    find_call,
)
from dcinspect.core.trace.documents import check_version, expect, info_from_json, site_from_json, whole
from dcinspect.core.trace.line_scanner import scan
from dcinspect.core.trace.lines import line_blocks
from dcinspect.core.trace.table import CallSpec, Kind, Parameter
from dcinspect.core.trace.trace import Chunk, Trace, TraceInfo

FORMAT = "dcinspect-calls"
VERSION = 1
SCREEN = {"width": 640, "height": 480}
MAX_LINE_BYTES = 8 * MIB
MAX_BLOB_LINE_BYTES = MAX_BLOB_BYTES * 4 // 3 + MIB
_FREE_LINES, _LINES_PER_CALL = 1_000_000, 16
"""Definitions and blank lines that a log may have: so many, and so many more for each call."""
_MEMO_LINES, _MEMO_LINE_BYTES = 1 << 17, 400

_AT = 0xFFFF
"""The opcode of an "at" line's record, whose one word is a site."""
_WORD, _POINTER = struct.Struct("<I"), struct.Struct("<II")
_POINTER_LINE = re.compile(rb'(\["gl[\w", ]{1,200})\{"blob": ?([1-9]\d{0,9})(?:, ?"offset": ?([1-9]\d{0,8}))?\}\]\r?')
_BLOB_LINE = re.compile(rb'\s*\[\s*"blob"\s*,\s*\d+\s*,\s*"[^"]*"\s*\]\s*')
_STRING_OR_MINUS_ZERO = re.compile(rb'"(?:[^"\\]|\\.)*+"?|(?<![eE])-0(?![\d.eE])')
_NAMED_FLOAT = re.compile(r"-?(inf|nan)|0x[0-9a-f]{8}|0x[0-9a-f]{16}")


def read_call_log(path: Path, progress: Progress = no_progress) -> Trace:
    reader = _Reader(path.name)
    with open_input(path) as file:
        try:
            for text in line_blocks(file, MAX_BLOB_LINE_BYTES, progress):
                reader.add(text)
        except InputError as error:
            raise error.at(path, f"line {reader.lines_read + 1}") from None
        return reader.finish()


class _Records(dict[bytes, bytes]):
    """The record of each line that was parsed lately."""

    def __init__(self, parse: Callable[[bytes], bytes]) -> None:
        self._parse = parse

    def __missing__(self, line: bytes) -> bytes:
        return self._parse(line)


class _Reader:
    def __init__(self, name: str) -> None:
        self.lines_read = 0
        self._name = name
        self._builder = TraceBuilder()
        self._records = _Records(self._parse)
        self._info: TraceInfo | None = None
        self._prologue = 0
        self._blobs: dict[int, int] = {}
        self._sites: dict[int, int] = {}
        self._site = 0
        self._sources: dict[str, list[str]] = {}
        self._source_characters = 0
        self._definitions = {"blob": self._define_blob, "site": self._define_site, "source": self._define_source}

    def add(self, text: bytes) -> None:
        if self._info is None:
            text = self._take_header(text)
        if text:
            sizes, words = self._records_of(text)
            self._builder.extend(self._columns(sizes[sizes > 0], words))
            self.lines_read += len(sizes)
        check_limit("lines without calls", self.lines_read - _LINES_PER_CALL * self._builder.call_count, _FREE_LINES)
        if len(self._records) > _MEMO_LINES:
            self._records.clear()

    def finish(self) -> Trace:
        if self._info is None:
            raise InputError("it is empty")
        sources = {name: "".join(parts) for name, parts in self._sources.items()}
        trace = self._builder.finish(replace(self._info, sources={**self._info.sources, **sources}))
        if self._prologue >= trace.frame_count:
            raise InputError(f"it holds no frame after its prologue of {self._prologue}")
        return replace(trace, prologue=self._prologue)

    def _take_header(self, text: bytes) -> bytes:
        """Read the first line that is not blank, and return those after it."""
        content = text.lstrip()
        self.lines_read += text.count(b"\n", 0, len(text) - len(content))
        if content:
            line, _, content = content.partition(b"\n")
            self._read_header(line)
            self.lines_read += 1
        return content

    def _read_header(self, line: bytes) -> None:
        if line.startswith((b"\xff\xfe", b"\xfe\xff")):
            raise InputError("it is UTF-16 text; save it as UTF-8")
        header = _load(line) if line.startswith(b"{") else {}
        if header.get("format") != FORMAT:
            raise InputError(f'a call log begins with the line {{"format":"{FORMAT}","version":{VERSION}}}')
        check_version(header.get("version"), VERSION, "call log")
        if any(header.get(side, size) != size for side, size in SCREEN.items()):
            raise InputError("only a screen of {width}x{height} is modelled".format(**SCREEN))
        self._prologue = whole(header.get("prologue", 0), "prologue", MAX_FRAMES)
        self._info = info_from_json(header.get("info", {}), self._name)

    def _records_of(self, text: bytes) -> tuple[np.ndarray, np.ndarray]:
        """The size of each line's record, and the records end to end."""
        ends, sizes, scanned = scan(text)
        left = sizes == 0
        starts = np.concatenate(([0], ends[:-1] + 1))
        lines = map(text.__getitem__, map(slice, starts[left].tolist(), ends[left].tolist()))
        records: list[bytes] = []
        try:
            records.extend(map(self._records.__getitem__, lines))
        except InputError:
            self.lines_read += int(np.flatnonzero(left)[len(records)])
            raise
        sizes[left] = np.fromiter(map(len, records), np.int32, len(records)) // _WORD.size
        is_parsed = np.repeat(left, sizes)
        words = np.empty(len(is_parsed), np.uint32)
        words[is_parsed], words[~is_parsed] = np.frombuffer(b"".join(records), "<u4"), scanned
        return sizes, words

    def _columns(self, sizes: np.ndarray, words: np.ndarray) -> Chunk:
        heads = np.cumsum(sizes) - sizes
        ops = words[heads]
        marks = ops == _AT
        sites = np.zeros(0, np.uint32)
        is_argument = np.ones(len(words), bool)
        is_argument[heads] = is_argument[heads[marks] + 1] = False
        if self._site or marks.any():
            named = np.concatenate(([self._site], words[heads[marks] + 1])).astype(np.uint32)
            sites, self._site = named[np.cumsum(marks)][~marks], int(named[-1])
        return Chunk(ops[~marks].astype(np.uint16), words[is_argument], sites)

    def _parse(self, line: bytes) -> bytes:
        record = b""
        if (found := _POINTER_LINE.fullmatch(line)) and (blob := self._blobs.get(int(found[2]))):
            # Each draw may bring a new blob, but the rest of the line repeats.
            record = self._records[found[1] + b"null]"][: -_POINTER.size] + _POINTER.pack(blob, int(found[3] or 0))
        elif line.strip():
            values = _load(line)
            if type(values) is not list or not values or type(values[0]) is not str:
                raise InputError('a line must be an array that begins with a name, such as ["glBegin", 4]')
            name, *arguments = values
            if name in self._definitions:
                self._definitions[name](arguments)
                return b""
            record = self._at(arguments) if name == "at" else self._call(find_call(name), arguments)
        if len(line) <= _MEMO_LINE_BYTES:
            self._records[line] = record
        return record

    def _call(self, spec: CallSpec, values: list[Any]) -> bytes:
        exact: list[tuple[int, bytes]] = []
        if len(values) == len(spec.parameters):
            try:
                values = [self._argument(*pair, exact) for pair in zip(spec.parameters, values, strict=True)]
            except InputError as error:
                raise InputError(f"{spec.name}: {error}") from None
        words = pack(spec, values, self._builder)
        for start, bits in exact:
            words = words[:start] + bits + words[start + len(bits) :]
        return _WORD.pack(spec.opcode) + words

    def _argument(self, parameter: Parameter, value: Any, exact: list[tuple[int, bytes]]) -> Any:
        """The value as `pack` takes it. Floats given as bits go to `exact`, with their byte offsets."""
        kind = parameter.kind
        if type(value) is dict and kind in (Kind.POINTER, Kind.IDS):
            return self._pointer(value)
        if type(value) is dict and kind is Kind.TEXTURE:
            return whole(value.get("texture"), "a texture's id")
        if kind not in (Kind.FLOAT, Kind.DOUBLE):
            return value
        if type(value) is not list:
            return _float(parameter, 0, value, exact)
        return [_float(parameter, *item, exact) for item in enumerate(value)] if str in map(type, value) else value

    def _pointer(self, value: dict[str, Any]) -> Pointer:
        if "blob" not in value or not value.keys() <= {"blob", "offset"}:
            raise InputError('a pointer is {"blob": ID}, {"blob": ID, "offset": N} or null')
        if (blob := whole(value["blob"], "a blob's id", 1 << 64)) not in self._blobs:
            raise InputError(f"no line before this one defines blob {blob}")
        return Pointer(self._blobs[blob], whole(value.get("offset", 0), "an offset"))

    def _at(self, values: list[Any]) -> bytes:
        if len(values) != 1:
            raise InputError('an "at" line is ["at", ID] or ["at", null]')
        if values[0] is not None and whole(values[0], "a site's id", 1 << 64) not in self._sites:
            raise InputError(f"no line before this one defines site {values[0]}")
        return _WORD.pack(_AT) + _WORD.pack(self._sites.get(values[0], 0))

    def _define_blob(self, values: list[Any]) -> None:
        if len(values) != 2:
            raise InputError('a blob is ["blob", ID, "base64"]')
        try:
            data = binascii.a2b_base64(expect(values[1], str, "a blob's data"), strict_mode=True)
        except ValueError as error:
            raise InputError(f"a blob's data is not base64 ({error})") from None
        self._define(self._blobs, "blob", MAX_BLOBS, values[0], self._builder.blob(data).blob)

    def _define_site(self, values: list[Any]) -> None:
        number = self._builder.site(site_from_json(values[1:]))
        self._define(self._sites, "site", MAX_SITES, values[0], number)

    def _define(self, numbers: dict[int, int], what: str, limit: int, name: Any, number: int) -> None:
        if numbers.get(whole(name, f"a {what}'s id", 1 << 64), number) != number:
            self._records.clear()  # The same line now means something else.
        numbers[name] = number
        check_limit(f"{what}s", len(numbers), limit)

    def _define_source(self, values: list[Any]) -> None:
        if len(values) != 2:
            raise InputError('a source file is ["source", "name", "text"]')
        name, text = (expect(value, str, "a source file's name and text") for value in values)
        self._source_characters += len(name) + len(text)
        check_limit("characters of source files", self._source_characters, MAX_TEXT_CHARACTERS)
        self._sources.setdefault(name, []).append(text)


def _float(parameter: Parameter, element: int, value: Any, exact: list[tuple[int, bytes]]) -> Any:
    """JSON has no NaN or infinity, so they come as text. A Python float would not keep every NaN's bits."""
    if type(value) is not str or not _NAMED_FLOAT.fullmatch(value):
        return value
    if not value.startswith("0x"):
        return float(value)
    bits, size = bytes.fromhex(value[2:])[::-1], 8 if parameter.kind is Kind.DOUBLE else 4
    if len(bits) != size:
        return value
    exact.append((4 * parameter.offset + size * element, bits))
    return 0.0


def _load(line: bytes) -> Any:
    if len(line) > MAX_LINE_BYTES and not _BLOB_LINE.fullmatch(line):
        raise InputError(f"the line is longer than the limit of {MAX_LINE_BYTES // MIB} MiB")
    try:
        return orjson.loads(_with_signed_zeros(line) if b"-0" in line and len(line) <= MAX_LINE_BYTES else line)
    except orjson.JSONDecodeError as error:
        try:
            # Python's json module writes NaN and Infinity bare, and only it reads them.
            return json.loads(line.decode())
        except (ValueError, RecursionError):
            raise InputError(f"it is not valid JSON ({error.msg}, at column {error.colno})") from None


def _with_signed_zeros(line: bytes) -> bytes:
    """C's printf writes a negative zero as -0, which a JSON parser takes for the integer 0."""
    return _STRING_OR_MINUS_ZERO.sub(lambda found: b"-0.0" if found[0] == b"-0" else found[0], line)
