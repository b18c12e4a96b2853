"""Reads the open file again when it changes, keeping the frame, the switches and the notes.

It polls, because editors save by replacing a file and recordings often grow on a network share.
"""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from dcinspect.core.capture import Capture
from dcinspect.core.errors import InputError
from dcinspect.core.opening import is_script
from dcinspect.core.trace.dctrace.reader import Growth, is_recording, poll, with_elf
from dcinspect.core.trace.trace import Trace
from dcinspect.ui.document import Document
from dcinspect.ui.model import ViewModel
from dcinspect.ui.worker import Lane

_POLL_MS = 300
_POLLS_AFTER_A_CHANGE = 3
"""A recording gives its unfinished frame only once a poll has seen that it stopped growing."""


def _stamp(path: Path | None) -> tuple[int, int] | None:
    if path is None:
        return None
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size


class Watcher(QObject):
    reloaded = Signal(str)
    """Carries why the file could not be read, or nothing."""

    def __init__(self, model: ViewModel, document: Document) -> None:
        super().__init__(document)
        self._model, self._document = model, document
        self._source = document.source
        self._seen: tuple[int, int] | None = None
        self._polls_due = 0
        self._timer = QTimer(self, interval=_POLL_MS)
        self._timer.timeout.connect(self._poll)
        document.changed.connect(self._follow_document)
        document.opened.connect(self._start)

    @property
    def can_watch(self) -> bool:
        return self._source.path is not None

    @property
    def enabled(self) -> bool:
        return self._timer.isActive()

    def set_enabled(self, enabled: bool) -> None:
        if enabled and self.can_watch:
            self._timer.start()
        else:
            self._timer.stop()

    def reload(self) -> None:
        source, worker = self._source, self._model.worker
        if source.path is not None and not worker.has("open"):
            self._seen, label = _stamp(source.path), f"Reloading {source.name}"
            worker.submit("reload", source.read, self._take, lane=Lane.FILE, label=label, failed=self._fail)

    @property
    def takes_elf(self) -> bool:
        return (trace := self._recording) is not None and trace.path == self._source.path

    def use_elf(self, elf: Path) -> None:
        """Give the open recording the source lines of its program, now and when it is reloaded."""
        model, trace = self._model, self._recording
        if trace is None:
            return

        def take(resolved: Trace) -> None:
            self._source = self._document.source = replace(self._source, elf=elf)
            self._replace_trace(resolved)
            if resolved.info.sh4zam != trace.info.sh4zam:
                model.set_fix("sh4zam", resolved.info.sh4zam)

        label = f"Reading {elf.name}"
        model.worker.submit("reload", lambda progress: with_elf(trace, elf), take, lane=Lane.FILE, label=label)

    @property
    def _recording(self) -> Trace | None:
        capture = self._model.capture
        return capture.trace if capture is not None and is_recording(capture.trace) else None

    def _follow_document(self) -> None:
        if self._document.source is not self._source:
            self._source = self._document.source
            self._model.worker.drop("reload")
            self._seen = _stamp(self._source.path)
            self._timer.stop()

    def _start(self) -> None:
        """Scripts and recordings are followed from the start, and other files when the user asks."""
        path = self._source.path
        self._polls_due = _POLLS_AFTER_A_CHANGE
        self.set_enabled(path is not None and (self._recording is not None or is_script(path)))

    def _poll(self) -> None:
        worker, stamp = self._model.worker, _stamp(self._source.path)
        if stamp is None or worker.has("reload") or worker.has("open"):
            return
        if (trace := self._recording) is None or self._source.path != trace.path:
            if stamp != self._seen:
                self.reload()
            return
        if stamp != self._seen:
            self._seen, self._polls_due = stamp, _POLLS_AFTER_A_CHANGE
        if self._polls_due:
            self._polls_due -= 1
            worker.submit("reload", partial(poll, trace), self._grow, lane=Lane.FILE, failed=self._fail)

    def _grow(self, growth: Growth | None) -> None:
        """A cursor on the last frame stays on the last frame."""
        model = self._model
        if growth is None or model.capture is None:
            return
        at_end = model.number == model.frame_count - 1
        if growth.continues:
            model.replace_capture(model.capture.with_trace(growth.trace), grown=True)
            self.reloaded.emit("")
        else:
            self._replace_trace(growth.trace)
        if at_end:
            model.go_to(model.frame_count - 1)

    def _take(self, capture: Capture) -> None:
        self._replace_trace(capture.trace)

    def _replace_trace(self, trace: Trace) -> None:
        if (old := self._model.capture) is not None:
            self._model.replace_capture(old.with_other_trace(trace))
            self.reloaded.emit("")

    def _fail(self, error: Exception) -> None:
        if isinstance(error, InputError):
            self.reloaded.emit(f"This is the file as it was before, since it now fails: {error}")
        else:
            self.set_enabled(False)
            self.reloaded.emit("")
