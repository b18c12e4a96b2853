"""The last arguments of the calls that GLdc drops in whole or in part, and that the reference view obeys.

A saved range must start with these too. This is a ledger of calls and no model, so saving compiles nothing. It does
not tell textures apart: of two uploads with the same size and place, it knows only the later.
"""

from __future__ import annotations

from bisect import bisect_left
from collections import defaultdict

import numpy as np

from dcinspect.core.trace import op
from dcinspect.core.trace.table import WORDS
from dcinspect.core.trace.trace import Trace

Key = tuple[int, ...]
Settings = dict[Key, list[int]]
_WHOLE = (
    op.glDepthRange, op.glDepthRangef, op.glPolygonOffset, op.glColorMask, op.rlColorMask, op.glAlphaFunc,
    op.glClearColor, op.glClearDepth, op.glClearDepthf,
)  # fmt: skip
_UPLOADS = (op.glTexImage2D, op.glTexSubImage2D, op.glColorSubTableEXT)
_NAMING_WORDS = {
    **dict.fromkeys(_WHOLE, 0),
    **dict.fromkeys((op.glPolygonMode, op.glFogf, op.glLightModeli, op.glLightModelf), 1),
    **dict.fromkeys((op.glLightf, op.glLightfv, op.glTexEnvi, op.glTexEnvf), 2),
    **{opcode: int(WORDS[opcode]) - 2 for opcode in _UPLOADS},
}
"""How many of a call's first words say what it sets. The rest are the value."""
_IS_NOTED = np.isin(np.arange(len(WORDS)), list(_NAMING_WORDS))


def settings_made(trace: Trace, frame: int) -> Settings:
    calls, made = trace.frame_calls(frame), {}
    for index in np.flatnonzero(_IS_NOTED.take(calls.ops)).tolist():
        opcode, words = int(calls.ops[index]), calls.words(index).tolist()
        made[opcode, *words[: _NAMING_WORDS[opcode]]] = words
    return made


class DroppedState:
    def __init__(self, trace: Trace) -> None:
        self._trace, self._read = trace, 0
        self._changes: dict[Key, list[tuple[int, list[int]]]] = defaultdict(list)

    def before(self, frame: int) -> Settings:
        for number in range(self._read, frame):
            for key, words in settings_made(self._trace, number).items():
                if not self._changes[key] or self._changes[key][-1][1] != words:
                    self._changes[key].append((number, words))
        self._read = max(self._read, frame)
        earlier = ((key, changes, bisect_left(changes, (frame,))) for key, changes in self._changes.items())
        return {key: changes[count - 1][1] for key, changes, count in earlier if count}
