"""Looks for findings over the whole trace, a moment at a time, and not at all while the user scrubs or plays."""

from __future__ import annotations

import time
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from dcinspect.core.analysis.findings.finding import ADVICE, ERROR, WARNING
from dcinspect.core.analysis.findings.search import TraceFindings, advice_sample
from dcinspect.core.capture import Capture
from dcinspect.core.errors import InputError
from dcinspect.core.progress import Progress
from dcinspect.ui.worker import Lane, Worker

_MOMENT_SECONDS = 0.06
_TELL_SECONDS = 0.4
_REST_MS = 300
"""How long the cursor must stay before the search goes on."""


@dataclass(eq=False)
class Search:
    """One walk through the frames."""

    severities: Collection[str]
    wanted: bool
    reached: int = 0
    found: TraceFindings = field(default_factory=TraceFindings)


def _search_a_while(capture: Capture, search: Search, start: int, progress: Progress) -> tuple[int, TraceFindings]:
    found, deadline = TraceFindings(), time.monotonic() + _MOMENT_SECONDS
    sample, unsampled = advice_sample(range(len(capture))), set(search.severities) - {ADVICE}
    for number in range(start, len(capture)):
        found.scan(capture, range(number, number + 1), search.severities if number in sample else unsampled, progress)
        if time.monotonic() > deadline:
            break
    return number + 1, found


class Survey(QObject):
    """Errors are always looked for, and the rest on request. Edits are left out: they are not the game's doing."""

    changed = Signal()

    def __init__(self, worker: Worker, parent: QObject) -> None:
        super().__init__(parent)
        self._worker = worker
        self._capture: Capture | None = None
        """A copy with checkpoints and cached frames of its own, so that it evicts none of the window's."""
        self._told_at = 0.0
        self._rest = QTimer(self, singleShot=True)
        self._rest.timeout.connect(self._go_on)
        self._start_again()

    def _start_again(self) -> None:
        self._worker.drop(self)
        self.errors, self.others = Search((ERROR,), wanted=True), Search((WARNING, ADVICE), wanted=False)
        self.stopped = False
        self.problem = ""
        """Why the search could not go on."""

    @property
    def frame_count(self) -> int:
        return 0 if self._capture is None else len(self._capture)

    @property
    def unfinished(self) -> Search | None:
        searches = (self.errors, self.others)
        return next((each for each in searches if each.wanted and each.reached < self.frame_count), None)

    @property
    def resting(self) -> bool:
        return self._rest.isActive()

    @property
    def error_frames(self) -> list[int]:
        return self.errors.found.frames_with(ERROR)

    def follow(self, capture: Capture, grown: bool) -> None:
        """A `grown` capture begins with the frames of the last."""
        old, switches = self._capture, capture.switches.for_console()
        if old is not None and old.trace is capture.trace and old.switches == switches:
            return
        if old is not None and grown and not old.trace.info.unfinished:
            self._capture = old.with_trace(capture.trace)
        else:
            self._capture = Capture(capture.trace, switches)
            self._start_again()
        self._rest.start(_REST_MS)
        self.changed.emit()

    def give_way(self) -> None:
        if self.unfinished and not self.stopped:
            self._rest.start(_REST_MS)

    def stop(self) -> None:
        self.stopped = True
        self._rest.stop()
        self._worker.drop(self)
        self.changed.emit()

    def resume(self) -> None:
        self.stopped, self.problem = False, ""
        self._go_on()
        self.changed.emit()

    def search_all(self) -> None:
        """Look for warnings and advice too."""
        self.others.wanted = True
        self.resume()

    def forget_savings(self) -> None:
        """The coefficients have changed."""
        self._worker.drop(self)
        self.others = Search(self.others.severities, wanted=False)
        self._go_on()
        self.changed.emit()

    def _go_on(self) -> None:
        search = self.unfinished
        if self._capture and search and not (self.stopped or self.resting or self._worker.has(self)):
            work = partial(_search_a_while, self._capture, search, search.reached)
            self._worker.submit(self, work, partial(self._take, search), lane=Lane.SCAN, failed=self._fail)

    def _take(self, search: Search, result: tuple[int, TraceFindings]) -> None:
        search.reached, found = result
        search.found.merge(found)
        self._go_on()
        if not self._worker.has(self) or time.monotonic() > self._told_at + _TELL_SECONDS:
            self._told_at = time.monotonic()
            self.changed.emit()

    def _fail(self, error: Exception) -> None:
        self.problem = str(error) if isinstance(error, InputError) else "a fault in dcinspect"
        self.stop()
