"""A hash table for kernels, which numbers integer keys 1, 2, ... in the order that they first come.

It is an array of (key, number) rows, whose last row holds the hash's multiplier and the number of keys.
"""

from __future__ import annotations

import secrets

import numpy as np

from dcinspect.core.jit import inner

_KEY, _NUMBER = 0, 1
_MULTIPLIER, _COUNT = 0, 1


def table_field(name: str, capacity: int) -> tuple[str, str, tuple[int, int]]:
    """A record's field for a table that gives out numbers below `capacity`, a power of two."""
    return name, "i8", (2 * capacity + 1, 2)


def prepare(table: np.ndarray) -> None:
    """Make a table of zeros ready. The hash is random, so that no file can choose keys that collide."""
    table[-1, _MULTIPLIER] = secrets.randbits(63) | 1


@inner
def number_of(table: np.ndarray, key: int, add: bool) -> int:
    """A key's number, or 0 if it has none and none may be added."""
    last = len(table) - 1
    mixed = key * table[last, _MULTIPLIER]
    row = ((mixed ^ (mixed >> 32)) * table[last, _MULTIPLIER] >> 40) & (last - 1)
    while table[row, _NUMBER] and table[row, _KEY] != key:
        row = (row + 1) & (last - 1)
    if not table[row, _NUMBER] and add and table[last, _COUNT] + 1 < last // 2:
        table[last, _COUNT] += 1
        table[row, _KEY], table[row, _NUMBER] = key, table[last, _COUNT]
    return table[row, _NUMBER]
