"""What a finding is, and how a rule is declared.

    @rule("my-code", ERROR)
    def my_code(frame):
        \"\"\"One line on when it is raised, for the manual.\"\"\"
        for ... in ...:
            yield Fault("What happens on the console.", "What to change.", calls, submissions=rows)

A rule must not render unless the frame's log gives it a reason to: errors are looked for in every frame of a trace.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from dcinspect.core.analysis.places import place
from dcinspect.core.frame.rows import Rows
from dcinspect.core.trace.call import Call

if TYPE_CHECKING:
    from dcinspect.core.frame.frame import Frame
    from dcinspect.core.frame.primitive import Primitive
    from dcinspect.core.frame.render_pass import RenderPass

SEVERITIES = ERROR, WARNING, ADVICE = "error", "warning", "advice"


@dataclass(frozen=True, eq=False)
class Fault:
    """What a rule reports. Faults of one rule with the same two sentences become one finding."""

    message: str
    advice: str
    calls: ArrayLike
    """Trace-wide numbers, the most telling first."""
    submissions: ArrayLike = ()
    """Those whose triangles are all involved."""
    triangles: Mapping[int, ArrayLike] = field(default_factory=dict)
    """Other triangles, by pass."""
    pixels: Mapping[int, np.ndarray] = field(default_factory=dict)
    """By pass, a mask of the pixels, where those are not simply the triangles' own."""
    fix: Mapping[str, bool] = field(default_factory=dict)
    saving_ms: float | None = None


class Rule(NamedTuple):
    code: str
    severity: str
    summary: str
    find: Callable[[Frame], Iterable[Fault]]


RULES: dict[str, Rule] = {}


def rule(code: str, severity: str) -> Callable[[Callable[[Frame], Iterable[Fault]]], Rule]:
    def declare(find: Callable[[Frame], Iterable[Fault]]) -> Rule:
        RULES[code] = Rule(code, severity, (find.__doc__ or "").partition("\n")[0], find)
        return RULES[code]

    return declare


def _joined(parts: Iterable[ArrayLike]) -> np.ndarray:
    """Without repeats, in the order given."""
    values = np.concatenate([np.zeros(0, np.int64), *(np.asarray(part, np.int64).ravel() for part in parts)])
    return values[np.sort(np.unique(values, return_index=True)[1])]


class Finding:
    def __init__(self, frame: Frame, found_by: Rule, faults: list[Fault]) -> None:
        self.frame, self.code, self.severity, self._faults = frame, found_by.code, found_by.severity, faults
        self.message, self.advice = faults[0].message, faults[0].advice
        self.fix = {name: on for name, on in faults[0].fix.items() if frame.capture.switches[name] != on}
        """The switches that try the advice, if any do."""
        savings = [fault.saving_ms for fault in faults if fault.saving_ms is not None]
        self.saving_ms = float(sum(savings)) if savings else None
        """An estimate, for advice."""
        numbers = _joined(fault.calls for fault in faults)
        numbers = numbers[numbers >= 0]
        self.calls: Rows[Call] = Rows(numbers, lambda index: frame.call(numbers[index]))
        self.place = place(self.calls[0]) if self.calls else ""

    def triangles(self, render_pass: RenderPass) -> np.ndarray:
        """The indices of a pass's triangles that are involved."""
        submissions = _joined(fault.submissions for fault in self._faults)
        whole = np.flatnonzero(np.isin(render_pass.triangle_submissions, submissions))
        return _joined([*(fault.triangles.get(render_pass.index, ()) for fault in self._faults), whole])

    def pixels(self, render_pass: RenderPass) -> np.ndarray:
        """A mask of a pass's pixels that it affects."""
        masks = [fault.pixels[render_pass.index] for fault in self._faults if render_pass.index in fault.pixels]
        return np.logical_or.reduce(masks) if masks else np.isin(render_pass.picture.ids, self.triangles(render_pass))

    @property
    def primitive(self) -> Primitive | None:
        """The first one involved."""
        found = ((each, self.triangles(each)) for each in self.frame.passes)
        return next((each.primitive(triangles[0]) for each, triangles in found if len(triangles)), None)

    def __repr__(self) -> str:
        return f"<{self.severity} {self.code}: {self.message}>"
