"""The fast way through a call log: a kernel that reads the lines whose arguments are plain numbers.

It matches each line against its call's template, such as `["glVertex2f",<float>,<float>]`. It reports no errors: a
line that it is not sure of, or a number that it could round wrongly, is left for the JSON parser.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from dcinspect.core.jit import inner, kernel
from dcinspect.core.trace.table import CALLS, WORDS, CallSpec, Kind

_END, _FLOAT, _DOUBLE, _INTEGER, _BYTE = range(5)
"""What a template holds besides literal characters."""
_SLOTS = {Kind.FLOAT: _FLOAT, Kind.DOUBLE: _DOUBLE, Kind.UBYTE: _BYTE} | dict.fromkeys(
    (Kind.ENUM, Kind.MODE, Kind.FACTOR, Kind.MASK, Kind.BOOL, Kind.INT, Kind.UINT), _INTEGER
)
_LINE_FEED, _RETURN, _SPACE, _QUOTE, _COMMA, _MINUS, _PLUS, _POINT, _ZERO, _NINE, _SMALL_E, _BIG_E = b'\n\r ",-+.09eE'
_NAME_START = len('["')
_TABLE_SIZE, _TEMPLATE_BYTES = 2048, 160
_NO_MATCH = -1
_MAX_MANTISSA, _EXACT_MANTISSA, _EXACT_POWER = 10**17, 1 << 53, 22
_POWERS = np.array([float(10**power) for power in range(64)])
_SLACK = 1e-15
"""More than the error of three roundings to a double."""


class Scan(NamedTuple):
    ends: np.ndarray
    """The position of each line's line feed."""
    sizes: np.ndarray
    """The words of each line's record, or 0 for a line that is left for the parser."""
    words: np.ndarray
    """The records end to end: an opcode, then the arguments."""


@inner
def _mix(hashed: int, letter: int) -> int:
    return (hashed * 31 + letter) % _TABLE_SIZE


def _template(spec: CallSpec) -> bytes:
    slots = [b",".join([bytes([_SLOTS[p.kind]])] * max(p.length, 1)) for p in spec.parameters]
    arguments = [b",[%b]" % slot if p.length else b"," + slot for slot, p in zip(slots, spec.parameters, strict=True)]
    return b'["%b"%b]' % (spec.name.encode(), b"".join(arguments))


def _hash_table() -> tuple[np.ndarray, np.ndarray]:
    """Templates and their opcodes by the hash of their names; one that collides takes the next free row."""
    templates, opcodes = np.zeros((_TABLE_SIZE + len(CALLS), _TEMPLATE_BYTES), np.uint8), np.zeros(_TABLE_SIZE * 2, int)
    for spec in CALLS:
        if all(parameter.kind in _SLOTS for parameter in spec.parameters):
            row, template = 0, _template(spec)
            for letter in spec.name.encode():
                row = _mix(row, letter)
            while templates[row, 0] != _END:
                row += 1
            templates[row, : len(template) + 1], opcodes[row] = [*template, _END], spec.opcode
    return templates, opcodes


_TEMPLATES, _OPCODES = _hash_table()


def scan(text: bytes) -> Scan:
    """`text` is whole lines, each with its line feed, which is what keeps the kernel inside it."""
    assert text.endswith(b"\n")
    lines, longest = text.count(b"\n"), int(WORDS.max()) + 1
    ends, sizes = np.empty(lines, np.int32), np.empty(lines, np.int32)
    words = np.empty(min(len(text), lines * longest) + longest, np.uint32)
    used = _scan(np.frombuffer(text, np.uint8), _TEMPLATES, _OPCODES, ends, sizes, words)
    return Scan(ends, sizes, words[:used])


@kernel
def _scan(
    text: np.ndarray, templates: np.ndarray, opcodes: np.ndarray, ends: np.ndarray, sizes: np.ndarray, words: np.ndarray
) -> int:
    start = used = 0
    for line in range(len(ends)):
        end, row, named = start, 0, False
        while text[end] != _LINE_FEED:
            if not named and end >= start + _NAME_START:
                named = text[end] == _QUOTE
                row = row if named else _mix(row, text[end])
            end += 1
        size = _NO_MATCH
        while size == _NO_MATCH and templates[row, 0] != _END:
            words[used] = opcodes[row]
            size = _match(text, start, templates[row], words[used:])
            row += 1
        ends[line], sizes[line] = end, max(size, 0)
        start, used = end + 1, used + sizes[line]
    return used


@inner
def _match(text: np.ndarray, position: int, template: np.ndarray, record: np.ndarray) -> int:
    """Read a line's arguments into `record`, after its opcode, and return the record's size."""
    size = 1
    for expected in template:
        if expected == _END:
            break
        if expected <= _BYTE:
            position = _number(text, position, expected, record[size:])
            if position == _NO_MATCH:
                return _NO_MATCH
            size += 2 if expected == _DOUBLE else 1
        elif text[position] == expected:
            position += 2 if expected == _COMMA and text[position + 1] == _SPACE else 1
        else:
            return _NO_MATCH
    while text[position] == _RETURN:
        position += 1
    return size if text[position] == _LINE_FEED else _NO_MATCH


@inner
def _digits(text: np.ndarray, position: int, value: int) -> tuple[int, int]:
    """Append digits to `value` while it has room. One that is left over then fails to match the template."""
    while _ZERO <= text[position] <= _NINE and value < _MAX_MANTISSA:
        value = 10 * value + (np.int64(text[position]) - _ZERO)  # type: ignore[assignment]
        position += 1
    return position, value


@inner
def _number(text: np.ndarray, position: int, slot: int, out: np.ndarray) -> int:
    """Read a JSON number into `out`, and return the position after it."""
    negative = text[position] == _MINUS
    first = position + negative
    position, mantissa = _digits(text, first, 0)
    if position == first or (text[first] == _ZERO and position > first + 1):
        return _NO_MATCH
    if slot >= _INTEGER:
        value = -mantissa if negative else mantissa
        out[0] = value & 0xFFFFFFFF
        fits = 0 <= value <= 255 if slot == _BYTE else -(1 << 31) <= value < 1 << 32
        return position if fits else _NO_MATCH
    power = 0
    if text[position] == _POINT:
        first = position + 1
        position, mantissa = _digits(text, first, mantissa)
        power = first - position
    if position > first and (text[position] == _SMALL_E or text[position] == _BIG_E):
        sign = text[position + 1]
        first = position + 1 + (sign in (_MINUS, _PLUS))
        position, exponent = _digits(text, first, 0)
        power += -exponent if sign == _MINUS else exponent
    return position if position > first and _store_float(negative, mantissa, power, slot, out) else _NO_MATCH


@inner
def _store_float(negative: bool, mantissa: int, power: int, slot: int, out: np.ndarray) -> bool:
    """Store mantissa x 10^power, and return whether it is certain to be what the JSON parser would give."""
    if abs(power) >= len(_POWERS):
        return False
    value = mantissa * _POWERS[power] if power >= 0 else mantissa / _POWERS[-power]
    value = -value if negative else value
    exact = mantissa <= _EXACT_MANTISSA and abs(power) <= _EXACT_POWER
    if slot == _DOUBLE:
        bits = np.float64(value).view(np.int64)
        out[0], out[1] = bits & 0xFFFFFFFF, (bits >> 32) & 0xFFFFFFFF
        return exact
    out[0] = np.float32(value).view(np.uint32)
    return exact or np.float32(value * (1 - _SLACK)) == np.float32(value * (1 + _SLACK))
