"""A trace in the reference view: any frame from the nearest checkpoint, under any of the view's switches."""

from __future__ import annotations

import threading
from dataclasses import dataclass
from typing import Any

import numpy as np

from dcinspect.core.cache import SizedCache
from dcinspect.core.progress import Progress, no_progress
from dcinspect.core.replay.checkpoints import Checkpoints
from dcinspect.core.replay.replay import copied
from dcinspect.core.replay.runner import MAX_PASSES
from dcinspect.core.rlsw.machine import Checkpoint, borrowed_memory, first_checkpoint
from dcinspect.core.rlsw.runner import DrawnPass, Runner
from dcinspect.core.rlsw.sheets import Options, Sheets
from dcinspect.core.trace.trace import Trace

_EVERY_PASS = range(MAX_PASSES)
_KEPT_FRAMES = 8
"""Enough for one frame under each switch."""


@dataclass(frozen=True, eq=False)
class DrawnFrame:
    passes: list[DrawnPass]
    tally: dict[str, Any]
    errors: np.ndarray


class ReferenceReplay:
    """Any thread may use it. Frames are numbered as the trace numbers them, with its prologue."""

    def __init__(self, trace: Trace) -> None:
        self._trace, self._sheets = trace, Sheets(self._render_target)
        self._checkpoints = Checkpoints(first_checkpoint(), Checkpoint.bytes_beyond)
        self._frames: SizedCache[DrawnFrame] = SizedCache(_KEPT_FRAMES, lambda frame: 1)
        self._drawing = threading.Lock()

    def grow(self, longer: Trace) -> None:
        """Go on with a trace that begins with this one's calls."""
        if longer.frame_count > self._trace.frame_count:
            self._trace = longer

    def frame(self, frame: int, options: Options, progress: Progress = no_progress) -> DrawnFrame:
        """Each frame gets buffers of its own, so one can be presented while another thread draws the next."""
        if found := self._frames.find((frame, options)):
            return found
        start = self._checkpoint(frame, progress)
        with self._drawing:  # Whoever asks for a frame that is being drawn ahead waits for that one.
            return self._frames.get((frame, options), lambda: self._draw(frame, start, options, _EVERY_PASS))

    def draw(self, frame: int, options: Options, passes: range = _EVERY_PASS) -> DrawnFrame:
        """As `frame`, but the result is not kept."""
        return self._draw(frame, self._checkpoint(frame, no_progress), options, passes)

    def _checkpoint(self, frame: int, progress: Progress) -> Checkpoint:
        start, checkpoint = self._checkpoints.nearest(frame)
        if start == frame:
            return checkpoint
        with borrowed_memory(frozenset()) as memory:
            runner = Runner(self._trace, self._sheets, frozenset(), memory, checkpoint)
            self._checkpoints.advance(range(start, frame), runner.run, runner.checkpoint, progress)
            return runner.checkpoint()

    def _draw(self, frame: int, start: Checkpoint, options: Options, passes: range) -> DrawnFrame:
        with borrowed_memory(options) as memory:
            runner = Runner(self._trace, self._sheets, options, memory, start)
            drawn, tally = runner.run(frame, passes), memory[0]["tally"]
            self._checkpoints.add(frame + 1, runner.checkpoint())
            counts = {name: tally[name].tolist() for name in tally.dtype.names}
            return DrawnFrame(drawn, counts, copied(memory[0]["errors"][: tally["errors"]]))

    def _render_target(self, frame: int, index: int, options: Options) -> np.ndarray:
        return self.draw(frame, options, passes=range(index, index + 1)).passes[-1].drawn.image
