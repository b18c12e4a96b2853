"""Limits that a user sets on a trace's counters and estimates."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from dcinspect.core.counters import COUNTERS, ESTIMATES
from dcinspect.core.progress import Progress, no_progress

if TYPE_CHECKING:
    from dcinspect.core.capture import Capture


class Budget(NamedTuple):
    name: str
    limit: float
    worst: float
    worst_frame: int
    broken_in: list[int]
    estimate: bool


def series(
    capture: Capture, names: Collection[str], frames: range, progress: Progress = no_progress
) -> dict[str, np.ndarray]:
    """The value of each counter or estimate in each of `frames`. `pvr_ms` renders them all."""
    counted = capture.counters(frames[-1] + 1, progress) if COUNTERS.keys() & set(names) else {}
    values = {name: counted[name][frames] if name in counted else np.zeros(len(frames)) for name in names}
    if estimates := ESTIMATES.keys() & set(names):
        for done, number in enumerate(frames):
            progress(done, len(frames))
            cost = capture[number].cost
            for name in estimates:
                values[name][done] = getattr(cost, name)
    return values


def check_budgets(
    capture: Capture, limits: Mapping[str, float], frames: range, progress: Progress = no_progress
) -> list[Budget]:
    return [
        Budget(
            name,
            limits[name],
            values.max().item(),
            frames[int(values.argmax())],
            np.array(frames)[values > limits[name]].tolist(),
            name in ESTIMATES,
        )
        for name, values in series(capture, limits, frames, progress).items()
    ]
