"""The demo's trace. It is a scene script, run once and then kept as a capture in the user's cache folder."""

from __future__ import annotations

import contextlib
import hashlib
from dataclasses import replace
from pathlib import Path

from dcinspect.core.errors import InputError
from dcinspect.core.jit import cache_folder
from dcinspect.core.progress import Progress, no_progress
from dcinspect.core.resources import RESOURCES
from dcinspect.core.scene.script import run_script
from dcinspect.core.switches import DEFAULT_PROFILE, Switches
from dcinspect.core.trace.capture_file import read_capture
from dcinspect.core.trace.capture_writer import write_capture
from dcinspect.core.trace.saved_state import SavedCapture
from dcinspect.core.trace.trace import Trace

DEMO_SCRIPT = RESOURCES / "scenes" / "demo" / "race.py"
_KEPT_VERSIONS = 4


def _cache_file() -> Path:
    """Named by a hash of the script and the helpers."""
    sources = [*sorted(DEMO_SCRIPT.parent.glob("*.py")), *sorted(Path(__file__).parent.rglob("*.py"))]
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in sources))
    return cache_folder().parent / "demo" / f"{digest.hexdigest()[:16]}.dccap"


def demo_trace(progress: Progress = no_progress) -> Trace:
    """A cache that is missing, damaged or cannot be written only costs time."""
    cached = _cache_file()
    with contextlib.suppress(InputError):
        return read_capture(cached).trace
    trace = run_script(DEMO_SCRIPT, progress).trace
    trace = replace(trace, info=replace(trace.info, name="Demo", profile=DEFAULT_PROFILE))
    with contextlib.suppress(InputError, OSError):
        cached.parent.mkdir(parents=True, exist_ok=True)
        write_capture(SavedCapture(trace, Switches.of()), cached)
        for stale in sorted(cached.parent.glob("*.dccap"), key=lambda path: path.stat().st_mtime)[:-_KEPT_VERSIONS]:
            stale.unlink()
    return trace
