"""The counters of every frame, as far as they have been counted."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from dcinspect.core.counters import COUNTERS
from dcinspect.core.pvr2.memory import Usage, measure_each
from dcinspect.core.pvr2.ta import Box, tile_columns
from dcinspect.core.replay.runner import Runner, SentScene, named_counters
from dcinspect.core.threads import in_background

_USAGE = ("parameter_bytes", "overflow_blocks")
_COLUMNS = {name: column for column, name in enumerate(COUNTERS)}
_BATCH_RECORDS = 1 << 15
"""Enough to be worth a thread, and few enough to stay in the processor's cache."""


def usage_counters(usages: list[Usage]) -> dict[str, int]:
    return {name: max(getattr(usage, name) for usage in usages) for name in _USAGE}


class _Batch:
    """Copies of some scenes, to be measured together."""

    def __init__(self, records: int, columns: int) -> None:
        self.ta, self.columns, self.used = np.empty((records, 8), np.uint32), columns, 0
        self.frames: list[int] = []
        self.stops: list[int] = []
        self.clips: list[Box] = []

    def takes(self, scene: SentScene) -> bool:
        return self.used + len(scene.ta) <= len(self.ta) and tile_columns(scene.registers) == self.columns

    def add(self, frame: int, scene: SentScene) -> None:
        start, self.used = self.used, self.used + len(scene.ta)
        self.ta[start : self.used] = scene.ta
        self.frames.append(frame)
        self.stops.append(self.used)
        self.clips.append(scene.registers.user_clip)

    def measure(self) -> tuple[list[int], tuple[np.ndarray, ...]]:
        return self.frames, measure_each(self.ta, self.stops, self.clips, self.columns)


class CounterTable:
    """A row for each frame and a column for each of COUNTERS. Scenes are measured while later frames run."""

    def __init__(self) -> None:
        self.rows = np.zeros((0, len(COUNTERS)), np.int64)
        self.done = 0
        self._tallies: list[bytes] = []
        """Of the frames after those that are `done`."""
        self._batch: _Batch | None = None
        self._measured: Callable[[], tuple[list[int], tuple[np.ndarray, ...]]] | None = None

    def reserve(self, frames: int) -> None:
        if frames > len(self.rows):
            self.rows = np.concatenate([self.rows, np.zeros((frames - len(self.rows), len(COUNTERS)), np.int64)])

    def count(self, runner: Runner, frame: int) -> None:
        runner.run(frame, lambda scene: self._add_scene(frame, scene))
        self._tallies.append(runner.tally())

    def finish(self) -> None:
        """Fill in the rows of the frames that have run."""
        self._start_measuring()
        self._take_measures()
        rows = self.rows[self.done : self.done + len(self._tallies)]
        for name, values in named_counters(self._tallies).items():
            rows[:, _COLUMNS[name]] = values
        self.done, self._tallies = self.done + len(rows), []

    def _add_scene(self, frame: int, scene: SentScene) -> None:
        if self._batch is None or not self._batch.takes(scene):
            self._start_measuring()
            self._batch = _Batch(max(_BATCH_RECORDS, len(scene.ta)), tile_columns(scene.registers))
        self._batch.add(frame, scene)

    def _start_measuring(self) -> None:
        if self._batch:
            self._take_measures()
            self._measured, self._batch = in_background(self._batch.measure), None

    def _take_measures(self) -> None:
        if self._measured:
            (frames, measures), self._measured = self._measured(), None
            for name, values in zip(_USAGE, measures, strict=True):
                np.maximum.at(self.rows[:, _COLUMNS[name]], frames, values)
