"""Flipping a switch, a pixel's history and a frame's findings: the slowest scene of each."""

import statistics

import dcinspect
from benchmarks.measure import seconds, under
from benchmarks.workloads import CASES, REFERENCE_CASES, show, workload

FRAMES = range(4, 29, 5)


def flip(capture, number: int) -> float:
    flipped = capture.with_fixes(batcher=False)
    flipped[-1]
    return seconds(show, flipped, number)


def history(capture, number: int) -> float:
    show(capture, number)
    return seconds(capture[number].history, 320, 240)


def findings(capture, number: int) -> float:
    show(capture, number)
    return seconds(lambda: capture[number].findings)


def rows():
    names = ["game", "smoke", "foliage", "monitor", "models", *(REFERENCE_CASES if CASES.is_dir() else ())]
    captures = {name: dcinspect.open(workload(name)) for name in names}
    for what, measure, limit in (
        ("Flipping a switch that has checkpoints", flip, 0.05),
        ("A pixel's history", history, 0.05),
        ("A frame's findings", findings, 0.2),
    ):
        times = {name: statistics.median(measure(each, at) for at in FRAMES) for name, each in captures.items()}
        slowest = max(times, key=times.get)
        yield under(f"{what} (`{slowest}`)", times[slowest], limit)
