"""`dcinspect [FILE]`: opens the window or, where there is no display, prints a summary."""

from __future__ import annotations

import os
from dataclasses import asdict
from pathlib import Path

import click

from dcinspect.cli import qt_system
from dcinspect.cli.options import FRAME_OPTION, PATH, Replay, check_png_output, replay_options
from dcinspect.cli.output import headline, print_table, tell
from dcinspect.cli.stats import MAIN_COUNTERS, count
from dcinspect.core.errors import InputError


@click.command("open", short_help="Open FILE, or the demo, in the window. The default command.")
@click.argument("file", type=PATH, required=False)
@FRAME_OPTION
@click.option("--screenshot", type=PATH, metavar="OUT.png", help="Save the window once the frame is drawn, and exit.")
@replay_options
def window(file: Path | None, frame: int | None, screenshot: Path | None, replay: Replay) -> None:
    """Open FILE in the window, or the demo without one. --screenshot needs no display."""
    from dcinspect.core.opening import format_of

    if file:
        format_of(file)
    if screenshot:
        check_png_output(screenshot, file)
        qt_system.go_offscreen()
    platform = qt_system.platform()
    if platform is None:
        _summarise(file, frame, replay)
        return
    if platform != qt_system.NATIVE:
        os.environ["QT_QPA_PLATFORM"] = platform
    _check_qt(platform)
    from dcinspect.ui.app import run

    code = run(file, frame=frame, screenshot=screenshot, **asdict(replay))
    click.get_current_context().exit(code)


def _check_qt(platform: str) -> None:
    """Qt aborts the process when its platform plug-in does not load, so that is tried here first."""
    try:
        from PySide6 import QtCore, QtWidgets  # noqa: F401

        qt_system.load_plugin(QtCore.QLibraryInfo.path(QtCore.QLibraryInfo.LibraryPath.PluginsPath), platform)
    except (ImportError, OSError) as error:
        missing = qt_system.missing_libraries(platform)
        raise InputError(qt_system.advice(missing) if missing else f"Qt does not load: {error}") from None


def _summarise(file: Path | None, frame: int | None, replay: Replay) -> None:
    from dcinspect.core.opening import frame_number

    tell("there is no display, so here is a summary. `dcinspect --screenshot OUT.png` saves the window without one.")
    capture = replay.open(file)
    shown, counters = frame_number(capture, frame), count(capture)
    click.echo(headline(capture))
    columns = [(heading, counters[name]) for name, heading in MAIN_COUNTERS.items()]
    print_table(
        ["", f"frame {shown}", "least", "mean", "most", "at frame"],
        [(name, int(c[shown]), int(c.min()), float(c.mean()), int(c.max()), int(c.argmax())) for name, c in columns],
    )
