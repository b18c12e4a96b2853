"""Plays frames at the console's rate. The clock moves the cursor, and the worker draws the newest frame it can."""

from __future__ import annotations

import time
from functools import partial

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from dcinspect.core.analysis.views import REFERENCE
from dcinspect.ui.model import Change, ViewModel
from dcinspect.ui.worker import Lane

FRAMES_A_SECOND = 60
_TICK_MS = 8


class Playback(QObject):
    toggled = Signal(bool)

    def __init__(self, model: ViewModel) -> None:
        super().__init__(model)
        self._model = model
        self._timer = QTimer(self, interval=_TICK_MS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)
        self._due = 0.0
        model.changed.connect(self._stop_if_empty)
        model.changed.connect(self._draw_ahead)

    @property
    def playing(self) -> bool:
        return self._timer.isActive()

    def set_playing(self, playing: bool) -> None:
        if playing and self._model.frame_count > 1:
            self._due = time.monotonic() + 1 / FRAMES_A_SECOND
            self._timer.start()
        else:
            self._timer.stop()
        self.toggled.emit(self.playing)

    def _tick(self) -> None:
        frames = int((time.monotonic() - self._due) * FRAMES_A_SECOND + 1)
        self._due += frames / FRAMES_A_SECOND
        if frames > 0:
            self._model.go_to((self._model.number + frames) % self._model.frame_count)

    def _draw_ahead(self, change: Change) -> None:
        """Double buffering: as the reference view presents a frame on time, the next is drawn behind it."""
        model, shown = self._model, self._model.shown
        on_time = self.playing and change & Change.FRAME and shown and shown.frame.number == model.number
        if shown and on_time and model.options.view == REFERENCE:
            capture = shown.frame.capture
            work = partial(capture.reference, (model.number + 1) % len(capture))
            model.worker.submit("back buffer", work, lambda drawn: None, lane=Lane.PANE, failed=lambda error: None)

    def _stop_if_empty(self, change: Change) -> None:
        if self.playing and self._model.shown is None:
            self.set_playing(False)
