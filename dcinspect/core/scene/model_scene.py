"""A model as a scene: it turns once on a turntable, drawn by DrawModelEx and nothing else."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from dcinspect.core.dcmesh.gltf import load_model
from dcinspect.core.dcmesh.model import Model, bounding_sphere
from dcinspect.core.dcmesh.model_files import read_file, sidecar_path
from dcinspect.core.dcmesh.sidecar import VERSION, read_sidecar
from dcinspect.core.dcmesh.unstrip import model_of
from dcinspect.core.errors import InputError
from dcinspect.core.progress import Progress, no_progress
from dcinspect.core.scene import models, window
from dcinspect.core.scene.colors import WHITE
from dcinspect.core.scene.raymath.matrices import MatrixTranslate
from dcinspect.core.scene.recording import Label, Recording
from dcinspect.core.scene.structs import Camera3D, Vector3
from dcinspect.core.trace.trace import Trace, TraceInfo

_FRAMES = 120
_MOST_DRAWS, _MOST_VERTICES = 6_000, 24_000_000
"""In the whole turn. A heavier model turns in fewer frames, so that it opens as quickly."""
_FIRST_ANGLE = 30
_EYE = (0, 1.0, 2.6)
"""For a model scaled to a radius of 1."""
_BACKGROUND = (52, 60, 78, 255)


def read_model(path: Path, progress: Progress = no_progress) -> Trace:
    """A .glb or .gltf, with its sidecar if it has one."""
    model, strips = load_model(path, progress), sidecar_path(path)
    return turntable(model, path.name, read_file(strips) if strips.exists() else None, progress)


def read_bare_sidecar(path: Path, progress: Progress = no_progress) -> Trace:
    """A .dcmesh alone. Its meshes are rebuilt from its strips."""
    sidecar = read_sidecar(path)
    model, linkable = model_of(sidecar)
    notes = ["A sidecar holds no textures, so opaque routing cannot apply. The plain meshes are rebuilt from strips."]
    if sidecar.version != VERSION:
        notes.append(f"The fork ignores this file of version {sidecar.version}. It is shown as version {VERSION}.")
    return turntable(model, path.name, linkable.to_bytes(), progress, notes=notes)


def turntable(
    model: Model,
    name: str,
    sidecar: bytes | None,
    progress: Progress = no_progress,
    *,
    frames: int = _FRAMES,
    notes: Sequence[str] = (),
) -> Trace:
    if not any(mesh.triangle_count for mesh in model.meshes):
        raise InputError("it has no triangles")
    size = sum(mesh.vertex_count + mesh.triangle_count for mesh in model.meshes)
    frames = max(1, min(frames, _MOST_DRAWS // len(model.meshes), _MOST_VERTICES // size))
    center, radius = bounding_sphere(np.concatenate([mesh.vertices for mesh in model.meshes]))
    with Recording() as recording, np.errstate(all="ignore"):
        window.InitWindow()
        with Label("LoadModel"):
            loaded = models.upload_model(model, name, sidecar)
        loaded.transform = MatrixTranslate(*(-center).tolist())
        for frame in range(frames):
            progress(frame, frames)
            _draw(loaded, _FIRST_ANGLE + 360 * frame / frames, 1 / radius)
    return recording.builder.finish(TraceInfo(name, notes=(*notes, *recording.notes)))


def _draw(model: models.Model, angle: float, scale: float) -> None:
    window.BeginDrawing()
    window.ClearBackground(_BACKGROUND)
    window.BeginMode3D(Camera3D(Vector3(*_EYE)))
    models.DrawModelEx(model, (0, 0, 0), (0, 1, 0), angle, [scale] * 3, WHITE)
    window.EndMode3D()
    window.EndDrawing()
