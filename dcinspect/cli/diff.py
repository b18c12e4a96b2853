"""`dcinspect diff`: two traces, one trace in two ways, or a trace and a screenshot."""

from __future__ import annotations

import re
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from dcinspect.cli.options import (
    FRAME_OPTION,
    PATH,
    Replay,
    check_png_output,
    parse_fixes,
    progress_bar,
    replay_options,
)
from dcinspect.cli.output import plural, print_json, print_table, printable
from dcinspect.core.analysis.views import CONSOLE, REFERENCE
from dcinspect.core.files import atomic_write
from dcinspect.core.switches import PROFILES, Switches

if TYPE_CHECKING:
    from dcinspect.core.analysis.compare import Comparison
    from dcinspect.core.analysis.compare_sides import Screenshot, Side
    from dcinspect.core.capture import Capture

_VIEW = click.Choice([CONSOLE, REFERENCE])
_LISTED_DRAWS = 20
Pixel = tuple[int, int] | None


class _Source(NamedTuple):
    file: Capture | Screenshot
    view: str

    def side(self, number: int | None) -> Side | Screenshot:
        from dcinspect.core.analysis.compare_sides import Screenshot, Side
        from dcinspect.core.opening import frame_number

        if isinstance(self.file, Screenshot):
            return self.file
        with progress_bar("Replaying") as progress:
            return Side.of(self.file, frame_number(self.file, number), self.view, progress)


def _parse_pixel(context: click.Context, option: click.Parameter, value: str | None) -> Pixel:
    match = re.fullmatch(r"([0-9]{1,3}), ?([0-9]{1,3})", value or "")
    if value is not None and not (match and int(match[1]) < 640 and int(match[2]) < 480):
        raise click.BadParameter(f"write X,Y from 0,0 to 639,479, not {value!r}")
    return (int(match[1]), int(match[2])) if match else None


@click.command(short_help="Compare two traces, or one in two ways.")
@click.argument("a", type=PATH)
@click.argument("b", type=PATH, required=False)
@FRAME_OPTION
@click.option("--view", type=_VIEW, help="Draw as the console does, or as the reference view. Default: pvr2.")
@replay_options
@click.option("--frame-b", type=int, metavar="N", help="Another frame for B.")
@click.option("--view-b", type=_VIEW, help="Another view for B.")
@click.option("--profile-b", type=click.Choice(PROFILES), help="Another stack for B.")
@click.option("--fix-b", multiple=True, metavar="NAME=on|off", callback=parse_fixes, help="Set a switch for B alone.")
@click.option(
    "--tolerance",
    type=click.IntRange(0, 254),
    help="The levels by which equal pixels may differ. Default: 0 in one view, 16 with rlsw, 8 with a PNG.",
)
@click.option("--pixel", metavar="X,Y", callback=_parse_pixel, help="Show the primitive that wins it on each side.")
@click.option("--all", "every_frame", is_flag=True, help="Give a line for each frame that differs.")
@click.option("-o", "--output", type=PATH, metavar="OUT.png", help="Save A, B and the difference map, in a row.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON, with every differing draw.")
@click.option("--exit-code", is_flag=True, help="Exit with 1 if pixels, counters or draws differ.")
def diff(a: Path, b: Path | None, replay: Replay, as_json: bool, exit_code: bool, **options: Any) -> None:
    """Compare a frame of A with one of B: pixels, counters and draws. Either may be a PNG.

    --profile and --fix set both sides, and the -b options change B from there. With one file and no -b option,
    they set only B; without them too, B is the reference view.
    """
    if options["every_frame"] and any(options[name] is not None for name in ("frame", "frame_b", "pixel", "output")):
        raise click.UsageError("--all does not go with --frame, --frame-b, --pixel or --output")
    if options["output"]:
        check_png_output(options["output"], a, b)
    sources = _open(a, b, replay, options)
    differs = (_diff_all if options["every_frame"] else _diff_frame)(sources, as_json, options)
    click.get_current_context().exit(int(exit_code and differs))


def _open(a: Path, b: Path | None, replay: Replay, options: dict[str, Any]) -> tuple[_Source, _Source]:
    from dcinspect.core.analysis.compare_sides import Screenshot, is_screenshot

    view, view_b, profile, fixes = options["view"] or CONSOLE, options["view_b"], options["profile_b"], options["fix_b"]
    if b is None and is_screenshot(a):
        raise click.UsageError("name a trace or another picture to compare the picture with")
    if b is None and not (view_b or profile or fixes or options["frame_b"] is not None):
        replay, profile, fixes = replace(replay, profile=None, fixes={}), replay.profile, replay.fixes
        if not (profile or fixes):
            view, view_b = CONSOLE, REFERENCE
        elif not (profile or options["view"]) and all(name.startswith(REFERENCE) for name in fixes):
            view = REFERENCE
    first, *others = (Screenshot.read(path) if is_screenshot(path) else replay.open(path) for path in (a, b) if path)
    second = others[0] if others else first
    if not isinstance(second, Screenshot):
        switches = replace(Switches.of(profile), free_ram=second.switches.free_ram) if profile else second.switches
        second = second.with_switches(switches.with_fixes(fixes))
    return _Source(first, view), _Source(second, view_b or view)


def _differs(comparison: Comparison) -> bool:
    changed = any(counter.change for counter in comparison.counters)
    return bool(comparison.changed_pixels or changed or len(comparison.draws.differing))


def _diff_frame(sources: tuple[_Source, _Source], as_json: bool, options: dict[str, Any]) -> bool:
    import numpy as np
    from PIL import Image

    from dcinspect.core.analysis.compare import Comparison
    from dcinspect.core.analysis.compare_sides import Side

    first = sources[0].side(options["frame"])
    number = first.frame.number if isinstance(first, Side) and options["frame"] is None else options["frame"]
    second = sources[1].side(number if options["frame_b"] is None else options["frame_b"])
    comparison = Comparison(first, second, options["tolerance"])
    if options["output"]:
        with atomic_write(options["output"]) as png:
            Image.fromarray(np.hstack((first.image, second.image, comparison.difference_map))).save(png, "PNG")
    if as_json:
        print_json(_as_json(comparison, options["pixel"]))
    else:
        _print(comparison, options["pixel"])
    return _differs(comparison)


def _as_json(comparison: Comparison, pixel: Pixel) -> dict[str, Any]:
    draws, lines = comparison.draws, []
    for line in draws.differing.tolist():
        a, b = (draw if draw >= 0 else None for draw in draws.pairs[line].tolist())
        call, fields = draws.call(line), {name: values for name, *values in draws.changes(line)}
        lines.append({"a": a, "b": b, "drawn_by": call.helper or call.name, "fields": fields})
    return {
        "a": printable(comparison.a.label),
        "b": printable(comparison.b.label),
        "tolerance": comparison.tolerance,
        "changed_pixels": comparison.changed_pixels,
        "largest_difference": int(comparison.levels.max()),
        "counters": {counter.name: [counter.a, counter.b] for counter in comparison.counters if counter.change},
        "draws": lines,
        "pixel": pixel and [side.facts(*pixel) for side in (comparison.a, comparison.b)],
    }


def _print(comparison: Comparison, pixel: Pixel) -> None:
    changed, draws = comparison.changed_pixels, comparison.draws
    click.echo(printable(f"A  {comparison.a.label}\nB  {comparison.b.label}\n"))
    beyond = f" by more than {plural(comparison.tolerance, 'level')}" if comparison.tolerance else ""
    click.echo(f"Pixels that differ{beyond}: {changed:,} ({changed / comparison.differing.size:.2%})")
    if pixel:
        a, b = comparison.a.facts(*pixel), comparison.b.facts(*pixel)
        click.echo()
        rows = [(name, printable(a.get(name, "")), printable(b.get(name, ""))) for name in a | b]
        print_table((f"pixel {pixel[0]},{pixel[1]}", "A", "B"), rows)
    if comparison.counters:
        counters = [(*counter, counter.change) for counter in comparison.counters if counter.change]
        _print_section(f"Counters that differ: {len(counters)}", ("counter", "A", "B", "change"), counters)
    if len(draws):
        listed = []
        for line in draws.differing[:_LISTED_DRAWS].tolist():
            call, numbers = draws.call(line), (str(draw) if draw >= 0 else "-" for draw in draws.pairs[line])
            listed.append((*numbers, printable(call.helper or call.name), draws.describe(line)))
        title = f"Draws that differ: {len(draws.differing):,} of {len(draws):,}"
        title += "" if draws.exact else ", paired by likeness"
        title += f" (the first {_LISTED_DRAWS}; --json has all)" if len(draws.differing) > _LISTED_DRAWS else ""
        _print_section(title, ("A", "B", "drawn by", "from A to B"), listed)


def _print_section(title: str, headings: tuple[str, ...], rows: list[Any]) -> None:
    click.echo(f"\n{title}")
    if rows:
        print_table(headings, rows)


def _diff_all(sources: tuple[_Source, _Source], as_json: bool, options: dict[str, Any]) -> bool:
    from dcinspect.core.analysis.compare import Comparison
    from dcinspect.core.capture import Capture

    lengths = [len(source.file) for source in sources if isinstance(source.file, Capture)] or [1]
    headings, rows = ("frame", "changed_pixels", "changed_counters", "changed_draws"), []
    with progress_bar("Comparing") as progress:
        for number in range(min(lengths)):
            progress(number, min(lengths))
            comparison = Comparison(sources[0].side(number), sources[1].side(number), options["tolerance"])
            if _differs(comparison):
                counters = sum(counter.change != 0 for counter in comparison.counters)
                rows.append((number, comparison.changed_pixels, counters, len(comparison.draws.differing)))
    if as_json:
        print_json({"frame_counts": lengths, "frames": [dict(zip(headings, row, strict=True)) for row in rows]})
    else:
        uneven = f" (A has {lengths[0]:,}, and B {lengths[-1]:,})" if len(set(lengths)) > 1 else ""
        click.echo(f"Frames that differ: {len(rows):,} of {min(lengths):,}{uneven}")
        if rows:
            print_table(headings, rows)
    return bool(rows) or len(set(lengths)) > 1
