"""A recording as batches of parsed calls, with the names of its functions, enums and backtrace frames."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from dcinspect.core.cache import MIB
from dcinspect.core.errors import InputError
from dcinspect.core.trace.apitrace import events, keys
from dcinspect.core.trace.apitrace.container import Container
from dcinspect.core.trace.apitrace.events import MAX_BLOB_BYTES

OLDEST_VERSION, NEWEST_VERSION = 4, 6
_PROPERTIES_VERSION = 6
_MAX_CALL_BYTES = MAX_BLOB_BYTES + MIB
_MAX_TEXT = 400
_MAX_UINT_BYTES = 10
_CAUSES = {
    events.FULL: f"a call has more than {events.MAX_VALUES:,} values, or too many blobs or signatures",
    events.BAD_EVENT: "damaged data (an event of an unknown kind)",
    events.BAD_DETAIL: "damaged data (a call detail of an unknown kind)",
    events.BAD_VALUE: "damaged data (a value of an unknown type)",
    events.BAD_ID: f"a signature's id is past the limit of {events.MAX_IDS:,}",
    events.HUGE_BLOB: f"a block of data is past the limit of {MAX_BLOB_BYTES // MIB} MiB",
}


class StackFrame(NamedTuple):
    module: str = ""
    function: str = ""
    file: str = ""
    line: int = 0
    offset: int = 0


class Batch(NamedTuple):
    """Consecutive calls. The columns are the parser's own, and last until the next batch."""

    first_call: int
    functions: np.ndarray
    fake: np.ndarray
    """apitrace made the call up, to record something that the program did by other means."""
    stacks: np.ndarray
    value_starts: np.ndarray
    values: np.ndarray
    data: bytes
    blobs: list[list[int]]

    def blob(self, value: int) -> bytes | None:
        """The bytes of a value that is a blob or a string; None for a number, NULL or an address."""
        if not 0 <= value - events.BLOB_BASE < len(self.blobs):
            return None
        start, stop = self.blobs[value - events.BLOB_BASE]
        return self.data[start:stop]


class _Cursor:
    def __init__(self, data: bytes, at: int = 0) -> None:
        self.data, self.at = data, at

    def uint(self) -> int:
        value, size = events.read_uint(self.data[self.at : self.at + _MAX_UINT_BYTES], 0)
        self.at += size
        return value

    def text(self) -> str:
        size = self.uint()
        self.at += size
        return self.data[self.at - size : self.at - size + min(size, _MAX_TEXT)].decode(errors="replace")

    def frame(self) -> StackFrame:
        found: list = list(StackFrame())
        for _ in StackFrame._fields:
            if not events.FRAME_MODULE <= (detail := self.uint()) <= events.FRAME_OFFSET:
                break
            found[detail - events.FRAME_MODULE] = self.text() if detail <= events.FRAME_FILE else self.uint()
        return StackFrame(*found)


class Stream:
    def __init__(self, container: Container) -> None:
        self.function_names: list[tuple[int, str]] = []
        """Ids and names, in the order that the recording defines them."""
        self.program = ""
        self.cut_short = False
        self._container = container
        self._blocks = container.blocks()
        self._parser = np.zeros(1, events.PARSER)[0]
        keys.prepare(self._parser["stack_numbers"])
        self._frames: dict[int, StackFrame] = {}
        self._largest_enum = b""

    @property
    def call_count(self) -> int:
        return int(self._parser["call_number"])

    @property
    def stack_count(self) -> int:
        return int(self._parser["stack_count"])

    def stack(self, number: int) -> list[StackFrame]:
        """Backtrace 1, 2, ..., innermost frame first."""
        return [self._frames[frame] for frame in self._parser["stack_frames"][number].tolist() if frame >= 0]

    def enum_name(self, value: int) -> str:
        """The recording's own name for an enumerant, since it lists all of OpenGL's."""
        return (self._enum_names.get(value) if self._largest_enum else None) or f"0x{value:04X}"

    @cached_property
    def _enum_names(self) -> dict[int, str]:
        cursor, names = _Cursor(self._largest_enum), dict[int, str]()
        for _ in range(cursor.uint()):
            name, _tag, value = cursor.text(), cursor.uint(), cursor.uint()
            names.setdefault(value, name)
        return names

    def batches(self) -> Iterator[Batch]:
        parser = self._parser
        data, last = self._refill(b"")
        parser["at"] = self._read_header(data)
        while True:
            start = parser["at"]
            events.parse(parser, np.frombuffer(data, np.uint8), last)
            status, at = int(parser["status"]), int(parser["at"])
            if status > events.FULL or (status == events.FULL and at == start):
                raise InputError(_CAUSES[status], place=f"call {self.call_count}")
            yield self._batch(data)
            if status == events.NEEDS_BYTES:
                if last:
                    self.cut_short = at < len(data) or self._container.cut_short
                    return
                parser["base"], parser["at"] = parser["base"] + at, 0
                data, last = self._refill(data[at:])

    def _refill(self, rest: bytes) -> tuple[bytes, bool]:
        """More data, and whether it is the last. Doubling keeps the retries of a long call linear."""
        if len(rest) >= _MAX_CALL_BYTES:
            raise InputError(_CAUSES[events.HUGE_BLOB], place=f"call {self.call_count}")
        pieces, size = [rest], len(rest)
        for block in self._blocks:
            pieces.append(block)
            size += len(block)
            if size >= min(max(2 * len(rest), MIB), _MAX_CALL_BYTES):
                return b"".join(pieces), False
        return b"".join(pieces), True

    def _read_header(self, data: bytes) -> int:
        cursor = _Cursor(data[:MIB])
        version = cursor.uint()
        if version >= _PROPERTIES_VERSION:
            cursor.uint()
        if cursor.at > len(data):
            raise InputError("it is empty: the program stopped before apitrace wrote anything")
        if not OLDEST_VERSION <= version <= NEWEST_VERSION:
            age = "newer" if version > NEWEST_VERSION else "older"
            readable = f"{OLDEST_VERSION} to {NEWEST_VERSION}"
            raise InputError(f"its format is version {version}, {age} than those that dcinspect reads ({readable})")
        while version >= _PROPERTIES_VERSION and (name := cursor.text()):
            value = cursor.text()
            if name == "process.name":
                self.program = value
        if cursor.at > len(cursor.data):
            raise InputError("damaged data (the header does not end)")
        return cursor.at

    def _batch(self, data: bytes) -> Batch:
        parser = self._parser
        for kind, number, start, stop in parser["definitions"][: parser["definition_count"]].tolist():
            if kind == events.FUNCTION:
                self.function_names.append((number, _Cursor(data, start).text()))
            elif kind == events.FRAME:
                self._frames[number] = _Cursor(data, start).frame()
            elif kind == events.ENUM and len(self._largest_enum) < stop - start <= MIB:
                self._largest_enum = data[start:stop]
        count = int(parser["call_count"])
        return Batch(
            self.call_count - count,
            parser["functions"][:count],
            parser["fake"][:count],
            parser["stacks"][:count],
            parser["value_starts"][: count + 1],
            parser["values"][: parser["value_count"]],
            data,
            parser["blobs"][: parser["blob_count"]].tolist(),
        )
