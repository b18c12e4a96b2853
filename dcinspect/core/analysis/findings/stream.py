"""Records that the tile accelerator cannot use as they were meant."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from dcinspect.core.analysis.findings.evidence import events_of, grouped
from dcinspect.core.analysis.findings.finding import ERROR, WARNING, Fault, rule
from dcinspect.core.analysis.places import places_of
from dcinspect.core.frame.frame import Frame
from dcinspect.core.frame.render_pass import RenderPass
from dcinspect.core.gldc.events import Event
from dcinspect.core.pvr2 import header
from dcinspect.core.words import plural

_WHOLE_PRIMITIVES = "Give each draw whole primitives, and each rlBegin or glBegin exactly one end."


def _strip_fault(render_pass: RenderPass, strips: np.ndarray, message: str, advice: str) -> Fault:
    triangles = np.flatnonzero(strips[render_pass.scene.triangles["strip"]])
    return Fault(message, advice, render_pass.strip_calls[strips], triangles={render_pass.index: triangles})


@rule("malformed-stream", ERROR)
def malformed_stream(frame: Frame) -> Iterator[Fault]:
    """A vertex before any header, an unterminated strip, a vertex count that fits no primitive, an unbalanced end."""
    for render_pass in frame.passes:
        strips = render_pass.scene.strips
        if (headless := strips["header"] < 0).any():
            yield _strip_fault(
                render_pass,
                headless,
                "Vertices reach the tile accelerator before any header, so what a console draws is undefined.",
                "A scissor left on puts its clip record first in each list, and GLdc then skips the header. Disable"
                " the scissor test before the swap, or change some state before the first draw.",
            )
        if (unended := strips["last"] - strips["first"] >= strips["vertex_count"]).any() and not headless.any():
            yield _strip_fault(
                render_pass,
                unended,
                "A strip is left open, so the console ignores the next header and draws on with the one before.",
                _WHOLE_PRIMITIVES,
            )
    table = frame.submissions.table
    leftovers = events_of(frame, Event.LEFTOVER_VERTICES)
    for events in grouped(leftovers, table["mode"][leftovers["first"]]):
        mode = frame.submissions[events["first"][0]].mode
        message = f"{plural(len(events), 'draw')} of {mode} left vertices over, which join whatever is sent next."
        yield Fault(message, _WHOLE_PRIMITIVES, events["call"], events["first"])
    for index in np.flatnonzero(
        np.isin(frame.events.table["kind"], (Event.BAD_PRIMITIVE, Event.ODD_QUAD_STRIP))
    ).tolist():
        yield Fault(frame.events[index].message, _WHOLE_PRIMITIVES, [frame.events[index].call.index])
    unbalanced = events_of(frame, Event.END_WITHOUT_BEGIN)
    if len(calls := unbalanced["call"][unbalanced["first"] > 0]):
        yield Fault(
            f"{plural(len(calls), 'end')} without a begin drew the waiting vertices in GLdc's last mode.",
            "Move the rlEnd or glEnd out of its loop, or begin again after it.",
            calls,
            np.flatnonzero(np.isin(table["call"], calls)),
        )


@rule("non-finite-vertex", WARNING)
def non_finite_vertex(frame: Frame) -> Iterator[Fault]:
    """NaN or infinity reaches the tile accelerator."""
    for render_pass in frame.passes:
        position = render_pass.ta[:, header.X : header.Z + 1].view(np.float32)
        records = np.flatnonzero(render_pass.is_vertex & ~np.isfinite(position).all(axis=1))
        if not len(records):
            continue
        names, places = places_of(frame, render_pass.record_call[records])
        for group in grouped(np.arange(len(records)), places):
            triangles = np.isin(render_pass.scene.triangles["records"], records[group]).any(axis=1)
            yield Fault(
                f"{names[places[group[0]]]} sends {plural(len(group), 'vertex')} with NaN or infinite coordinates,"
                " whose triangles draw nothing.",
                "Skip lines whose ends meet on screen, and check for a division by zero or a zero-length axis.",
                render_pass.record_call[records[group]],
                triangles={render_pass.index: np.flatnonzero(triangles)},
            )
