"""Drags the scrubber with a primitive selected: the frames that show, and the longest that the window is blocked."""

import gc
import time

from benchmarks.driver import opened, run_until
from benchmarks.measure import Row, shown
from benchmarks.workloads import CASES, workload
from dcinspect.ui.model import Change

SECONDS = 4


def drag(what: str, window) -> Row:
    run_until(lambda: window.idle)
    gc.freeze()
    changes, end = [], time.perf_counter() + SECONDS
    connection = window.model.changed.connect(lambda change: changes.append(change))
    frames, timeline = window.model.frame_count, window.toolbar.timeline
    longest = run_until(lambda: time.perf_counter() > end, lambda tick: timeline.setValue(tick % frames))
    window.model.disconnect(connection)
    rate = sum(bool(change & Change.FRAME) for change in changes) / SECONDS
    figure = f"{rate:.0f} frames a second; blocked for at most {shown(longest)}"
    return Row(what, figure, "30 a second; 50 ms", rate >= 30 and longest <= 0.05)


def rows():
    name, frames = ("bench-ui", 300) if CASES.is_dir() else ("game", 1000)
    with opened(workload(name, frames)) as window:
        run_until(lambda: window.idle)
        window.model.pick(320, 240)
        yield drag(f"Scrubbing `{name}`, with every pane open as it is at first", window)
        for dock in window.panes.docks.values():
            dock.hide()
            dock.setFloating(True)
            dock.show()
        yield drag(f"The same, with all {len(window.panes.docks)} docks floating and in view", window)
