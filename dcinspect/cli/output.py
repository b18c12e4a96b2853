"""What commands print: tables, CSV and JSON, and the words for a capture's switches."""

from __future__ import annotations

import csv
import io
import sys
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

import click
import orjson

from dcinspect.core.words import plural

if TYPE_CHECKING:
    from dcinspect.core.capture import Capture


def printable(text: str) -> str:
    """Control characters from a file must not reach the terminal."""
    return "".join(letter if letter.isprintable() or letter == "\n" else ascii(letter)[1:-1] for letter in text)


def tell(message: str) -> None:
    """A message for the user on stderr, apart from the command's result."""
    click.echo(f"dcinspect: {printable(message)}", err=True)


def print_table(headings: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
    """Columns of numbers align right, and others left."""
    sides = [">" if isinstance(cell, int | float) else "<" for cell in (rows[0] if rows else headings)]
    texts = [headings, *([f"{cell:.2f}" if isinstance(cell, float) else str(cell) for cell in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*texts, strict=True)]
    line = "  ".join(f"{{:{side}{width}}}" for side, width in zip(sides, widths, strict=True))
    sys.stdout.writelines(line.format(*row).rstrip() + "\n" for row in texts)


def print_csv(headings: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([headings, *rows])
    click.echo(text.getvalue(), nl=False)


def print_json(value: Any) -> None:
    click.echo(orjson.dumps(value, option=orjson.OPT_INDENT_2))


def switches_as_json(capture: Capture) -> dict[str, Any]:
    switches = capture.switches
    return {
        "profile": switches.profile,
        "assumed_profile": capture.assumed_profile,
        "fixes": switches.fixes,
        "free_ram": switches.free_ram,
    }


def headline(capture: Capture) -> str:
    """Such as `game.jsonl: 600 frames, replayed on fork (assumed), batcher=off`."""
    switches = capture.switches
    parts = [plural(len(capture), "frame"), f"replayed on {switches.profile}{' (assumed)' * capture.assumed_profile}"]
    parts += [f"{name}={'on' if state else 'off'}" for name, state in switches.fixes.items()]
    if edits := capture.annotations.edits:
        parts.append(f"with {plural(len(edits), 'what-if edit')}")
    if switches.free_ram is not None:
        parts.append(f"{switches.free_ram:,} bytes of free RAM")
    return printable(f"{capture.path.name if capture.path else 'The demo'}: {', '.join(parts)}")
