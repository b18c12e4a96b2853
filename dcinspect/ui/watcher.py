"""Reads the open file again when it changes, keeping the frame, the switches and the notes.

It polls, because editors save by replacing a file and recordings often grow on a network share.
"""

from __future__ import annotations

from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from dcinspect.core.capture import Capture
from dcinspect.core.errors import InputError
from dcinspect.core.opening import is_script, read_trace
from dcinspect.core.trace.trace import Trace
from dcinspect.ui.document import Document
from dcinspect.ui.model import ViewModel
from dcinspect.ui.worker import Lane

_POLL_MS = 300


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
        self._timer = QTimer(self, interval=_POLL_MS)
        self._timer.timeout.connect(self._poll)
        document.changed.connect(self._follow_document)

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
        if (path := source.path) is None or worker.has("open"):
            return
        self._seen = _stamp(path)
        worker.submit(
            "reload", lambda progress: read_trace(path, progress, run_scripts=source.trusted), self._take,
            lane=Lane.FILE, label=f"Reloading {source.name}", failed=self._fail,
        )  # fmt: skip

    def _follow_document(self) -> None:
        if self._document.source is not self._source:
            self._source = self._document.source
            path = self._source.path
            self._model.worker.drop("reload")
            self._seen = _stamp(path)
            self.set_enabled(path is not None and is_script(path))

    def _poll(self) -> None:
        stamp = _stamp(self._source.path)
        if stamp is not None and stamp != self._seen and not self._model.worker.has("reload"):
            self.reload()

    def _take(self, trace: Trace) -> None:
        if (old := self._model.capture) is not None:
            self._model.replace_capture(Capture(trace, old.switches, old.path, old.assumed_profile))
            self.reloaded.emit("")

    def _fail(self, error: Exception) -> None:
        if isinstance(error, InputError):
            self.reloaded.emit(f"This is the file as it was before, since it now fails: {error}")
        else:
            self.set_enabled(False)
            self.reloaded.emit("")
