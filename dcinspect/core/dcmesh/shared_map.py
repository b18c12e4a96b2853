"""An immutable map of integers whose changed copies share nearly all their storage, so checkpoints stay cheap."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Generic, TypeVar

Value = TypeVar("Value")
_BUCKETS = 251


@dataclass(frozen=True)
class SharedMap(Generic[Value]):
    _buckets: tuple[dict[int, Value], ...] = ({},) * _BUCKETS

    def get(self, key: int) -> Value | None:
        return self._buckets[key % _BUCKETS].get(key)

    def set(self, key: int, value: Value | None) -> SharedMap[Value]:
        """A copy in which `key` has `value`, or is absent for None."""
        slot = key % _BUCKETS
        bucket = dict(self._buckets[slot])
        if value is None:
            bucket.pop(key, None)
        else:
            bucket[key] = value
        return SharedMap((*self._buckets[:slot], bucket, *self._buckets[slot + 1 :]))

    def values(self) -> Iterator[Value]:
        return (value for bucket in self._buckets for value in bucket.values())
