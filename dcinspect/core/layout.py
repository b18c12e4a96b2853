"""Structured records that kernels and Python both read by attribute, and the bit casts between their words."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from dcinspect.core.jit import i64, inlined, inner

f32: Any = np.float32
ZERO, HALF, ONE, BYTE_MAX = f32(0), f32(0.5), f32(1), f32(255)
"""A bare Python float would make a kernel's arithmetic 64-bit, and the console's is not."""
_INT_RANGE = f32(2**31)


def struct(**fields: Any) -> np.dtype[Any]:
    """A record type. A field is a dtype, or (dtype, length) for an array."""
    formats, offsets, end, widest = [np.dtype(field) for field in fields.values()], [], 0, 1
    for field in formats:  # numpy's own `align` loses the alignment of a nested `np.record`.
        alignment = math.gcd(field.base.itemsize, 8)
        offsets.append(end + -end % alignment)
        end, widest = offsets[-1] + field.itemsize, max(widest, alignment)
    layout = {"names": list(fields), "formats": formats, "offsets": offsets, "itemsize": end + -end % widest}
    return np.dtype((np.record, layout))


def fields_of(one: np.ndarray) -> Any:
    """A structured array of one element as an object, some ten times quicker than `np.record`.

    A number reads as a Python number. `.raw` is its bytes, and `.one` is what to give a kernel, since numpy spends
    tens of microseconds describing a bare record on each call.
    """
    plain = one.view(np.dtype((np.void, one.dtype)))
    members = {"__slots__": (), "one": plain, "record": plain[0], "raw": one.view(np.uint8), "names": one.dtype.names}
    for name in one.dtype.names or ():
        field = one[name]
        members[name] = field[0] if field.ndim > 1 else fields_of(field) if field.dtype.names else _number(field)
    return type("Fields", (), members)()


def _number(field: np.ndarray) -> property:
    return property(lambda _: field.item(), lambda _, value: field.__setitem__(0, value))


def read_only(array: np.ndarray) -> np.ndarray:
    """So that a kernel sees one type of array, and compiles once."""
    view = array.view()
    view.flags.writeable = False
    return view


@inlined
def unsigned(index: Any) -> Any:
    """An index that cannot be negative. It spares a hot loop numba's test for one that counts from the end."""
    return np.uint64(index)


@inner
def as_float(word: Any) -> Any:
    return np.uint32(word).view(np.float32)


@inner
def as_word(value: Any) -> Any:
    return np.float32(value).view(np.uint32)


@inner
def as_int(word: Any) -> Any:
    return i64(np.uint32(word).view(np.int32))


@inner
def as_double(words: np.ndarray, index: int) -> Any:
    """The `index`th of a call's double arguments."""
    return np.uint64(np.uint64(words[2 * index]) | np.uint64(words[2 * index + 1]) << np.uint64(32)).view(np.float64)


@inner
def truncate(value: Any) -> Any:
    """C's cast to int. NaN and what does not fit give 0, which is also the low byte that a PC gives."""
    return i64(value) if abs(value) < _INT_RANGE else i64(0)


@inner
def wrapped_byte(value: Any) -> Any:
    """A colour channel from 0..1, cast as glColor casts it: 1.5 wraps."""
    return truncate(value * BYTE_MAX) & 0xFF


@inner
def clamped_byte(value: Any) -> Any:
    """A colour channel from 0..255, clamped and truncated."""
    return i64(255) if value > BYTE_MAX else i64(value) if value > ZERO else i64(0)


@inner
def pack_argb(red: Any, green: Any, blue: Any, alpha: Any) -> Any:
    return np.uint32((alpha & 0xFF) << 24 | (red & 0xFF) << 16 | (green & 0xFF) << 8 | blue & 0xFF)


@inner
def channels(argb: Any) -> tuple[Any, Any, Any, Any]:
    """Red, green, blue and alpha as floats from 0 to 255."""
    return f32(argb >> 16 & 0xFF), f32(argb >> 8 & 0xFF), f32(argb & 0xFF), f32(argb >> 24 & 0xFF)
