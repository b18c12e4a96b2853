"""A Frame: what one frame's calls did, from the batcher down to pixels."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, SupportsInt

import numpy as np

from dcinspect.core.annotations import Edit, Selection
from dcinspect.core.counters import COUNTERS
from dcinspect.core.frame.fragment import Fragment
from dcinspect.core.frame.inferred_flushes import infer_flushes
from dcinspect.core.frame.log_rows import Flush, FrameEvent, GlError, Submission
from dcinspect.core.frame.primitive import Primitive
from dcinspect.core.frame.render_pass import RenderPass
from dcinspect.core.frame.rows import Calls, Rows
from dcinspect.core.gldc.events import Event
from dcinspect.core.pvr2.header import TEXTURE
from dcinspect.core.replay.counting import usage_counters
from dcinspect.core.replay.replay import FrameLog
from dcinspect.core.trace.call import Call

if TYPE_CHECKING:
    from dcinspect.core.analysis.cost import FrameCost
    from dcinspect.core.analysis.findings.finding import Finding
    from dcinspect.core.capture import Capture
    from dcinspect.core.frame.reference import ReferenceFrame


class Frame:
    """Nothing is rendered until a picture or a pick is asked for."""

    def __init__(self, capture: Capture, number: int, log: FrameLog) -> None:
        self.capture, self.number, self.log = capture, number, log
        self.first_call = int(capture.trace.frame_starts[capture.trace.prologue + number])
        self.submissions = Rows(log.submissions, lambda index: Submission(self, index))
        self.gl_errors = Rows(log.errors, self._gl_error)
        self.events = Rows(log.events, self._event)
        self.passes = [RenderPass(self, index, sent) for index, sent in enumerate(log.scenes)]
        """Each render to a texture, and last the screen."""

    def call(self, number: SupportsInt) -> Call:
        """A call by its number in the whole trace."""
        return Call(self.capture.trace, int(number))

    @cached_property
    def calls(self) -> Calls:
        trace = self.capture.trace
        return Calls(trace, self.first_call, trace.frame_calls(trace.prologue + self.number))

    @cached_property
    def flushes(self) -> Rows[Flush]:
        """The batcher's. Where the trace holds its batches already formed, they are inferred, and in no counter."""
        table = self.log.flushes
        if not len(table):
            table = infer_flushes(self.calls.chunk, self.log.submissions, self.first_call)
        return Rows(table, lambda index: Flush(self, index))

    @property
    def edits(self) -> list[Edit]:
        """The capture's what-if edits of this frame."""
        return [edit for edit in self.capture.annotations.edits if edit.frame == self.number]

    @cached_property
    def counters(self) -> dict[str, int]:
        counters = self.log.counters | usage_counters([render_pass.scene.usage for render_pass in self.passes])
        return {name: counters[name] for name in COUNTERS}

    @cached_property
    def reference(self) -> ReferenceFrame:
        """The same calls as desktop OpenGL draws them."""
        reference = self.capture.reference(self.number)
        reference.console = self
        return reference

    @cached_property
    def header_words(self) -> np.ndarray:
        """For each submission, the four words of the header in effect for it; -1 where it made no strip or had none."""
        words = np.full((len(self.submissions), TEXTURE + 1), -1)
        for render_pass in self.passes:
            strips = render_pass.scene.strips[render_pass.scene.strips["header"] >= 0]
            words[render_pass.record_submission[strips["last"]]] = render_pass.ta[strips["header"], : TEXTURE + 1]
        return words

    @cached_property
    def findings(self) -> list[Finding]:
        """What is wrong or slow here: errors, then warnings, then advice by its estimated saving."""
        from dcinspect.core.analysis.findings.search import find

        return find(self)

    @cached_property
    def cost(self) -> FrameCost:
        """Estimated SH4 and PowerVR2 time, with the user's coefficients."""
        from dcinspect.core.analysis.cost import FrameCost
        from dcinspect.core.analysis.cost_table import user_costs

        return FrameCost(self, user_costs())

    def replayed_with(self, **fixes: bool) -> Frame:
        """This frame alone under other switches, from the state that it really began in. It needs no seek."""
        capture = self.capture
        number, other = capture.trace.prologue + self.number, capture.with_fixes(**fixes)
        return Frame(other, self.number, capture.replay.frame_under(number, other.switches))

    def _gl_error(self, index: int) -> GlError:
        code, call = self.log.errors[index].item()
        return GlError(code, self.call(call), self.log.error_details.get(index, ""))

    def _event(self, index: int) -> FrameEvent:
        kind, call, first, second = self.log.events[index].item()
        return FrameEvent(Event(kind), self.call(call), first, second)

    def pick(self, x: int, y: int) -> Primitive | None:
        """The primitive that shows at a pixel of the screen."""
        return self.passes[-1].pick(x, y)

    def history(self, x: int, y: int) -> list[Fragment]:
        """Every fragment at a pixel of the screen, in the hardware's order, with its fate."""
        return self.passes[-1].history(x, y)

    def find(self, selection: Selection) -> Primitive | None:
        """The primitive that a selection names. If its call now makes fewer triangles, the last of them."""
        for render_pass in self.passes:
            triangles = np.flatnonzero(render_pass.triangle_calls == self.first_call + selection.call)
            if len(triangles):
                return render_pass.primitive(triangles[min(max(selection.ordinal, 0), len(triangles) - 1)])
        return None

    def primitive_of_call(self, number: int) -> Primitive | None:
        """The first primitive with a vertex from this call, or else the first that the call submitted."""
        for render_pass in self.passes:
            if found := render_pass.first_primitive(render_pass.record_call == number):
                return found
        submitted = np.flatnonzero(self.submissions.table["call"] == number)
        return self.submissions[submitted[0]].primitive if len(submitted) else None

    def __repr__(self) -> str:
        return f"<frame {self.number}: {len(self.submissions)} submissions in {len(self.passes)} passes>"
