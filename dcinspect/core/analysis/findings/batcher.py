"""Where the fork's batcher draws something other than stock rlgl would."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from dcinspect.core.analysis.findings.evidence import differing, events_of
from dcinspect.core.analysis.findings.finding import ERROR, Fault, rule
from dcinspect.core.analysis.places import place
from dcinspect.core.frame.frame import Frame
from dcinspect.core.gldc.events import Event
from dcinspect.core.words import plural

_FLUSH_FIRST = "Call rlDrawRenderBatchActive() before it."
_FLUSH = {"flush_on_direct_gl": True}


def _texture_words(texture: int) -> str:
    return f"texture {texture}" if texture else "no texture"


@rule("batch-wrong-texture", ERROR)
def batch_wrong_texture(frame: Frame) -> Iterator[Fault]:
    """A batched primitive gets another texture than it asked for, and pixels change for it."""
    table, events = frame.submissions.table, events_of(frame, Event.WRONG_TEXTURE)
    events = events[table["flush"][events["first"]] >= 0]
    if not len(events):
        return
    # Most shapes that join a textured batch sample the font's white patch, and look as they should.
    mended = frame.replayed_with(strict_textures=True)
    for render_pass, right in zip(frame.passes, mended.passes, strict=True):
        changed = differing(render_pass.image, right.image)
        if not changed.any():
            continue
        calls, ids, right_ids = render_pass.triangle_calls, render_pass.picture.ids[changed], right.picture.ids[changed]
        shows = np.isin(calls, np.union1d(calls[ids[ids >= 0]], right.triangle_calls[right_ids[right_ids >= 0]]))
        suspects = events[np.isin(events["first"], render_pass.triangle_submissions[shows])]
        for _, call, submission, wanted in suspects.tolist():
            run = _run_from(mended, call)
            triangles = (render_pass.triangle_submissions == submission) & (run.start <= calls) & (calls < run.stop)
            if (triangles & shows).any():
                got = _texture_words(table["bound_texture"][submission])
                yield Fault(
                    f"{place(frame.call(call))} asks for {_texture_words(wanted)},"
                    f" and the batcher draws it with {got}.",
                    "Call rlDrawRenderBatchActive() before it, and rlSetTexture again after any direct bind.",
                    [call],
                    triangles={render_pass.index: np.flatnonzero(triangles)},
                    fix={"strict_textures": True},
                )


def _run_from(mended: Frame, call: int) -> range:
    """The calls from one vertex to the end of the batch that it is in once textures are right."""
    table = mended.submissions.table
    holders = table["call"][(table["flush"] >= 0) & (table["first_call"] <= call) & (call <= table["call"])]
    return range(call, int(holders[-1]) if len(holders) else call)


@rule("batch-wrong-state", ERROR)
def batch_wrong_state(frame: Frame) -> Iterator[Fault]:
    """A direct GL call or rlViewport changes a waiting batch, or a direct draw jumps ahead of it."""
    table = frame.submissions.table
    for _, call, submission, _ in events_of(frame, Event.STATE_UNDER_BATCH).tolist():
        first = table["first_call"][submission]
        yield Fault(
            f"{frame.call(call).name} does not flush, so it also applies to what"
            f" {place(frame.call(first))} drew before it.",
            _FLUSH_FIRST,
            [call, first],
            [submission],
            fix=_FLUSH,
        )
    batches = np.flatnonzero(table["flush"] >= 0)
    for _, call, direct, _ in events_of(frame, Event.DRAW_PASSED_BATCH).tolist():
        for waiting in batches[np.searchsorted(batches, direct) :][:1]:
            if all(table[column][waiting] == table[column][direct] for column in ("list", "render_pass")):
                first = table["first_call"][waiting]
                yield Fault(
                    f"{frame.call(call).name} does not flush, so it is drawn ahead of {place(frame.call(first))}, which"
                    " came first.",
                    "Call rlDrawRenderBatchActive() before drawing through GL directly.",
                    [call, first],
                    [direct, waiting],
                    fix=_FLUSH,
                )


@rule("batch-crosses-pass", ERROR)
def batch_crosses_pass(frame: Frame) -> Iterator[Fault]:
    """glKosFlushToTexture, or a swap, leaves a batch behind."""
    table = frame.submissions.table
    for _, call, held, _ in events_of(frame, Event.BATCH_LEFT_BEHIND).tolist():
        late = np.flatnonzero((table["flush"] >= 0) & (table["first_call"] < call) & (table["call"] > call))
        yield Fault(
            f"{frame.call(call).name} ends the scene with {plural(held, 'vertex')} still in the batch, so they are"
            " drawn in the next scene.",
            _FLUSH_FIRST,
            [call, *table["first_call"][late]],
            late,
            fix=_FLUSH,
        )
