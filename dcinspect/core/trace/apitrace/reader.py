"""Reads a .trace into a Trace, and says how its calls were obtained or why it cannot be used."""

from __future__ import annotations

from pathlib import Path

from dcinspect.core.errors import InputError
from dcinspect.core.files import open_input
from dcinspect.core.progress import Progress, no_progress
from dcinspect.core.trace import lift
from dcinspect.core.trace.apitrace.budget import Budget
from dcinspect.core.trace.apitrace.code import Writer
from dcinspect.core.trace.apitrace.container import Container
from dcinspect.core.trace.apitrace.encoder import Encoder
from dcinspect.core.trace.apitrace.lacks import Lacks
from dcinspect.core.trace.apitrace.port import Port
from dcinspect.core.trace.apitrace.rules import WINDOW_SYSTEM
from dcinspect.core.trace.apitrace.settings import SCREEN_HEIGHT, SCREEN_WIDTH
from dcinspect.core.trace.apitrace.sites import Sites
from dcinspect.core.trace.apitrace.stream import Stream
from dcinspect.core.trace.builder import MAX_FRAME_CALLS, TraceBuilder
from dcinspect.core.trace.trace import Chunk, Trace, TraceInfo

_SHADER_CALLS = ("glUseProgram", "glCreateShader", "glBindProgram")
_LACKS_IN_NOTE = 12
_NO_SWAPS = (
    "it has no buffer swap, so no frames. The program probably uses EGL, as xscreensaver-gl does: "
    "record it again with `apitrace trace --api egl`"
)
_SHADERS = (
    "the program draws with shaders, which the Dreamcast lacks. Record a build for OpenGL 1.x: "
    "for raylib, one with GRAPHICS_API_OPENGL_11"
)


def read_apitrace(path: Path, progress: Progress = no_progress) -> Trace:
    with open_input(path) as file:
        return _Reader(Container(file), progress).read(path.name)


class _Reader:
    def __init__(self, container: Container, progress: Progress) -> None:
        self._container, self._progress = container, progress
        self._stream, self._builder, budget = Stream(container), TraceBuilder(), Budget(container.size)
        writer = Writer(self._builder, Lacks())
        self._encoder = Encoder(writer, budget)
        self._port = Port(writer, budget, self._stream.enum_name)
        self._sites = Sites(self._stream, self._builder)
        self._lifter: lift.Lifter | None = None
        self._defined = 0

    def read(self, name: str) -> Trace:
        self._builder.call("glKosInit")
        for batch in self._stream.batches():
            self._define_functions()
            try:
                for calls in self._port.run(self._encoder.encode(batch, self._sites.of(batch.stacks))):
                    self._add(calls)
                    self._progress(self._container.file.tell(), self._container.size)
            except InputError as error:
                if self._stream.call_count > MAX_FRAME_CALLS // 2:
                    self._check_frames()
                raise error.at(None, f"calls {batch.first_call} to {self._stream.call_count - 1}") from None
        if self._lifter:
            self._builder.extend(self._sites.bracket(self._lifter.finish()))
        self._check_frames()
        return self._builder.finish(TraceInfo(name, notes=tuple(self._notes())))

    def _define_functions(self) -> None:
        for function, name in self._stream.function_names[self._defined :]:
            self._encoder.define(function, name)
            if WINDOW_SYSTEM.fullmatch(name) and "GetProcAddress" not in name:
                self._port.state["has_swaps"] = True
        self._defined = len(self._stream.function_names)

    def _add(self, calls: Chunk) -> None:
        if not self._lifter and not self._builder.frame_count and lift.starts_raylib(calls):
            # GLFW finds GLX by a route that apitrace does not watch, so a raylib game's swaps may be missing.
            self._lifter = lift.Lifter(self._builder, infer_frames=not self._port.state["has_swaps"])
        self._builder.extend(self._sites.bracket(self._lifter.feed(calls) if self._lifter else calls))

    def _check_frames(self) -> None:
        names = [name for _, name in self._stream.function_names]
        if not self._port.state["drew"] and any(name.startswith(_SHADER_CALLS) for name in names):
            raise InputError(_SHADERS)
        if self._builder.frame_count:
            return
        if not any(name.startswith(("gl", "egl", "wgl", "CGL")) for name in names):
            raise InputError("it holds no OpenGL call, and dcinspect reads no other API")
        raise InputError("it is cut short before its first frame ends" if self._stream.cut_short else _NO_SWAPS)

    def _notes(self) -> list[str]:
        state, lacking = self._port.state, self._port.lacking
        program = self._stream.program or "a desktop program"
        notes = [
            f"These are the calls of {program}, recorded by apitrace and changed as a port to GLdc must change them."
        ]
        if state["width"] > 0 and (state["width"], state["height"]) != (SCREEN_WIDTH, SCREEN_HEIGHT):
            notes.append(f"Its {state['width']}x{state['height']} window is scaled to {SCREEN_WIDTH}x{SCREEN_HEIGHT}.")
        if state["windows"] > 1:
            notes.append(f"It used {state['windows']} OpenGL contexts, which are replayed as one.")
        if self._lifter:
            notes += self._lifter.notes
        if lacking:
            listed = [f"{name}, {count:,}x" for name, count in lacking.most_common(_LACKS_IN_NOTE)]
            rest = f"; and {len(lacking) - len(listed)} more" if len(lacking) > len(listed) else ""
            notes.append(f"It uses what GLdc lacks, so its picture may differ: {'; '.join(listed)}{rest}.")
        if self._stream.cut_short:
            notes.append(f"The file is cut short after {self._stream.call_count:,} calls.")
        return notes
