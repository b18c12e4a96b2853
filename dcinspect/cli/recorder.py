"""`dcinspect recorder init`: writes the C recorder into a game's tree."""

from __future__ import annotations

from pathlib import Path

import click

from dcinspect.cli.options import PATH


@click.group(no_args_is_help=False)
def recorder() -> None:
    """Set up the recording of a C game."""


@recorder.command()
@click.argument("folder", metavar="DIR", type=PATH)
@click.option("--force", is_flag=True, help="Replace files that you have edited.")
def init(folder: Path, force: bool) -> None:
    """Write the C recorder and its build flags into DIR."""
    from dcinspect.core.recorder.install import install

    written = install(folder, force)
    click.echo(
        f"Wrote {', '.join(path.name for path in written)} in {folder}." if written else f"{folder} is up to date."
    )
    click.echo(
        "Build the game with it, run the game, and open game.dctrace:\n\n"
        f"    cc -g game.c {folder / 'dctrace.c'} -I{folder} -Wl,@{folder / 'dctrace.ldflags'} <its libraries>\n\n"
        "For Make and CMake, see the first lines of dctrace.mk and dctrace.cmake."
    )
