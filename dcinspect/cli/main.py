"""The `dcinspect` command: finds the subcommand, and turns failures into one message and an exit code.

Nothing here imports numpy, numba or Qt, and a command's module imports them only inside its function, so that
`--help` is instant.
"""

from __future__ import annotations

import errno
import gc
import io
import os
import sys
from collections.abc import Sequence
from pkgutil import resolve_name
from typing import NoReturn

import click

from dcinspect.cli.output import tell
from dcinspect.core.errors import InputError

COMMANDS: dict[str, str] = {
    "open": "dcinspect.cli.window:window",
    "stats": "dcinspect.cli.stats:stats",
    "render": "dcinspect.cli.render:render",
    "check": "dcinspect.cli.check:check",
    "report": "dcinspect.cli.report:report",
    "costs": "dcinspect.cli.costs:costs",
    "diff": "dcinspect.cli.diff:diff",
    "convert": "dcinspect.cli.convert:convert",
    "dcmesh": "dcinspect.cli.dcmesh:dcmesh",
    "recorder": "dcinspect.cli.recorder:recorder",
}
"""Each command's `module:attribute`, imported when it is needed."""
DEFAULT_COMMAND = "open"
BAD_INPUT, INTERRUPTED, PIPE_CLOSED = 2, 130, 141


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return resolve_name(COMMANDS[cmd_name]) if cmd_name in COMMANDS else None

    def format_usage(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        formatter.write_usage(ctx.command_path, "[FILE] [--frame N] [--screenshot OUT.png]")
        formatter.write_usage(ctx.command_path, "COMMAND [ARGS]...", prefix="   or: ")

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        named = args and args[0] in (*COMMANDS, *ctx.help_option_names, "--version")
        if args and not named and args[0].isalpha() and not os.path.exists(args[0]):
            raise click.UsageError(f"{args[0]!r} is neither a file nor a command: {', '.join(COMMANDS)}", ctx)
        return super().parse_args(ctx, args if named else [DEFAULT_COMMAND, *args])


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(package_name="dcinspect", message="dcinspect %(version)s")
def dcinspect() -> None:
    """A frame debugger for Dreamcast homebrew: raylib's rlgl, GLdc and the PowerVR2, replayed.

    Without a command, it opens FILE in the window, or the demo. `dcinspect COMMAND --help` lists a command's options.
    """


def run(arguments: Sequence[str]) -> int:
    """Run a command line and return its exit code. A command sets another than 0 with `ctx.exit`."""
    try:
        try:
            with dcinspect.make_context("dcinspect", list(arguments)) as context:
                dcinspect.invoke(context)
        finally:
            if sys.stdout:
                sys.stdout.flush()
    except click.exceptions.Exit as stop:
        return stop.exit_code
    except click.UsageError as error:
        command = error.ctx.command_path if error.ctx else "dcinspect"
        return _fail(f"{error.format_message().rstrip('.')} (see '{command} --help')")
    except (InputError, click.ClickException) as error:
        return _fail(str(error))
    except (KeyboardInterrupt, click.Abort):
        return INTERRUPTED
    except OSError as error:
        _discard_output()
        # Windows reports a closed pipe as an invalid argument.
        if isinstance(error, BrokenPipeError) or (
            os.name == "nt" and error.errno == errno.EINVAL and not error.filename
        ):
            return PIPE_CLOSED
        return _fail(str(InputError(error.strerror or str(error), error.filename)))
    except MemoryError:
        return _fail("there is not enough memory")
    return 0


def _fail(message: str) -> int:
    tell(message)
    return BAD_INPUT


def _discard_output() -> None:
    """Keep Python's last flush from failing as the one before it did."""
    sys.stdout = open(os.devnull, "w")  # noqa: SIM115 (open until exit)


def main() -> NoReturn:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    code = run(sys.argv[1:])
    gc.freeze()  # Python's last collection would spend a tenth of a second on numba's objects.
    sys.exit(code)
