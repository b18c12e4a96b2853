"""Backtraces as the places in the program that made calls, and the library functions that it called there."""

from __future__ import annotations

import re

import numpy as np

from dcinspect.core.trace import op
from dcinspect.core.trace.apitrace.events import MAX_STACKS
from dcinspect.core.trace.apitrace.stream import StackFrame, Stream
from dcinspect.core.trace.builder import TraceBuilder
from dcinspect.core.trace.lift import insert_calls
from dcinspect.core.trace.trace import Chunk, Site

_LIBRARY = re.compile(r"(lib)?(raylib|glu|glu32|glut|freeglut|glfw3?|sdl[23]?|glxtrace|egltrace)[.-].*", re.IGNORECASE)
_LIBRARY_SOURCE = re.compile(r"rlgl\.h|r(core.*|shapes|textures|text|models)\.c|(glx_|egl_|wgl_)?context\.c")
_NO_HELPER = -1


def _base_name(path: str) -> str:
    """The recording may come from a system with either kind of slash."""
    return path.replace("\\", "/").rpartition("/")[2]


def _in_library(frame: StackFrame) -> bool:
    return bool(_LIBRARY.fullmatch(_base_name(frame.module)) or _LIBRARY_SOURCE.fullmatch(_base_name(frame.file)))


class Sites:
    def __init__(self, stream: Stream, builder: TraceBuilder) -> None:
        self._stream, self._builder = stream, builder
        self._site_of_stack = np.zeros(MAX_STACKS, np.uint32)
        self._helper_of_site = np.full(MAX_STACKS, _NO_HELPER, np.int64)
        self._known = 0

    def of(self, stacks: np.ndarray) -> np.ndarray:
        """The builder's site numbers for a batch's backtraces."""
        for number in range(self._known + 1, self._stream.stack_count + 1):
            self._add(number, self._stream.stack(number))
        self._known = self._stream.stack_count
        return self._site_of_stack.take(stacks)

    def _add(self, number: int, frames: list[StackFrame]) -> None:
        """The site is the innermost frame outside raylib, GLU and their like."""
        level = next((level for level, frame in enumerate(frames) if not _in_library(frame)), 0)
        module, function, file, line, offset = frames[level]
        site = self._site_of_stack[number] = self._builder.site(
            Site(file, line, function or _base_name(module), offset)
        )
        if level and frames[level - 1].function:
            self._helper_of_site[site] = self._builder.text(frames[level - 1].function)

    def bracket(self, calls: Chunk) -> Chunk:
        """Put push and pop around each run of calls that one library function made, such as DrawText."""
        helpers = self._helper_of_site.take(calls.sites)
        if not (helpers != _NO_HELPER).any():
            return calls
        helpers[calls.ops == op.glKosSwapBuffers] = _NO_HELPER
        runs = np.where(helpers == _NO_HELPER, 0, calls.sites)
        edges = np.flatnonzero(np.diff(runs, prepend=0, append=0))
        stops, starts = edges[np.append(0, runs)[edges] != 0], edges[np.append(runs, 0)[edges] != 0]
        last_sites, calls = calls.sites[stops - 1], insert_calls(calls, stops, op.pop)
        calls.sites[stops + np.arange(len(stops))] = last_sites
        return insert_calls(calls, starts + np.searchsorted(stops, starts, "right"), op.push, helpers[starts])
