"""Opens any input: picks its reader, then decides the switches to replay it with."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, NamedTuple

from dcinspect.core.errors import InputError
from dcinspect.core.files import open_input
from dcinspect.core.progress import Progress, no_progress
from dcinspect.core.switches import DEFAULT_PROFILE, Switches
from dcinspect.core.trace.saved_state import SavedCapture

if TYPE_CHECKING:
    from dcinspect.core.capture import Capture
    from dcinspect.core.trace.trace import Trace, TraceInfo

_HEAD_BYTES = 1 << 18


class Format(NamedTuple):
    name: str
    reader: str
    """`module:function`, imported when needed. From a Path and a Progress, it makes a Trace or a SavedCapture."""
    extensions: tuple[str, ...]
    magic: tuple[bytes, ...] = ()
    """How such a file may begin. Content decides before the extension does."""
    runs_code: bool = False
    marker: bytes | None = None
    """What such a file holds somewhere near its start, for one whose extension says nothing."""


FORMATS = (
    Format("capture", "dcinspect.core.trace.capture_file:read_capture", (".dccap",), (b"\x89DCCAP",)),
    Format("call log", "dcinspect.core.trace.call_log:read_call_log", (".jsonl", ".jsonl.gz", ".gz"), (b'{"format"',)),
    Format("apitrace recording", "dcinspect.core.trace.apitrace.reader:read_apitrace", (".trace",)),
    Format("recording", "dcinspect.core.trace.dctrace.reader:read_dctrace", (".dctrace",), (b"\x89DCTRACE",)),
    Format("serial log", "dcinspect.core.trace.dctrace.reader:read_serial_log", (".log", ".txt"), marker=b"#DCT:"),
    Format("scene script", "dcinspect.core.scene.script:read_script", (".py",), runs_code=True),
    Format("model", "dcinspect.core.scene.model_scene:read_model", (".glb", ".gltf"), (b"glTF",)),
    Format("DCMesh sidecar", "dcinspect.core.scene.model_scene:read_bare_sidecar", (".dcmesh",), (b"1DCM",)),
)


def format_of(path: str | os.PathLike[str]) -> Format:
    with open_input(path) as file:
        head = file.read(_HEAD_BYTES)
    if not head:
        raise InputError("it is empty", path)
    name = Path(path).name.lower()
    matches = [known for known in FORMATS if head.startswith(known.magic)]
    matches += [known for known in FORMATS if name.endswith(known.extensions)]
    matches += [known for known in FORMATS if known.marker and known.marker in head]
    if not matches:
        kinds = ", ".join(f"{known.name} ({' '.join(known.extensions)})" for known in FORMATS)
        raise InputError(f"it is not a kind of file that dcinspect opens: {kinds}", path)
    return matches[0]


def is_script(path: str | os.PathLike[str]) -> bool:
    """Whether opening the file would run it. False for a file that cannot be opened at all."""
    try:
        return format_of(path).runs_code
    except InputError:
        return False


def read_trace(path: str | os.PathLike[str], progress: Progress = no_progress, *, run_scripts: bool = False) -> Trace:
    return _read(path, progress, run_scripts).trace


def _read(path: str | os.PathLike[str], progress: Progress, run_scripts: bool) -> SavedCapture:
    found = format_of(path)
    if found.runs_code and not run_scripts:
        raise InputError(f"it is a {found.name}, and opening it would run its code", path)
    try:
        content = resolve_name(found.reader)(Path(path), progress)
    except InputError as error:
        raise error.at(path) from None
    return content if isinstance(content, SavedCapture) else _as_built(content)


def _as_built(trace: Trace) -> SavedCapture:
    return SavedCapture(trace, switches_of(trace.info), assumed_profile=trace.info.profile is None)


def switches_of(info: TraceInfo) -> Switches:
    """The stack that a trace's program was built on, or else the default one."""
    return Switches.of(info.profile or DEFAULT_PROFILE, {"sh4zam": info.sh4zam})


def open_capture(
    path: str | os.PathLike[str],
    profile: str | None = None,
    fixes: Mapping[str, bool] | None = None,
    progress: Progress = no_progress,
    *,
    run_scripts: bool = False,
    elf: str | os.PathLike[str] | None = None,
    free_ram: int | None = None,
) -> Capture:
    """`profile` replaces the switches that the file names, and `fixes` and `free_ram` go on top of either.

    `elf` is the program that made a recording, where that is not found by itself.
    """
    Switches.of(DEFAULT_PROFILE if profile is None else profile, fixes)  # Refuse a wrong name before a long read.
    saved = _read(path, progress, run_scripts)
    if elf is not None:
        from dcinspect.core.trace.dctrace.reader import with_elf

        trace = with_elf(saved.trace, elf)
        saved = replace(saved, trace=trace, switches=saved.switches.with_fixes({"sh4zam": trace.info.sh4zam}))
    return _capture(saved, Path(path), profile, fixes, free_ram)


def open_demo(
    profile: str | None = None,
    fixes: Mapping[str, bool] | None = None,
    progress: Progress = no_progress,
    *,
    free_ram: int | None = None,
) -> Capture:
    from dcinspect.core.scene.demo import demo_trace

    return _capture(_as_built(demo_trace(progress)), None, profile, fixes, free_ram)


def capture_of(
    trace: Trace, path: Path | None = None, profile: str | None = None, fixes: Mapping[str, bool] | None = None
) -> Capture:
    """A trace under `profile`, or else under the stack that its program was built on."""
    return _capture(_as_built(trace), path, profile, fixes, None)


def frame_number(capture: Capture, number: int | None) -> int:
    """The frame that a user named, from 0. A negative number counts from the end, and None is the capture's own."""
    if number is None:
        return capture.annotations.frame
    try:
        return capture.counted_from_0(number)
    except IndexError as error:
        raise InputError(str(error), capture.path) from None


def _capture(
    saved: SavedCapture, path: Path | None, profile: str | None, fixes: Mapping[str, bool] | None, free_ram: int | None
) -> Capture:
    from dcinspect.core.capture import Capture

    switches = saved.switches if profile is None else Switches.of(profile)
    switches = replace(switches, free_ram=saved.switches.free_ram if free_ram is None else free_ram)
    assumed = saved.assumed_profile and profile is None
    return Capture(saved.trace, switches.with_fixes(fixes or {}), path, assumed, saved.annotations)
