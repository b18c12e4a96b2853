"""Which calls an edit of the selection reaches, and an edit in words. No Qt."""

from __future__ import annotations

import numpy as np

from dcinspect.core.analysis.places import place
from dcinspect.core.annotations import Edit
from dcinspect.core.frame.rows import Calls
from dcinspect.core.pvr2.header import BY_NAME, bits, get, value_name
from dcinspect.core.trace import op
from dcinspect.core.trace.call import Call
from dcinspect.core.trace.trace import Trace
from dcinspect.ui import scopes
from dcinspect.ui.shown import Shown

_BEGINS, _ENDS = (op.rlBegin, op.glBegin), (op.rlEnd, op.glEnd)


def selected_calls(shown: Shown) -> list[tuple[int, int]]:
    """Ranges of the frame's calls, both ends included. A lone strip stands for the whole draw that made it."""
    frame, primitive, scope = shown.frame, shown.primitive, shown.scope
    if isinstance(scope, scopes.CallScope) and scope.stop > scope.start and shown.selection is not None:
        # Another draw's solo may be all that keeps these calls from being drawn.
        under_solo = any(edit.action == "solo" for edit in frame.edits)
        return [(scope.start, scope.stop)] if primitive or under_solo else []
    if primitive is None:
        return []
    own = primitive.call.index - frame.first_call
    if scope is scopes.strip_scope or isinstance(scope, scopes.CallScope):
        return [_draw_around(frame.calls, own)] if own >= 0 else []
    calls, which = np.unique(primitive.render_pass.triangle_calls - frame.first_call, return_inverse=True)
    chosen = (np.bincount(which, scope(primitive)) > 0) & (calls >= 0)
    edges = np.flatnonzero(np.diff(chosen, prepend=False, append=False))
    return list(zip(calls[edges[::2]].tolist(), calls[edges[1::2] - 1].tolist(), strict=True))


def _draw_around(calls: Calls, call: int) -> tuple[int, int]:
    """The raylib function around a call, or else its block from begin to end, or else the call alone."""
    if (group := calls.group_of(np.array([calls.first + call]))[0]) >= 0:
        return calls.groups[["start", "stop"]][group].item()
    ops = calls.chunk.ops
    marks = np.flatnonzero(np.isin(ops, (*_BEGINS, *_ENDS)))
    after = int(np.searchsorted(marks, call))
    if 0 < after < len(marks) and ops[marks[after - 1]] in _BEGINS:
        return int(marks[after - 1]), int(marks[after])
    return call, call


def edited_draw(trace: Trace, edit: Edit) -> str:
    """Where the first of an edit's calls came from, and the last if that is elsewhere."""
    frame = trace.prologue + edit.frame
    if frame >= trace.frame_count or edit.first_call >= (count := len(trace.frame_calls(frame).ops)):
        return "Calls that the file no longer has"
    start = int(trace.frame_starts[frame])
    first, last = (Call(trace, start + min(call, count - 1)) for call in (edit.first_call, edit.last_call))
    is_one = last.spec.opcode in (op.pop, *_ENDS) or place(first) == place(last)
    return place(first) if is_one else f"{place(first)} to {place(last)}"


def edit_words(edit: Edit) -> str:
    if edit.action != "header":
        return "hidden" if edit.action == "hide" else "solo"
    field = BY_NAME[edit.field]
    return f"{edit.field} = {value_name(field, get(field, bits(field, edit.value)))}"
