"""`dcinspect stats`: the counters of each frame, alone or against a console's log."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from dcinspect.cli.options import PATH, Replay, progress_bar, replay_options
from dcinspect.cli.output import headline, print_csv, print_json, print_table, switches_as_json
from dcinspect.core.errors import InputError
from dcinspect.core.words import plural

if TYPE_CHECKING:
    from dcinspect.core.analysis.console_stats import Comparison
    from dcinspect.core.capture import Capture

MAIN_COUNTERS = {
    "calls": "calls",
    "flushes": "flushes",
    "submit_vertices_calls": "submissions",
    "headers_emitted": "headers",
    "vertices_transformed": "vertices",
    "texture_binds": "binds",
    "parameter_bytes": "param bytes",
    "gl_errors": "GL errors",
}
"""The counters that fit a terminal, with their short headings."""
_DIFFERENCE_FIELDS = ("line", "first_frame", "last_frame", "counter", "console", "replay")


@click.command(short_help="Print the counters of each frame.")
@click.argument("file", type=PATH)
@click.option("--json", "as_json", is_flag=True, help="Print every counter as JSON.")
@click.option("--csv", "as_csv", is_flag=True, help="Print every counter as CSV.")
@click.option("--counters", "chosen", metavar="NAME,...", help="Print only these counters.")
@click.option("--against", type=PATH, metavar="LOG", help="Compare with a console's log; exit 1 if they differ.")
@replay_options
def stats(file: Path, as_json: bool, as_csv: bool, chosen: str | None, against: Path | None, replay: Replay) -> None:
    """Print the counters of each frame of FILE.

    LOG holds what the game's glKosPrintStats and rlDcPrintStats printed on a console.
    """
    if as_json and as_csv:
        raise click.UsageError("choose --json or --csv, not both")
    if chosen is not None and against:
        raise click.UsageError("--against compares every counter in the log, and takes no --counters")
    if against:
        _compare(file, against, replay, as_json, as_csv)
        return
    names = None if chosen is None else _counter_names(chosen)
    capture = replay.open(file)
    counters = count(capture)
    headings = {name: name for name in names or counters} if names or as_json or as_csv else MAIN_COUNTERS
    rows = list(zip(range(len(capture)), *(counters[name].tolist() for name in headings), strict=True))
    if as_json:
        frames = [{"frame": frame, "counters": dict(zip(headings, values, strict=True))} for frame, *values in rows]
        print_json({**switches_as_json(capture), "frames": frames})
    elif as_csv:
        print_csv(["frame", *headings], rows)
    else:
        click.echo(headline(capture))
        print_table(["frame", *headings.values()], rows)


def count(capture: Capture) -> dict[str, Any]:
    with progress_bar("Replaying") as progress:
        return capture.counters(progress=progress)


def _counter_names(chosen: str) -> list[str]:
    from dcinspect.core.counters import COUNTERS

    names = [name.strip() for name in chosen.split(",")]
    for name in names:
        if name not in COUNTERS:
            raise InputError(f"there is no counter {name!r}; the counters are {', '.join(COUNTERS)}")
    return names


def _compare(file: Path, log: Path, replay: Replay, as_json: bool, as_csv: bool) -> None:
    from dcinspect.core.analysis.console_log import read_reports
    from dcinspect.core.analysis.console_stats import compare

    with progress_bar("Reading the log") as progress:
        reports = read_reports(log, progress)
    capture = replay.open(file)
    counters = count(capture)
    try:
        result = compare(reports, counters)
    except InputError as error:
        raise error.at(log) from None
    rows = [(line, frames[0], frames[-1], *rest) for line, frames, *rest in result.differences]
    if as_json:
        totals = {"reports": result.reports, "reports_outside": result.outside, "values": result.values}
        differences = [dict(zip(_DIFFERENCE_FIELDS, row, strict=True)) for row in rows]
        print_json({**switches_as_json(capture), **result.alignment._asdict(), **totals, "differences": differences})
    elif as_csv:
        print_csv(_DIFFERENCE_FIELDS, rows)
    else:
        click.echo(headline(capture))
        if rows:
            print_table([name.replace("_", " ") for name in _DIFFERENCE_FIELDS], rows)
        click.echo(_verdict(result))
    if rows:
        click.get_current_context().exit(1)


def _verdict(result: Comparison) -> str:
    period, offset = result.alignment
    lines = [f"Fitted: the game prints or resets every {plural(period, 'frame')}, and F#0 begins at frame {offset}."]
    if result.outside:
        lines.append(f"Not compared, for frames that the trace lacks: {plural(result.outside, 'report')}.")
    if any(difference.frames.start == 0 for difference in result.differences):
        lines.append("Frame 0 includes start-up here, which the console left out if the game reset after it.")
    agreeing = result.values - len(result.differences)
    return "\n".join(
        [*lines, f"{agreeing:,} of {result.values:,} values agree, in {plural(result.reports, 'report')}."]
    )
