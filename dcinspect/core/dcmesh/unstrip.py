"""The model that a sidecar was made from, as far as the sidecar alone shows it."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from dcinspect.core.dcmesh.model import Mesh, Model
from dcinspect.core.dcmesh.sidecar import MAX_MAPPED_VERTICES, SWAP_RED_BLUE, Sidecar, Submesh
from dcinspect.core.dcmesh.welding import weld_map, without_degenerates
from dcinspect.core.errors import InputError

_SPARSEST_MAP = 16
"""A map that reaches more than this many source vertices for each of its own is renumbered, to bound memory."""


def model_of(sidecar: Sidecar) -> tuple[Model, Sidecar]:
    """The model, and the sidecar as version 2 with vertex maps into that model's meshes."""
    pairs = [_unstrip(submesh, f"submesh {number}") for number, submesh in enumerate(sidecar.submeshes)]
    return Model(tuple(mesh for mesh, _ in pairs)), Sidecar(tuple(submesh for _, submesh in pairs))


def _unstrip(submesh: Submesh, place: str) -> tuple[Mesh, Submesh]:
    if not submesh.strips_fit:
        raise InputError("its strips overlap or run past its vertices", place=place)
    vertex_map = submesh.vertex_map
    if vertex_map is None or int(vertex_map.max(initial=0)) >= _SPARSEST_MAP * (len(vertex_map) + 1):
        vertex_map = np.unique(weld_map(submesh.vertices), return_inverse=True)[1]
    if (count := int(vertex_map.max(initial=0)) + 1) > MAX_MAPPED_VERTICES:
        raise InputError(f"it has more than {MAX_MAPPED_VERTICES:,} different vertices", place=place)
    # Source vertices that no strip uses repeat one that is used, which keeps the bounds.
    source = np.resize(submesh.vertices[:1], count)
    source[vertex_map] = submesh.vertices
    indices = without_degenerates(vertex_map[submesh.triangles()[0]]).ravel()
    colors = source["bgra"].take(SWAP_RED_BLUE, axis=1)
    mesh = Mesh(source["position"].copy(), source["uv"].copy(), None, colors, indices)
    return mesh, replace(submesh, vertex_map=vertex_map.astype(np.uint16))
