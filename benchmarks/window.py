"""Drags the scrubber over a file, and says how many frames showed and how long the window's thread was blocked.

    python benchmarks/window.py [FILE] [--seconds N]

A short trace is repeated to 120 frames, so that no frame comes from a cache. Without a display, use xvfb-run.
"""

import argparse
import gc
import sys
import tempfile
import time
from itertools import pairwise
from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication

from dcinspect.core.trace.call_log_writer import write_call_log
from dcinspect.ui import app
from dcinspect.ui.model import Change
from dcinspect.ui.settings import Settings
from dcinspect.ui.source import Source
from dcinspect.ui.window import Window

LEAST_FRAMES = 120
MOUSE_MS = 8


def settle(window, path):
    window.document.open(Source(path, trusted=True))
    app.wait_until(lambda: window.idle)


def lengthened(trace, folder):
    """A call log that repeats the trace's last frame."""
    write_call_log(trace, log := folder / "long.jsonl")
    swap = b'["glKosSwapBuffers"]\n'
    *frames, _ = log.read_bytes().split(swap)
    again = b"".join(line for line in frames[-1].splitlines(True) if not line.startswith(b'["blob"'))
    log.write_bytes(swap.join([*frames, *[again] * LEAST_FRAMES, b""]))
    return log


def drag(window, seconds):
    shown, ticks = [], []
    window.model.changed.connect(lambda change: shown.append(change) if change & Change.FRAME else None)

    def move():
        ticks.append((time.perf_counter(), time.thread_time(), time.process_time()))
        window.toolbar.timeline.setValue(len(ticks) % window.model.frame_count)
        if ticks[-1][0] - ticks[0][0] > seconds:
            QApplication.exit()

    timer = QTimer(interval=MOUSE_MS, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(move)
    timer.start()
    QApplication.exec()
    timer.stop()
    wall, own, everything = zip(*ticks, strict=True)
    longest, longest_own = (max(b - a for a, b in pairwise(times)) for times in (wall, own))
    print(f"{len(shown) / seconds:.0f} frames a second")
    print(f"longest block {1000 * longest:.0f} ms; of the window's own CPU time, {1000 * longest_own:.0f} ms")
    each = [1000 * (times[-1] - times[0]) / len(shown) for times in (everything, own)]
    print(f"CPU for each frame shown {each[0]:.1f} ms, {each[1]:.1f} ms of it on the window's thread")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, nargs="?")
    parser.add_argument("--seconds", type=float, default=5)
    arguments = parser.parse_args()
    QApplication([])
    sys.setswitchinterval(app.SWITCH_SECONDS)
    with tempfile.TemporaryDirectory() as folder:
        window = Window(Settings(Path(folder)))
        window.show()
        settle(window, arguments.file)
        if window.model.frame_count < LEAST_FRAMES:
            settle(window, lengthened(window.model.capture.trace, Path(folder)))
        window.model.pick(320, 240)
        app.wait_until(lambda: window.idle)
        gc.freeze()
        drag(window, arguments.seconds)
        window.shut_down()


if __name__ == "__main__":
    main()
