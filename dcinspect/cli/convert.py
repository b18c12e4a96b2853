"""`dcinspect convert`: any input, or a range of its frames, to a capture or a call log."""

from __future__ import annotations

from pathlib import Path

import click

from dcinspect.cli.options import (
    FRAMES_OPTION,
    PATH,
    Bounds,
    Replay,
    check_output,
    frame_range,
    progress_bar,
    replay_options,
)
from dcinspect.cli.output import tell
from dcinspect.core.saving import left_out_of_call_log, save_capture, saves_as_capture


@click.command(short_help="Save as a capture or a call log.")
@click.argument("file", type=PATH)
@click.option("-o", "--output", type=PATH, required=True, metavar="OUT", help="A .dccap, .jsonl or .jsonl.gz file.")
@FRAMES_OPTION
@replay_options
def convert(file: Path, output: Path, frames: Bounds, replay: Replay) -> None:
    """Save FILE as a capture or a call log, by the extension of OUT."""
    as_capture = saves_as_capture(output)
    check_output(output, file)
    capture = replay.open(file)
    with progress_bar("Saving") as progress:
        save_capture(capture, output, frame_range(capture, frames), progress)
    if not as_capture and (lost := left_out_of_call_log(capture)):
        tell(f"{output}: a call log holds only calls, so it lacks the {' and the '.join(lost)}; a .dccap keeps them")
