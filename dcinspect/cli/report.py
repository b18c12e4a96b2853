"""`dcinspect report`: one HTML page to attach to a bug report."""

from __future__ import annotations

from pathlib import Path

import click

from dcinspect.cli import options
from dcinspect.cli.options import PATH, Bounds, Replay
from dcinspect.cli.output import headline
from dcinspect.core.errors import InputError
from dcinspect.core.files import atomic_write


@click.command(short_help="Write findings, pictures and graphs as one HTML page.")
@click.argument("file", type=PATH)
@click.option("-o", "--output", type=PATH, required=True, metavar="OUT.html", help="The page to write.")
@options.FRAME_OPTION
@options.FRAMES_OPTION
@options.replay_options
def report(file: Path, output: Path, frame: int | None, frames: Bounds, replay: Replay) -> None:
    """Write one self-contained page about FILE. --frame picks the frame that is pictured and costed."""
    from dcinspect.core.analysis.report import report_page
    from dcinspect.core.opening import frame_number

    options.check_output(output, file)
    if output.suffix.lower() not in (".html", ".htm"):
        raise InputError("a report's name must end in .html", output)
    capture = replay.open(file)
    numbers, shown = options.frame_range(capture, frames), frame_number(capture, frame)
    if frame is None and shown not in numbers:
        shown = numbers.start
    with options.progress_bar("Checking") as progress:
        page = report_page(capture, headline(capture), numbers, shown, progress)
    with atomic_write(output) as html:
        html.write(page.encode(errors="replace"))
