"""The counters of every frame, as far as they have been counted."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

import numpy as np

from dcinspect.core.counters import COUNTERS
from dcinspect.core.pvr2.memory import Usage, measure
from dcinspect.core.replay.runner import Runner, SentScene
from dcinspect.core.threads import in_background

_WORTH_A_THREAD = 2000
"""Records in a scene."""


def usage_counters(usages: list[Usage]) -> dict[str, int]:
    return {name: max(getattr(usage, name) for usage in usages) for name in ("parameter_bytes", "overflow_blocks")}


class CounterTable:
    """A row for each frame and a column for each of COUNTERS. A frame's memory is measured while the next one runs."""

    def __init__(self) -> None:
        self.rows = np.zeros((0, len(COUNTERS)), np.int64)
        self.done = 0
        self._waiting: tuple[dict[str, int], list[Callable[[], Usage]]] | None = None

    def reserve(self, frames: int) -> None:
        if frames > len(self.rows):
            self.rows = np.concatenate([self.rows, np.zeros((frames - len(self.rows), len(COUNTERS)), np.int64)])

    def count(self, runner: Runner, frame: int) -> None:
        usages: list[Callable[[], Usage]] = []

        def start_measuring(scene: SentScene) -> None:
            work = partial(measure, scene.ta.copy(), scene.registers)
            usages.append(in_background(work) if len(scene.ta) > _WORTH_A_THREAD else work)

        runner.run(frame, start_measuring)
        self.finish()
        self._waiting = runner.counters(), usages

    def finish(self) -> None:
        """Fill in the row of the last frame run."""
        if self._waiting:
            (counters, usages), self._waiting = self._waiting, None
            counters |= usage_counters([usage() for usage in usages])
            self.rows[self.done] = [counters[name] for name in COUNTERS]
            self.done += 1
