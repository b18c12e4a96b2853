"""raylib's mesh generators. They have raylib's layout, indexed or not, but not always its order of triangles."""

from __future__ import annotations

import math

import numpy as np

from dcinspect.core.scene.models import Mesh, UploadMesh
from dcinspect.core.scene.recording import helper

_CELL = np.array([(1, 0), (0, 1), (0, 0), (1, 0), (1, 1), (0, 1)])
"""A grid cell's two triangles, as (row, column) steps."""


def _unit_grid(rows: int, columns: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The u and v of each point of a grid of cells, and the indices of its triangles."""
    v, u = np.meshgrid(np.linspace(0, 1, rows + 1), np.linspace(0, 1, columns + 1), indexing="ij")
    firsts = np.arange(u.size).reshape(u.shape)[:-1, :-1].reshape(-1, 1)
    return u.ravel(), v.ravel(), (firsts + _CELL @ (columns + 1, 1)).ravel()


def _uploaded(vertices: np.ndarray, texcoords: np.ndarray, normals: np.ndarray, indices: np.ndarray | None) -> Mesh:
    floats = (array.astype(np.float32) for array in (vertices, texcoords, normals))
    mesh = Mesh(*floats)
    mesh.indices = None if indices is None else indices.astype(np.uint16)
    UploadMesh(mesh)
    return mesh


@helper
def GenMeshPlane(width: float, length: float, resX: int, resZ: int) -> Mesh:
    u, v, indices = _unit_grid(resZ, resX)
    vertices = np.column_stack([(u - 0.5) * width, np.zeros_like(u), (v - 0.5) * length])
    return _uploaded(vertices, np.column_stack([u, v]), np.tile((0, 1, 0), (len(u), 1)), indices)


@helper
def GenMeshCube(width: float, height: float, length: float) -> Mesh:
    u, v, indices = _unit_grid(1, 1)
    top = np.column_stack([u - 0.5, np.full(4, 0.5), v - 0.5])
    faces = np.array([np.roll(face, axis, axis=1) for axis in range(3) for face in (top, top * (1, -1, -1))])
    normals = np.repeat(2 * faces.mean(axis=1), 4, axis=0)
    vertices, texcoords = faces.reshape(-1, 3) * (width, height, length), np.tile(np.column_stack([u, v]), (6, 1))
    return _uploaded(vertices, texcoords, normals, np.add.outer(4 * np.arange(6), indices).ravel())


def _swept(hole: float, radius: float, arc: float, rings: int, slices: int) -> Mesh:
    """An arc, from its top outwards and down, swept about the y axis. As in raylib, no vertex is shared."""
    u, v, indices = _unit_grid(rings, slices)
    outward = np.column_stack([np.sin(math.tau * u), np.zeros_like(u), np.cos(math.tau * u)])
    normals = outward * np.sin(arc * v)[:, None] + np.outer(np.cos(arc * v), (0, 1, 0))
    vertices = (hole * outward + radius * normals).round(7)
    return _uploaded(vertices[indices], np.column_stack([u, v])[indices], normals[indices], None)


@helper
def GenMeshSphere(radius: float, rings: int, slices: int) -> Mesh:
    """Its poles are on the y axis."""
    return _swept(0, radius, math.pi, rings, slices)


@helper
def GenMeshTorus(radius: float, size: float, radSeg: int, sides: int) -> Mesh:
    """`size` is the diameter of the ring, and `radius` the tube's share of the ring's radius. It lies flat."""
    return _swept(size / 2, radius * size / 2, math.tau, sides, radSeg)
