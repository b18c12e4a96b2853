"""A recording of glxgears: reading it, and reaching its last frame beside `apitrace replay`."""

import statistics
import subprocess
from pathlib import Path

import dcinspect
from benchmarks.measure import Row, Skipped, least, need, seconds, shown
from benchmarks.seeking import jump_seconds
from benchmarks.workloads import kept, show

RECORDED_SECONDS = 8


def record(path: Path) -> None:
    command = ["timeout", str(RECORDED_SECONDS), "apitrace", "trace", "-o", path, "glxgears"]
    subprocess.run(["xvfb-run", "-a", *command], capture_output=True)
    if not path.exists():
        raise Skipped("apitrace could not record glxgears")


def replay(path: Path) -> None:
    subprocess.run(["xvfb-run", "-a", "apitrace", "replay", "--benchmark", path], capture_output=True, check=True)


def rows():
    need("apitrace", "glxgears", "xvfb-run", "timeout")
    path = kept("glxgears.trace", record)
    listing = subprocess.run(["apitrace", "dump", "--verbose", path], capture_output=True).stdout
    calls = sum(line[:1].isdigit() for line in listing.splitlines())
    show(dcinspect.open(path), 0)
    reading, capture = least(3, dcinspect.open, path), dcinspect.open(path)
    figure = f"{calls / reading / 1e6:.2f} million calls a second, or {capture.trace.call_count / reading / 1e6:.0f}"
    what = f"Reading {calls:,} calls, in {len(capture):,} frames"
    yield Row(what, f"{figure} with display lists expanded", "2 million", calls / reading >= 2e6)

    theirs = seconds(replay, path) - seconds(subprocess.run, ["xvfb-run", "-a", "true"])
    first = reading + seconds(show, capture, -1)
    yield Row("Opening it and the first jump, to its last frame", f"{shown(first)}; {theirs / first:.1f}x apitrace")
    own = statistics.mean(jump_seconds(capture))
    figure = f"{shown(own)}; apitrace {shown(theirs)}; {theirs / own:,.0f}x"
    yield Row("Any jump after that", figure, "100x apitrace", theirs >= 100 * own)
