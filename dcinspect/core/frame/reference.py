"""A frame as the reference view draws it: its passes, and what each pixel leads to."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from dcinspect.core.frame.log_rows import GlError
from dcinspect.core.frame.primitive import Primitive
from dcinspect.core.frame.rows import Rows
from dcinspect.core.pvr2 import header
from dcinspect.core.pvr2.registers import HEIGHT, WIDTH
from dcinspect.core.rlsw.replay import DrawnFrame
from dcinspect.core.rlsw.runner import DrawnPass
from dcinspect.core.trace.arguments import enum_name
from dcinspect.core.trace.call import Call
from dcinspect.core.trace.table import Kind

if TYPE_CHECKING:
    from dcinspect.core.capture import Capture
    from dcinspect.core.frame.frame import Frame


class ReferenceFrame:
    """It is drawn already. The console's frame is replayed only if something leads to it."""

    def __init__(self, capture: Capture, number: int, drawn: DrawnFrame) -> None:
        self.capture, self.number, self.drawn = capture, number, drawn
        self.passes = [ReferencePass(self, index, each) for index, each in enumerate(drawn.passes)]
        """One for each of the console's."""
        self.gl_errors = Rows(drawn.errors, self._gl_error)
        """Misplaced calls around glBegin, stack overflows and underflows, and what `rlsw_pot_only` refuses."""

    def _gl_error(self, index: int) -> GlError:
        code, call = self.drawn.errors[index].item()
        return GlError(code, Call(self.capture.trace, call), "")

    @cached_property
    def console(self) -> Frame:
        return self.capture[self.number]

    @property
    def image(self) -> np.ndarray:
        return self.passes[-1].image

    def pick(self, x: int, y: int) -> ReferencePrimitive | None:
        return self.passes[-1].pick(x, y)

    def __repr__(self) -> str:
        return f"<frame {self.number} in the reference view>"


class ReferencePass:
    def __init__(self, frame: ReferenceFrame, index: int, drawn: DrawnPass) -> None:
        self.frame, self.index, self.target = frame, index, drawn.target
        self.draws, self.styles, self.primitives = drawn.draws, drawn.styles, drawn.primitives
        self.image = drawn.drawn.image
        """uint8 (480, 640, 3)."""
        self.ids = drawn.drawn.ids
        """int32 (480, 640): the row of `primitives` that last showed at each pixel, or -1."""

    def pick(self, x: int, y: int) -> ReferencePrimitive | None:
        """None for a cleared pixel, and outside the picture."""
        index = int(self.ids[int(y), int(x)]) if 0 <= x < WIDTH and 0 <= y < HEIGHT else -1
        return ReferencePrimitive(self, index, (int(x), int(y))) if index >= 0 else None


@dataclass(frozen=True)
class ReferencePrimitive:
    """A point, line, triangle or quad, as the program gave it."""

    render_pass: ReferencePass = field(repr=False)
    index: int
    pixel: tuple[int, int]

    @property
    def _row(self) -> np.record:
        return self.render_pass.primitives[self.index]

    @property
    def call(self) -> Call:
        """The call that made its first vertex."""
        return Call(self.render_pass.frame.capture.trace, int(self._row["call"]))

    @property
    def mode(self) -> str:
        return enum_name(int(self.render_pass.draws[self._row["draw"]]["mode"]), Kind.MODE)

    @property
    def texture(self) -> int:
        """The id of the texture that it samples, or 0."""
        return int(self.render_pass.draws[self._row["draw"]]["texture"])

    @cached_property
    def console(self) -> Primitive | None:
        """Of the console's triangles from the same calls, the one at the picked pixel, or else the nearest."""
        first, last = self._row["call"], self._row["last_call"]
        for render_pass in self.render_pass.frame.console.passes[self.render_pass.index :]:
            records = render_pass.scene.triangles["records"]
            calls = render_pass.record_call[records]
            sharing = ((calls == first) | (calls == last)).any(axis=1)
            within = sharing & ((first <= calls) & (calls <= last)).all(axis=1)
            found = np.flatnonzero(within if within.any() else sharing)
            if len(found):
                shown = render_pass.pick(*self.pixel)
                if shown and shown.triangle in found:
                    return shown
                corners = render_pass.ta[records[found], header.X : header.Y + 1].view(np.float32)
                return render_pass.primitive(found[_nearest(corners.astype(float) - self.pixel - 0.5)])
        return None

    def __repr__(self) -> str:
        return f"<{self.mode} primitive {self.index}, drawn by {self.call.helper or self.call.name}>"


@np.errstate(all="ignore")
def _nearest(corners: np.ndarray) -> int:
    """Which of some triangles, (n, 3, 2), is closest to the origin. Those around it come first."""
    following = np.roll(corners, 1, axis=1)
    sides = corners[..., 0] * following[..., 1] - corners[..., 1] * following[..., 0]
    around = (sides >= 0).all(axis=1) | (sides <= 0).all(axis=1)
    return int(np.lexsort((np.hypot(*corners.mean(axis=1).T), ~around))[0])
