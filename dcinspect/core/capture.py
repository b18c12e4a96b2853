"""A Capture: a trace, the switches to replay it with, and its frames."""

from __future__ import annotations

import operator
import os
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, overload

import numpy as np

from dcinspect.core.annotations import EDIT_ACTIONS, Annotations, Edit
from dcinspect.core.cache import SizedCache
from dcinspect.core.counters import COUNTERS
from dcinspect.core.errors import InputError
from dcinspect.core.frame.frame import Frame
from dcinspect.core.progress import Progress, no_progress
from dcinspect.core.pvr2.header import BY_NAME
from dcinspect.core.replay.relevance import why_inapplicable
from dcinspect.core.replay.replay import Replay
from dcinspect.core.saving import save_capture
from dcinspect.core.switches import Switches
from dcinspect.core.trace.trace import Trace

if TYPE_CHECKING:
    from dcinspect.core.frame.reference import ReferenceFrame
    from dcinspect.core.rlsw.replay import ReferenceReplay

_KEPT_REPLAYS = 6
"""Sets of switches whose checkpoints are kept, so that flipping back costs nothing."""


def _new_replays() -> SizedCache[Replay]:
    return SizedCache(_KEPT_REPLAYS, lambda replay: 1)


@dataclass(frozen=True, eq=False, repr=False)
class Capture(Sequence[Frame]):
    """Immutable, and usable from any thread. A frame depends only on the trace, the switches and its number."""

    trace: Trace
    switches: Switches
    path: Path | None = None
    assumed_profile: bool = False
    """Nothing said which stack the program was built on."""
    annotations: Annotations = field(default_factory=Annotations)
    _replays: SizedCache[Replay] = field(default_factory=_new_replays)
    _references: dict[bool, ReferenceReplay] = field(default_factory=dict)
    """By whether the calls are those made with SH4ZAM."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "trace", self.trace.built_with(self.switches.on))

    @property
    def replay(self) -> Replay:
        switches, edits = self.switches.for_console(), self.annotations.edits
        plain = self._replays.get(switches, lambda: Replay(self.trace, switches))
        replay = self._replays.get((switches, edits), lambda: plain.edited(edits)) if edits else plain
        plain.grow(self.trace)
        replay.grow(self.trace)
        return replay

    def __len__(self) -> int:
        return self.trace.frame_count - self.trace.prologue

    @overload
    def __getitem__(self, number: int) -> Frame: ...
    @overload
    def __getitem__(self, number: slice) -> list[Frame]: ...
    def __getitem__(self, number: int | slice) -> Frame | list[Frame]:
        return list(map(self.frame, range(len(self))[number])) if isinstance(number, slice) else self.frame(number)

    def frame(self, number: int, progress: Progress = no_progress) -> Frame:
        """`capture[number]`, with progress while the frames before it are replayed for the first time."""
        number = self.counted_from_0(number)
        return Frame(self, number, self.replay.frame(self.trace.prologue + number, progress))

    def reference(self, number: int, progress: Progress = no_progress) -> ReferenceFrame:
        """`capture[number].reference`, with progress, and without replaying the console."""
        from dcinspect.core.frame.reference import ReferenceFrame
        from dcinspect.core.rlsw.replay import ReferenceReplay

        number, trace, build = self.counted_from_0(number), self.trace, self.trace.info.sh4zam
        replay = self._references.get(build) or self._references.setdefault(build, ReferenceReplay(trace))
        replay.grow(trace)
        options = self.switches.on - self.switches.for_console().on
        return ReferenceFrame(self, number, replay.frame(trace.prologue + number, options, progress))

    def counted_from_0(self, number: int) -> int:
        if not -len(self) <= operator.index(number) < len(self):
            raise IndexError(f"there is no frame {number}; the frames are 0 to {len(self) - 1}")
        return int(number) % len(self)

    def counters(self, stop: int | None = None, progress: Progress = no_progress) -> dict[str, np.ndarray]:
        """Each counter for the frames before `stop`, or for all. A later call goes on from where this one got to."""
        count = len(self) if stop is None else min(max(stop, 0), len(self))
        rows = self.replay.counters(self.trace.prologue + count, progress)[self.trace.prologue :]
        return {name: rows[:, column].copy() for column, name in enumerate(COUNTERS)}

    def with_fixes(self, **fixes: bool) -> Capture:
        return self.with_switches(self.switches.with_fixes(fixes))

    def with_switches(self, switches: Switches) -> Capture:
        assumed = self.assumed_profile and switches.profile == self.switches.profile
        return replace(self, switches=switches, assumed_profile=assumed)

    def with_annotations(self, annotations: Annotations) -> Capture:
        return replace(self, annotations=annotations)

    def with_edits(self, *edits: Edit) -> Capture:
        """With these what-if edits in place of any others. They change pictures and scene memory, not GLdc's work."""
        for edit in edits:
            if edit.action not in EDIT_ACTIONS or (edit.action == "header" and edit.field not in BY_NAME):
                raise InputError(f"{edit} must hide, solo, or set one of the header's fields: {', '.join(BY_NAME)}")
            if not 0 <= edit.frame < len(self) or min(edit.first_call, edit.last_call, edit.value) < 0:
                raise InputError(f"{edit} has a negative number, or a frame that the capture lacks")
        return self.with_annotations(replace(self.annotations, edits=edits))

    def with_trace(self, longer: Trace) -> Capture:
        """The same capture on a trace that has grown. Checkpoints are kept, unless its last frame was unfinished."""
        if self.trace.info.unfinished:
            return self.with_other_trace(longer)
        return replace(self, trace=longer)

    def with_other_trace(self, trace: Trace) -> Capture:
        """The same switches, notes and edits on calls that may differ anywhere."""
        return replace(self, trace=trace, _replays=_new_replays(), _references={})

    def why_inapplicable(self, switch: str) -> str | None:
        """Why flipping a switch cannot change anything here, or None if it may."""
        return why_inapplicable(self.trace, self.switches, switch)

    def save(self, path: str | os.PathLike[str], frames: range | None = None, progress: Progress = no_progress) -> None:
        """Write a `.dccap` or a call log, by extension. A range is numbered from 0 and replays as it does here."""
        save_capture(self, path, frames, progress)

    def __repr__(self) -> str:
        return f"<capture of {self.path or self.trace.info.name}: {len(self)} frames, {self.switches.profile}>"
