"""The threads that do the window's computing. A new request replaces an older one with the same key."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from dcinspect.core.errors import Cancelled, InputError
from dcinspect.core.progress import Progress

Result = TypeVar("Result")
_LATE_SECONDS = 0.25
"""How long a replaced job that may still report is left to finish."""
_YIELD_SECONDS = 0.25
"""How long background work waits for the frame lane to empty."""


class Lane(Enum):
    """Each lane is one thread, so a long job delays only its own kind."""

    FRAME = auto()
    PANE = auto()
    BACKGROUND = auto()
    SCAN = auto()
    """The counters and findings of all frames. This and BACKGROUND give way to FRAME."""
    FILE = auto()
    NOTES = auto()
    """The copy of unsaved notes. Its jobs are finished even when the worker stops."""


_PATIENT_LANES = (Lane.BACKGROUND, Lane.SCAN)


@dataclass(eq=False)
class Job:
    key: Hashable
    work: Callable[[Progress], Any]
    done: Callable[[Any], None]
    failed: Callable[[Exception], None] | None
    lane: Lane
    label: str
    late: bool
    started: float | None = None
    steps: tuple[int, int] = (0, 0)
    replaced: bool = False
    dropped: bool = False

    @property
    def seconds(self) -> float:
        return 0.0 if self.started is None else time.monotonic() - self.started

    def progress(self, done: int, total: int) -> None:
        self.steps = (done, total)
        if self.dropped or (self.replaced and self.seconds > _LATE_SECONDS):
            raise Cancelled


class Worker(QObject):
    """Use it from the window's thread only. `work` runs on a lane's thread; `done` and `failed` run on the window's."""

    began = Signal()
    refused = Signal(object)
    """An `InputError` to show."""
    crashed = Signal(object)
    """Any other exception: a fault of ours."""
    _ended = Signal(object, object, object)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._unreported: list[Job] = []
        self._waiting: dict[Lane, dict[Hashable, Job]] = {lane: {} for lane in Lane}
        self._running: set[Lane] = set()
        self._stopped = False
        self._turn = threading.Condition()
        self._ended.connect(self._report, Qt.ConnectionType.QueuedConnection)
        self._threads = [
            threading.Thread(target=self._serve, args=(lane,), name=f"dcinspect-ui-{lane.name}", daemon=True)
            for lane in Lane
        ]
        for thread in self._threads:
            thread.start()

    @property
    def idle(self) -> bool:
        return not self._unreported

    @property
    def only_background(self) -> bool:
        return all(job.lane in _PATIENT_LANES for job in self._unreported)

    def has(self, key: Hashable) -> bool:
        return any(job.key == key and not job.dropped for job in self._unreported)

    def labelled(self) -> list[Job]:
        """The jobs that the user is waiting for, oldest first."""
        return [job for job in self._unreported if job.label and not job.dropped]

    def submit(
        self,
        key: Hashable,
        work: Callable[[Progress], Result],
        done: Callable[[Result], None],
        *,
        lane: Lane = Lane.PANE,
        label: str = "",
        late: bool = False,
        failed: Callable[[Exception], None] | None = None,
    ) -> None:
        """Queue `work`. With a `label`, it gets a progress bar and a cancel button if it takes a while.

        With `late`, a running job reports even when a newer one waits; otherwise a stream of requests, such as a
        dragged scrubber, would show nothing until it stopped. `failed` hears of errors and of the user's cancel.
        """
        if self._stopped:
            return
        job = Job(key, work, done, failed, lane, label, late)
        with self._turn:
            for older in [older for older in self._unreported if older.key == key]:
                older.replaced = True
                if older.started is None or not older.late:
                    self._drop(older)
            self._unreported.append(job)
            self._waiting[lane][key] = job
            self._turn.notify_all()
        self.began.emit()

    def drop(self, key: Hashable) -> None:
        """Stop the jobs with this key. They report nothing."""
        with self._turn:
            for job in [job for job in self._unreported if job.key == key]:
                self._drop(job)

    def cancel(self) -> None:
        """Stop what the user is waiting for."""
        for job in self.labelled():
            self.drop(job.key)
            if job.failed and not job.replaced:
                job.failed(Cancelled())

    def refuse(self, error: Exception) -> None:
        """Tell the user of bad input. It is what a job without a `failed` does."""
        if isinstance(error, InputError):
            self.refused.emit(error)

    def stop(self) -> None:
        """Drop every job and wait for the threads to end."""
        with self._turn:
            self._stopped = True
            for job in [job for job in self._unreported if job.lane is not Lane.NOTES]:
                self._drop(job)
            self._turn.notify_all()
        for thread in self._threads:
            thread.join()
        self._unreported.clear()

    def _drop(self, job: Job) -> None:
        job.dropped = True
        if job.started is None:
            del self._waiting[job.lane][job.key]
            self._unreported.remove(job)

    def _serve(self, lane: Lane) -> None:
        while self._run_next(lane):
            pass

    def _run_next(self, lane: Lane) -> bool:
        job = self._take(lane)
        if job is None:
            return False
        try:
            self._ended.emit(job, [job.work(job.progress)], None)
        except Exception as error:
            self._ended.emit(job, [], error)
        return True

    def _take(self, lane: Lane) -> Job | None:
        waiting = self._waiting[lane]
        with self._turn:
            self._running.discard(lane)
            self._turn.notify_all()
            while waiting or not self._stopped:
                self._turn.wait_for(lambda: waiting or self._stopped)
                if lane in _PATIENT_LANES:
                    self._turn.wait_for(self._frame_lane_is_empty, _YIELD_SECONDS)
                if waiting:
                    job = waiting.pop(next(iter(waiting)))
                    job.started = time.monotonic()
                    self._running.add(lane)
                    return job
        return None

    def _frame_lane_is_empty(self) -> bool:
        return Lane.FRAME not in self._running and not self._waiting[Lane.FRAME]

    def _report(self, job: Job, result: list[Any], error: Exception | None) -> None:
        if self._stopped:
            return
        self._unreported.remove(job)
        if error is not None and not isinstance(error, (InputError, Cancelled)):
            self.crashed.emit(error)
        if job.dropped or (job.replaced and error is not None):
            return
        if error is None:
            job.done(*result)
        else:
            (job.failed or self.refuse)(error)
