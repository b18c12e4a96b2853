"""Where in the program calls came from, for grouping: their source line, or else their raylib function."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from dcinspect.core.trace.call import Call
from dcinspect.core.trace.table import CALLS

if TYPE_CHECKING:
    from dcinspect.core.frame.frame import Frame

_BLOCKS = {"rlVertex": "rlBegin", "glVertex": "glBegin"}
"""A vertex outside any raylib function is named for its block."""


def places_of(frame: Frame, calls: np.ndarray) -> tuple[list[str], np.ndarray]:
    """The distinct places' names, and for each call the index of its place."""
    columns = frame.calls
    sites, helpers = columns.column(columns.chunk.sites, calls, 0), columns.helper_of(calls)
    bare = np.where((sites == 0) & (helpers < 0), columns.column(columns.chunk.ops, calls, 0), 0)
    keys = (sites * (len(frame.capture.trace.strings) + 1) + helpers + 1) * len(CALLS) + bare
    _, first, which = np.unique(keys, return_index=True, return_inverse=True)
    names, merged = np.unique([place(frame.call(call)) for call in calls[first].tolist()], return_inverse=True)
    return names.tolist(), merged[which] if len(calls) else which


def place(call: Call) -> str:
    source = call.source
    if source is not None and source.file:
        return f"{call.helper or call.name} at {source.file}:{source.line}"
    what = call.helper or _BLOCKS.get(call.name.rstrip("23fiv"), call.name)
    return what if source is None else f"{what} in {source}"
