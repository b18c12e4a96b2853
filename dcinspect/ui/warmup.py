"""Compiles the kernels into the disk cache in child processes, since compiling on a thread stalls the window.

`python -m dcinspect.ui.warmup PART` is the child. A part that fails is simply compiled when it is first used.
"""

from __future__ import annotations

import contextlib
import gc
import hashlib
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

from dcinspect.core import capture, gl
from dcinspect.core.jit import cache_folder, source_stamp
from dcinspect.core.opening import open_demo
from dcinspect.core.progress import Progress
from dcinspect.core.pvr2 import scene
from dcinspect.core.pvr2.registers import Registers
from dcinspect.core.switches import Switches
from dcinspect.core.trace.builder import TraceBuilder
from dcinspect.core.trace.call_log import read_call_log
from dcinspect.core.trace.call_log_writer import write_call_log
from dcinspect.core.trace.trace import Trace

_POLL_SECONDS = 0.1
_OBJECTS_BETWEEN_COLLECTIONS = 200_000
"""At the usual rate, collecting garbage is a tenth of the compile."""


def _small_trace() -> Trace:
    builder = TraceBuilder()
    builder.call("glKosInit")
    builder.call("glGenTextures", 1, [1])
    builder.call("glBindTexture", gl.TEXTURE_2D, 1)
    builder.call(
        "glTexImage2D", gl.TEXTURE_2D, 0, gl.RGBA, 8, 8, 0, gl.RGBA, gl.UNSIGNED_BYTE, builder.blob(bytes(256))
    )
    builder.call("glRectf", -1, -1, 1, 1)
    builder.call("glKosSwapBuffers")
    return builder.finish()


def _run_interpreter() -> None:
    capture.Capture(_small_trace(), Switches.of()).counters()


class _EmptyMemory:
    def read(self, address: int, size: int) -> np.ndarray:
        return np.zeros(size, np.uint8)

    def version(self, address: int, size: int) -> int:
        return 0


def _run_renderer() -> None:
    scene.Scene(np.zeros((0, 8), np.uint32), Registers(), _EmptyMemory()).render()


def _run_reader() -> None:
    with tempfile.TemporaryDirectory() as folder:
        write_call_log(_small_trace(), log := Path(folder) / "calls.jsonl")
        read_call_log(log)


PARTS = {"interpreter": _run_interpreter, "renderer": _run_renderer, "reader": _run_reader}


def _marker() -> Path:
    """A file that exists once this version of the kernels is in the cache."""
    stamp = hashlib.sha256(f"{source_stamp(Path(__file__))}{sys.version}".encode()).hexdigest()[:16]
    return cache_folder() / f"warm-{stamp}"


def is_needed() -> bool:
    return not _marker().exists() and os.access(cache_folder(), os.W_OK)


def compile_kernels(progress: Progress, *, with_demo: bool = False) -> None:
    """`with_demo` builds the demo meanwhile, which needs none of these kernels."""
    children: list[subprocess.Popen[bytes]] = []
    try:
        children += map(_start, PARTS)
        if with_demo:
            open_demo(progress=lambda done, total: progress(0, 0))
        for child in children:
            while child.poll() is None:
                progress(0, 0)
                with contextlib.suppress(subprocess.TimeoutExpired):
                    child.wait(_POLL_SECONDS)
        if not any(child.returncode for child in children):
            _marker().touch()
    except OSError:
        pass
    finally:
        for child in children:
            child.kill()
            child.wait()


def _start(part: str) -> subprocess.Popen[bytes]:
    """With -P, no module is taken from the current folder, which may be somebody's game."""
    return subprocess.Popen(
        [sys.executable, "-P", "-m", __name__, part],
        env={**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )


if __name__ == "__main__":
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    PARTS[sys.argv[1]]()
