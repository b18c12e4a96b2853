"""`dcinspect convert`: any input, or a range of its frames, to a capture or a call log."""

from __future__ import annotations

import re
from pathlib import Path

import click

from dcinspect.cli.options import PATH, Replay, check_output, progress_bar, replay_options
from dcinspect.cli.output import tell
from dcinspect.core.saving import left_out_of_call_log, save_capture, saves_as_capture

Bounds = tuple[int | None, int | None]


def _parse_frames(context: click.Context, option: click.Parameter, value: str) -> Bounds:
    match = re.fullmatch(r"(-?[0-9]{1,10})?:(-?[0-9]{1,10})?", value)
    if not match:
        raise click.BadParameter(f"write A:B, such as 100:110 for the ten frames from 100, not {value!r}")
    start, stop = (int(bound) if bound else None for bound in match.groups())
    return start, stop


def _resolve(bound: int | None, default: int, frames: int) -> int:
    return default if bound is None else bound + frames if bound < 0 else bound


@click.command(short_help="Save as a capture or a call log.")
@click.argument("file", type=PATH)
@click.option("-o", "--output", type=PATH, required=True, metavar="OUT", help="A .dccap, .jsonl or .jsonl.gz file.")
@click.option(
    "--frames",
    default=":",
    metavar="A:B",
    callback=_parse_frames,
    help="Keep frames A up to, but without, B. Either may be left out, or negative to count from the end.",
)
@replay_options
def convert(file: Path, output: Path, frames: Bounds, replay: Replay) -> None:
    """Save FILE as a capture or a call log, by the extension of OUT."""
    as_capture = saves_as_capture(output)
    check_output(output, file)
    capture = replay.open(file)
    kept = range(_resolve(frames[0], 0, len(capture)), _resolve(frames[1], len(capture), len(capture)))
    with progress_bar("Saving") as progress:
        save_capture(capture, output, kept, progress)
    if not as_capture and (lost := left_out_of_call_log(capture)):
        tell(f"{output}: a call log holds only calls, so it lacks the {' and the '.join(lost)}; a .dccap keeps them")
