"""A model to its sidecar: one submesh for each of raylib's meshes, so that every link lands on the right one."""

from __future__ import annotations

from pathlib import Path

import numpy as np

from dcinspect.core.dcmesh.gltf import load_model
from dcinspect.core.dcmesh.model import Material, Mesh, Model
from dcinspect.core.dcmesh.model_files import MODEL_SUFFIXES, SIDECAR_SUFFIX
from dcinspect.core.dcmesh.sidecar import MAX_LINKED_SUBMESHES, MAX_MAPPED_VERTICES, STRIP, Sidecar, Submesh
from dcinspect.core.dcmesh.stripify import stripify, work_for
from dcinspect.core.dcmesh.welding import format_vertices, weld_map, without_degenerates
from dcinspect.core.errors import InputError
from dcinspect.core.files import atomic_write
from dcinspect.core.progress import Progress, no_progress


def convert_file(source: Path, output: Path, weld: bool, progress: Progress = no_progress) -> tuple[Model, Sidecar]:
    if output.suffix.lower() in (*MODEL_SUFFIXES, ".bin", ".png", ".jpg", ".jpeg"):
        raise InputError(f"that is a name for part of a model; end it in {SIDECAR_SUFFIX}", output)
    model = load_model(source, images=False)
    try:
        sidecar = convert(model, weld, progress)
    except InputError as error:
        raise error.at(source) from None
    with atomic_write(output) as file:
        file.write(sidecar.to_bytes())
    return model, sidecar


def convert(model: Model, weld: bool = False, progress: Progress = no_progress) -> Sidecar:
    """With `weld`, vertices that the format cannot tell apart become one, which makes for longer strips."""
    _refuse_what_cannot_link(model)
    total = sum(mesh.triangle_count for mesh in model.meshes)
    submeshes, done = [], 0

    def within_mesh(step: int, steps: int) -> None:
        progress(done + mesh.triangle_count * step // steps, total)

    for mesh in model.meshes:
        submeshes.append(_submesh(mesh, model.materials[mesh.material], weld, work_for(total), within_mesh))
        done += mesh.triangle_count
    return Sidecar(tuple(submeshes))


def _refuse_what_cannot_link(model: Model) -> None:
    if len(model.meshes) > MAX_LINKED_SUBMESHES:
        raise InputError(
            f"raylib makes {len(model.meshes):,} meshes of it, and a sidecar links at most {MAX_LINKED_SUBMESHES} "
            "submeshes; join the objects that share a material, or split the model"
        )
    for number, mesh in enumerate(model.meshes):
        if mesh.triangles.max(initial=0) >= MAX_MAPPED_VERTICES:
            raise InputError(
                f"it has {mesh.vertex_count:,} vertices, and a sidecar's vertex map reaches {MAX_MAPPED_VERTICES:,}; "
                "split the mesh",
                place=mesh.label(number),
            )
    if not any(len(without_degenerates(mesh.triangles)) for mesh in model.meshes):
        raise InputError("it has no triangles")


def _submesh(mesh: Mesh, material: Material, weld: bool, work: int, progress: Progress) -> Submesh:
    vertices, triangles = format_vertices(mesh), mesh.triangles
    if weld:
        triangles = weld_map(vertices, mesh.local_vertices)[triangles]
    order, counts = stripify(triangles, work, progress)
    if not len(counts) and len(vertices):
        # The fork takes a NULL from malloc(0) for a failed load, so an empty mesh gets a triangle of no size.
        order, counts = np.zeros(3, np.int32), np.array([3])
    return submesh_of(mesh, material, vertices, order, counts)


def submesh_of(mesh: Mesh, material: Material, vertices: np.ndarray, order: np.ndarray, counts: np.ndarray) -> Submesh:
    """From the mesh's `format_vertices`, the strips' indices into them end to end, and each strip's length."""
    strips = np.empty(len(counts), STRIP)
    strips["first"], strips["count"] = np.cumsum(counts) - counts, counts
    return Submesh(max(mesh.material - 1, 0), material.opaque, vertices[order], strips, order.astype(np.uint16))
