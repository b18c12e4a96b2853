"""One model of a capture in depth: what is known of its materials, fresh sidecars for it, and what each way costs."""

from __future__ import annotations

import io
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import PIL.Image

from dcinspect.core.capture import Capture
from dcinspect.core.dcmesh.convert import convert
from dcinspect.core.dcmesh.gltf import load_model
from dcinspect.core.dcmesh.model import Material, Mesh, Model
from dcinspect.core.dcmesh.model_files import MODEL_SUFFIXES
from dcinspect.core.dcmesh.sidecar import Sidecar
from dcinspect.core.dcmesh.survey import MeshSurvey, ModelReport
from dcinspect.core.dcmesh.verify import Fault, verify
from dcinspect.core.errors import InputError
from dcinspect.core.frame.frame import Frame
from dcinspect.core.frame.texture import Texture
from dcinspect.core.progress import Progress
from dcinspect.core.scene.model_scene import turntable
from dcinspect.core.switches import Switches


class Cost(NamedTuple):
    """Of drawing the model alone on the fork, filling the screen."""

    submissions: int
    vertices: int
    parameter_bytes: int


@dataclass(frozen=True, eq=False)
class Study:
    model: Model
    """It has no meshes if the trace lacks their data."""
    from_file: bool
    """The model's own file is open. Otherwise names and materials are unknown, and opacity is inferred."""
    sidecar: Sidecar | None
    faults: list[Fault]
    textured: dict[int, bool]
    """For each mesh that the frame drew, by its place in the model: whether with a texture that has memory."""


class Alternatives(NamedTuple):
    fresh: dict[bool, Sidecar]
    """By whether it is welded. Empty if the converter refuses the model."""
    refusal: str
    costs: dict[str, Cost]


def study(frame: Frame, found: MeshSurvey, report: ModelReport) -> Study:
    if not (meshes := report.meshes):
        return Study(Model(()), False, report.sidecar, report.faults, {})
    ids = {draw.mesh: draw.texture for draw in found.draws.values()}
    textures = [frame.passes[-1].textures.get(ids.get(mesh, 0)) for mesh in report.loaded.meshes]
    drawn = [number for number, mesh in enumerate(report.loaded.meshes) if mesh in ids]
    textured = {number: (texture := textures[number]) is not None and texture.size > 0 for number in drawn}
    if model := _model_file(frame.capture, meshes):
        faults = verify(report.sidecar, model.meshes, model.materials) if report.sidecar else []
        return Study(model, True, report.sidecar, faults, textured)
    if report.sidecar and not report.faults:
        opaque = [submesh.opaque for submesh in report.sidecar.submeshes]
    else:
        opaque = [number in textured and _looks_opaque(mesh, textures[number]) for number, mesh in enumerate(meshes)]
    numbered = tuple(replace(mesh, material=number + 1) for number, mesh in enumerate(meshes))
    model = Model(numbered, (Material(), *(Material(opaque=each) for each in opaque)))
    return Study(model, False, report.sidecar, report.faults, textured)


def _model_file(capture: Capture, meshes: list[Mesh]) -> Model | None:
    """The file that the capture was opened from, if that is a model and has not changed."""
    if capture.path is None or capture.path.suffix.lower() not in MODEL_SUFFIXES:
        return None
    try:
        model = load_model(capture.path, images=False)
    except InputError:
        return None
    same = len(model.meshes) == len(meshes) and all(
        np.array_equal(one.vertices, other.vertices) for one, other in zip(model.meshes, meshes, strict=True)
    )
    return model if same else None


def _looks_opaque(mesh: Mesh, texture: Texture | None) -> bool:
    if mesh.colors is not None and (mesh.colors[:, 3] < 255).any():
        return False
    return texture is None or not texture.size or bool((texture.levels()[0][..., 3] == 255).all())


def alternatives(studied: Study, progress: Progress) -> Alternatives:
    if not studied.model.meshes:
        return Alternatives({}, "The trace lacks the data of the model's meshes, so nothing can be compared.", {})
    fresh, refusal = {}, ""
    try:
        fresh = {weld: convert(studied.model, weld, progress) for weld in (False, True)}
    except InputError as error:
        refusal = f"It cannot be converted: {error}."
    ways = {"Plain": None, "Its sidecar": studied.sidecar, "Fresh": fresh.get(False), "Welded": fresh.get(True)}
    drawable = any(mesh.triangle_count for mesh in studied.model.meshes)
    costs = {name: _cost(studied, way, progress) for name, way in ways.items() if drawable and (way or name == "Plain")}
    return Alternatives(fresh, refusal, costs)


def _cost(studied: Study, sidecar: Sidecar | None, progress: Progress) -> Cost:
    """Any texture costs the same here, so a small one stands in for the model's."""
    stand_in = io.BytesIO()
    PIL.Image.new("RGB", (8, 8)).save(stand_in, "PNG")
    numbered = enumerate(studied.model.meshes)
    meshes = tuple(replace(mesh, material=int(studied.textured.get(number, False))) for number, mesh in numbered)
    model = Model(meshes, (Material(), Material(images={"albedo": stand_in.getvalue()})))
    trace = turntable(model, "", sidecar.to_bytes() if sidecar else None, progress, frames=1)
    counters = Capture(trace, Switches.of("fork"))[0].counters
    return Cost(counters["submit_vertices_calls"], counters["vertices_transformed"], counters["parameter_bytes"])
