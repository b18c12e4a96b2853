"""A trace under one set of switches: its checkpoints, any frame from the nearest one, and the counters of all."""

from __future__ import annotations

import secrets
import threading
import time
import weakref
from bisect import bisect_right, insort
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from dcinspect.core.cache import MIB, SizedCache
from dcinspect.core.counters import COUNTERS
from dcinspect.core.dcmesh.runtime import MeshRuntime
from dcinspect.core.gldc.journal import FogEntry, MemoryChange
from dcinspect.core.progress import Progress, no_progress
from dcinspect.core.pvr2.memory import Usage, measure
from dcinspect.core.pvr2.writeout import pack565
from dcinspect.core.replay.machine import Checkpoint, borrowed_machine
from dcinspect.core.replay.runner import Program, Runner, SentScene
from dcinspect.core.switches import Switches
from dcinspect.core.trace.trace import Trace

_CHECKPOINT_BYTES = 96 * MIB
_CHECKPOINT_OVERHEAD = 1024
_FIRST_SPACING = 0.0005
"""The seconds of replay between checkpoints, until they outgrow their budget."""
_PROGRESS_SECONDS = 0.03
_KEPT_FRAMES = 4
_TRACE_KEYS: weakref.WeakKeyDictionary[object, bytes] = weakref.WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class FrameLog:
    """All that running a frame left, copied out of the machine."""

    scenes: list[SentScene]
    counters: dict[str, int]
    submissions: np.ndarray
    flushes: np.ndarray
    errors: np.ndarray
    error_details: dict[int, str]
    events: np.ndarray
    memory: list[MemoryChange]
    fog: list[FogEntry]
    routed_calls: set[int]
    meshes: MeshRuntime
    """The mesh runtime as the frame began."""


class Checkpoints:
    """Past their budget, every other one goes and their spacing doubles."""

    def __init__(self, first: Checkpoint) -> None:
        self._frames, self._saved = [0], {0: first}
        self._bytes, self._lock = 0, threading.Lock()
        self.spacing = _FIRST_SPACING

    def nearest(self, frame: int) -> tuple[int, Checkpoint]:
        with self._lock:
            found = self._frames[bisect_right(self._frames, frame) - 1]
            return found, self._saved[found]

    def _size(self, position: int) -> int:
        saved, before = (self._saved[self._frames[at]] for at in (position, position - 1))
        buffers = 0 if saved.buffers is before.buffers else sum(map(len, saved.buffers))
        textures = saved.driver.textures
        changed = textures is not before.driver.textures
        tables = len(textures.allocator.used) + 128 * (len(textures.objects) + len(textures.vram.writes))
        return _CHECKPOINT_OVERHEAD + len(saved.state) + buffers + changed * tables

    def add(self, frame: int, checkpoint: Checkpoint) -> None:
        with self._lock:
            if frame in self._saved:
                return
            self._saved[frame] = checkpoint
            insort(self._frames, frame)
            self._bytes += self._size(bisect_right(self._frames, frame) - 1)
            if self._bytes > _CHECKPOINT_BYTES:
                self._frames = self._frames[::2]
                self._saved = {kept: self._saved[kept] for kept in self._frames}
                self._bytes = sum(map(self._size, range(1, len(self._frames))))
                self.spacing *= 2


class Replay:
    """Any thread may use it. Frames are numbered as the trace numbers them, with its prologue."""

    def __init__(self, trace: Trace, switches: Switches) -> None:
        key = _TRACE_KEYS.setdefault(trace.storage, secrets.token_bytes(16))
        self.program = Program(trace, key, switches, self._render_target)
        self._checkpoints = Checkpoints(Checkpoint.at_start(switches))
        self._logs: SizedCache[FrameLog] = SizedCache(_KEPT_FRAMES, lambda log: 1)
        self._counted = np.zeros((0, len(COUNTERS)), np.int64)
        self._counted_frames = 0
        self._counting = threading.Lock()

    def grow(self, longer: Trace) -> None:
        """Go on with a trace that begins with this one's calls."""
        if longer.frame_count > self.program.trace.frame_count:
            self.program = replace(self.program, trace=longer)

    def _advance(self, runner: Runner, frames: range, run: Callable[[int], object], progress: Progress) -> None:
        saved = reported = time.perf_counter()
        for frame in frames:
            run(frame)
            now = time.perf_counter()
            if now - saved > self._checkpoints.spacing or frame == frames[-1]:
                self._checkpoints.add(frame + 1, runner.checkpoint())
                saved = time.perf_counter()
            if now - reported > _PROGRESS_SECONDS:
                reported = now
                progress(frame + 1 - frames.start, len(frames))

    def checkpoint(self, frame: int, progress: Progress = no_progress) -> Checkpoint:
        """The state as `frame` begins."""
        start, checkpoint = self._checkpoints.nearest(frame)
        if start == frame:
            return checkpoint
        with borrowed_machine(self.program.switches) as machine:
            runner = Runner(self.program, machine, checkpoint)
            self._advance(runner, range(start, frame), lambda number: runner.run(number, lambda scene: None), progress)
            return runner.checkpoint()

    def frame(self, frame: int, progress: Progress = no_progress) -> FrameLog:
        return self._logs.get(frame, lambda: self._log(frame, progress))

    def _log(self, frame: int, progress: Progress) -> FrameLog:
        start, scenes = self.checkpoint(frame, progress), []

        def keep(scene: SentScene) -> None:
            scenes.append(replace(scene, ta=scene.ta.copy(), origins=_copied(scene.origins)))

        with borrowed_machine(self.program.switches) as machine:
            runner = Runner(self.program, machine, start)
            journal, context = runner.run(frame, keep), machine.context
            self._checkpoints.add(frame + 1, runner.checkpoint())
            return FrameLog(
                scenes,
                runner.counters(),
                _copied(context.submissions[: context.logged.submissions]),
                _copied(machine.batcher.flushes[: machine.batcher.logged]),
                _copied(context.errors[: context.logged.errors]),
                journal.error_details,
                _copied(context.events[: context.logged.events]),
                journal.memory,
                journal.fog,
                journal.routed_calls,
                start.meshes,
            )

    def _render_target(self, frame: int, index: int) -> np.ndarray:
        return pack565(self.frame(frame).scenes[index].picture.image, dither=False)

    def counters(self, stop: int, progress: Progress = no_progress) -> np.ndarray:
        """A row for each frame before `stop`, and a column for each of COUNTERS. What has been counted is kept."""
        with self._counting:
            if stop > len(self._counted):
                grown = np.zeros((self.program.trace.frame_count, len(COUNTERS)), np.int64)
                grown[: self._counted_frames] = self._counted[: self._counted_frames]
                self._counted = grown
            frames = range(self._counted_frames, stop)
            if frames:
                start = self.checkpoint(frames.start, progress)
                with borrowed_machine(self.program.switches) as machine:
                    runner = Runner(self.program, machine, start)
                    self._advance(runner, frames, lambda frame: self._count(runner, frame), progress)
            return self._counted[:stop]

    def _count(self, runner: Runner, frame: int) -> None:
        usages = []
        runner.run(frame, lambda scene: usages.append(measure(scene.ta, scene.registers)))
        counters = runner.counters() | usage_counters(usages)
        self._counted[frame] = [counters[name] for name in COUNTERS]
        self._counted_frames = frame + 1


def usage_counters(usages: list[Usage]) -> dict[str, int]:
    return {name: max(getattr(usage, name) for usage in usages) for name in ("parameter_bytes", "overflow_blocks")}


def _copied(rows: np.ndarray) -> np.ndarray:
    """numpy copies structured rows field by field; their bytes go many times faster."""
    return rows.view(np.uint8).copy().view(rows.dtype)
