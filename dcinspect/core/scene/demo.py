"""The demo's trace. It is a scene script, run once and then kept as a capture in the user's cache folder."""

from __future__ import annotations

import contextlib
import hashlib
import os
from dataclasses import replace
from pathlib import Path

from dcinspect.core.errors import InputError
from dcinspect.core.jit import cache_folder
from dcinspect.core.progress import Progress, no_progress
from dcinspect.core.resources import RESOURCES
from dcinspect.core.scene.script import run_script
from dcinspect.core.switches import DEFAULT_PROFILE
from dcinspect.core.trace.capture_file import read_capture
from dcinspect.core.trace.trace import Trace

DEMO_SCRIPT = RESOURCES / "scenes" / "demo" / "race.py"
_KEPT_VERSIONS = 4


def _cache_file() -> Path:
    """Named by a hash of the script, the helpers and the stripifier."""
    folders = DEMO_SCRIPT.parent, Path(__file__).parent, Path(__file__).parents[1] / "dcmesh"
    sources = [path for folder in folders for path in sorted(folder.rglob("*.py"))]
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in sources))
    return cache_folder().parent / "demo" / f"{digest.hexdigest()[:16]}.dccap"


def demo_trace(progress: Progress = no_progress) -> Trace:
    """A cache that is missing, damaged or cannot be written only costs time."""
    cached = _cache_file()
    try:
        trace = read_capture(cached).trace
    except InputError:
        with contextlib.suppress(OSError):
            cached.parent.mkdir(parents=True, exist_ok=True)
            for stale in sorted(cached.parent.glob("*.dccap"), key=os.path.getmtime)[:-_KEPT_VERSIONS]:
                stale.unlink()
        trace = run_script(DEMO_SCRIPT, progress, keep=cached).trace
    return replace(trace, info=replace(trace.info, name="Demo", profile=DEFAULT_PROFILE))
