"""A trace under one set of switches: its checkpoints, any frame from the nearest one, and the counters of all."""

from __future__ import annotations

import secrets
import threading
import weakref
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from dcinspect.core.annotations import Edit
from dcinspect.core.cache import SizedCache
from dcinspect.core.dcmesh.runtime import MeshRuntime
from dcinspect.core.gldc.journal import FogEntry, MemoryChange
from dcinspect.core.progress import Progress, no_progress
from dcinspect.core.pvr2.writeout import pack565
from dcinspect.core.replay.checkpoints import Checkpoints
from dcinspect.core.replay.counting import CounterTable
from dcinspect.core.replay.machine import Checkpoint, borrowed_machine
from dcinspect.core.replay.runner import Program, Runner, SentScene
from dcinspect.core.switches import Switches
from dcinspect.core.trace.trace import Trace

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


class Replay:
    """Any thread may use it. Frames are numbered as the trace numbers them, with its prologue."""

    def __init__(self, trace: Trace, switches: Switches) -> None:
        key = _TRACE_KEYS.setdefault(trace.storage, secrets.token_bytes(16))
        self.program = Program(trace, key, switches, self._render_target)
        self._checkpoints = Checkpoints(Checkpoint.at_start(switches), Checkpoint.bytes_beyond)
        self._unedited: tuple[Replay, int] | None = None
        self._logs: SizedCache[FrameLog] = SizedCache(_KEPT_FRAMES, lambda log: 1)
        self._counted = CounterTable()
        self._counting = threading.Lock()

    def edited(self, edits: tuple[Edit, ...]) -> Replay:
        """The same with edits. Up to the first edited frame, it uses this one's checkpoints."""
        edited = Replay(self.program.trace, self.program.switches)
        edited.program = replace(self.program, render_target=edited._render_target, edits=edits)
        edited._unedited = self, self.program.trace.prologue + min(edit.frame for edit in edits)
        return edited

    def grow(self, longer: Trace) -> None:
        """Go on with a trace that begins with this one's calls."""
        if longer.frame_count > self.program.trace.frame_count:
            self.program = replace(self.program, trace=longer)

    def checkpoint(self, frame: int, progress: Progress = no_progress) -> Checkpoint:
        """The state as `frame` begins."""
        if self._unedited:
            unedited, shared = self._unedited[0], min(self._unedited[1], frame)
            self._checkpoints.add(shared, unedited.checkpoint(shared, progress))
        start, checkpoint = self._checkpoints.nearest(frame)
        if start == frame:
            return checkpoint
        with borrowed_machine(self.program.switches) as machine:
            runner = Runner(self.program, machine, checkpoint, unseen=True)
            frames = range(start, frame)
            self._checkpoints.advance(
                frames, lambda at: runner.run(at, lambda scene: None), runner.checkpoint, progress
            )
            return runner.checkpoint()

    def frame(self, frame: int, progress: Progress = no_progress) -> FrameLog:
        return self._logs.get(frame, lambda: self._log(frame, progress))

    def forget_frames(self) -> None:
        """Let the recent frames and their pictures go. Checkpoints stay."""
        self._logs.clear()

    def frame_under(self, frame: int, switches: Switches) -> FrameLog:
        """One frame under other switches, from this replay's checkpoint. They must not move memory."""
        return self._log(frame, no_progress, replace(self.program, switches=switches))

    def _log(self, frame: int, progress: Progress, other: Program | None = None) -> FrameLog:
        program, start, scenes = other or self.program, self.checkpoint(frame, progress), []

        def keep(scene: SentScene) -> None:
            scenes.append(replace(scene, ta=scene.ta.copy(), origins=copied(scene.origins)))

        with borrowed_machine(program.switches) as machine:
            runner = Runner(program, machine, start)
            journal, context = runner.run(frame, keep), machine.context
            if not other:
                self._checkpoints.add(frame + 1, runner.checkpoint())
            return FrameLog(
                scenes,
                runner.counters(),
                copied(context.submissions[: context.logged.submissions]),
                copied(machine.batcher.flushes[: machine.batcher.logged]),
                copied(context.errors[: context.logged.errors]),
                journal.error_details,
                copied(context.events[: context.logged.events]),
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
            table = self._counted
            table.reserve(self.program.trace.frame_count)
            if frames := range(table.done, stop):
                start = self.checkpoint(frames.start, progress)
                with borrowed_machine(self.program.switches) as machine:
                    runner = Runner(self.program, machine, start, unseen=True)
                    try:
                        self._checkpoints.advance(frames, partial(table.count, runner), runner.checkpoint, progress)
                    finally:
                        table.finish()
            return table.rows[:stop]


def copied(rows: np.ndarray) -> np.ndarray:
    """numpy copies structured rows field by field; their bytes go many times faster."""
    return rows.view(np.uint8).copy().view(rows.dtype)
