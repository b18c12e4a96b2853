"""The .dcmesh file: triangle strips of 24-byte vertices, one submesh for each of a model's meshes.

Parsing accepts what the fork's loader does, such as strips that leave their vertices. `verify.py` finds those.
"""

from __future__ import annotations

import struct
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from dcinspect.core.dcmesh.model_files import read_file
from dcinspect.core.errors import InputError

MAGIC = b"1DCM"
VERSION = 2
MAX_LINKED_SUBMESHES = 256
"""A link has eight bits for its submesh."""
MAX_MAPPED_VERTICES = 1 << 16
"""The vertex map has 16 bits for a source vertex."""
VERTEX = np.dtype([("position", "<f4", 3), ("uv", "<f4", 2), ("bgra", "u1", 4)])
STRIP = np.dtype([("first", "<u4"), ("count", "<u4")])
SWAP_RED_BLUE = [2, 1, 0, 3]

_MAX_READ_SUBMESHES = 16_384
_HEADER = struct.Struct("<4s4I12x")
_SUBMESH_HEADER = struct.Struct("<4I")
_MAP_ENTRY = np.dtype("<u2")


@dataclass(frozen=True, eq=False)
class Submesh:
    material: int
    """The glTF's material index, and 0 without one."""
    opaque: bool
    vertices: np.ndarray
    strips: np.ndarray
    vertex_map: np.ndarray | None
    """Each vertex's index in the source mesh. Version 1 has none."""

    @property
    def strip_ends(self) -> np.ndarray:
        return self.strips["first"].astype(np.int64) + self.strips["count"]

    @property
    def strips_fit(self) -> bool:
        """Whether the strips stay inside the vertices, and together are no longer than them."""
        size = len(self.vertices)
        return bool(self.strip_ends.max(initial=0) <= size and self.strips["count"].sum(dtype=np.int64) <= size)

    @property
    def triangle_count(self) -> int:
        """The triangles that have three different positions."""
        corners = self.vertices["position"][self.triangles()[0]]
        return int((corners != np.roll(corners, 1, axis=1)).any(axis=2).all(axis=1).sum())

    def triangles(self) -> tuple[np.ndarray, np.ndarray]:
        """The strips' triangles as (n, 3) indices into `vertices`, wound alike, and each one's strip.

        Degenerate triangles are included. There are none at all unless `strips_fit`.
        """
        counts = np.maximum(self.strips["count"].astype(np.int64) - 2, 0) * self.strips_fit
        strip = np.repeat(np.arange(len(counts)), counts)
        step = np.arange(len(strip)) - (np.cumsum(counts) - counts)[strip]
        first, odd = self.strips["first"][strip] + step, step & 1
        return np.column_stack((first + odd, first + 1 - odd, first + 2)), strip


@dataclass(frozen=True, eq=False)
class Sidecar:
    submeshes: tuple[Submesh, ...]
    version: int = VERSION
    stated_totals: tuple[int, int] | None = None
    """The vertices and strips that a file's header claims."""
    spare_bytes: int = 0
    """What a file holds after its last submesh."""

    @property
    def vertex_count(self) -> int:
        return sum(len(submesh.vertices) for submesh in self.submeshes)

    @property
    def strip_count(self) -> int:
        return sum(len(submesh.strips) for submesh in self.submeshes)

    def to_bytes(self) -> bytes:
        parts = [_HEADER.pack(MAGIC, self.version, len(self.submeshes), self.vertex_count, self.strip_count)]
        for submesh in self.submeshes:
            counts = len(submesh.vertices), len(submesh.strips)
            parts.append(_SUBMESH_HEADER.pack(submesh.material, *counts, submesh.opaque))
            parts += [submesh.vertices.tobytes(), submesh.strips.tobytes()]
            if submesh.vertex_map is not None:
                parts.append(submesh.vertex_map.astype(_MAP_ENTRY).tobytes())
        return b"".join(parts)


def read_sidecar(path: Path) -> Sidecar:
    try:
        return parse_sidecar(read_file(path))
    except InputError as error:
        raise error.at(path) from None


def parse_sidecar(data: bytes | np.ndarray) -> Sidecar:
    """Read version 1 or 2. The arrays are aligned, read-only copies."""
    cursor = _Cursor(data)
    if cursor.data[: len(MAGIC)] != MAGIC:
        raise InputError(f"not a DCMesh file, which starts with {MAGIC.decode()}", place="byte 0")
    _, version, count, *totals = _HEADER.unpack(cursor.take(_HEADER.size, "the header"))
    if not 1 <= version <= VERSION:
        newer = "newer than" if version else "not among"
        raise InputError(f"DCMesh version {version} is {newer} the versions that dcinspect reads, 1 and {VERSION}")
    if count > _MAX_READ_SUBMESHES:
        raise InputError(f"it claims {count:,} submeshes; the limit is {_MAX_READ_SUBMESHES:,}", place="header")
    submeshes = tuple(_parse_submesh(cursor, version, f"submesh {number}") for number in range(count))
    return Sidecar(submeshes, version, (totals[0], totals[1]), len(cursor.data) - cursor.offset)


class _Cursor:
    def __init__(self, data: bytes | np.ndarray) -> None:
        self.data = memoryview(data if isinstance(data, bytes) else data.data)
        self.offset = 0

    def take(self, size: int, what: str) -> bytes:
        if size > len(self.data) - self.offset:
            raise InputError(f"the file ends inside {what}", place=f"byte {len(self.data)}")
        self.offset += size
        return bytes(self.data[self.offset - size : self.offset])

    def array(self, dtype: np.dtype, count: int, what: str) -> np.ndarray:
        return np.frombuffer(self.take(count * dtype.itemsize, what), dtype)


def _parse_submesh(cursor: _Cursor, version: int, name: str) -> Submesh:
    material, vertex_count, strip_count, opaque = _SUBMESH_HEADER.unpack(cursor.take(_SUBMESH_HEADER.size, name))
    vertices = cursor.array(VERTEX, vertex_count, f"the {vertex_count:,} vertices of {name}")
    strips = cursor.array(STRIP, strip_count, f"the {strip_count:,} strips of {name}")
    vertex_map = cursor.array(_MAP_ENTRY, vertex_count, f"the vertex map of {name}") if version > 1 else None
    return Submesh(material, bool(opaque), vertices, strips, vertex_map)
