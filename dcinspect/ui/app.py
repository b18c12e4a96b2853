"""Starts the window, or saves a picture of it."""

from __future__ import annotations

import gc
import os
import signal
import sys
import tempfile
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QBuffer, QEventLoop, Qt, QTimer, qInstallMessageHandler
from PySide6.QtWidgets import QApplication

from dcinspect.core.files import atomic_write
from dcinspect.ui.settings import Settings
from dcinspect.ui.source import Source
from dcinspect.ui.window import Window

SWITCH_SECONDS = 0.001
"""How long the window's thread may wait for the GIL, each time that it enters Python."""
_SETTLE_POLL_MS = 10
_BACKGROUND_SECONDS = 3
"""How long a screenshot waits for graphs and effects, which take as long as the trace is."""


def run(
    path: str | os.PathLike[str] | None = None,
    *,
    frame: int | None = None,
    profile: str | None = None,
    fixes: Mapping[str, bool] | None = None,
    free_ram: int | None = None,
    elf: Path | None = None,
    screenshot: str | os.PathLike[str] | None = None,
) -> int:
    """Open a file, or the demo, and return the exit code. With `screenshot`, bad input raises `InputError`."""
    if screenshot is not None:
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    application = QApplication.instance() or QApplication(["dcinspect"])
    QApplication.setApplicationName("dcinspect")
    QApplication.setDesktopFileName("dcinspect")
    source = Source(
        None if path is None else Path(path), frame, profile, fixes, trusted=True, free_ram=free_ram, elf=elf
    )
    if screenshot is not None:
        _photograph(source, screenshot)
        return 0
    sys.setswitchinterval(SWITCH_SECONDS)
    # Unsaved notes are already on disk, so Ctrl+C in the terminal may simply end the process.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    window = Window()
    _report_errors_in(window)
    # Imports and kernels leave many lasting objects, and each full collection would stall the window to visit them.
    window.document.opened.connect(gc.freeze, Qt.ConnectionType.SingleShotConnection)
    window.show()
    window.document.open(source)
    return application.exec()


def _report_errors_in(window: Window) -> None:
    def report(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        sys.__excepthook__(kind, error, trace)
        window.worker.crashed.emit(error)

    sys.excepthook = report


def wait_until(condition: Callable[[], bool]) -> None:
    loop, timer = QEventLoop(), QTimer(interval=_SETTLE_POLL_MS)
    timer.timeout.connect(lambda: loop.quit() if condition() else None)
    timer.start()
    loop.exec()
    timer.stop()


def _print_unless_about_offscreen(kind: object, context: object, message: str) -> None:
    """Qt's off-screen platform complains of each thing that it has no window manager for."""
    if not message.startswith("This plugin does not support"):
        print(message, file=sys.stderr)


def _photograph(source: Source, output: str | os.PathLike[str]) -> None:
    """The picture has the default layout and theme, and the user's settings are neither read nor changed."""
    errors: list[Exception] = []
    handler = qInstallMessageHandler(_print_unless_about_offscreen)
    with tempfile.TemporaryDirectory() as folder:
        settings = Settings(Path(folder))
        settings.set("hint", "seen")
        window = Window(settings)
        try:
            window.worker.refused.connect(errors.append)
            window.worker.crashed.connect(errors.append)
            window.show()
            window.document.open(source)
            wait_until(lambda: window.worker.only_background)
            deadline = time.monotonic() + _BACKGROUND_SECONDS
            wait_until(lambda: window.idle or (time.monotonic() > deadline and window.worker.only_background))
            if errors:
                raise errors[0]
            window.status.busy.hide()
            QApplication.processEvents()
            picture = QBuffer()
            window.grab().save(picture, "PNG")
        finally:
            window.close()
            window.deleteLater()
            qInstallMessageHandler(handler)
    with atomic_write(output) as file:
        file.write(picture.data().data())
