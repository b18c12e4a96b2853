"""What the commands share: the options that choose switches, frame numbers, output paths and the progress bar."""

from __future__ import annotations

import functools
import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from dcinspect.cli.output import tell
from dcinspect.core.errors import InputError
from dcinspect.core.progress import Progress, no_progress
from dcinspect.core.saving import checked_range
from dcinspect.core.switches import PROFILES, SWITCHES, Switches
from dcinspect.core.words import frame_spans

if TYPE_CHECKING:
    from dcinspect.core.capture import Capture
    from dcinspect.core.frame.frame import Frame

PATH = click.Path(path_type=Path, readable=False)
FRAME_OPTION = click.option(
    "--frame", type=int, metavar="N", help="The frame, from 0; -1 is the last. Default: a capture's own, or 0."
)
_STATES = {"on": True, "off": False}
_UNITS = {"": 1, "k": 1 << 10, "m": 1 << 20}


@dataclass(frozen=True)
class Replay:
    """What `--profile`, `--fix`, `--free-ram` and `--elf` asked for."""

    profile: str | None
    fixes: dict[str, bool]
    free_ram: int | None
    elf: Path | None = None

    def open(self, path: Path | None) -> Capture:
        """Open a file, or the demo, with a progress bar. The user named the file, so a scene script may run."""
        from dcinspect.core.opening import open_capture, open_demo

        with progress_bar("Opening") as progress:
            if path is None:
                return open_demo(self.profile, self.fixes, progress, free_ram=self.free_ram)
            capture = open_capture(
                path, self.profile, self.fixes, progress, run_scripts=True, elf=self.elf, free_ram=self.free_ram
            )
        if edited := sorted({edit.frame for edit in capture.annotations.edits}):
            tell(f"{path.name} has what-if edits in {frame_spans(edited)}, which change pictures and findings")
        return capture


def parse_fixes(context: click.Context, option: click.Parameter, values: tuple[str, ...]) -> dict[str, bool]:
    """The callback of an option that takes NAME=on|off many times."""
    fixes = {}
    for value in values:
        name, _, state = value.partition("=")
        if state.lower() not in _STATES:
            raise click.BadParameter(f"write {name or 'NAME'}=on or {name or 'NAME'}=off, not {value!r}")
        fixes[name] = _STATES[state.lower()]
    Switches.of(fixes=fixes)
    return fixes


def _parse_size(context: click.Context, option: click.Parameter, value: str | None) -> int | None:
    if value is None:
        return None
    match = re.fullmatch(r"([0-9]{1,10}) ?([km]?)(?:i?b)?", value.lower())
    if not match or (size := int(match[1]) * _UNITS[match[2]]) >= 1 << 31:
        raise click.BadParameter(f"write a size under 2048M, such as 500000, 512K or 2M, not {value!r}")
    return size


def replay_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add `--profile`, `--fix`, `--free-ram` and `--elf`. The command gets them as one `replay: Replay` argument."""

    @click.option(
        "--profile", type=click.Choice(PROFILES), help="The stack to replay on. Default: the file's, or fork."
    )
    @click.option(
        "--fix",
        "fixes",
        multiple=True,
        metavar="NAME=on|off",
        callback=parse_fixes,
        help=f"Set a switch; repeat for more. The switches: {', '.join(SWITCHES)}.",
    )
    @click.option(
        "--free-ram",
        metavar="SIZE",
        callback=_parse_size,
        help="Main RAM that is free for texture conversions, such as 512K. Default: enough.",
    )
    @click.option("--elf", type=PATH, metavar="FILE", help="The program that made a recording, for its source lines.")
    @functools.wraps(command)
    def with_replay(*args: Any, profile: str | None, fixes: dict[str, bool], free_ram: int | None, **rest: Any) -> None:
        replay = Replay(profile, fixes, free_ram, rest.pop("elf"))
        command(*args, replay=replay, **rest)

    return with_replay


Bounds = tuple[int | None, int | None]


def _parse_frames(context: click.Context, option: click.Parameter, value: str) -> Bounds:
    match = re.fullmatch(r"(-?[0-9]{1,10})?:(-?[0-9]{1,10})?", value)
    if not match:
        raise click.BadParameter(f"write A:B, such as 100:110 for the ten frames from 100, not {value!r}")
    start, stop = (int(bound) if bound else None for bound in match.groups())
    return start, stop


FRAMES_OPTION = click.option(
    "--frames",
    default=":",
    metavar="A:B",
    callback=_parse_frames,
    help="Only frames A up to, but without, B. Either may be left out, or negative to count from the end.",
)


def frame_range(capture: Capture, bounds: Bounds) -> range:
    count = len(capture)
    return checked_range(range(_resolve(bounds[0], 0, count), _resolve(bounds[1], count, count)), capture)


def _resolve(bound: int | None, default: int, frames: int) -> int:
    return default if bound is None else bound + frames if bound < 0 else bound


def load_frame(capture: Capture, number: int | None) -> Frame:
    from dcinspect.core.opening import frame_number

    with progress_bar("Replaying") as progress:
        return capture.frame(frame_number(capture, number), progress)


def check_png_output(output: Path, *inputs: Path | None) -> None:
    check_output(output, *inputs)
    if output.suffix.lower() != ".png":
        raise InputError("a picture's name must end in .png", output)


def check_output(output: Path, *inputs: Path | None) -> None:
    """Refuse, before any long work, an output that is one of the inputs under any name or that has no folder."""
    for path in inputs:
        if path is not None and output.exists() and path.exists() and os.path.samefile(output, path):
            raise InputError("the output would overwrite the input; choose another name", output)
    if not output.parent.is_dir():
        raise InputError(f"cannot write: there is no folder {output.parent}", output)


@contextmanager
def progress_bar(label: str) -> Iterator[Progress]:
    """A bar on stderr, if that is a terminal and the work lasts. It leaves nothing behind."""
    if not (sys.stderr and sys.stderr.isatty()):
        yield no_progress
        return
    from tqdm import tqdm

    from dcinspect.cli.compile_notice import announce_compiling

    announce_compiling()
    with tqdm(desc=label, total=1, delay=0.5, leave=False, bar_format="{l_bar}{bar}| {remaining} left") as bar:

        def show(done: int, total: int) -> None:
            bar.total = max(total, done, 1)
            bar.update(done - bar.n)

        yield show
