"""The kernel that parses apitrace's events (its docs/FORMAT.markdown, versions 4 to 6) into columns.

A call becomes its function's id, its backtrace's number and its values, flattened in order: arguments, the elements
of their arrays and structures, then outputs. Outputs are lost where another thread's call comes before the return.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from dcinspect.core.cache import MIB
from dcinspect.core.jit import Record, i64, inner, kernel
from dcinspect.core.trace.apitrace.keys import number_of, table_field

BATCH_CALLS = 1 << 16
MAX_BLOB_BYTES = 128 * MIB
MAX_VALUES = 1 << 19
MAX_IDS = 1 << 18
MAX_STACKS, STACK_DEPTH = 1 << 16, 24
_MAX_DEFINITIONS = 1 << 12
BLOB_BASE = 1 << 52
"""The value of the batch's first blob or string. Integers are kept below it, so float64 holds them exactly."""

# Why parsing stopped
OK, NEEDS_BYTES, FULL, BAD_EVENT, BAD_DETAIL, BAD_VALUE, BAD_ID, HUGE_BLOB = range(8)
# What a signature describes
FUNCTION, ENUM, BITMASK, STRUCT, FRAME = range(5)

_ENTER, _LEAVE = range(2)
_END, _ARGUMENT, _RETURN, _THREAD, _BACKTRACE, _FLAGS = range(6)
_NULL, _FALSE, _TRUE, _NEGATIVE, _POSITIVE, _FLOAT, _DOUBLE, _STRING = range(8)
_BLOB, _ENUM, _BITMASK, _ARRAY, _STRUCT, _OPAQUE, _REPR, _WIDE_STRING = range(8, 16)
FRAME_END, FRAME_MODULE, FRAME_FUNCTION, FRAME_FILE, FRAME_LINE, FRAME_OFFSET = range(6)
_FAKE = 1

PARSER = np.dtype(
    [
        ("at", "i8"),
        ("base", "i8"),  # where the data starts in the whole stream
        ("status", "i8"),
        ("call_number", "i8"),
        ("call_count", "i8"),
        ("value_count", "i8"),
        ("blob_count", "i8"),
        ("definition_count", "i8"),
        ("stack_count", "i8"),
        ("depth", "i8"),
        ("flags", "i8"),
        ("defined_at", "i8", (FRAME + 1, MAX_IDS)),
        ("definitions", "i8", (_MAX_DEFINITIONS, 4)),  # kind, id, start, stop
        ("blobs", "i8", (BATCH_CALLS, 2)),  # start, stop
        ("values", "f8", (MAX_VALUES,)),
        table_field("stack_numbers", MAX_STACKS),
        ("struct_members", "i4", (MAX_IDS,)),
        ("frames", "i4", (STACK_DEPTH,)),
        ("stack_frames", "i4", (MAX_STACKS, STACK_DEPTH)),  # innermost first, then -1
        ("functions", "i4", (BATCH_CALLS,)),
        ("stacks", "i4", (BATCH_CALLS,)),
        ("value_starts", "i4", (BATCH_CALLS + 1,)),
        ("fake", "u1", (BATCH_CALLS,)),
    ],
    align=True,
)


@inner
def read_uint(data: Any, at: int) -> tuple[int, int]:
    """A variable-length integer, less its bits from 2^52 up, and the place after it: past the end if it is cut."""
    value = shift = 0
    while at < len(data):
        byte = data[at]
        at += 1
        if shift < 52:
            value |= (byte & 0x7F) << shift
        if byte < 0x80:
            return value & (BLOB_BASE - 1), at
        shift += 7
    return 0, len(data) + 1


@inner
def _stop(parser: Record, status: int) -> None:
    if parser.status == OK:
        parser.status = status


@inner
def _advance(parser: Record, data: np.ndarray, count: int) -> None:
    parser.at += count
    if parser.at > len(data):
        parser.at = len(data)
        _stop(parser, NEEDS_BYTES)


@inner
def _uint(parser: Record, data: np.ndarray) -> int:
    """Also reads tags, which are all below 128."""
    value, after = read_uint(data, parser.at)
    _advance(parser, data, after - parser.at)
    return value


@inner
def _skip_frame(parser: Record, data: np.ndarray) -> None:
    while parser.status == OK:
        detail = _uint(parser, data)
        if detail == FRAME_END:
            break
        size = _uint(parser, data)
        if detail <= FRAME_FILE:
            _advance(parser, data, size)
        elif detail > FRAME_OFFSET:
            _stop(parser, BAD_DETAIL)


@inner
def _skip_names(parser: Record, data: np.ndarray, kind: int) -> int:
    """Pass over a signature, and return how many arguments, members or constants it names."""
    if kind in (FUNCTION, STRUCT):
        _advance(parser, data, _uint(parser, data))
    count = _uint(parser, data)
    integers_after_name = 2 if kind == ENUM else 1 if kind == BITMASK else 0
    for _ in range(count):
        _advance(parser, data, _uint(parser, data))
        for _ in range(integers_after_name):
            _uint(parser, data)
        if parser.status != OK:
            break
    return count


@inner
def _define(parser: Record, data: np.ndarray, kind: int, number: int) -> None:
    start = parser.at
    parser.defined_at[kind, number] = parser.base + start
    if kind == FRAME:
        _skip_frame(parser, data)
    else:
        count = _skip_names(parser, data, kind)
        if kind == STRUCT:
            parser.struct_members[number] = min(count, MAX_VALUES + 1)
    if parser.definition_count == _MAX_DEFINITIONS:
        _stop(parser, FULL)
        return
    row = parser.definitions[parser.definition_count]
    row[0], row[1], row[2], row[3] = kind, number, start, parser.at
    parser.definition_count += 1


@inner
def _signature(parser: Record, data: np.ndarray, kind: int) -> int:
    """An id. Its definition follows its first use, which is met again when a call cut by the data's end is retried."""
    number = _uint(parser, data)
    if number >= MAX_IDS:
        _stop(parser, BAD_ID)
    if parser.status != OK:
        return 0
    if parser.defined_at[kind, number] == 0 or parser.defined_at[kind, number] == parser.base + parser.at:
        _define(parser, data, kind, number)
    return number


@inner
def _real(parser: Record, data: np.ndarray, size: int) -> float:
    start = parser.at
    _advance(parser, data, size)
    if parser.status != OK:
        return 0.0
    bits = 0
    for byte in range(size):
        bits |= i64(data[start + byte]) << 8 * byte
    return np.float64(np.uint32(bits).view(np.float32)) if size == 4 else np.int64(bits).view(np.float64)


@inner
def _blob(parser: Record, data: np.ndarray) -> int:
    size = _uint(parser, data)
    if size > MAX_BLOB_BYTES or parser.blob_count == BATCH_CALLS:
        _stop(parser, HUGE_BLOB if size > MAX_BLOB_BYTES else FULL)
        return 0
    parser.blobs[parser.blob_count, 0], parser.blobs[parser.blob_count, 1] = parser.at, parser.at + size
    parser.blob_count += 1
    _advance(parser, data, size)
    return BLOB_BASE + parser.blob_count - 1


@inner
def _members(parser: Record, data: np.ndarray, tag: int) -> int:
    """How many values follow in the place of one that wraps others."""
    if tag == _ARRAY:
        return _uint(parser, data)
    if tag == _STRUCT:
        return parser.struct_members[_signature(parser, data, STRUCT)]
    if tag == _ENUM:
        _signature(parser, data, ENUM)
        return 1
    return 2


@inner
def _scalar(parser: Record, data: np.ndarray, tag: int) -> float:
    if tag in (_FLOAT, _DOUBLE):
        return _real(parser, data, 4 if tag == _FLOAT else 8)
    if tag <= _TRUE:
        return 1.0 if tag == _TRUE else 0.0
    if tag in (_STRING, _BLOB):
        return float(_blob(parser, data))
    if tag == _BITMASK:
        _signature(parser, data, BITMASK)
    elif tag > _WIDE_STRING:
        _stop(parser, BAD_VALUE)
    number = _uint(parser, data)
    while tag == _WIDE_STRING and number and parser.status == OK:
        _uint(parser, data)
        number -= 1
    return float(-number if tag == _NEGATIVE else number)


@inner
def _value(parser: Record, data: np.ndarray) -> None:
    """Flattening needs only a count of the values still due, so nesting costs nothing."""
    due = 1
    while due and parser.status == OK:
        due -= 1
        tag = _uint(parser, data)
        if tag in (_ENUM, _ARRAY, _STRUCT, _REPR):
            due += _members(parser, data, tag)
        else:
            parser.values[parser.value_count] = _scalar(parser, data, tag)
            parser.value_count += 1
        if parser.value_count + due >= MAX_VALUES:
            _stop(parser, FULL)


@inner
def _details(parser: Record, data: np.ndarray) -> None:
    while parser.status == OK:
        detail = _uint(parser, data)
        if detail == _END:
            break
        number = 0 if detail == _RETURN else _uint(parser, data)
        if detail <= _RETURN:
            _value(parser, data)
        elif detail == _FLAGS:
            parser.flags |= number
        elif detail == _BACKTRACE:
            while number and parser.status == OK:
                frame = _signature(parser, data, FRAME)
                if parser.depth < STACK_DEPTH:
                    parser.frames[parser.depth] = frame
                    parser.depth += 1
                number -= 1
        elif detail != _THREAD:
            _stop(parser, BAD_DETAIL)


@inner
def _stack_number(parser: Record) -> int:
    key = 0
    for level in range(parser.depth):
        key = (key + parser.frames[level] + 1) * 0x2545F4914F6CDD1D
    number = number_of(parser.stack_numbers, key, parser.depth > 0)
    if number > parser.stack_count:
        parser.stack_count = number
        for level in range(STACK_DEPTH):
            parser.stack_frames[number, level] = parser.frames[level] if level < parser.depth else -1
    return number


@inner
def _event(parser: Record, data: np.ndarray, last: bool) -> None:
    """A call with the return that follows it, or a return that came late."""
    event, kept = _uint(parser, data), parser.value_count
    if event > _LEAVE:
        _stop(parser, BAD_EVENT)
    _uint(parser, data)  # the thread that enters, or the call that returns
    parser.depth = parser.flags = 0
    function = _signature(parser, data, FUNCTION) if event == _ENTER else 0
    _details(parser, data)
    if event != _ENTER:
        parser.value_count = kept
        return
    returning, after = read_uint(data, parser.at + 1)
    if after > len(data):
        if not last:
            _stop(parser, NEEDS_BYTES)
    elif data[parser.at] == _LEAVE and returning == parser.call_number:
        parser.at = after
        _details(parser, data)
    if parser.status == OK:
        row = parser.call_count
        parser.functions[row], parser.fake[row] = function, parser.flags & _FAKE
        parser.stacks[row] = _stack_number(parser) if parser.depth else 0
        parser.value_starts[row + 1] = parser.value_count
        parser.call_count += 1
        parser.call_number += 1


@kernel
def parse(parser: Record, data: np.ndarray, last: bool) -> None:
    """Fill the columns with whole calls from `parser.at`. `last` says that no bytes follow the data."""
    parser.status = parser.call_count = parser.value_count = parser.blob_count = parser.definition_count = 0
    while parser.status == OK:
        at, values, blobs, definitions = parser.at, parser.value_count, parser.blob_count, parser.definition_count
        _event(parser, data, last)
        if parser.status != OK:
            parser.at, parser.value_count, parser.blob_count, parser.definition_count = at, values, blobs, definitions
        elif parser.call_count == BATCH_CALLS:
            parser.status = FULL
