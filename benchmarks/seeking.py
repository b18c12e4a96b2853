"""Jumps to random frames of a long trace and of a short one."""

import statistics

import numpy as np

import dcinspect
from benchmarks.measure import Row, seconds, shown
from benchmarks.workloads import LONG, SHORT, show, workload

JUMPS = 100


def jump_seconds(capture) -> list[float]:
    """No jump is to a frame that is still in the cache of frames."""
    order = np.random.default_rng(0).permutation(len(capture))
    return [seconds(show, capture, number) for number in np.resize(order, JUMPS).tolist()]


def rows():
    for extension in (".dccap", ".dctrace"):
        short, long = (dcinspect.open(workload("game", frames, extension)) for frames in (SHORT, LONG))
        show(short, -1)
        yield Row(f"`{extension}`: the first jump, to frame 9,999", shown(seconds(show, long, -1)))
        near, far = jump_seconds(short), jump_seconds(long)
        ratio = statistics.mean(far) / statistics.mean(near)
        figure = f"{shown(statistics.mean(far))}, at worst {shown(max(far))}; {ratio:.1f}x"
        yield Row(f"`{extension}`: any jump after that", figure, "2x a jump among 30 frames", ratio <= 2)
