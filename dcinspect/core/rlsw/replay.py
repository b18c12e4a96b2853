"""A trace in the reference view: any frame from the nearest checkpoint, under any of the view's switches."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from dcinspect.core.cache import SizedCache
from dcinspect.core.progress import Progress, no_progress
from dcinspect.core.replay.checkpoints import Checkpoints
from dcinspect.core.replay.replay import copied
from dcinspect.core.replay.runner import MAX_PASSES
from dcinspect.core.rlsw.machine import Checkpoint, borrowed_context, first_checkpoint
from dcinspect.core.rlsw.runner import DrawnPass, Runner
from dcinspect.core.rlsw.sheets import Options, Sheets
from dcinspect.core.trace.trace import Trace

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

    def grow(self, longer: Trace) -> None:
        """Go on with a trace that begins with this one's calls."""
        if longer.frame_count > self._trace.frame_count:
            self._trace = longer

    def frame(self, frame: int, options: Options, progress: Progress = no_progress) -> DrawnFrame:
        return self._frames.get((frame, options), lambda: self.draw(frame, options, progress))

    def draw(self, frame: int, options: Options, progress: Progress = no_progress, passes: range = range(MAX_PASSES)) -> DrawnFrame:
        """As `frame`, but the result is not kept."""
        start, checkpoint = self._checkpoints.nearest(frame)
        with borrowed_context(options) as context:
            runner = Runner(self._trace, self._sheets, options, context, checkpoint)
            self._checkpoints.advance(range(start, frame), runner.run, runner.checkpoint, progress)
            drawn, tally = runner.run(frame, passes), context["tally"]
            self._checkpoints.add(frame + 1, runner.checkpoint())
            counts = {name: tally[name].tolist() for name in tally.dtype.names}
            return DrawnFrame(drawn, counts, copied(context["errors"][: tally["errors"]]))

    def _render_target(self, frame: int, index: int, options: Options) -> np.ndarray:
        return self.draw(frame, options, passes=range(index, index + 1)).passes[-1].drawn.image
