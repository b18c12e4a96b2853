"""A model as raylib holds it after LoadModel. Skins, morph targets and animations are not kept."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

_SMALLEST_RADIUS = 1e-30
"""Scaling a smaller model to fit the screen would overflow float32."""


@dataclass(frozen=True, eq=False)
class Mesh:
    """raylib's arrays, with a row for each vertex. One that the model lacks is None."""

    vertices: np.ndarray
    """float32 (n, 3), with the node's world transform applied."""
    texcoords: np.ndarray | None = None
    normals: np.ndarray | None = None
    colors: np.ndarray | None = None
    """uint8 (n, 4), RGBA. Of several COLOR_n attributes raylib keeps the last."""
    source_indices: np.ndarray | None = None
    """Three for each triangle, before raylib cuts them to 16 bits."""
    material: int = 0
    """An index into the model's materials."""
    name: str = ""
    first_colors: np.ndarray | None = None
    """COLOR_0, where `colors` is another attribute. A sidecar takes these."""
    local_vertices: np.ndarray | None = None
    """The positions before the node's transform, whose rounding may bring distinct ones together."""

    def label(self, number: int) -> str:
        """How messages name it, as mesh `number` of its model."""
        return f"mesh {number} ({self.name!r})" if self.name else f"mesh {number}"

    @property
    def indices(self) -> np.ndarray | None:
        return None if self.source_indices is None else self.source_indices.astype(np.uint16)

    @property
    def vertex_count(self) -> int:
        return len(self.vertices)

    @property
    def triangle_count(self) -> int:
        return len(self.vertices if self.source_indices is None else self.source_indices) // 3

    @property
    def triangles(self) -> np.ndarray:
        """(n, 3) indices of vertices."""
        indices = np.arange(self.vertex_count) if self.source_indices is None else self.source_indices
        return indices[: 3 * self.triangle_count].reshape(-1, 3).astype(np.int32)


@dataclass(frozen=True, eq=False)
class Material:
    name: str = ""
    color: tuple[int, ...] = (255, 255, 255, 255)
    opaque: bool = True
    """Whether the alpha mode is OPAQUE. Only a sidecar uses it."""
    images: Mapping[str, bytes] = field(default_factory=dict)
    """Image files by map, in the order that raylib uploads them: albedo, roughness, normal, occlusion, emission.

    DrawMesh uses the albedo alone. The others only take video memory.
    """


@dataclass(frozen=True, eq=False)
class Model:
    meshes: tuple[Mesh, ...]
    materials: tuple[Material, ...] = (Material(),)
    """raylib's default material, and then the file's."""
    notes: tuple[str, ...] = ()
    """Where raylib would not load the file as its author meant, a sentence each."""


def bounding_sphere(points: np.ndarray) -> tuple[np.ndarray, float]:
    """A centre and a radius above 0 that hold the finite ones among (n, 3) points."""
    points = points[np.isfinite(points).all(axis=1)].astype(np.float64)
    if not len(points):
        return np.zeros(3), 1.0
    center = (points.min(axis=0) + points.max(axis=0)) / 2
    radius = float(np.linalg.norm(points - center, axis=1).max())
    return center, radius if radius > _SMALLEST_RADIUS else 1.0
