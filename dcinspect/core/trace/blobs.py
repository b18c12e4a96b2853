"""How kernels read a trace's blobs, in place: a table of their addresses, and reads at any alignment."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numba
import numpy as np
from numba.extending import intrinsic

from dcinspect.core.jit import array_view, i64, inlined, inner
from dcinspect.core.trace.trace import Chunk, Trace


class BlobTable:
    """`rows` has each blob's number, address and size, by number. It is valid while this object lives."""

    def __init__(self, blobs: Mapping[int, np.ndarray]) -> None:
        self.blobs = {number: np.ascontiguousarray(blobs[number]) for number in sorted(blobs)}
        rows = [(number, data.__array_interface__["data"][0], data.nbytes) for number, data in self.blobs.items()]
        self.rows = np.array(rows, np.int64).reshape(-1, 3)
        self.extends: BlobTable | None = None

    @classmethod
    def of(cls, trace: Trace, calls: Chunk, others: set[int]) -> BlobTable:
        """The blobs that some calls point to, and those numbered in `others`."""
        numbers = others.union(np.unique(calls.args[calls.pointer_words]).tolist())
        return cls({number: trace.storage.blob(number) for number in numbers})

    def with_blobs(self, later: Mapping[int, np.ndarray]) -> BlobTable:
        """This table and some blobs with higher numbers than any in it."""
        if not later:
            return self
        table = BlobTable(later)
        table.rows = np.concatenate([self.rows[self.rows[:, 0] < min(later)], table.rows])
        table.extends = self
        return table


@intrinsic
def _pointer(typing_context: Any, address: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.inttoptr(arguments[0], context.get_value_type(signature.return_type))

    return numba.types.CPointer(numba.uint8)(numba.int64), generate


@array_view
def blob_bytes(rows: np.ndarray, number: int, offset: int) -> np.ndarray:
    """A blob's bytes from `offset` on; none if the table lacks it. For kernels only."""
    low, high = 0, len(rows)
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if rows[middle, 0] < number else (low, middle)
    address, size = 0, 0
    if low < len(rows) and rows[low, 0] == number and offset < rows[low, 2]:
        address, size = rows[low, 1] + offset, rows[low, 2] - offset
    return numba.carray(_pointer(address), size)


@inlined
def read_unsigned(data: np.ndarray, at: int, size: int) -> int:
    """A little-endian number of 1, 2 or 4 bytes. The caller checks the range."""
    first = np.uint64(at)  # Unsigned indices skip numba's wrap-around, so the loads merge into one.
    if size == 1:
        return i64(data[first])
    low = i64(data[first]) | i64(data[first + np.uint64(1)]) << 8
    if size == 2:
        return low
    return low | i64(data[first + np.uint64(2)]) << 16 | i64(data[first + np.uint64(3)]) << 24


@inner
def read_double(data: np.ndarray, at: int) -> Any:
    return np.int64(read_unsigned(data, at, 4) | read_unsigned(data, at + 4, 4) << 32).view(np.float64)
