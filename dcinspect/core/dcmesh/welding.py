"""A mesh's vertices as the DCMesh format stores them, and which of them it cannot tell apart."""

from __future__ import annotations

import numpy as np

from dcinspect.core.dcmesh.model import Mesh
from dcinspect.core.dcmesh.sidecar import SWAP_RED_BLUE, VERTEX


def format_vertices(mesh: Mesh) -> np.ndarray:
    """A `VERTEX` for each source vertex. No UV gives 0, and no colour gives white."""
    colors = mesh.colors if mesh.first_colors is None else mesh.first_colors
    vertices = np.empty(mesh.vertex_count, VERTEX)
    vertices["position"] = mesh.vertices
    vertices["uv"] = 0 if mesh.texcoords is None else mesh.texcoords
    vertices["bgra"] = 255 if colors is None else colors[:, SWAP_RED_BLUE]
    return vertices


def weld_map(vertices: np.ndarray, positions: np.ndarray | None = None) -> np.ndarray:
    """For each vertex, the first that equals it. `positions` are compared in place of the vertices' own."""
    keys = vertices.copy()
    with np.errstate(invalid="ignore"):
        # Adding zero turns -0 into 0, so that equal numbers have equal bytes.
        keys["position"] = (vertices["position"] if positions is None else positions) + np.float32(0)
        keys["uv"] += np.float32(0)
    _, first, group = np.unique(keys.view(f"V{VERTEX.itemsize}"), return_index=True, return_inverse=True)
    return first[group]


def without_degenerates(triangles: np.ndarray) -> np.ndarray:
    """The triangles that have three different vertices."""
    return triangles[(triangles != np.roll(triangles, 1, axis=1)).all(axis=1)]
