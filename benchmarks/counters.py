"""The counters of every frame of a capture, from its file."""

import dcinspect
from benchmarks.measure import Row, seconds
from benchmarks.workloads import REFERENCE_CASES, workload

CALLS_A_SECOND, VERTICES_A_SECOND = 50e6, 30e6
FRAMES = {"game": 1000, "title": 5000, "monitor": 500, "models": 200, "lit_models": 200}


def scan(name: str, frames: int, extension: str = ".dccap") -> Row:
    path = workload(name, frames, extension)
    taken = min(seconds(dcinspect.open(path).counters) for _ in range(3))
    counters = dcinspect.open(path).counters()
    calls, vertices = (counters[each].sum() / taken for each in ("calls", "vertices_transformed"))
    figure = f"{calls / 1e6:.1f} million calls and {vertices / 1e6:.1f} million vertices a second"
    met = bool(calls >= CALLS_A_SECOND or vertices >= VERTICES_A_SECOND)
    return Row(f"`{name}{extension}`", f"{figure}; {frames / taken:,.0f} frames", "50 or 30 million", met)


def rows():
    yield scan("game", FRAMES["game"], ".dctrace")
    for name, frames in (FRAMES | dict.fromkeys(REFERENCE_CASES, 300)).items():
        yield scan(name, frames)
