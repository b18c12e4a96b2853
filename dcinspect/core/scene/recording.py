"""The trace that a scene is writing, and the state that raylib would keep while it ran.

    with Recording() as recording:
        InitWindow(640, 480, "")
        ...
    trace = recording.builder.finish()

The helpers write to the recording of their own thread. Nothing here replays a call.
"""

from __future__ import annotations

import functools
import random
import sys
from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path
from types import FrameType
from typing import TYPE_CHECKING, Any, ParamSpec, Self, TypeVar

from dcinspect.core.errors import InputError
from dcinspect.core.trace.arguments import Pointer
from dcinspect.core.trace.builder import TraceBuilder
from dcinspect.core.trace.trace import Site

if TYPE_CHECKING:
    from dcinspect.core.scene.font import Font

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
DEFAULT_FRAMES = 300
"""WindowShouldClose says yes after this many frames."""
ENDLESS_FRAMES = 1800
"""A scene that does not ask WindowShouldClose is stopped after this many."""
USUAL_BUILD = frozenset({"mipmaps"})
"""Of the switches that a scene can see, those that are on in the fork."""

_ACTIVE: ContextVar[Recording] = ContextVar("recording")


class OutOfFrames(BaseException):
    """Stops a scene that goes on past its last frame. It is no `Exception`, so that `except Exception` lets it by."""


@dataclass
class RaylibState:
    """What raylib and GLdc remember between calls, as far as it decides the calls that follow."""

    width: int = 640
    height: int = 480
    fps: int = 60
    clip_planes: tuple[float, float] = (0.01, 1000.0)
    zoom: float = 1.0
    """The first element of the 2D camera's matrix."""
    line_spacing: int = 2
    font: Font | None = None
    shapes_texture: int = 0
    shapes_corners: tuple[tuple[float, float], ...] = ((0, 0), (0, 1), (1, 1), (1, 0))
    names: dict[str, set[int]] = field(default_factory=dict)
    """The ids in use, by their kind, such as "Textures"."""
    arrays: dict[str, tuple[Any, ...]] = field(default_factory=dict)
    """The arguments of each gl*Pointer call whose array the scene can still change, and the pointer last written."""
    random: random.Random = field(default_factory=lambda: random.Random(0))


class Recording:
    """With `root`, calls know their source lines, and files under that folder are named relative to it."""

    def __init__(self, root: Path | None = None, on: frozenset[str] = USUAL_BUILD) -> None:
        self.builder = TraceBuilder()
        self.state = RaylibState()
        self.on = on
        self.consulted: set[str] = set()
        """The switches that have decided something that the scene can see."""
        self.close_after, self.stop_after = DEFAULT_FRAMES, ENDLESS_FRAMES
        self.math_calls: Counter[str] = Counter()
        self.files: dict[str, Path] = {}
        """The source files that made calls, by the name that their sites give."""
        self.notes: list[str] = []
        """What the trace's user should know, such as where raylib would misread a model."""
        self.site = 0
        self.inside_helper = False
        self._root = root
        self._sites: dict[tuple[str, int], int] = {}
        self._stored: dict[Hashable, tuple[bytes, Pointer]] = {}

    def __enter__(self) -> Self:
        self._token = _ACTIVE.set(self)
        return self

    def __exit__(self, *exception: object) -> None:
        _ACTIVE.reset(self._token)

    def is_built_with(self, switch: str) -> bool:
        self.consulted.add(switch)
        return switch in self.on

    def locate(self, caller: FrameType) -> None:
        """Credit the calls that follow to the line that `caller` is at."""
        if self._root is None:
            return
        key = (caller.f_code.co_filename, caller.f_lineno)
        if key not in self._sites:
            path, function = Path(key[0]), caller.f_code.co_name
            name = path.relative_to(self._root).as_posix() if path.is_relative_to(self._root) else path.name
            self.files[name] = path
            self._sites[key] = self.builder.site(Site(name, key[1], "" if function.startswith("<") else function))
        self.site = self._sites[key]

    def store(self, slot: Hashable, data: bytes) -> Pointer:
        """A pointer to `data`. Bytes that `slot` held last time are not hashed again."""
        if slot not in self._stored or self._stored[slot][0] != data:
            self._stored[slot] = (data, self.builder.blob(data))
        return self._stored[slot][1]

    def new_id(self, kind: str) -> int:
        """The lowest free id from 1, as GLdc gives them out."""
        used = self.state.names.setdefault(kind, set())
        number = next(number for number in range(1, len(used) + 2) if number not in used)
        used.add(number)
        return number

    def end_frame(self) -> None:
        if self.builder.frame_count >= self.stop_after:
            raise OutOfFrames
        for name, count in self.math_calls.items():
            emit("dcMathCalls", name, count)
        self.math_calls.clear()
        emit("glKosSwapBuffers")


def current() -> Recording:
    try:
        return _ACTIVE.get()
    except LookupError:
        raise InputError("raylib's functions work only in a scene: run `dcinspect FILE.py`") from None


def emit(name: str, *values: Any) -> None:
    """Write one call of the table."""
    recording = _ACTIVE.get()
    recording.builder.call(name, *values, site=recording.site)


def emit_run(names: tuple[str, ...], *values: Any) -> None:
    """Write a few calls that take only numbers, given their arguments end to end."""
    recording = _ACTIVE.get()
    recording.builder.run(names, values, recording.site)


def _entry_point(function: Callable[Arguments, Result], bracket: bool) -> Callable[Arguments, Result]:
    @functools.wraps(function)
    def called(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        recording = current()
        if recording.inside_helper:
            return function(*args, **kwargs)
        recording.locate(sys._getframe(1))
        recording.inside_helper = True
        if bracket:
            emit("push", function.__name__)
        try:
            return function(*args, **kwargs)
        finally:
            recording.inside_helper = False
            if bracket:
                emit("pop")

    return called


def helper(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """A raylib function. The outermost one has a push and a pop around its calls, and gives them its caller's line."""
    return _entry_point(function, bracket=True)


def direct(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """A function whose calls get its caller's line, and no push or pop."""
    return _entry_point(function, bracket=False)


@contextmanager
def Label(name: str) -> Iterator[None]:
    """`with Label("Trees"):` groups calls under a name. raylib has no such function."""
    recording = current()
    recording.locate(sys._getframe(2))
    emit("push", name)
    try:
        yield
    finally:
        emit("pop")
