"""Each pane on a small and a large input: from going to another frame until the pane in front is up to date."""

import gc
import time

from benchmarks.driver import has_settled, opened, run_until
from benchmarks.measure import Row, shown
from benchmarks.workloads import workload
from dcinspect.ui.panes import PANES

REST_SECONDS = 0.15
"""A pane refreshes at once only after a pause."""


def step(window) -> tuple[float, float]:
    time.sleep(REST_SECONDS)
    start = time.perf_counter()
    window.model.go_to((window.model.number + 7) % window.model.frame_count)
    longest = run_until(lambda: has_settled(window))
    return time.perf_counter() - start, longest


def figures(path) -> dict[str, str]:
    found = {}
    with opened(path) as window:
        run_until(lambda: window.idle)
        window.model.pick(320, 230)
        for entry in PANES:
            for dock in window.panes.docks.values():
                dock.hide()
            window.panes.show("Frame")
            window.panes.show(entry.title)
            run_until(lambda: has_settled(window))
            gc.freeze()
            taken, longest = min(step(window) for _ in range(2))
            found[entry.title] = f"{shown(taken)} (blocked {shown(longest)})"
    return found


def rows():
    small, large = figures(workload("title")), figures(workload("models"))
    for title in small:
        yield Row(title, f"small {small[title]}; large {large[title]}")
