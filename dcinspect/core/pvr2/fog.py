"""Table fog: how much of the fog colour a depth takes."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from dcinspect.core.jit import inlined, kernel
from dcinspect.core.pvr2.registers import FOG_ENTRIES, Registers
from dcinspect.core.pvr2.tile import LANES
from dcinspect.core.simd import (
    F32x8,
    U16x16,
    U32x8,
    Vector,
    bits_of,
    gather,
    lane_of,
    load,
    maximum,
    minimum,
    permute,
    store,
    view,
)

_UNDER_256 = float(np.nextafter(np.float32(256), np.float32(0)))
_ENTRY_SHIFT = 19
_MARGIN = LANES // 2
_ONE = int(np.float32(1).view(np.uint32))


def density_of(registers: Registers) -> float:
    """The density register as a number. KOS sets it to the distance at which the table ends."""
    exponent = (registers.fog_density + 128 & 255) - 128
    return (registers.fog_density >> 8 & 255) / 128 * 2.0**exponent


def table_of(registers: Registers) -> np.ndarray:
    """The table between margins, so that the eight entries around any one can be loaded at once."""
    table = np.zeros(FOG_ENTRIES + LANES, np.uint32)
    table[_MARGIN:][:FOG_ENTRIES] = registers.fog_table
    return table


def fog_amount(depth: ArrayLike, registers: Registers) -> np.ndarray:
    """The fog amount, from 0 to 255, at each depth (1/w). The result has the shape of `depth`."""
    depths = np.asarray(depth, np.float32)
    values = np.resize(depths, -(-depths.size // LANES) * LANES)
    _look_up(values, table_of(registers), density_of(registers))
    return values.view(np.uint32)[: depths.size].astype(np.uint8).reshape(depths.shape)


@kernel
def _look_up(values: np.ndarray, table: np.ndarray, density: float) -> None:
    for index in range(len(values) // LANES):
        depth = load(F32x8, values, index)
        store(values, index, amount_at(depth, table, density, entries_near(depth, table, density)))


@inlined
def _place(depth: Vector, density: float) -> Vector:
    """The table has 16 entries for each doubling of density times depth, so the float's own bits index it."""
    return view(U32x8, minimum(maximum(depth * density, 1), _UNDER_256)) - _ONE


@inlined
def entries_near(depth: Vector, table: np.ndarray, density: float) -> tuple[int, Vector]:
    """The number of the first lane's entry, and the eight entries around it."""
    number = lane_of(_place(depth, density) >> _ENTRY_SHIFT, 0)
    return number, load(U32x8, table.ctypes.data + 4 * number, 0)


@inlined
def amount_at(depth: Vector, table: np.ndarray, density: float, near: tuple[int, Vector]) -> Vector:
    """`near` is from `entries_near`, and saves reading the table if it was for about this depth."""
    place = _place(depth, density)
    numbers, fraction = (place >> _ENTRY_SHIFT) + _MARGIN, view(U16x16, place >> _ENTRY_SHIFT - 8 & 255)
    lanes = numbers - near[0]
    entries = gather(U32x8, table, numbers) if bits_of(lanes >= LANES) else permute(near[1], lanes)
    entry = view(U16x16, entries)
    return view(U32x8, (entry & 0xFF00) + ((entry & 255) - (entry >> 8)) * fraction >> 8)


@inlined
def apply_fog(colors: Vector, fog_colors: Vector, amount: Vector) -> Vector:
    """(colour * (256 - amount) + fog * amount) >> 8, with alpha kept."""
    pairs, fog = view(U16x16, colors), view(U16x16, fog_colors)
    low = (pairs << 8) + ((fog & 255) - (pairs & 255)) * view(U16x16, amount | amount << 16)
    high = (pairs & 0xFF00) + ((fog >> 8) - (pairs >> 8)) * view(U16x16, amount)
    return view(U32x8, low >> 8 | high & 0xFF00)
