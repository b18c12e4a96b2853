"""Fog, whose registers serve a whole scene."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from dcinspect.core.analysis.findings.evidence import in_pass
from dcinspect.core.analysis.findings.finding import WARNING, Fault, rule
from dcinspect.core.analysis.fog import early_writes
from dcinspect.core.frame.frame import Frame
from dcinspect.core.gldc.journal import FogStep
from dcinspect.core.gldc.state import FOG


@rule("fog-while-rendering", WARNING)
def fog_while_rendering(frame: Frame) -> Iterator[Fault]:
    """Fog registers are changed at once, after the first scene."""
    is_first = frame.capture.trace.prologue + frame.number == 0
    for entry in early_writes(frame):
        if entry.render_pass or not is_first:
            queues = frame.call(entry.call).name.startswith("glKosQueue")
            yield Fault(
                "The fog registers are written while the scene before may still be rendering with them.",
                "Use a GLdc that defers queued fog." if queues else "Use glKosQueueFogTableLinear or Flat, which wait.",
                [entry.call],
                fix={"deferred_fog": True} if queues else {},
            )


@rule("fog-request-lost", WARNING)
def fog_request_lost(frame: Frame) -> Iterator[Fault]:
    """A later request replaces a queued one before its scene."""
    for entry in frame.log.fog:
        if entry.step is FogStep.LOST:
            yield Fault(
                "A queued fog request is replaced before its scene begins, so only the last one is drawn with.",
                "Queue fog once for each scene. For two kinds of fog, render one part to a texture first.",
                [entry.request, entry.call],
            )


@rule("fog-table-empty", WARNING)
def fog_table_empty(frame: Frame) -> Iterator[Fault]:
    """Fogged draws with an all-zero table."""
    table = frame.submissions.table
    for render_pass in frame.passes:
        draws = np.flatnonzero(in_pass(frame, render_pass.index) & (table["caps"] & FOG != 0))
        if len(draws) and not render_pass.registers.fog_table.any():
            yield Fault(
                "Fog is on, but its table is all zeros, so nothing is fogged.",
                "Set GL_FOG_COLOR, with alpha 1, before the other fog parameters: KOS scales the table by the alpha of"
                " the colour before.",
                table["first_call"][draws],
                draws,
            )
