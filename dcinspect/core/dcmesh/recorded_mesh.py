"""A mesh as a trace's UploadMesh or DrawMesh call gives it: counts and pointers, which nothing vouches for."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from dcinspect.core.dcmesh.model import Mesh
from dcinspect.core.trace.arguments import Pointer
from dcinspect.core.trace.trace import Trace


class RecordedMesh(NamedTuple):
    mesh: int
    vertex_count: int
    triangle_count: int
    vertices: Pointer | None
    texcoords: Pointer | None
    normals: Pointer | None
    colors: Pointer | None
    indices: Pointer | None

    def positions(self, trace: Trace) -> np.ndarray | None:
        return _rows(trace, self.vertices, "<f4", self.vertex_count, 3)

    def rgba(self, trace: Trace) -> np.ndarray | None:
        return _rows(trace, self.colors, "u1", self.vertex_count, 4)

    def read(self, trace: Trace) -> Mesh | None:
        """The arrays, or None if the positions or indices are missing, too short or out of range."""
        vertices, indices = self.positions(trace), _rows(trace, self.indices, "<u2", self.triangle_count, 3)
        if vertices is None or (self.indices and (indices is None or indices.max() >= len(vertices))):
            return None
        texcoords = _rows(trace, self.texcoords, "<f4", self.vertex_count, 2)
        normals = _rows(trace, self.normals, "<f4", self.vertex_count, 3)
        return Mesh(vertices, texcoords, normals, self.rgba(trace), None if indices is None else indices.ravel())


def _rows(trace: Trace, pointer: Pointer | None, dtype: str, count: int, width: int) -> np.ndarray | None:
    data, size = trace.read(pointer), count * width * np.dtype(dtype).itemsize
    return data[:size].view(dtype).reshape(count, width) if 0 < size <= len(data) else None
