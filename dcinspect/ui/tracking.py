"""Finds, in another frame, the call that plays the same part, so that a selection can outlive a change of frame.

A call in a group is the one as far into the same group: the third DrawText, say. Any other is the one with as many
of its kind before it. Where call sites are recorded, only those from the same line count. It is a guess, which goes
wrong when a game draws like things in a changing order.
"""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from dcinspect.core.annotations import Selection
from dcinspect.core.frame.rows import Calls
from dcinspect.core.trace import op
from dcinspect.ui.scopes import CallScope, Scope


def _alike(calls: Calls, model: Calls, call: int) -> np.ndarray:
    """The places in `calls` of calls like one in `model`."""
    chunk, opcode = calls.chunk, model.chunk.ops[call]
    found = np.flatnonzero(chunk.ops == opcode)
    if opcode == op.push:
        found = found[chunk.args[chunk.starts[found]] == model.chunk.words(call)[0]]
    if len(chunk.sites) and len(model.chunk.sites):
        found = found[chunk.sites[found] == model.chunk.sites[call]]
    return found


def _group_stop(calls: Calls, start: int) -> int:
    """The last call of the group that starts at a call, or else that call."""
    return int(calls.groups["stop"][calls.groups["start"] == start].max(initial=start))


def same_call(old: Calls, new: Calls, call: int) -> int | None:
    if not 0 <= call < len(old):
        return None
    around = old.groups["start"][(old.groups["start"] <= call) & (call <= old.groups["stop"])]
    anchor = int(around[-1]) if len(around) else call
    candidates, occurrence = _alike(new, old, anchor), np.searchsorted(_alike(old, old, anchor), anchor)
    if occurrence >= len(candidates):
        return None
    start = int(candidates[occurrence])
    if anchor == call:
        return start
    opcode = old.chunk.ops[call]
    inside = np.flatnonzero(new.chunk.ops[start : _group_stop(new, start) + 1] == opcode)
    earlier = np.count_nonzero(old.chunk.ops[anchor:call] == opcode)
    return start + int(inside[earlier]) if earlier < len(inside) else None


def carry(old: Calls, new: Calls, selection: Selection, scope: Scope) -> tuple[Selection | None, Scope]:
    call = same_call(old, new, selection.call)
    if call is not None and isinstance(scope, CallScope):
        start = same_call(old, new, scope.start)
        scope = CallScope(call, call) if start is None else CallScope(start, _group_stop(new, start))
    return None if call is None else replace(selection, call=call), scope
