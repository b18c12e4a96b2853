"""Measures dcinspect beside its peers, and prints a Markdown table. Each group of rows runs in a fresh process."""

import argparse
import os
import platform
import re
import sys
import time
from importlib import import_module
from pathlib import Path

import platformdirs

from benchmarks.measure import ROOT, Row, Skipped, in_fresh_process

GROUPS = (
    *("pictures", "seeking", "apitrace", "window", "answers", "counters", "opening", "memory", "startup"),
    *("commands", "panes", "dcmesh", "pvr2", "rlsw", "recorder"),
)
PAGE = ROOT / "docs" / "speed.md"
FIGURES = re.compile(r"(?<=<!-- figures -->\n).*(?=<!-- end of figures -->)", re.DOTALL)


def rows_of(group: str) -> list[Row]:
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # What a peer prints stays out of the table.
    rows = []
    try:
        rows.extend(import_module(f"benchmarks.{group}").rows())
    except Skipped as reason:
        rows.append(Row("The other rows" if rows else "Every row", f"skipped: {reason}"))
    return rows


def use_byte_code() -> None:
    """Where writing .pyc files is switched off, imports take twice as long as a user's do."""
    if os.environ.pop("PYTHONDONTWRITEBYTECODE", None):
        os.environ.setdefault("PYTHONPYCACHEPREFIX", str(platformdirs.user_cache_path("dcinspect", False) / "pycache"))


def hardware() -> str:
    info = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.*)", info.read_text()) if info.exists() else None
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    processor = named[1] if named else platform.processor() or platform.machine()
    return f"{processor}, {cores} cores, {platform.system()}, Python {platform.python_version()}"


def line(group: str, row: Row) -> str:
    verdict = {True: "met", False: "**missed**", None: ""}[row.met]
    return f"| {group} | {row.what} | {row.figure} | {row.target} | {verdict} |"


def main() -> int:
    parser = argparse.ArgumentParser(prog="run.py benchmark", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"groups to run; default: {' '.join(GROUPS)}")
    parser.add_argument("--write", action="store_true", help="put the rows into docs/speed.md, and keep its others")
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - set(GROUPS):
        parser.error(f"there is no group {min(unknown)!r}; the groups are {', '.join(GROUPS)}")

    use_byte_code()
    head = [f"Measured on: {hardware()}.", "", "| Group | What | Figure | Target | Result |", "|---|---|---|---|---|"]
    print(*head, sep="\n", flush=True)
    lines, broken = {}, False
    for group in arguments.names or GROUPS:
        start = time.perf_counter()
        try:
            lines[group] = [line(group, row) for row in in_fresh_process(rows_of, group)]
        except Exception as error:  # The other groups still run.
            print(error.__cause__ or error, file=sys.stderr)
            lines[group], broken = [line(group, Row("Every row", f"failed: {type(error).__name__}"))], True
        print(*lines[group], sep="\n", flush=True)
        print(f"({group} took {time.perf_counter() - start:.0f} s)", file=sys.stderr)
    if arguments.write:
        write_page(head, lines)
    return int(broken)


def write_page(head: list[str], lines: dict[str, list[str]]) -> None:
    page = PAGE.read_text(encoding="utf-8")
    old = FIGURES.search(page)[0].splitlines()
    table = [each for group in GROUPS for each in lines.get(group, old) if each.startswith(f"| {group} |")]
    PAGE.write_text(FIGURES.sub(lambda _: "\n".join([*head, *table, ""]), page), encoding="utf-8", newline="\n")


if __name__ == "__main__":
    # A fresh process finds `rows_of` by its module's name, which must not be __main__.
    sys.exit(import_module("benchmarks.__main__").main())
