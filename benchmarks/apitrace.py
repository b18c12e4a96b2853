"""Reading apitrace's recordings, and reaching the last frame of one beside `apitrace replay`."""

import statistics
import subprocess
import sys
from pathlib import Path

import dcinspect
from benchmarks.measure import Row, Skipped, least, need, seconds, shown
from benchmarks.seeking import jump_seconds
from benchmarks.workloads import kept, show

RECORDED_SECONDS = 8


def record(path: Path, *command: object) -> None:
    recorder = ["timeout", str(RECORDED_SECONDS), "apitrace", "trace", "-o", path]
    subprocess.run(["xvfb-run", "-a", *recorder, *command], capture_output=True)
    if not path.exists():
        raise Skipped("apitrace could not record here")


def replay(path: Path) -> None:
    subprocess.run(["xvfb-run", "-a", "apitrace", "replay", "--benchmark", path], capture_output=True, check=True)


def reading(what: str, style: str) -> Row:
    path = kept(f"{style}.trace", record, sys.executable, Path(__file__).with_name("gl_program.py"), style)
    listing = subprocess.run(["apitrace", "dump", "--verbose", "--color=never", path], capture_output=True).stdout
    rate = sum(line[:1].isdigit() for line in listing.splitlines()) / least(3, dcinspect.open, path)
    return Row(what, f"{rate / 1e6:.2f} million calls a second", "2 million", rate >= 2e6)


def rows():
    need("apitrace", "glxgears", "xvfb-run", "timeout")
    yield reading("Reading immediate mode", "immediate")
    yield reading("Reading new vertex arrays for every quad", "arrays")
    path = kept("glxgears.trace", record, "glxgears")
    show(capture := dcinspect.open(path), 0)
    theirs = seconds(replay, path) - seconds(subprocess.run, ["xvfb-run", "-a", "true"])
    first = seconds(lambda: show(dcinspect.open(path), -1))
    capture[-1]
    what = f"Opening `glxgears` and the first jump, to frame {len(capture) - 1:,}"
    yield Row(what, f"{shown(first)}; {theirs / first:.1f}x apitrace")
    own = statistics.mean(jump_seconds(capture))
    figure = f"{shown(own)}; apitrace {shown(theirs)}; {theirs / own:,.0f}x"
    yield Row("Any jump after that", figure, "100x apitrace", theirs >= 100 * own)
