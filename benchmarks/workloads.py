"""The benchmark's input files. Each is made once, in a process of its own, and kept in the user's cache folder."""

import hashlib
import shutil
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import dcinspect
from benchmarks import scenes
from benchmarks.dctrace_writer import write_dctrace
from benchmarks.measure import ROOT, Skipped, in_fresh_process
from dcinspect.core.jit import cache_folder
from dcinspect.core.opening import capture_of
from dcinspect.core.scene import raylib as rl
from dcinspect.core.scene.recording import Recording
from dcinspect.core.trace.builder import TraceBuilder
from dcinspect.core.trace.trace import Storage, Trace

SHORT, LONG = 30, 10_000
CASES = ROOT.parent / "shared" / "reference" / "cases"
REFERENCE_CASES = ("bench-sprites", "bench-world", "bench-ui")
_VERSION = hashlib.sha256(Path(scenes.__file__).read_bytes()).hexdigest()[:12]
FOLDER = cache_folder().parent / "benchmark" / _VERSION


def kept(name: str, make: Callable[..., object], *arguments: object) -> Path:
    """A file in the cache, which `make(path, *arguments)` writes if it is not there."""
    path = FOLDER / name
    if not path.exists():
        for stale in set(FOLDER.parent.glob("*")) - {FOLDER}:
            shutil.rmtree(stale)
        FOLDER.mkdir(parents=True, exist_ok=True)
        in_fresh_process(make, unfinished := FOLDER / f"unfinished-{name}", *arguments)
        unfinished.replace(path)
    return path


def reference_case(name: str) -> Path:
    """Three frames that the real rlgl and GLdc were checked on. They are not part of the project."""
    if not (CASES / name).is_dir():
        raise Skipped("needs the reference cases")
    return CASES / name / "calls.jsonl.gz"


def workload(name: str, frames: int = SHORT, extension: str = ".dccap") -> Path:
    """A scene or a reference case, with its frames after the first repeated to this length."""
    if name in REFERENCE_CASES:
        reference_case(name)
    return kept(f"{name}-{frames}{extension}", _write, name, frames)


def _write(path: Path, name: str, frames: int) -> None:
    source = dcinspect.open(reference_case(name)).trace if name in REFERENCE_CASES else _record(name)
    order = [0, *(1 + frame % (source.frame_count - 1) for frame in range(frames - 1))]
    if path.suffix == ".dctrace":
        write_dctrace(path, source, order)
    else:
        capture_of(_reordered(source, order), fixes={"autosort": name == "smoke"}).save(path)


def _record(name: str) -> Trace:
    with Recording(ROOT) as recording:
        rl.InitWindow(640, 480, name)
        draw = getattr(scenes, name)()
        for frame in range(SHORT):
            rl.BeginDrawing()
            rl.ClearBackground(rl.SKYBLUE)
            draw(frame)
            rl.EndDrawing()
    return recording.builder.finish()


class _Borrowed(NamedTuple):
    chunk: Callable
    blob: Callable


def _reordered(source: Trace, order: list[int]) -> Trace:
    builder, frames = TraceBuilder(), [source.frame_calls(frame) for frame in range(source.frame_count)]
    for frame in order:
        builder.extend(frames[frame])
    trace = builder.finish()
    storage: Storage = _Borrowed(trace.storage.chunk, source.storage.blob)
    return replace(trace, storage=storage, strings=source.strings, sites=source.sites)


def show(capture, number: int) -> None:
    """What the user waits for: from a frame's calls to its picture and a pick."""
    capture[number].pick(320, 240)
