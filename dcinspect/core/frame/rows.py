"""Sequences whose objects are made on demand."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TypeVar, overload

import numpy as np

from dcinspect.core.trace.call import Call, groups_of
from dcinspect.core.trace.trace import Chunk, Trace

Row = TypeVar("Row")
_MOST_DEPTH = 32


class Rows(Sequence[Row]):
    """An object for each row of `table`."""

    def __init__(self, table: np.ndarray, make: Callable[[int], Row]) -> None:
        self.table, self._make = table, make

    def __len__(self) -> int:
        return len(self.table)

    @overload
    def __getitem__(self, index: int) -> Row: ...
    @overload
    def __getitem__(self, index: slice) -> list[Row]: ...
    def __getitem__(self, index: int | slice) -> Row | list[Row]:
        rows = range(len(self))
        return list(map(self._make, rows[index])) if isinstance(index, slice) else self._make(rows[index])

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and list(self) == list(other)

    def __repr__(self) -> str:
        return repr(self[:8])[:-1] + (f", ... {len(self):,} in all]" if len(self) > 8 else "]")


class Calls(Rows[Call]):
    """A frame's calls. `chunk` has their columns, and `groups` their push and pop pairs."""

    def __init__(self, trace: Trace, first: int, chunk: Chunk) -> None:
        super().__init__(chunk.ops, lambda index: Call(trace, first + index))
        self.first, self.chunk = first, chunk

    @cached_property
    def groups(self) -> np.ndarray:
        return groups_of(self.chunk)

    def group_of(self, calls: np.ndarray) -> np.ndarray:
        """For trace-wide call numbers, the index in `groups` of the innermost one around each, or -1."""
        positions, found = calls - self.first, np.full(len(calls), -1)
        for depth in np.unique(self.groups["depth"])[:_MOST_DEPTH]:
            level = np.flatnonzero(self.groups["depth"] == depth)
            around = level[np.searchsorted(self.groups["start"][level], positions, "right") - 1]
            inside = (self.groups["start"][around] <= positions) & (positions <= self.groups["stop"][around])
            found[inside] = around[inside]
        return found

    def helper_of(self, calls: np.ndarray) -> np.ndarray:
        """Likewise, that group's name as an index into the trace's strings, or -1."""
        return np.append(self.groups["name"], -1)[self.group_of(calls)]

    def column(self, values: np.ndarray, calls: np.ndarray, outside: int) -> np.ndarray:
        """A column of `chunk` at trace-wide call numbers, with `outside` for those of other frames."""
        positions = calls - self.first
        inside = (positions >= 0) & (positions < len(values))
        found = np.full(len(calls), outside)
        found[inside] = values[positions[inside]]
        return found
