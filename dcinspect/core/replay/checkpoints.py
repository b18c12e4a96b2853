"""Saved states at the starts of frames, spaced by replay time so that any frame is quick to reach."""

from __future__ import annotations

import threading
import time
from bisect import bisect_right, insort
from collections.abc import Callable
from typing import Generic, TypeVar

from dcinspect.core.cache import MIB
from dcinspect.core.progress import Progress

Saved = TypeVar("Saved")
_CHECKPOINT_BYTES = 96 * MIB
_CHECKPOINT_OVERHEAD = 1024
_FIRST_SPACING = 0.002
"""The seconds of replay between checkpoints, until they outgrow their budget."""
_PROGRESS_SECONDS = 0.03


class Checkpoints(Generic[Saved]):
    """Past their budget, every other one goes and their spacing doubles. Any thread may use them."""

    def __init__(self, first: Saved, bytes_beyond: Callable[[Saved, Saved], int]) -> None:
        self._frames, self._saved, self._bytes_beyond = [0], {0: first}, bytes_beyond
        self._bytes, self._lock = 0, threading.Lock()
        self.spacing = _FIRST_SPACING

    def nearest(self, frame: int) -> tuple[int, Saved]:
        with self._lock:
            found = self._frames[bisect_right(self._frames, frame) - 1]
            return found, self._saved[found]

    def _size(self, position: int) -> int:
        saved, before = (self._saved[self._frames[at]] for at in (position, position - 1))
        return _CHECKPOINT_OVERHEAD + self._bytes_beyond(saved, before)

    def add(self, frame: int, checkpoint: Saved) -> None:
        with self._lock:
            if frame in self._saved:
                return
            self._saved[frame] = checkpoint
            insort(self._frames, frame)
            self._bytes += self._size(bisect_right(self._frames, frame) - 1)
            if self._bytes > _CHECKPOINT_BYTES:
                self._frames = self._frames[::2]
                self._saved = {kept: self._saved[kept] for kept in self._frames}
                self._bytes = sum(map(self._size, range(1, len(self._frames))))
                self.spacing *= 2

    def advance(
        self, frames: range, run: Callable[[int], object], save: Callable[[], Saved], progress: Progress
    ) -> None:
        """Run each of `frames`, and keep what `save` gives from time to time and after the last."""
        saved = reported = time.perf_counter()
        for frame in frames:
            run(frame)
            now = time.perf_counter()
            if now - saved > self.spacing or frame == frames[-1]:
                self.add(frame + 1, save())
                saved = time.perf_counter()
            if now - reported > _PROGRESS_SECONDS:
                reported = now
                progress(frame + 1 - frames.start, len(frames))
