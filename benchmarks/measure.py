"""Rows, clocks and child processes. It imports nothing heavy, so that a child's peak memory is its own."""

import multiprocessing
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

ROOT = Path(__file__).resolve().parent.parent


class Row(NamedTuple):
    what: str
    figure: str
    target: str = ""
    met: bool | None = None


class Skipped(Exception):
    """A peer or an input is missing."""


def need(*programs: str) -> None:
    if missing := [name for name in programs if not shutil.which(name)]:
        raise Skipped(f"needs {', '.join(missing)}")


def seconds(work: Callable[..., object], *arguments: Any) -> float:
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def least(repeats: int, work: Callable[..., object], *arguments: Any) -> float:
    return min(seconds(work, *arguments) for _ in range(repeats))


def shown(duration: float) -> str:
    return f"{duration:.2f} s" if duration >= 1 else f"{1000 * duration:.{1 if duration < 0.1 else 0}f} ms"


def under(what: str, duration: float, limit: float) -> Row:
    target = f"{limit:g} s" if limit >= 1 else f"{1000 * limit:g} ms"
    return Row(what, shown(duration), f"under {target}", duration < limit)


def in_fresh_process(work: Callable[..., Any], *arguments: Any) -> Any:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(work, *arguments).result()


def python(*arguments: object, **environment: str) -> subprocess.CompletedProcess[str]:
    """Status 1 is how `check` and `diff` report what they found, so it fails only with a traceback."""
    command = [sys.executable, *map(str, arguments)]
    done = subprocess.run(command, cwd=ROOT, env=os.environ | environment, capture_output=True, text=True)
    if done.returncode not in (0, 1) or "Traceback" in done.stderr:
        raise RuntimeError(f"{command} failed:\n{done.stderr}")
    return done
