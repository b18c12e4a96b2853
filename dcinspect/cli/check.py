"""`dcinspect check`: findings and budgets, for CI."""

from __future__ import annotations

import math
import textwrap
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

from dcinspect.cli.options import FRAMES_OPTION, PATH, Bounds, Replay, frame_range, progress_bar, replay_options
from dcinspect.cli.output import headline, print_json, printable, switches_as_json
from dcinspect.core.counters import COUNTERS, ESTIMATES
from dcinspect.core.words import frame_spans, plural, saving_text

if TYPE_CHECKING:
    from dcinspect.core.analysis.budgets import Budget
    from dcinspect.core.analysis.findings.search import Recurring

_MOST_ADVICE = 10


def _parse_budgets(context: click.Context, option: click.Parameter, values: tuple[str, ...]) -> dict[str, float]:
    limits: dict[str, float] = {}
    for value in values:
        name, _, text = value.partition("=")
        if name not in COUNTERS | ESTIMATES:
            raise click.BadParameter(f"there is no counter {name!r}; choose from {', '.join(COUNTERS | ESTIMATES)}")
        try:
            limit = float(text)
        except ValueError:
            limit = math.nan
        if not math.isfinite(limit):
            raise click.BadParameter(f"write {name}=MAX with a number, not {value!r}")
        limits[name] = min(
            int(limit) if limit.is_integer() and abs(limit) < 2**53 else limit, limits.get(name, math.inf)
        )
    return limits


@click.command(short_help="List findings and test budgets; exit 1 on an error or a broken budget.")
@click.argument("file", type=PATH)
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@click.option(
    "--budget",
    "limits",
    multiple=True,
    metavar="NAME=MAX",
    callback=_parse_budgets,
    help="Fail if a frame's counter, or its sh4_ms or pvr_ms estimate, is over MAX. Repeat for more.",
)
@click.option("--errors-only", is_flag=True, help="Skip warnings and advice, which take longer.")
@FRAMES_OPTION
@replay_options
def check(
    file: Path, as_json: bool, limits: dict[str, float], errors_only: bool, frames: Bounds, replay: Replay
) -> None:
    """List what is wrong or slow in FILE. Exit 1 if a finding is an error, or a frame breaks a budget."""
    from dcinspect.core.analysis.budgets import check_budgets
    from dcinspect.core.analysis.findings.finding import ADVICE, ERROR, SEVERITIES
    from dcinspect.core.analysis.findings.search import TraceFindings

    capture, found, sample = replay.open(file), TraceFindings(), range(0)
    numbers = frame_range(capture, frames)
    with progress_bar("Checking") as progress:
        if errors_only:
            found.scan(capture, numbers, (ERROR,), progress)
        else:
            sample = found.survey(capture, numbers, progress)
        budgets = check_budgets(capture, limits, numbers, progress)
    findings, broken = found.listed(), sum(bool(budget.broken_in) for budget in budgets)
    errors, warnings, advice = (sum(each.severity == severity for each in findings) for severity in SEVERITIES)
    if as_json:
        result = {"ok": not errors and not broken, "frames": [numbers.start, numbers.stop], "advice_frames": [*sample]}
        lists = {"findings": [*map(asdict, findings)], "budgets": [budget._asdict() for budget in budgets]}
        print_json({**switches_as_json(capture), **result, **lists})
    else:
        click.echo(headline(capture))
        for finding in findings[: errors + warnings + _MOST_ADVICE]:
            click.echo(_finding_text(finding))
        for budget in budgets:
            click.echo(_budget_text(budget))
        totals = [plural(errors, "error")] + [plural(warnings, "warning"), f"{advice} of {ADVICE}"] * (not errors_only)
        click.echo(f"\n{', '.join(totals + [plural(broken, 'broken budget')] * bool(budgets))}.")
        if advice > _MOST_ADVICE:
            click.echo(f"The {_MOST_ADVICE} largest savings are shown; --json has all.")
        if sample and sample != numbers:
            click.echo(f"Advice was sought in {len(sample)} of the {len(numbers):,} frames.")
    if errors or broken:
        click.get_current_context().exit(1)


def _finding_text(found: Recurring) -> str:
    saving = f", {saving_text(found.saving_ms)}" if found.saving_ms is not None else ""
    fix = "".join(f" --fix {name}={'on' if state else 'off'}" for name, state in found.fix.items())
    lines = [
        f"\n{found.severity} {found.code}: {f'{found.place}, ' * bool(found.place)}{frame_spans(found.frames)}{saving}"
    ]
    for text in (found.message, found.advice + f" Try{fix}." * bool(fix)):
        lines += textwrap.wrap(text, 110, initial_indent="  ", subsequent_indent="  ", break_on_hyphens=False)
    return printable("\n".join(lines))


def _budget_text(budget: Budget) -> str:
    worst = f"{budget.worst:.2f} (estimate)" if budget.estimate else f"{budget.worst:,}"
    verdict = f"broken in {frame_spans(budget.broken_in)}" if budget.broken_in else "kept"
    return f"\nbudget {budget.name}={budget.limit}: {verdict}; the most is {worst}, in frame {budget.worst_frame}"
