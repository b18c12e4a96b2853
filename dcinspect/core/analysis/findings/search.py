"""Runs the rules on a frame, or on a whole trace."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING

from dcinspect.core.analysis.findings import batcher, fog, lists, memory, meshes, speed, state, stream, textures, waste
from dcinspect.core.analysis.findings.finding import ERROR, RULES, SEVERITIES, WARNING, Fault, Finding
from dcinspect.core.progress import Progress, no_progress

if TYPE_CHECKING:
    from dcinspect.core.capture import Capture
    from dcinspect.core.frame.frame import Frame

RULE_MODULES = (memory, stream, textures, batcher, lists, fog, state, meshes, speed, waste)
"""Importing a module declares its rules."""
MOST_FAULTS = 100
"""Of one rule in one frame."""
MOST_OVER_TRACE = 5000
ADVICE_FRAMES = 40
"""Advice renders a frame several times, and changes little from one to the next."""


def find(frame: Frame, severities: Collection[str] = SEVERITIES) -> list[Finding]:
    findings = []
    for rule in RULES.values():
        if rule.severity in severities:
            alike: dict[tuple[str, str], list[Fault]] = {}
            for fault in islice(rule.find(frame), MOST_FAULTS):
                alike.setdefault((fault.message, fault.advice), []).append(fault)
            findings += [Finding(frame, rule, faults) for faults in alike.values()]
    return sorted(findings, key=lambda finding: (SEVERITIES.index(finding.severity), -(finding.saving_ms or 0)))


def advice_sample(frames: range) -> range:
    return frames[:: -(-len(frames) // ADVICE_FRAMES)]


@dataclass
class Recurring:
    """One code at one place, in whichever frames have it. The text is that of its first frame, or its costliest."""

    code: str
    severity: str
    place: str
    message: str
    advice: str
    fix: dict[str, bool]
    saving_ms: float | None
    example: int
    """The frame that the text is from."""
    frames: list[int]


class TraceFindings:
    """Findings gathered over frames. It keeps no frame alive."""

    def __init__(self) -> None:
        self._found: dict[tuple[str, str], Recurring] = {}

    def add(self, findings: Iterable[Finding]) -> None:
        for each in findings:
            text, number = (each.place, each.message, each.advice), each.frame.number
            self._join(Recurring(each.code, each.severity, *text, each.fix, each.saving_ms, number, [number]))

    def merge(self, later: TraceFindings) -> None:
        """Take over what was found in later frames."""
        for entry in later._found.values():
            self._join(entry)

    def _join(self, entry: Recurring) -> None:
        if len(self._found) >= MOST_OVER_TRACE and (entry.code, entry.place) not in self._found:
            entry.place = "other places"
        known = self._found.setdefault((entry.code, entry.place), entry)
        if known is not entry:
            known.frames += entry.frames[known.frames[-1] == entry.frames[0] :]
            if (entry.saving_ms or 0) > (known.saving_ms or 0):
                entry.frames, self._found[entry.code, entry.place] = known.frames, entry

    def scan(
        self,
        capture: Capture,
        frames: range,
        severities: Collection[str] = SEVERITIES,
        progress: Progress = no_progress,
    ) -> TraceFindings:
        """Add some frames' findings. Errors alone cost little more than counting; the rest render every frame."""
        for done, number in enumerate(frames):
            progress(done, len(frames))
            self.add(find(capture[number], severities))
        return self

    def survey(self, capture: Capture, frames: range, progress: Progress = no_progress) -> range:
        """Add the errors and warnings of all `frames`, and the advice of an even sample of them, which it returns."""
        sample = advice_sample(frames)
        for done, number in enumerate(frames):
            progress(done, len(frames))
            self.add(find(capture[number], SEVERITIES if number in sample else (ERROR, WARNING)))
        return sample

    def listed(self) -> list[Recurring]:
        """Errors first, and advice by its saving."""
        return sorted(self._found.values(), key=lambda each: (SEVERITIES.index(each.severity), -(each.saving_ms or 0)))

    def frames_with(self, severity: str) -> list[int]:
        return sorted({frame for each in self._found.values() if each.severity == severity for frame in each.frames})
