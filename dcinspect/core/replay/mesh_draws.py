"""DrawMesh calls, expanded once for all those that differ only in their transforms."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from dcinspect.core.cache import MIB, SizedCache
from dcinspect.core.dcmesh.draw_calls import WORD
from dcinspect.core.dcmesh.runtime import MeshRuntime, Routing
from dcinspect.core.layout import read_only
from dcinspect.core.trace import op
from dcinspect.core.trace.blobs import BlobTable
from dcinspect.core.trace.call import Call
from dcinspect.core.trace.trace import Trace

_TRANSFORM = WORD["transform"]
"""It is the last argument."""
_OVERHEAD_BYTES = 2048


class ExpandedDraw(NamedTuple):
    ops: np.ndarray
    args: np.ndarray
    blobs: BlobTable
    routed: bool
    transform: np.ndarray | None
    """The part of `args` that holds it, writable. An empty submesh has none."""

    def size(self) -> int:
        own = self.blobs.blobs.values() if self.blobs.extends else ()
        return _OVERHEAD_BYTES + sum(part.nbytes for part in (self.ops, self.args, self.blobs.rows, *own))


class MeshDraws:
    """For one thread, one state of the runtime and one table of blobs."""

    def __init__(self, trace: Trace, meshes: MeshRuntime, blobs: BlobTable) -> None:
        self._trace, self._meshes, self._blobs = trace, meshes, blobs
        self._known = SizedCache(32 * MIB, ExpandedDraw.size)

    def expand(self, call: int, words: np.ndarray, blending: bool) -> ExpandedDraw:
        """What a DrawMesh with these argument words amounts to. The next `expand` may change it."""
        key = words[:_TRANSFORM].tobytes(), blending
        draw = self._known.find(key) or self._known.put(key, self._first(call, blending))
        if draw.transform is not None:
            draw.transform[:] = words[_TRANSFORM:]
        return draw

    def _first(self, call: int, blending: bool) -> ExpandedDraw:
        expansion = self._meshes.apply(Call(self._trace, call), blending)[1]
        calls, blobs = expansion.calls, self._blobs.with_blobs(expansion.blobs)
        transform = calls.words(int(np.argmax(calls.ops == op.rlMultMatrixf))) if len(calls.ops) else None
        routed = expansion.draw is not None and expansion.draw.routing is Routing.APPLIED
        return ExpandedDraw(read_only(calls.ops), read_only(calls.args), blobs, routed, transform)
