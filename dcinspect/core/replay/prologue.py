"""Cuts a range of frames out of a trace, behind a prologue of the earlier calls that it needs.

No rule says which calls matter. A frame or its drawing is left out only if replaying without it reaches the very same
state, under both profiles and under the user's switches.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from dcinspect.core.progress import Progress, no_progress
from dcinspect.core.replay.dropped_state import DroppedState, Settings, settings_made
from dcinspect.core.replay.machine import Checkpoint, borrowed_machine
from dcinspect.core.replay.replay import Replay
from dcinspect.core.replay.runner import Runner
from dcinspect.core.switches import PROFILES, Switches
from dcinspect.core.trace import op
from dcinspect.core.trace.builder import DRAWING_OPS, TraceBuilder
from dcinspect.core.trace.trace import Chunk, Trace

_PER_PRIMITIVE = [
    *DRAWING_OPS,
    *range(op.glBegin, op.glRectiv + 1),
    *range(op.glVertexPointer, op.glNormalPointer + 1),
    *range(op.rlBegin, op.rlSetTexture + 1),
    op.dcMeshStats,
]
States = tuple[list[Checkpoint], Settings]
"""A checkpoint for each set of switches, and what only the reference view keeps."""


class _Trials:
    def __init__(self, trace: Trace, switches: Switches, progress: Progress) -> None:
        self._replays = [Replay(trace, each) for each in {switches, *map(Switches.of, PROFILES)}]
        self._trace, self._dropped, self._progress = trace, DroppedState(trace), progress

    def true_states(self, frame: int) -> States:
        return [replay.checkpoint(frame, self._progress) for replay in self._replays], self._dropped.before(frame)

    def after(self, states: States, frame: int, keep: np.ndarray | None = None) -> States:
        results = []
        for replay, state in zip(self._replays, states[0], strict=True):
            with borrowed_machine(replay.program.switches) as machine:
                runner = Runner(replay.program, machine, state)
                runner.run(frame, lambda scene: None, keep)
                results.append(runner.checkpoint())
        return results, states[1] | settings_made(self._trace, frame)

    def can_follow(self, states: States, frame: int) -> bool:
        """Whether `frame` ends as it really did when it is run from these states."""
        return self.after(states, frame) == self.true_states(frame + 1)

    def needed_frames(self, stop: int) -> list[int]:
        """Frames that lead to the state in which frame `stop` begins. From each, it jumps as far as it can."""
        needed: list[int] = []
        while (good := needed[-1] + 1 if needed else 0) < stop:
            self._progress(good, stop)
            states, step = self.true_states(good), 1
            while good + step < stop and self.can_follow(states, good + step):
                good, step = good + step, 2 * step
            while step := step // 2:
                if good + step < stop and self.can_follow(states, good + step):
                    good += step
            needed.append(good)
        return needed


def _prologue(trace: Trace, stop: int, switches: Switches, progress: Progress) -> list[Chunk]:
    trials = _Trials(trace, switches, progress)
    needed, states, chunks = trials.needed_frames(stop), trials.true_states(0), []
    for position, frame in enumerate(needed):
        progress(position, len(needed))
        calls, true_states = trace.frame_calls(frame), trials.true_states(frame + 1)
        keep = ~np.isin(calls.ops, _PER_PRIMITIVE)
        states = trials.after(states, frame, keep)
        if states == true_states or (frame != needed[-1] and trials.can_follow(states, needed[position + 1])):
            chunks.append(calls.select(keep))
        else:
            chunks.append(calls)
            states = true_states
    return chunks


def _copy_calls(trace: Trace, calls: Chunk, builder: TraceBuilder, blobs: dict[int, int]) -> None:
    args = calls.args.copy()
    numbers, positions = np.unique(args[calls.pointer_words], return_inverse=True)
    for number in numbers.tolist():
        if number not in blobs:
            blobs[number] = builder.blob(trace.storage.blob(number).tobytes()).blob
    args[calls.pointer_words] = np.array([blobs[number] for number in numbers.tolist()], np.uint32)[positions]
    builder.extend(Chunk(calls.ops, args, calls.sites))


def cut_range(trace: Trace, frames: Sequence[int], switches: Switches, progress: Progress = no_progress) -> Trace:
    """`frames` are consecutive, and numbered as users number them. The result has only the blobs that it uses."""
    builder, blobs = TraceBuilder(), {0: 0}
    for calls in _prologue(trace, trace.prologue + frames[0], switches, progress):
        _copy_calls(trace, calls, builder, blobs)
    builder.end_prologue()
    for done, frame in enumerate(frames):
        progress(done, len(frames))
        _copy_calls(trace, trace.frame_calls(trace.prologue + frame), builder, blobs)
    ends_trace = trace.prologue + frames[-1] + 1 == trace.frame_count
    cut = builder.finish(replace(trace.info, unfinished=trace.info.unfinished and ends_trace))
    return replace(cut, strings=trace.strings, sites=trace.sites)
