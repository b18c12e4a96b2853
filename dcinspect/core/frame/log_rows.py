"""A frame's flushes, submissions, GL errors and events, each a view of one row of its log."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np

from dcinspect.core.gldc import events
from dcinspect.core.gldc.attributes import FAST_LAYOUTS
from dcinspect.core.gldc.context import FAST_PATH, GENERIC_PATH, NO_CALL, PUC_PATH
from dcinspect.core.gldc.state import ALPHA_TEST
from dcinspect.core.pvr2.header import LIST_NAMES, OP, PT
from dcinspect.core.rlgl import reasons
from dcinspect.core.rlgl.batcher import CAPACITY
from dcinspect.core.trace.arguments import enum_name
from dcinspect.core.trace.call import Call
from dcinspect.core.trace.table import Kind, Layer

if TYPE_CHECKING:
    from dcinspect.core.frame.frame import Frame
    from dcinspect.core.frame.primitive import Primitive
    from dcinspect.core.frame.render_pass import RenderPass

PATH_NAMES = {PUC_PATH: "PUC", FAST_PATH: "fast", GENERIC_PATH: "generic"}
_ARRAY_NAMES = ("position", "texture coordinate", "second texture coordinate", "colour", "normal")


@dataclass(frozen=True)
class Flush:
    """One batch that rlgl submitted."""

    frame: Frame = field(repr=False)
    index: int

    @property
    def _row(self) -> np.record:
        return self.frame.flushes.table[self.index]

    @property
    def inferred(self) -> bool:
        """The trace holds only this batch's GL calls, and its cause is a guess from the calls that follow."""
        return not len(self.frame.log.flushes)

    @property
    def reason(self) -> str:
        return reasons.REASONS[self._row["reason"]]

    @property
    def vertex_count(self) -> int:
        return int(self._row["vertex_count"])

    @property
    def call(self) -> Call:
        """The call that ended the batch."""
        return self.frame.call(self._row["call"])

    @property
    def submission(self) -> Submission | None:
        index = int(self._row["submission"])
        return self.frame.submissions[index] if index >= 0 else None

    @property
    def detail(self) -> str:
        return f"{self._cause()} (inferred)" if self.inferred else self._cause()

    def _cause(self) -> str:
        before, after = int(self._row["before"]), int(self._row["after"])
        match int(self._row["reason"]):
            case reasons.TEXTURE:
                return f"texture {before or 'none'} to {after or 'none'}"
            case reasons.MODE:
                return f"{_mode_words(before)} to {_mode_words(after)}"
            case reasons.CAPACITY:
                return f"full at {self.vertex_count:,} of {CAPACITY:,} vertices"
            case reasons.UNCAPTURED:
                return f"{_mode_words(after)} are not batched"
        return self.call.name

    def __repr__(self) -> str:
        return f"<flush {self.index}: {self.reason} ({self.detail}), {self.vertex_count} vertices>"


def _mode_words(mode: int) -> str:
    return enum_name(mode, Kind.MODE).removeprefix("GL_").replace("_", " ").lower()


def _layout_words(size: int, kind: int) -> str:
    return f"size {enum_name(size)} and {enum_name(kind)}"


@dataclass(frozen=True)
class Submission:
    """One pass through GLdc's `submitVertices` that made records."""

    frame: Frame = field(repr=False)
    index: int

    @property
    def _row(self) -> np.record:
        return self.frame.log.submissions[self.index]

    @property
    def call(self) -> Call:
        """The draw, the glEnd, or the call that flushed the batch."""
        return self.frame.call(self._row["call"])

    @property
    def first_call(self) -> Call:
        return self.frame.call(self._row["first_call"])

    @property
    def flush(self) -> Flush | None:
        index = int(self._row["flush"])
        if not len(self.frame.log.flushes):
            index = int(np.flatnonzero(self.frame.flushes.table["submission"] == self.index).max(initial=-1))
        return self.frame.flushes[index] if index >= 0 else None

    @property
    def render_pass(self) -> RenderPass:
        return self.frame.passes[self._row["render_pass"]]

    @property
    def mode(self) -> str:
        return enum_name(int(self._row["mode"]), Kind.MODE)

    @property
    def vertex_count(self) -> int:
        return int(self._row["vertex_count"])

    @property
    def texture(self) -> int:
        return int(self._row["texture"])

    @property
    def list(self) -> str:
        return LIST_NAMES[self._row["list"]]

    @property
    def list_reason(self) -> str:
        if self._row["list"] == OP:
            if int(self._row["call"]) in self.frame.log.routed_calls:
                return "Opaque routing turned blending off for this mesh."
            return "Blending and the alpha test are off."
        if self._row["list"] == PT:
            return "The alpha test is on, and blending is off."
        return "Blending is on" + (", which wins over the alpha test." if self._row["caps"] & ALPHA_TEST else ".")

    @property
    def path(self) -> str:
        return PATH_NAMES[self._row["path"]]

    @property
    def path_reason(self) -> str:
        row = self._row
        if row["path"] == GENERIC_PATH:
            given = _layout_words(int(row["slow_components"]), int(row["slow_type"]))
            needed = _layout_words(*FAST_LAYOUTS[row["slow_array"]])
            return f"The {_ARRAY_NAMES[row['slow_array']]} array has {given}; the fast path needs {needed}."
        if row["path"] == PUC_PATH:
            return "Quads or triangles with only position, UV and colour, and no indices."
        return "Immediate mode always takes the fast path." if row["immediate"] else "Every array has the fast layout."

    @property
    def new_header(self) -> bool:
        return bool(self._row["new_header"])

    @property
    def header_call(self) -> Call | None:
        """The first call that dirtied the state since the header before."""
        call = int(self._row["header_call"])
        return self.frame.call(call) if call != NO_CALL else None

    @property
    def header_reason(self) -> str:
        if self._row["list_was_empty"]:
            return f"It is the first draw in the {self.list} list."
        if not self.new_header:
            return "Nothing dirtied the state, so it shares the header before it."
        call = self.header_call
        if call is None:
            return "The state starts out dirty."
        if call.spec.layer is Layer.RLGL and self.flush and call == self.call:
            return "The batcher set its texture as it flushed, which dirties the state."
        return f"{call}{f' in {call.helper}' if call.helper else ''} dirtied the state."

    @property
    def primitive(self) -> Primitive | None:
        """Its first triangle, unless near clipping left none."""
        return self.render_pass.first_primitive(self.render_pass.record_submission == self.index)

    def __repr__(self) -> str:
        return f"<submission {self.index}: {self.vertex_count} vertices of {self.mode} to {self.list}>"


@dataclass(frozen=True)
class GlError:
    code: int
    call: Call
    detail: str
    """Why, where the call and the code do not say enough."""

    @property
    def name(self) -> str:
        return enum_name(self.code)


@dataclass(frozen=True)
class FrameEvent:
    """Something that GLdc does not report. `events.TEXT` says what its two numbers are."""

    kind: events.Event
    call: Call
    first: int
    second: int

    @property
    def would_crash(self) -> bool:
        """The real code would stop or corrupt memory here. What follows is only what the model makes of it."""
        return self.kind < events.FIRST_HARMLESS

    @property
    def message(self) -> str:
        return events.TEXT[self.kind].format(self.first, self.second)
