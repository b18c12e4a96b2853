"""From starting Python to a settled window on the demo, with the kernels in the cache and without."""

import tempfile
import time

from benchmarks.measure import Row, least, python, shown, under

HEAVY = ("numba", "pyqtgraph", "PySide6.QtWidgets")


def window_seconds(**environment: str) -> list[float]:
    """Until the first picture, until each pane shows that frame, and until the background's work is done too."""
    start = time.time()
    told = python("-c", "from benchmarks.driver import tell_start_up; tell_start_up()", **environment).stdout
    return [float(moment) - start for moment in told.split()]


def rows():
    imports = least(3, python, "-c", f"import os, {', '.join(HEAVY)}; os._exit(0)")
    _, settled, idle = min(window_seconds() for _ in range(4))
    figure = f"{shown(settled)}; imports {shown(imports)}; {settled / imports:.1f}x"
    yield Row("A settled window", figure, "3x the imports", settled <= 3 * imports)
    yield Row("The same, with the background's work on all frames", f"{shown(idle)}; {idle / imports:.1f}x")

    imported = python("-X", "importtime", "-m", "dcinspect", "--help").stderr
    heavy = [name for name in HEAVY if f" {name.partition('.')[0]}\n" in imported]
    figure = f"{shown(least(3, python, '-m', 'dcinspect', '--help'))}; imports {', '.join(heavy) or 'none of them'}"
    yield Row("`--help`", figure, "no numba, pyqtgraph or PySide6", not heavy)

    with tempfile.TemporaryDirectory() as folder:
        picture, _, idle = window_seconds(DCINSPECT_CACHE=folder)
    yield under("The first run ever, to the demo's picture", picture, 45)
    yield Row("The first run ever, until nothing is left to do", shown(idle))
