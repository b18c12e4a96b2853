"""The peak memory of a process that counts and scrubs a long trace, and how its time grows."""

import sys

import dcinspect
from benchmarks.measure import Row, Skipped, in_fresh_process, seconds, shown
from benchmarks.seeking import jump_seconds
from benchmarks.workloads import LONG, SHORT, workload

MIB = 1 << 20


def peak_bytes() -> int:
    if sys.platform == "win32":
        raise Skipped("needs getrusage")
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)


def count_and_scrub(extension: str) -> Row:
    capture = dcinspect.open(workload("game", LONG, extension))
    capture.counters()
    capture.with_fixes(deferred_unbind=False).counters()
    jump_seconds(capture)
    what = f"`{extension}`: {LONG:,} frames of {capture.trace.call_count / 1e6:.0f} million calls"
    return Row(what, f"{peak_bytes() / MIB:.0f} MiB", "under 1 GiB", peak_bytes() < 1024 * MIB)


def rows():
    for extension in (".dccap", ".dctrace"):
        yield in_fresh_process(count_and_scrub, extension)
    dcinspect.open(workload("game", SHORT)).counters()
    short, long = (seconds(dcinspect.open(workload("game", frames)).counters) for frames in (LONG // 10, LONG))
    figure = f"{shown(long)}; {long / short:.1f}x"
    yield Row("Counting 10,000 frames", figure, "10x the time for 1,000", long <= 10 * short)
