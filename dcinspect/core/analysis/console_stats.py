"""Compares the counters that a console printed with those of the replay.

A log does not say which frames a report totals. The game is taken to print and reset at a steady *period* of frames,
and one period and one offset are fitted to the whole log, so that a wrong counter cannot hide by choosing its own
frames. A game that resets by the clock is not modelled.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from dcinspect.core.analysis.console_log import AVERAGE_STRIP, KEYS, Report
from dcinspect.core.errors import InputError

_NAMES = list(KEYS.values())
_STRIPS, _AVERAGE = _NAMES.index("strip_count"), _NAMES.index(AVERAGE_STRIP)
_ANCHORS = [_NAMES.index("vertices_transformed"), _NAMES.index("batched_vertices")]
"""Counters that grow with every frame, and so tell how many frames a report totals."""
_NOT_PRINTED = -1
_SAMPLES = 12


class Difference(NamedTuple):
    line: int
    frames: range
    counter: str
    console: int
    replay: int


class Alignment(NamedTuple):
    period: int
    """The frames from one print or reset to the next."""
    offset: int
    """The first frame of report F#0."""


@dataclass(frozen=True)
class Comparison:
    alignment: Alignment
    reports: int
    """How many were compared."""
    outside: int
    """How many total frames that the trace lacks."""
    values: int
    differences: list[Difference]


def compare(reports: Sequence[Report], counters: Mapping[str, np.ndarray]) -> Comparison:
    """`counters` has each counter's value for every frame."""
    fit = _Fit(reports, counters)
    alignment = max(sorted(set(fit.candidates()), key=lambda each: (abs(each.offset), each)), key=fit.score)
    inside, starts, stops = fit.windows(alignment)
    if not len(inside):
        raise InputError("none of its reports fits within the trace's frames")
    printed, replayed = fit.printed[inside], fit.totals(starts, stops)
    differences = [
        Difference(
            reports[inside[row]].line,
            range(starts[row], stops[row]),
            _NAMES[column],
            int(printed[row, column]),
            int(replayed[row, column]),
        )
        for row, column in np.argwhere((printed != _NOT_PRINTED) & (printed != replayed)).tolist()
    ]
    values = int(np.count_nonzero(printed != _NOT_PRINTED))
    return Comparison(alignment, len(inside), len(reports) - len(inside), values, differences)


def _periods(reports: Sequence[Report]) -> np.ndarray:
    """The first period that each report totals, and the one after its last."""
    spans = [(reports[0].resets or 0, (reports[0].resets or 0) + 1)]
    last_resets = reports[0].resets
    for report in reports[1:]:
        resets = 1 if report.resets is None or last_resets is None else report.resets - last_resets
        if resets < 0:
            raise InputError("F# goes back, so the log holds more than one run; keep one", place=f"line {report.line}")
        first, stop = spans[-1]
        spans.append((stop + resets - 1 if resets else first, stop + max(resets, 1)))
        last_resets = report.resets
    return np.array(spans, np.int64)


class _Fit:
    def __init__(self, reports: Sequence[Report], counters: Mapping[str, np.ndarray]) -> None:
        self.printed = np.array([[each.values.get(name, _NOT_PRINTED) for name in _NAMES] for each in reports])
        self._periods = _periods(reports)
        columns = [counters["strip_vertices_total" if name == AVERAGE_STRIP else name] for name in _NAMES]
        self._frames = len(columns[0])
        self._running = np.zeros((self._frames + 1, len(_NAMES)), np.int64)
        np.cumsum(np.stack(columns, axis=1), axis=0, dtype=np.int64, out=self._running[1:])

    def totals(self, starts: np.ndarray, stops: np.ndarray) -> np.ndarray:
        """What the console would print for each run of frames, from its 32-bit counters."""
        totals = (self._running[stops] - self._running[starts]) & 0xFFFFFFFF
        totals[:, _AVERAGE] //= np.maximum(totals[:, _STRIPS], 1)
        return totals

    def windows(self, alignment: Alignment) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The reports whose frames are all in the trace, and the start and stop of those frames."""
        starts, stops = (alignment.offset + alignment.period * self._periods).T
        inside = np.flatnonzero((starts >= 0) & (stops <= self._frames))
        return inside, starts[inside], stops[inside]

    def score(self, alignment: Alignment) -> tuple[int, int]:
        """Leaving reports out gains nothing."""
        inside, starts, stops = self.windows(alignment)
        return int(_agreement(self.printed[inside], self.totals(starts, stops)).sum()), len(inside)

    def candidates(self) -> Iterator[Alignment]:
        """The alignments that suit a few reports best, and the one that suits the trace's middle frame."""
        middle = np.array([self._frames // 2])
        nearest = int(_agreement(self.printed, self.totals(middle, middle + 1)).argmax())
        spread = np.linspace(0, len(self.printed) - 1, _SAMPLES).astype(int).tolist()
        yield Alignment(1, int(middle[0] - self._periods[nearest, 0]))
        for report in {nearest, min(1, len(self.printed) - 1), *spread}:
            best = self._best_for(report)
            # A game resets either after it prints or, from the start, before each period.
            yield from (best, Alignment(best.period, 0), Alignment(best.period, -best.period))

    def _best_for(self, report: int) -> Alignment:
        printed, (first, stop) = self.printed[report], self._periods[report]
        anchor = max(_ANCHORS, key=lambda column: printed[column])
        running, starts = self._running[:, anchor], np.arange(self._frames)
        wanted = running[:-1] + printed[anchor]
        stops = np.clip(np.searchsorted(running, wanted), starts + 1, self._frames)
        stops -= (stops > starts + 1) & (wanted - running[stops - 1] < running[stops] - wanted)
        periods = np.maximum((stops - starts) // (stop - first), 1)
        offsets = starts - first * periods
        best = np.lexsort((np.abs(offsets), -_agreement(printed, self.totals(starts, stops))))[0]
        return Alignment(int(periods[best]), int(offsets[best]))


def _agreement(printed: np.ndarray, replayed: np.ndarray) -> np.ndarray:
    """How many values are equal in each row. Zeros are left out: they would agree with any frames."""
    return ((printed == replayed) & (printed > 0)).sum(axis=-1)
