"""The peak memory of a process that counts and scrubs a long trace, and how its time grows."""

import sys

import dcinspect
from benchmarks.measure import Row, Skipped, seconds, shown
from benchmarks.seeking import jump_seconds
from benchmarks.workloads import LONG, SHORT, workload

MIB = 1 << 20


def peak_bytes() -> int:
    if sys.platform == "win32":
        raise Skipped("needs getrusage")
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)


def rows():
    dcinspect.open(workload("game", SHORT)).counters()
    for extension in (".dccap", ".dctrace"):
        tenth, capture = (dcinspect.open(workload("game", frames, extension)) for frames in (LONG // 10, LONG))
        short, long = seconds(tenth.counters), seconds(capture.counters)
        figure = f"{shown(long)}; {long / short:.1f}x"
        yield Row(f"`{extension}`: counting 10,000 frames", figure, "10x the time for 1,000", long <= 10 * short)
        del tenth
        jump_seconds(capture)
        what = f"`{extension}`: the peak so far, after {capture.trace.call_count / 1e6:.0f} million calls and 100 jumps"
        yield Row(what, f"{peak_bytes() / MIB:.0f} MiB", "under 1 GiB", peak_bytes() < 1024 * MIB)
