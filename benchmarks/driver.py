"""A real window with default settings, driven as a user would. Without a display it is drawn off screen."""

import os
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication

from dcinspect.ui import app
from dcinspect.ui.settings import Settings
from dcinspect.ui.source import Source
from dcinspect.ui.window import Window

MOUSE_MS = 8


@contextmanager
def opened(path: Path | None) -> Iterator[Window]:
    if sys.platform == "linux" and not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    application = QApplication.instance() or QApplication([])
    sys.setswitchinterval(app.SWITCH_SECONDS)
    errors = []
    with tempfile.TemporaryDirectory() as folder:
        window = Window(Settings(Path(folder)))
        window.worker.crashed.connect(errors.append)
        window.show()
        window.document.open(Source(path, trusted=True))
        yield window
        window.shut_down()
        window.hide()
        application.processEvents()
    if errors:
        raise errors[0]


def has_settled(window: Window) -> bool:
    """Each pane in view shows the current frame. Work on the whole trace may go on."""
    return window.worker.only_background and window.panes.settled


def run_until(done: Callable[[], bool], tick: Callable[[int], object] = bool) -> float:
    """Run the window, with a `tick` as often as a mouse moves, and return the longest that its thread was blocked."""
    moments = [time.perf_counter()]

    def on_timer() -> None:
        moments.append(time.perf_counter())
        tick(len(moments))

    timer = QTimer(interval=MOUSE_MS, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(on_timer)
    timer.start()
    app.wait_until(done)
    timer.stop()
    return max((later - earlier for earlier, later in pairwise(moments)), default=0)


def tell_start_up() -> None:
    with opened(None) as window:
        for reached in (
            lambda: window.model.shown is not None,
            lambda: has_settled(window),
            lambda: window.idle,
        ):
            app.wait_until(reached)
            print(time.time())
