"""Which switches cannot matter to a trace, and why."""

from __future__ import annotations

from functools import lru_cache

import numpy as np

from dcinspect.core import gl
from dcinspect.core.switches import Switches
from dcinspect.core.trace import op
from dcinspect.core.trace.table import CALLS
from dcinspect.core.trace.trace import Trace

_MOST_CALLS = 8_000_000
"""A longer trace is not searched, and every switch is taken to matter."""
_ALPHA_TEST, _LIGHTING = "alpha test", "lighting"
_BATCHED = ({"rlBegin", "rlSetTexture"}, "The trace draws nothing through rlBegin.")
_MODELS = ({"LoadModel"}, "The trace loads no model.")
_NEEDS = {
    **dict.fromkeys(("batcher", "deferred_unbind", "strict_textures", "flush_on_direct_gl", "pretransform"), _BATCHED),
    **dict.fromkeys(("dcmesh", "opaque_routing"), _MODELS),
    "pt_blend": ({_ALPHA_TEST}, "The trace never enables GL_ALPHA_TEST, so it has no punch-through list."),
    "deferred_fog": ({"glKosQueueFogTableLinear", "glKosQueueFogTableFlat"}, "The trace queues no fog."),
    "oom_guard": ({"glTexImage2D", "gluBuild2DMipmaps", "glCompressedTexImage2DARB"}, "The trace uploads no texture."),
    "mipmaps": ({"rlGenTextureMipmaps"}, "The trace never calls rlGenTextureMipmaps."),
    "reupload_guard": ({"UploadMesh", "dcMeshUploadSafe"}, "The trace uploads no mesh."),
    "mesh_colors": ({"DrawMesh"}, "The trace has no DrawMesh records."),
    "sh4zam": ({_LIGHTING, "sh4zam"}, "The trace has no lighting, and its matrices were worked out by the game."),
}
_DEPENDS_ON = {
    **dict.fromkeys(("deferred_unbind", "strict_textures", "flush_on_direct_gl", "pretransform"), "batcher"),
    "opaque_routing": "dcmesh",
}


@lru_cache(maxsize=2)
def _features(trace: Trace) -> frozenset[str]:
    """The names of the trace's calls, the switches that change them, and the capabilities above that it enables."""
    found = set(trace.build_switches)
    for number in range(len(trace.chunk_starts) - 1):
        chunk = trace.chunk(number)
        found.update(CALLS[opcode].name for opcode in np.flatnonzero(np.bincount(chunk.ops)).tolist())
        enabled = chunk.args[chunk.starts[:-1][chunk.ops == op.glEnable]]
        found.update(name for cap, name in ((gl.ALPHA_TEST, _ALPHA_TEST), (gl.LIGHTING, _LIGHTING)) if cap in enabled)
    return frozenset(found)


def why_inapplicable(trace: Trace, switches: Switches, name: str) -> str | None:
    if name in _NEEDS and trace.call_count <= _MOST_CALLS and not _NEEDS[name][0] & _features(trace):
        return _NEEDS[name][1]
    if name in _DEPENDS_ON and not switches[_DEPENDS_ON[name]]:
        return f"It acts only with {_DEPENDS_ON[name]} on."
    return None
