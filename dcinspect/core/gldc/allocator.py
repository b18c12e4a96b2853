"""GLdc's texture memory allocator (alloc.c), to the address, as an immutable value."""

from __future__ import annotations

from bisect import bisect_right
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from dcinspect.core.gldc.memory_map import BLOCK, Region

UNIT = 256
_UNITS_IN_BLOCK = BLOCK // UNIT
_DEFRAGMENT_ROUNDS = 5


class Allocation(NamedTuple):
    address: int
    size: int


class Move(NamedTuple):
    source: int
    destination: int
    size: int


def _units(size: int) -> int:
    return -(-size // UNIT)


def _first_fit(used: bytes | bytearray, size: int) -> int:
    """From 2 KiB, the first gap on a block boundary; below, the first within a block; failing that, any. Or -1."""
    if not 0 < _units(size) <= len(used):
        return -1
    gap = bytes(_units(size))
    position = unaligned = used.find(gap)
    while position >= 0:
        offset = position % _UNITS_IN_BLOCK
        if offset == 0 or offset + len(gap) <= _UNITS_IN_BLOCK:
            return position
        position = used.find(gap, position - offset + _UNITS_IN_BLOCK)
    return unaligned


@dataclass(frozen=True)
class Allocator:
    base: int
    used: bytes
    """A byte for each 256-byte unit."""
    allocations: tuple[Allocation, ...] = ()
    """Largest first, which is the order of defragmenting."""

    @classmethod
    def of(cls, pool: Region) -> Allocator:
        return cls(pool.address, bytes(pool.size // UNIT))

    @property
    def size(self) -> int:
        return UNIT * len(self.used)

    @cached_property
    def free_bytes(self) -> int:
        return UNIT * self.used.count(0)

    @property
    def largest_gap(self) -> int:
        return UNIT * max(map(len, self.used.split(b"\1")))

    def _marked(self, allocation: Allocation, mark: int) -> bytes:
        first, count = (allocation.address - self.base) // UNIT, _units(allocation.size)
        return self.used[:first] + bytes([mark]) * count + self.used[first + count :]

    def allocate(self, size: int) -> tuple[Allocator, int]:
        """The allocator afterwards and the address, which is 0 if nothing fits."""
        position = _first_fit(self.used, size)
        if position < 0:
            return self, 0
        new = Allocation(self.base + UNIT * position, size)
        at = bisect_right(self.allocations, -size, key=lambda allocation: -allocation.size)
        return Allocator(
            self.base, self._marked(new, 1), (*self.allocations[:at], new, *self.allocations[at:])
        ), new.address

    def real_overlap(self, size: int) -> int:
        """Where the real allocator would put `size` bytes if that is in use, or else 0.

        It leaves the last units of an allocation unmarked if that starts inside a block and crosses out of it.
        """
        marked = bytearray(self.used)
        for address, length in self.allocations:
            first, count = (address - self.base) // UNIT, _units(length)
            unmarked = max(first % _UNITS_IN_BLOCK + min(count, _UNITS_IN_BLOCK) - _UNITS_IN_BLOCK, 0)
            marked[first + count - unmarked : first + count] = bytes(unmarked)
        position = _first_fit(marked, size)
        return self.base + UNIT * position if position >= 0 and 1 in self.used[position:][: _units(size)] else 0

    def release(self, address: int) -> Allocator:
        released = next(allocation for allocation in self.allocations if allocation.address == address)
        return Allocator(self.base, self._marked(released, 0), tuple(a for a in self.allocations if a is not released))

    def defragment(self) -> tuple[Allocator, list[Move]]:
        """Move each allocation to its first fit if that is lower. None can slide over its own memory."""
        allocator, allocations, moves = self, list(self.allocations), list[Move]()
        for _ in range(_DEFRAGMENT_ROUNDS):
            moved_before = len(moves)
            for index, old in enumerate(allocations):
                address = self.base + UNIT * _first_fit(allocator.used, old.size)
                if self.base <= address < old.address:
                    allocations[index] = Allocation(address, old.size)
                    allocator = replace(allocator, used=allocator._marked(allocations[index], 1))
                    allocator = replace(allocator, used=allocator._marked(old, 0))
                    moves.append(Move(old.address, address, old.size))
            if len(moves) == moved_before:
                break
        return replace(allocator, allocations=tuple(allocations)), moves
