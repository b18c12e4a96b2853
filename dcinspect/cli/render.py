"""`dcinspect render`: one pass of one frame as a PNG."""

from __future__ import annotations

from pathlib import Path

import click

from dcinspect.cli.options import FRAME_OPTION, PATH, Replay, check_png_output, load_frame, replay_options
from dcinspect.core.analysis.views import CONSOLE, VIEWS, OverlayView
from dcinspect.core.errors import InputError
from dcinspect.core.files import atomic_write


@click.command(short_help="Save a frame's picture.")
@click.argument("file", type=PATH)
@FRAME_OPTION
@click.option("-o", "--output", type=PATH, required=True, metavar="OUT.png", help="The picture to write.")
@click.option("--pass", "pass_number", type=int, default=-1, metavar="N", help="The pass, from 0. Default: the last.")
@click.option(
    "--view",
    type=click.Choice(list(VIEWS)),
    default=CONSOLE,
    metavar="NAME",
    help=" ".join(f"{view.name}: {view.summary}" for view in VIEWS.values()),
)
@click.option("--dither", is_flag=True, help="Dither to RGB565, as the console's framebuffer holds it.")
@click.option("--legend", is_flag=True, help="Add an overlay's legend in a strip under the picture.")
@replay_options
def render(
    file: Path, frame: int | None, output: Path, pass_number: int, view: str, dither: bool, legend: bool, replay: Replay
) -> None:
    """Save the picture of one frame of FILE."""
    from PIL import Image

    from dcinspect.core.analysis.limits import faults
    from dcinspect.core.analysis.overlays import with_legend
    from dcinspect.core.pvr2.writeout import pack565, unpack565

    chosen = VIEWS[view]
    if legend and not isinstance(chosen, OverlayView):
        raise click.UsageError(f"--legend needs an overlay, and the view {view} has no legend.")
    if dither and isinstance(chosen, OverlayView):
        raise click.UsageError(f"--dither is for the framebuffer, and the view {view} is an overlay.")
    check_png_output(output, file)
    shown = load_frame(replay.open(file), frame)
    passes = shown.passes
    if not -len(passes) <= pass_number < len(passes):
        choice = f"its passes are 0 to {len(passes) - 1}" if passes else "it renders nothing"
        raise InputError(f"there is no pass {pass_number}; {choice}", file, f"frame {shown.number}")
    if isinstance(chosen, OverlayView):
        overlay = chosen.overlay(passes[pass_number])
        image = with_legend(overlay.image, overlay) if legend else overlay.image
    else:
        image = chosen.image(passes[pass_number])
    with atomic_write(output) as png:
        Image.fromarray(unpack565(pack565(image, dither=True)) if dither else image).save(png, "PNG")
    for fault in faults(shown):
        click.echo(f"Warning: frame {shown.number}: {fault.text}", err=True)
