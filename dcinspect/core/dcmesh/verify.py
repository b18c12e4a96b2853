"""A sidecar against its model. The fork links mesh i to submesh i and checks nothing, so this says what goes wrong."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from dcinspect.core.dcmesh.model import Material, Mesh
from dcinspect.core.dcmesh.sidecar import (
    MAX_LINKED_SUBMESHES,
    MAX_MAPPED_VERTICES,
    SWAP_RED_BLUE,
    VERSION,
    Sidecar,
    Submesh,
)
from dcinspect.core.dcmesh.welding import format_vertices, weld_map, without_degenerates

_TOLERANCE = 1e-4
"""For positions, as a share of the mesh's reach; and for UVs. Converters round differently."""
_MAX_LOOKALIKES = 16


class Fault(NamedTuple):
    code: str
    submesh: int | None
    message: str


def verify(sidecar: Sidecar, meshes: Sequence[Mesh], materials: Sequence[Material] | None = None) -> list[Fault]:
    """What is wrong with a sidecar for these meshes. Without `materials`, opacity and material are not compared."""
    faults = [*file_faults(sidecar), *_count_faults(sidecar, meshes)]
    by_size: defaultdict[int, list[int]] = defaultdict(list)
    for number, mesh in enumerate(meshes):
        by_size[int(mesh.triangles.max(initial=-1))].append(number)
    with np.errstate(all="ignore"):
        for number, (submesh, mesh) in enumerate(zip(sidecar.submeshes[:MAX_LINKED_SUBMESHES], meshes, strict=False)):
            if mesh.triangles.max(initial=0) >= MAX_MAPPED_VERTICES:
                reach = f"has {mesh.vertex_count:,} vertices, and the vertex map wraps at {MAX_MAPPED_VERTICES:,}"
                found = [("vertex_map_wraps", f"is for {mesh.label(number)}, which {reach}: UploadMesh scrambles it.")]
            elif not _same_shape(submesh, mesh):
                found = [_other_shape(submesh, number, meshes, by_size)]
            else:
                found = [*_vertex_faults(submesh, mesh), *_triangle_faults(submesh, mesh)]
                found += _material_faults(submesh, mesh, materials) if materials else ()
            faults += [Fault(code, number, f"Submesh {number} {text}") for code, text in found]
    return faults


def file_faults(sidecar: Sidecar) -> Iterator[Fault]:
    """What is wrong with a sidecar whatever its model."""
    if sidecar.version != VERSION:
        yield Fault("version", None, f"It is version {sidecar.version}; the fork ignores all but version {VERSION}.")
    if sidecar.stated_totals not in (None, (sidecar.vertex_count, sidecar.strip_count)):
        yield Fault("totals", None, "The header's totals of vertices and strips are not those of the submeshes.")
    if sidecar.spare_bytes:
        yield Fault("spare_bytes", None, f"{sidecar.spare_bytes:,} bytes follow the last submesh.")
    if len(sidecar.submeshes) > MAX_LINKED_SUBMESHES:
        wrap = f"a link wraps at {MAX_LINKED_SUBMESHES}: mesh {MAX_LINKED_SUBMESHES} draws submesh 0, and so on"
        yield Fault("link_wraps", None, f"It has {len(sidecar.submeshes):,} submeshes, and {wrap}.")
    for number, submesh in enumerate(sidecar.submeshes):
        if not submesh.strips_fit:
            yield Fault("strip_range", number, f"Submesh {number} has strips that overlap or run past its vertices.")
        elif (submesh.strips["count"] < 3).any():
            yield Fault("strip_range", number, f"Submesh {number} has a strip of fewer than three vertices.")


def _count_faults(sidecar: Sidecar, meshes: Sequence[Mesh]) -> Iterator[Fault]:
    have, need = len(sidecar.submeshes), len(meshes)
    if have == need:
        return
    counts = f"It has {have} submeshes, but raylib makes {need} meshes: one for each triangle primitive of each node."
    yield Fault("submesh_count", None, counts)
    unindexed = [number for number, mesh in enumerate(meshes) if mesh.source_indices is None]
    if have < need and unindexed:
        first = meshes[unindexed[0]].label(unindexed[0])
        shift = "A converter that skips such primitives shifts every later link."
        yield Fault("unindexed_skipped", None, f"The model's {first} has no indices. {shift}")
    if have < need and (pair := _first_instances(meshes)):
        one, other = (meshes[number].label(number) for number in pair)
        once = "A converter that walks glTF meshes, not nodes, writes it once."
        yield Fault("instance_missing", None, f"The model's {one} and {other} are one glTF mesh on two nodes. {once}")


def _first_instances(meshes: Sequence[Mesh]) -> tuple[int, int] | None:
    seen: dict[bytes, int] = {}
    for number, mesh in enumerate(meshes):
        if mesh.local_vertices is not None:
            first = seen.setdefault(mesh.local_vertices.tobytes() + mesh.triangles.tobytes(), number)
            if first != number:
                return first, number
    return None


def _same_shape(submesh: Submesh, mesh: Mesh) -> bool:
    """Whether the positions are the mesh's. Without a vertex map, only their bounds can be compared."""
    ours = submesh.vertices["position"]
    if not len(ours) or not mesh.triangle_count:
        return True
    if submesh.vertex_map is None:
        used = mesh.vertices[mesh.triangles.ravel()]
        ours, theirs = np.array([ours.min(axis=0), ours.max(axis=0)]), np.array([used.min(axis=0), used.max(axis=0)])
    elif submesh.vertex_map.max() >= mesh.vertex_count:
        return False
    else:
        theirs = mesh.vertices[submesh.vertex_map]
    return bool((np.abs(ours - theirs) <= _TOLERANCE * np.abs(theirs).max()).all())


def _other_shape(
    submesh: Submesh, number: int, meshes: Sequence[Mesh], by_size: dict[int, list[int]]
) -> tuple[str, str]:
    """Name the mesh that a submesh was made from, if the model has it."""
    linked = meshes[number].label(number)
    highest = -1 if submesh.vertex_map is None else int(submesh.vertex_map.max())
    sizes = sorted(size for size in by_size if size >= highest)
    for other in [other for size in sizes for other in by_size[size]][:_MAX_LOOKALIKES]:
        if meshes[other].triangle_count and _same_shape(submesh, meshes[other]):
            source = meshes[other].label(other)
            return "wrong_mesh", f"was made from {source}, but is linked to {linked} and drawn with its material."
    if highest >= meshes[number].vertex_count:
        size = meshes[number].vertex_count
        return "vertex_map_range", f"maps to vertex {highest:,}, but {linked} has {size:,}: it is another mesh's."
    return "positions", f"has other positions than {linked}: the model has changed, or a node's transform is missing."


def _vertex_faults(submesh: Submesh, mesh: Mesh) -> Iterator[tuple[str, str]]:
    if submesh.vertex_map is None or not mesh.triangle_count:
        return
    ours, theirs = submesh.vertices, format_vertices(mesh)[submesh.vertex_map]
    if not np.allclose(ours["uv"], theirs["uv"], rtol=0, atol=_TOLERANCE, equal_nan=True):
        yield "uvs", "has other texture coordinates than its mesh."
    expected = theirs["bgra"].astype(np.int16)
    wrong = (np.abs(ours["bgra"] - expected) > 1).any(axis=0)
    if wrong[:3].any():
        swapped = (np.abs(ours["bgra"][:, SWAP_RED_BLUE] - expected)[:, :3] <= 1).all()
        yield "colors", "has red and blue swapped." if swapped else "has other vertex colours than its mesh."
    if wrong[3] and (expected[:, 3] == 255).all():
        unset = "a converter left the alpha of an RGB COLOR_0 unset, so the mesh fades or vanishes when it is blended"
        yield "unset_alpha", f"has an alpha of {ours['bgra'][:, 3].min()} where its mesh has 255: {unset}."
    elif wrong[3]:
        yield "colors", "has other vertex alphas than its mesh."


def _triangle_faults(submesh: Submesh, mesh: Mesh) -> Iterator[tuple[str, str]]:
    if submesh.vertex_map is None or not submesh.strips_fit or not mesh.triangle_count:
        return
    identity = weld_map(format_vertices(mesh))
    ours = without_degenerates(identity[submesh.vertex_map[submesh.triangles()[0]]])
    theirs = without_degenerates(identity[mesh.triangles])
    if len(ours) != len(theirs):
        yield "triangles", f"has {len(ours):,} triangles, and its mesh has {len(theirs):,}."
    elif not np.array_equal(_sorted_keys(np.sort(ours)), _sorted_keys(np.sort(theirs))):
        yield "triangles", "joins its vertices into other triangles than its mesh does."
    elif not np.array_equal(_sorted_keys(ours), _sorted_keys(theirs)):
        yield "winding", "has triangles that are wound the other way, so the wrong side is culled."


def _sorted_keys(triangles: np.ndarray) -> np.ndarray:
    """A number for each triangle that keeps its winding and ignores its first corner."""
    weights = MAX_MAPPED_VERTICES ** np.arange(3, dtype=np.int64)
    return np.sort(np.min([triangles @ np.roll(weights, turn) for turn in range(3)], axis=0))


def _material_faults(submesh: Submesh, mesh: Mesh, materials: Sequence[Material]) -> Iterator[tuple[str, str]]:
    if submesh.opaque and not materials[mesh.material].opaque:
        yield "opacity", "is marked opaque, but its material is not: opaque routing would turn its blending off."
    elif materials[mesh.material].opaque and not submesh.opaque:
        yield "opacity", "is not marked opaque, though its material is, so opaque routing passes it over."
    if submesh.material != (expected := max(mesh.material - 1, 0)):
        yield "material", f"names material {submesh.material}, and its mesh has material {expected}."
