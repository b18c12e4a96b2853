"""Saves a capture, or a range of its frames, as a `.dccap` or a call log."""

from __future__ import annotations

import os
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from dcinspect.core.annotations import Annotations
from dcinspect.core.errors import InputError
from dcinspect.core.progress import Progress, no_progress

if TYPE_CHECKING:
    from dcinspect.core.capture import Capture

CAPTURE_EXTENSION = ".dccap"
CALL_LOG_EXTENSIONS = (".jsonl", ".jsonl.gz")


def saves_as_capture(path: str | os.PathLike[str]) -> bool:
    """True for a capture's name, and False for a call log's, which keeps neither switches nor annotations."""
    name = Path(path).name.lower()
    if not name.endswith((CAPTURE_EXTENSION, *CALL_LOG_EXTENSIONS)):
        logs = " or ".join(CALL_LOG_EXTENSIONS)
        raise InputError(f"the name must end in {CAPTURE_EXTENSION} for a capture, or in {logs} for a call log", path)
    return name.endswith(CAPTURE_EXTENSION)


def left_out_of_call_log(capture: Capture) -> list[str]:
    """What a user would lose by keeping the capture only as a call log."""
    from dcinspect.core.opening import switches_of

    switched = capture.switches != switches_of(capture.trace.info)
    annotated = replace(capture.annotations, frame=0, selection=None) != Annotations()
    return ["switches"] * switched + ["bookmarks, notes and edits"] * annotated


def save_capture(
    capture: Capture, path: str | os.PathLike[str], frames: range | None = None, progress: Progress = no_progress
) -> None:
    """The extension chooses the format. A range is numbered from 0, and begins with the calls that it depends on."""
    from dcinspect.core.trace.call_log_writer import write_call_log
    from dcinspect.core.trace.capture_writer import write_capture
    from dcinspect.core.trace.saved_state import SavedCapture

    as_capture = saves_as_capture(path)
    trace, annotations = capture.trace, capture.annotations
    if frames is not None and checked_range(frames, capture) != range(len(capture)):
        from dcinspect.core.replay.prologue import cut_range

        trace, annotations = cut_range(trace, frames, capture.switches, progress), _within(annotations, frames)
    if as_capture:
        write_capture(SavedCapture(trace, capture.switches, capture.assumed_profile, annotations), path, progress)
    else:
        write_call_log(trace, path, progress)


def checked_range(frames: range, capture: Capture) -> range:
    if not isinstance(frames, range) or frames.step != 1:
        raise InputError(f"the frames to save must be a range with a step of 1, not {frames!r}", capture.path)
    if not 0 <= frames.start < frames.stop <= len(capture):
        problem = "is empty" if frames.start >= frames.stop else f"is not within 0:{len(capture)}"
        raise InputError(f"the range of frames {frames.start}:{frames.stop} {problem}", capture.path)
    return frames


def _within(annotations: Annotations, frames: range) -> Annotations:
    """The annotations of some frames, numbered from the first of them."""
    shown = annotations.frame in frames
    return replace(
        annotations,
        frame=annotations.frame - frames.start if shown else 0,
        selection=annotations.selection if shown else None,
        bookmarks=frozenset(frame - frames.start for frame in annotations.bookmarks if frame in frames),
        notes={frame - frames.start: text for frame, text in annotations.notes.items() if frame in frames},
        edits=tuple(
            replace(edit, frame=edit.frame - frames.start) for edit in annotations.edits if edit.frame in frames
        ),
    )
