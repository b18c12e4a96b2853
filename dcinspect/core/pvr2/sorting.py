"""Sorts a stack of fragments by depth, each of a vector's lanes on its own. A fragment is three vectors."""

from __future__ import annotations

import numpy as np

from dcinspect.core.jit import i64, inlined, inner
from dcinspect.core.simd import F32x8, I32x8, U32x8, Vector, bits_of, load, select, store

STACK_DEPTH, STACK_KEY, STACK_COLOR = range(3)
_GAPS = (4071, 1577, 701, 301, 132, 57, 23, 10, 4, 1)
"""Of the Shell sort."""
_NEARLY_SORTED = 4
"""Exchanges for each fragment that a plain insertion sort may make before the Shell sort takes over."""


@inlined
def _exchange(stack: np.ndarray, first: int, second: int, mask: Vector) -> None:
    for field in range(3):
        a, b = load(U32x8, stack, 3 * first + field), load(U32x8, stack, 3 * second + field)
        store(stack, 3 * first + field, select(mask, b, a))
        store(stack, 3 * second + field, select(mask, a, b))


@inner
def _insert_each(stack: np.ndarray, count: int, gap: int, exchanges: int) -> bool:
    """An insertion sort of the fragments that are `gap` apart. It gives up after about this many exchanges."""
    for newest in range(gap, count):
        later = newest
        while later >= gap:
            earlier = later - gap
            depth, other = load(F32x8, stack, 3 * later + STACK_DEPTH), load(F32x8, stack, 3 * earlier + STACK_DEPTH)
            sent_later = load(I32x8, stack, 3 * later + STACK_KEY) > load(I32x8, stack, 3 * earlier + STACK_KEY)
            misplaced = (depth > other) | (depth == other) & sent_later
            if not bits_of(misplaced):
                break
            _exchange(stack, earlier, later, misplaced)
            later, exchanges = earlier, exchanges - 1
        if exchanges < 0:
            return False
    return True


@inlined
def sort_stack(stack: np.ndarray, count: int) -> None:
    """The nearest first, and of two as near, the one with the greater key."""
    if not _insert_each(stack, count, i64(1), _NEARLY_SORTED * count):
        for gap in _GAPS:
            _insert_each(stack, count, gap, count * count)
