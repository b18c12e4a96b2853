"""Advice on the SH4's time: submissions, headers and slow paths."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from dcinspect.core.analysis.cost import flush_reasons
from dcinspect.core.analysis.findings.evidence import grouped, mesh_strips
from dcinspect.core.analysis.findings.finding import ADVICE, Fault, rule
from dcinspect.core.analysis.places import places_of
from dcinspect.core.frame.frame import Frame
from dcinspect.core.gldc.context import GENERIC_PATH
from dcinspect.core.rlgl import reasons
from dcinspect.core.trace.call import Call
from dcinspect.core.trace.table import Layer
from dcinspect.core.words import plural

SMALL, MANY = 36, 16
"""A submission of up to this many vertices, which is a cube, is small; and it takes this many from one place."""
_BATCH_IT = "Build on the fork, whose batcher joins these draws and defers their unbinds."
_FEWER = {
    reasons.TEXTURE: ("a change of texture", "Sort these draws by texture, or put their images in one atlas."),
    reasons.MODE: ("a change between quads and triangles", "Draw all the quads together, and all the triangles."),
    reasons.MATRIX: ("a matrix call", "Transform the vertices yourself, and keep the matrices still."),
    reasons.STATE: ("a state call", "Group these draws by state, and set it once."),
    reasons.EXPLICIT: ("an explicit flush", "Begin and end the mode once, around all of them."),
    reasons.UNCAPTURED: ("lines", "Draw the lines together, after the filled shapes."),
}


@rule("small-submissions", ADVICE)
def small_submissions(frame: Frame) -> Iterator[Fault]:
    """Many small submissions, grouped by call site and flush reason."""
    table = frame.submissions.table
    small = np.flatnonzero((table["vertex_count"] <= SMALL) & ~mesh_strips(frame))
    if len(small) < MANY:
        return
    (names, places), why = places_of(frame, table["first_call"][small]), flush_reasons(frame)[small]
    for group in grouped(np.arange(len(small)), places, why):
        draws, reason = small[group], int(why[group[0]])
        if len(draws) < MANY:
            continue
        batchable = (
            frame.submissions[draws[0]].call.spec.layer is Layer.RLGL and frame.submissions[draws[0]].mode != "GL_LINES"
        )
        ending, advice = _FEWER.get(
            reason, ("", "Join them into one draw: a submission's cost hardly depends on its size.")
        )
        yield Fault(
            f"{names[places[group[0]]]} makes {len(draws):,} submissions of about"
            f" {plural(round(table['vertex_count'][draws].mean()), 'vertex')}"
            f"{f', each ended by {ending}' * bool(ending)}.",
            _BATCH_IT if batchable and not frame.capture.switches["batcher"] else advice,
            table["first_call"][draws],
            draws,
            fix={"pretransform": True}
            if reason == reasons.MATRIX
            else {"batcher": True, "deferred_unbind": True}
            if batchable
            else {},
            saving_ms=float(frame.cost.overhead_ms[draws[1:]].sum()),
        )


@rule("fast-path-miss", ADVICE)
def fast_path_miss(frame: Frame) -> Iterator[Fault]:
    """An array's layout keeps a draw off GLdc's fast path."""
    table, costs = frame.submissions.table, frame.cost.costs.sh4
    slow = np.flatnonzero(table["path"] == GENERIC_PATH)
    for draws in grouped(slow, *(table[column][slow] for column in ("slow_array", "slow_components", "slow_type"))):
        vertices = int(table["vertex_count"][draws].sum())
        yield Fault(
            f"{plural(vertices, 'vertex')} take the generic path. {frame.submissions[draws[0]].path_reason}",
            "Give that array the fast layout.",
            table["call"][draws],
            draws,
            saving_ms=vertices * (costs.generic_vertex - costs.fast_vertex) / 1e3,
        )


def _instead_of(call: Call) -> tuple[str, dict[str, bool]]:
    if call.name == "rlSetTexture":
        return _BATCH_IT, {"batcher": True, "deferred_unbind": True}
    if call.name == "DrawMesh":
        return "DrawMesh sets its material anew each time. Join the meshes that share one.", {}
    if call.name in ("rlPushMatrix", "rlPopMatrix"):
        return "Push and pop once around the draws that share a matrix, or transform them yourself.", {
            "pretransform": True
        }
    return "Skip the call when nothing changes: GLdc and rlgl do not check.", {}


@rule("redundant-state", ADVICE)
def redundant_state(frame: Frame) -> Iterator[Fault]:
    """A state call that changes nothing, yet costs a flush or a header."""
    table, words, costs = frame.submissions.table, frame.header_words, frame.cost.costs.sh4
    before, after = table[:-1], table[1:]
    same = (words[:-1] == words[1:]).all(axis=1) & (words[1:, 0] >= 0) & (before["render_pass"] == after["render_pass"])
    same &= (before["caps"] == after["caps"]) & (before["scissor"] == after["scissor"]).all(axis=1)
    split = same & np.isin(flush_reasons(frame)[:-1], (reasons.STATE, reasons.MATRIX)) & (after["flush"] >= 0)
    split &= (before["matrix"] == after["matrix"]) & (before["mode"] == after["mode"])
    reheaded = same & after["new_header"] & (after["header_call"] >= 0) & ~split
    for mask, culprits, what, savings in (
        (split, before["call"], "flush", frame.cost.overhead_ms[1:]),
        (reheaded, after["header_call"], "header", np.full(len(after), (costs.header + costs.record) / 1e3)),
    ):
        found = np.flatnonzero(mask)
        names, places = places_of(frame, culprits[found])
        for group in grouped(np.arange(len(found)), places):
            rows = found[group]
            call, place = frame.call(culprits[rows[0]]), names[places[group[0]]]
            who = f"{call.name}{f' in {place}' * (not place.startswith(call.name))}"
            cost, (advice, fix) = plural(len(rows), what), _instead_of(call)
            yield Fault(
                f"{who} costs {cost}, though the draws before and after it have the same state.",
                advice,
                culprits[rows],
                rows + 1,
                fix=fix,
                saving_ms=float(savings[rows].sum()),
            )
