"""The status bar: this frame in one line, and the progress of long work with a way to cancel it."""

from __future__ import annotations

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QHBoxLayout, QProgressBar, QStatusBar, QToolButton, QWidget

from dcinspect.core.words import plural
from dcinspect.ui.model import Change, ViewModel
from dcinspect.ui.text import plain_label, shorten

_POLL_MS = 100
_MOMENT_SECONDS = 0.3
_SUMMARY = {
    "calls": "call",
    "flushes": "flush",
    "submit_vertices_calls": "submission",
    "headers_emitted": "header",
    "vertices_transformed": "vertex",
}
_FAULTS = {"gl_errors": "GL error", "crashes": "crash on a console"}


class Status(QStatusBar):
    def __init__(self, model: ViewModel) -> None:
        super().__init__()
        self._model = model
        self.summary = plain_label(shrink=True)
        self.summary.setIndent(6)
        self.addWidget(self.summary, 1)
        self.task, self.bar, self.cancel = plain_label(), QProgressBar(), QToolButton()
        self.bar.setFixedSize(180, 14)
        self.bar.setTextVisible(False)
        self.cancel.setText("Cancel")
        self.cancel.setToolTip("Cancel (Esc)")
        self.cancel.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.cancel.clicked.connect(model.worker.cancel)
        self.busy = QWidget()
        row = QHBoxLayout(self.busy)
        row.setContentsMargins(0, 0, 0, 0)
        for widget in (self.task, self.bar, self.cancel):
            row.addWidget(widget)
        self.addPermanentWidget(self.busy)
        self.summary.setMinimumHeight(self.cancel.sizeHint().height())
        self.busy.hide()
        self.timer = QTimer(self, interval=_POLL_MS)
        self.timer.timeout.connect(self._poll)
        model.worker.began.connect(self._watch)
        model.changed.connect(self._summarize)

    def say(self, text: str) -> None:
        """Show a line until the frame changes."""
        self.summary.setText(shorten(text, 300))

    def _summarize(self, change: Change) -> None:
        if not change & Change.FRAME:
            return
        if (shown := self._model.shown) is None:
            self.say("")
            return
        counters = shown.frame.counters
        nouns = _SUMMARY | {name: noun for name, noun in _FAULTS.items() if counters[name]}
        counts = ", ".join(plural(counters[name], noun) for name, noun in nouns.items())
        self.say(f"Frame {shown.frame.number}: {counts}")

    def _watch(self) -> None:
        if not self.timer.isActive():
            self.timer.start()

    def _poll(self) -> None:
        job = max(self._model.worker.labelled(), key=lambda job: job.seconds, default=None)
        if job is None:
            self.timer.stop()
        self.busy.setVisible(job is not None and (job.seconds > _MOMENT_SECONDS or not self.busy.isHidden()))
        if job is not None:
            done, total = job.steps
            self.task.setText(shorten(job.label, 60) + ("" if total or job.seconds < 2 else f", {job.seconds:.0f} s"))
            self.bar.setMaximum(1000 if total else 0)
            self.bar.setValue(min(1000 * done // total, 1000) if total else 0)
