"""`dcinspect costs`: the coefficients behind the time estimates, and a frame's estimates."""

from __future__ import annotations

from pathlib import Path

import click

from dcinspect.cli.options import FRAME_OPTION, PATH, Replay, load_frame, replay_options
from dcinspect.cli.output import headline, print_table, printable


@click.command(short_help="Estimate a frame's time, or print the coefficients.")
@click.argument("file", type=PATH, required=False)
@FRAME_OPTION
@replay_options
def costs(file: Path | None, frame: int | None, replay: Replay) -> None:
    """Estimate the time of one frame of FILE, by call site and by flush reason.

    Without FILE, print every coefficient with its source, as a file that overrides them.
    """
    from dcinspect.core.analysis.cost_table import FRAME_MS, user_costs, user_costs_path

    if file is None:
        click.echo(f"# Save as {user_costs_path()}\n{user_costs().as_toml()}", nl=False)
        return
    shown = load_frame(replay.open(file), frame)
    cost = shown.cost
    click.echo(headline(shown.capture))
    times = f"SH4 {cost.sh4_ms:.2f} ms and PowerVR2 {cost.pvr_ms:.2f} ms"
    click.echo(f"Frame {shown.number}, estimated: {times}, each of {FRAME_MS:.1f} ms.")
    for name, shares in (("call site", cost.by_call_site), ("flush reason", cost.by_flush_reason)):
        click.echo()
        headings = (name, "submissions", "triangles", "SH4 ms (estimate)", "PowerVR2 ms (estimate)")
        print_table(headings, [(printable(share.name), *share[1:5]) for share in shares])
