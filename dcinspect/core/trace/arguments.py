"""Arguments between their Python values and a trace's words, and as text for people."""

from __future__ import annotations

import functools
import struct
from array import array
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np

from dcinspect.core import gl
from dcinspect.core.errors import InputError
from dcinspect.core.trace.table import BY_NAME, CALLS, CONFIG_FIELDS, CallSpec, Kind, Parameter


class Pointer(NamedTuple):
    """A place in one of a trace's blobs, which are numbered from 1. A NULL pointer is None."""

    blob: int
    offset: int = 0


class Sink(Protocol):
    """Where arguments that do not fit in words go."""

    def blob(self, data: bytes) -> Pointer: ...
    def text(self, text: str) -> int: ...


class Source(Protocol):
    @property
    def strings(self) -> Sequence[str]: ...
    def read(self, pointer: Pointer | None) -> np.ndarray: ...


_CODES = {Kind.INT: "i", Kind.FLOAT: "f", Kind.DOUBLE: "d", Kind.UBYTE: "B3x"}
_INDIRECT = (Kind.POINTER, Kind.IDS, Kind.TEXTURE, Kind.CONFIG, Kind.TEXT)
_COLORS = (gl.FOG_COLOR, gl.LIGHT_MODEL_AMBIENT, gl.AMBIENT, gl.DIFFUSE, gl.SPECULAR, gl.EMISSION)
_VECTOR_LENGTHS = dict.fromkeys(_COLORS, 4)
_VECTOR_LENGTHS |= {gl.AMBIENT_AND_DIFFUSE: 4, gl.POSITION: 4, gl.SPOT_DIRECTION: 3, gl.COLOR_INDEXES: 3}


def _layout(parameter: Parameter) -> str:
    code = _CODES.get(parameter.kind)
    return code * max(1, parameter.length) if code else "I" * parameter.words


_STRUCTS = [struct.Struct("<" + "".join(map(_layout, spec.parameters))) for spec in CALLS]
_SCALAR = [all(not p.length and p.kind not in _INDIRECT for p in spec.parameters) for spec in CALLS]


def vector_length(pname: int) -> int:
    """How many elements glLightfv and its like read for `pname`."""
    return _VECTOR_LENGTHS.get(pname, 1)


def pack(spec: CallSpec, values: Sequence[Any], sink: Sink) -> bytes:
    """A call's argument words. A pointer is a `Pointer`, None or the bytes themselves; a texture is its id."""
    if _SCALAR[spec.opcode]:
        try:
            return _STRUCTS[spec.opcode].pack(*values)
        except (struct.error, OverflowError):
            pass  # The slow way converts as C would, or names the argument at fault.
    if len(values) != len(spec.parameters):
        names = ", ".join(parameter.name for parameter in spec.parameters)
        raise InputError(f"{spec.name}({names}) takes {len(spec.parameters)} arguments, not {len(values)}")
    flat = []
    for parameter, value in zip(spec.parameters, values, strict=True):
        try:
            flat += _flatten(parameter, value, sink)
        except (TypeError, ValueError, OverflowError) as error:
            raise InputError(f"{spec.name}: {parameter.name} {error}, not {repr(value)[:60]}") from None
    return _STRUCTS[spec.opcode].pack(*flat)


@functools.cache
def run_layout(names: tuple[str, ...]) -> tuple[array[int], struct.Struct]:
    """The opcodes of consecutive calls that take only numbers, and the layout of all their arguments."""
    opcodes = array("H", [BY_NAME[name].opcode for name in names])
    return opcodes, struct.Struct("<" + "".join(_STRUCTS[opcode].format[1:] for opcode in opcodes))


def _flatten(parameter: Parameter, value: Any, sink: Sink) -> list[Any]:
    kind = parameter.kind
    if kind is Kind.TEXT:
        if not isinstance(value, str):
            raise TypeError("must be text")
        return [sink.text(value)]
    if kind is Kind.CONFIG:
        if not isinstance(value, Mapping) or not value.keys() <= CONFIG_FIELDS.keys():
            raise TypeError(f"must be an object with the fields {', '.join(CONFIG_FIELDS)}")
        return [_number(Kind.UINT, value.get(field, default)) for field, default in CONFIG_FIELDS.items()]
    if kind is Kind.IDS and value is not None and not isinstance(value, Pointer):
        return list(sink.blob(np.array([_number(Kind.UINT, item) for item in _items(value)], "<u4").tobytes()))
    if kind in (Kind.POINTER, Kind.IDS):
        if isinstance(value, bytes | bytearray | memoryview | np.ndarray):
            value = sink.blob(value.tobytes() if isinstance(value, np.ndarray) else bytes(value))
        if value is not None and not isinstance(value, Pointer):
            raise TypeError("must be a pointer to data, or null")
        return list(value or (0, 0))
    if kind is Kind.TEXTURE:
        return [_number(Kind.UINT, value or 0)]
    if not parameter.length:
        return [_number(kind, value)]
    items = [_number(kind, item) for item in _items(value)]
    if not (1 if parameter.padded else parameter.length) <= len(items) <= parameter.length:
        raise ValueError(f"must have {'1 to ' * parameter.padded}{parameter.length} elements")
    return items + [0] * (parameter.length - len(items))


def _items(value: Any) -> Sequence[Any]:
    if isinstance(value, np.ndarray):
        return value.ravel().tolist()
    if not isinstance(value, list | tuple):
        raise TypeError("must be an array")
    return value


def _number(kind: Kind, value: Any) -> float:
    if not isinstance(value, int | float | np.number | np.bool_):
        raise TypeError("must be a number")
    if kind is Kind.DOUBLE:
        return float(value)
    if kind is Kind.FLOAT:
        with np.errstate(over="ignore"):
            return float(np.float32(value))
    low, high = (0, 255) if kind is Kind.UBYTE else (-(2**31), 2**32 - 1)
    if not low <= value <= high or value != int(value):
        raise ValueError(f"must be a whole number from {low} to {high}")
    word = int(value) & 0xFFFFFFFF
    return word - (word >> 31 << 32) if kind is Kind.INT else word


def unpack(spec: CallSpec, words: np.ndarray, source: Source) -> tuple[Any, ...]:
    """The inverse of `pack`. Arrays come back as tuples."""
    flat = _STRUCTS[spec.opcode].unpack(words.tobytes())
    if _SCALAR[spec.opcode]:
        return flat
    values: list[Any] = []
    position = 0
    for parameter in spec.parameters:
        count = 1 if parameter.kind is Kind.DOUBLE else parameter.words
        values.append(_rebuild(parameter, flat[position : position + count], values, source))
        position += count
    return tuple(values)


def _rebuild(parameter: Parameter, items: tuple[Any, ...], earlier: list[Any], source: Source) -> Any:
    kind = parameter.kind
    if kind is Kind.TEXT:
        return source.strings[items[0]] if items[0] < len(source.strings) else ""
    if kind is Kind.CONFIG:
        return dict(zip(CONFIG_FIELDS, items, strict=True))
    if kind in (Kind.POINTER, Kind.IDS):
        pointer = Pointer(*items) if items[0] else None
        if kind is Kind.POINTER:
            return pointer
        data = source.read(pointer)
        return tuple(data[: 4 * min(max(earlier[-1], 0), len(data) // 4)].view("<u4").tolist())
    if parameter.padded:
        return items[: vector_length(earlier[-1])]
    return items if parameter.length else items[0]


_CONSTANTS = [(name, value) for name, value in vars(gl).items() if name.isupper()]
_CLEAR_BITS = {value: f"GL_{name}" for name, value in _CONSTANTS if name.endswith("_BIT")}
_MODES = {value: f"GL_{name}" for name, value in _CONSTANTS[: gl.POLYGON + 1]}
_ENUMS = {value: f"GL_{name}" for name, value in _CONSTANTS if value > gl.POLYGON and not name.endswith("_BIT")}


def enum_name(value: int, kind: Kind = Kind.ENUM) -> str:
    """An enumerant's name, such as GL_BLEND, or its number where it has none."""
    if kind is Kind.MASK and value and not value & ~sum(_CLEAR_BITS):
        return " | ".join(name for bit, name in _CLEAR_BITS.items() if value & bit)
    small = {Kind.MODE: _MODES, Kind.FACTOR: {gl.ZERO: "GL_ZERO", gl.ONE: "GL_ONE"}}.get(kind, {})
    return small.get(value) or _ENUMS.get(value) or (f"0x{value:04X}" if value > 9 else str(value))


def describe(parameter: Parameter, value: Any) -> str:
    """One argument as a C programmer would write it."""
    kind = parameter.kind
    if kind is Kind.POINTER:
        return "NULL" if value is None else f"blob {value.blob}" + (f" + {value.offset}" if value.offset else "")
    if isinstance(value, tuple):
        return "{" + ", ".join(describe(parameter, item) if parameter.length else str(item) for item in value) + "}"
    if kind is Kind.CONFIG:
        return "{" + ", ".join(f".{field} = {item}" for field, item in value.items()) + "}"
    if kind is Kind.TEXTURE:
        return f"texture {value}" if value else "NULL"
    if kind is Kind.TEXT:
        return f'"{value}"'
    if kind in (Kind.FLOAT, Kind.DOUBLE):
        return f"{value:g}"
    holds_enum = parameter.name in ("param", "size") and value in _ENUMS
    return (
        enum_name(value, kind) if holds_enum or kind in (Kind.ENUM, Kind.MODE, Kind.FACTOR, Kind.MASK) else str(value)
    )
