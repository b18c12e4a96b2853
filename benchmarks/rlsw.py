"""Times the reference view beside the real rlsw, and then each of its switches, on the last frame of each file.

usage: python benchmarks/rlsw.py [FILE ...]     (default: the demo; needs raylib-software)

The view goes from a frame's calls to its picture and ids, on all cores; "CPU" adds up the cores. rlsw only draws
finished arrays, with the cost of ctypes taken off, and leaves out the fog and the alpha test that it lacks.
"""

from __future__ import annotations

import ctypes
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import dcinspect
from dcinspect.core.analysis.compare_switches import switch_effects
from dcinspect.core.capture import Capture
from dcinspect.core.opening import open_demo
from dcinspect.core.rlsw.replay import ReferenceReplay

sys.path.insert(0, str(Path(__file__).parent.parent))
from tests.rlsw.peers import RealRlsw, load_rlsw

REPEATS = 21


def least_times(work: Callable[[], object]) -> tuple[float, float]:
    """Milliseconds on the clock, and of CPU."""
    times = []
    for _ in range(REPEATS):
        start = time.perf_counter(), time.process_time()
        work()
        times.append((time.perf_counter() - start[0], time.process_time() - start[1]))
    clock, cpu = zip(*times, strict=True)
    return 1e3 * min(clock), 1e3 * min(cpu)


def view_times(capture: Capture, *switches: str) -> tuple[float, float]:
    replay, last = ReferenceReplay(capture.trace), capture.trace.frame_count - 1
    return least_times(partial(replay.draw, last, frozenset(switches)))


def real_time(capture: Capture) -> float:
    peer, last = RealRlsw(capture.trace), capture.trace.frame_count - 1
    for frame in sorted({0, last}):
        steps = peer.draw(frame)
    idle = ctypes.CDLL(peer.sw._name).swGetError
    drawing = least_times(lambda: [function(*args) for function, args in steps])[1]
    calling = least_times(lambda: [idle(*args) for _, args in steps])[1]
    peer.close()
    return drawing - calling


def report(name: str, capture: Capture) -> None:
    (clock, cpu), real = view_times(capture), real_time(capture)
    print(f"{name}: rlsw {real:.1f} ms, view {clock:.1f} ms, {real / clock:.1f}x (CPU {cpu:.1f} ms, {real / cpu:.1f}x)")
    for effect in switch_effects(capture, -1):
        change = view_times(capture, effect.name)[1] / cpu - 1
        print(f"  {effect.name:20} CPU {change:+4.0%}  {effect.changed_pixels:7,} pixels  {effect.replaces}")


if __name__ == "__main__":
    if load_rlsw() is None:
        sys.exit("this needs the real rlsw: pip install raylib-software")
    for file in sys.argv[1:]:
        report(file, dcinspect.open(file))
    if not sys.argv[1:]:
        report("the demo", open_demo())
