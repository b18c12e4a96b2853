"""Opens a scene script: runs it in a child process, which hands its trace back as a capture file."""

from __future__ import annotations

import contextlib
import json
import os
import subprocess
import sys
import tempfile
from dataclasses import replace
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

from dcinspect.core.errors import InputError
from dcinspect.core.files import atomic_write
from dcinspect.core.progress import Progress, no_progress
from dcinspect.core.scene.recording import DEFAULT_FRAMES, USUAL_BUILD
from dcinspect.core.trace.capture_file import read_capture
from dcinspect.core.trace.pages import release_file
from dcinspect.core.trace.trace import Trace

CAPTURE_FILE, PROGRESS_FILE, RESULT_FILE, _OUTPUT_FILE = "scene.dccap", "progress", "result.json", "output"
PATIENCE_SECONDS = 60.0
"""How long a script may take over one frame, or before its first."""
_POLL_SECONDS = 0.03
_MOST_OUTPUT = 1 << 16


class Outcome(NamedTuple):
    trace: Trace
    consulted: frozenset[str]
    """The switches that may have changed the script's own calls."""


def read_script(path: Path, progress: Progress = no_progress) -> Trace:
    """A script runs once for each setting of the switches that it can see, so that flipping one later runs no code."""
    usual, consulted = run_script(path, progress)
    builds = {USUAL_BUILD & consulted: usual}
    settings = {frozenset(names) for count in range(len(consulted) + 1) for names in combinations(consulted, count)}
    try:
        for on in settings - builds.keys():
            builds[on] = run_script(path, progress, on=on | (USUAL_BUILD - consulted)).trace
            if builds[on].frame_count != usual.frame_count:
                raise InputError(f"it has {builds[on].frame_count:,} frames")
    except InputError as error:
        names = " or ".join(sorted(consulted))
        note = f"Flipping {names} leaves the script's own calls as they are, because such a run failed: {error}"
        return replace(usual, info=replace(usual.info, notes=(*usual.info.notes, note)))
    return replace(usual, builds=builds) if consulted else usual


def run_script(
    path: Path, progress: Progress = no_progress, *, on: frozenset[str] = USUAL_BUILD, keep: Path | None = None
) -> Outcome:
    """One run, whose capture is copied to `keep` if it can be. What the usual run prints goes to standard error."""
    with tempfile.TemporaryDirectory(prefix="dcinspect-scene-", ignore_cleanup_errors=True) as name:
        folder = Path(name)
        status = _supervise([os.path.abspath(path), name, str(PATIENCE_SECONDS), *on], folder, progress)
        if on == USUAL_BUILD:
            _relay_output(folder / _OUTPUT_FILE)
        try:
            result = json.loads((folder / RESULT_FILE).read_text())
        except (OSError, ValueError):
            raise InputError(f"its process ended early, with status {status}", path) from None
        if "cause" in result:
            raise InputError(result["cause"], path, result["place"])
        if keep:
            with contextlib.suppress(InputError), atomic_write(keep) as file:
                file.write((folder / CAPTURE_FILE).read_bytes())
        trace = read_capture(folder / CAPTURE_FILE).trace
        release_file(folder / CAPTURE_FILE)
    return Outcome(replace(trace, path=None), frozenset(result["consulted"]))


def _supervise(arguments: list[str], folder: Path, progress: Progress) -> int:
    """Run the child to its end. It is killed if `progress` raises."""
    search_path = os.pathsep.join(os.path.abspath(entry) for entry in sys.path if entry)
    environment = os.environ | {"PYTHONPATH": search_path, "PYTHONHASHSEED": "0", "PYTHONIOENCODING": "utf-8"}
    with (folder / _OUTPUT_FILE).open("wb") as output:
        child = subprocess.Popen(
            [sys.executable, "-P", "-m", "dcinspect.core.scene.runner", *arguments],
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            env=environment,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
    done, total = 0, DEFAULT_FRAMES
    try:
        while True:
            with contextlib.suppress(OSError, ValueError):  # The child may not have written it yet.
                done, total = map(int, (folder / PROGRESS_FILE).read_text().split())
            progress(done, total)
            with contextlib.suppress(subprocess.TimeoutExpired):
                return child.wait(_POLL_SECONDS)
    finally:
        child.kill()
        child.wait()


def _relay_output(path: Path) -> None:
    """Standard output is kept for the command's own results. Of a long output, the end is shown."""
    with path.open("rb") as file:
        file.seek(max(path.stat().st_size - _MOST_OUTPUT, 0))
        if sys.stderr:
            sys.stderr.write(file.read().decode(errors="replace"))
