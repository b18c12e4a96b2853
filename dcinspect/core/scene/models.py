"""raylib's meshes and models. They are recorded as model calls, which the replay expands as the switches say.

Animation is not modelled, and only glTF files load.
"""

from __future__ import annotations

import io
import math
import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from dcinspect.core.dcmesh import model as files
from dcinspect.core.dcmesh.model_files import MODEL_SUFFIXES, read_file, sidecar_path
from dcinspect.core.dcmesh.sidecar import Sidecar
from dcinspect.core.dcmesh.welding import format_vertices
from dcinspect.core.errors import InputError
from dcinspect.core.scene.colors import WHITE, ColorTint, color_bytes
from dcinspect.core.scene.images import decode_image
from dcinspect.core.scene.raymath import matrices
from dcinspect.core.scene.recording import current, emit, helper
from dcinspect.core.scene.structs import BoundingBox, Matrix, Numbers, Texture2D, Vector3
from dcinspect.core.scene.textures import LoadTextureFromImage

MATERIAL_MAP_ALBEDO = MATERIAL_MAP_DIFFUSE = 0
_ARRAYS = {"vertices": "<f4", "texcoords": "<f4", "normals": "<f4", "colors": "u1", "indices": "<u2"}


@dataclass(eq=False)
class Mesh:
    """raylib's arrays, flat or with a row for each vertex. A draw reads them as they then are."""

    vertices: Any = None
    texcoords: Any = None
    normals: Any = None
    colors: Any = None
    indices: Any = None
    _number: int = field(default=0, init=False, repr=False)

    @property
    def vertexCount(self) -> int:
        return 0 if self.vertices is None else np.size(self.vertices) // 3

    @property
    def triangleCount(self) -> int:
        return (self.vertexCount if self.indices is None else np.size(self.indices)) // 3


@dataclass
class MaterialMap:
    texture: Texture2D = field(default_factory=Texture2D)
    color: Numbers = field(default_factory=lambda: color_bytes(WHITE))


@dataclass
class Material:
    maps: list[MaterialMap] = field(default_factory=lambda: [MaterialMap()])
    """Only the diffuse map: DrawMesh uses no other on OpenGL 1.1."""


@dataclass(eq=False)
class Model:
    meshes: list[Mesh]
    materials: list[Material]
    meshMaterial: list[int]
    transform: Matrix = field(default_factory=matrices.MatrixIdentity)
    _number: int = field(default=0, init=False, repr=False)

    @property
    def meshCount(self) -> int:
        return len(self.meshes)

    @property
    def materialCount(self) -> int:
        return len(self.materials)


def _number_of(thing: Mesh | Model) -> int:
    thing._number = thing._number or current().new_id(type(thing).__name__)
    return thing._number


def _arrays(mesh: Mesh | files.Mesh) -> dict[str, np.ndarray | None]:
    """Copies, with C's element types."""
    arrays = {name: getattr(mesh, name) for name in _ARRAYS}
    return {name: None if array is None else np.asarray(array).astype(_ARRAYS[name]) for name, array in arrays.items()}


def _mesh_arguments(mesh: Mesh) -> list[Any]:
    number = _number_of(mesh)
    pointers = [
        None if array is None else current().store((number, name), array.tobytes())
        for name, array in _arrays(mesh).items()
    ]
    return [number, mesh.vertexCount, mesh.triangleCount, *pointers]


@helper
def UploadMesh(mesh: Mesh, dynamic: bool = False) -> None:
    emit("UploadMesh", *_mesh_arguments(mesh))


@helper
def dcMeshUploadSafe(mesh: Mesh, dynamic: bool = False) -> None:
    emit("dcMeshUploadSafe", *_mesh_arguments(mesh))


@helper
def dcMeshRecenterGeometry(model: Model, offsetX: float, offsetY: float, offsetZ: float) -> None:
    """Moves only the strips. As in C, the scene moves the meshes' own vertices."""
    emit("dcMeshRecenterGeometry", _number_of(model), offsetX, offsetY, offsetZ)


def LoadMaterialDefault() -> Material:
    return Material()


def SetMaterialTexture(material: Material, mapType: int, texture: Texture2D) -> None:
    if mapType == MATERIAL_MAP_DIFFUSE:
        material.maps[mapType].texture = texture


def LoadModelFromMesh(mesh: Mesh) -> Model:
    return Model([mesh], [Material()], [0])


def _upload_material(material: files.Material, name: str) -> Material:
    """Every map is uploaded, as in raylib, though only the albedo is drawn."""
    textures = {
        kind: LoadTextureFromImage(decode_image(io.BytesIO(data), f"{name}: the {kind} image of {material.name!r}"))
        for kind, data in material.images.items()
    }
    return Material([MaterialMap(textures.get("albedo", Texture2D()), color_bytes(material.color))])


def upload_model(loaded: files.Model, name: str, sidecar: bytes | None) -> Model:
    """LoadModel's calls for a model that is already in memory. Call it within a `helper` or a `Label`."""
    materials = [_upload_material(material, name) for material in loaded.materials]
    meshes = [Mesh(**_arrays(mesh)) for mesh in loaded.meshes]
    model = Model(meshes, materials, [mesh.material for mesh in loaded.meshes])
    for mesh in meshes:
        UploadMesh(mesh)
    emit("LoadModel", _number_of(model), name, len(meshes), list(map(_number_of, meshes)), sidecar)
    current().notes += [f"{name}: {note}" for note in loaded.notes]
    return model


@helper
def LoadModel(fileName: str | os.PathLike[str]) -> Model:
    """A .glb or .gltf, with the .dcmesh file beside it if there is one."""
    from dcinspect.core.dcmesh import gltf  # pygltflib is slow to import.

    path = Path(os.fsdecode(fileName))
    if path.suffix.lower() not in MODEL_SUFFIXES:
        raise InputError(f"scenes load only {' and '.join(MODEL_SUFFIXES)} models", path)
    strips = sidecar_path(path)
    return upload_model(gltf.load_model(path), path.name, read_file(strips) if strips.exists() else None)


@helper
def LoadModelWithStrips(mesh: Mesh, weld: bool = False, strips: Sequence[Sequence[int]] | None = None) -> Model:
    """LoadModel of a file that holds only this mesh, with a sidecar of `strips` or a converted one. raylib lacks it."""
    from dcinspect.core.dcmesh import convert  # It brings in numba.

    vertices, texcoords, normals, colors, indices = (
        None if array is None else array.reshape(-1) if name == "indices" else array.reshape(mesh.vertexCount, -1)
        for name, array in _arrays(mesh).items()
    )
    if vertices is None or (indices is not None and indices.max(initial=0) >= len(vertices)):
        raise InputError("LoadModelWithStrips: the mesh lacks vertices that its triangles need")
    loaded = files.Model((files.Mesh(vertices, texcoords, normals, colors, indices),))
    if strips is None:
        return upload_model(loaded, "generated", convert.convert(loaded, weld).to_bytes())
    (source,), order, counts = loaded.meshes, np.concatenate(strips), np.array(list(map(len, strips)))
    submesh = convert.submesh_of(source, files.Material(), format_vertices(source), order, counts)
    return upload_model(loaded, "generated", Sidecar((submesh,)).to_bytes())


@helper
def UnloadModel(model: Model) -> None:
    """As in raylib, its textures stay loaded."""
    emit("UnloadModel", _number_of(model))


@helper
def DrawMesh(mesh: Mesh, material: Material, transform: Matrix) -> None:
    diffuse = material.maps[MATERIAL_MAP_DIFFUSE]
    color = tuple(color_bytes(diffuse.color))
    emit("DrawMesh", *_mesh_arguments(mesh), diffuse.texture.id, color, matrices.MatrixToFloat(transform))


@helper
def DrawModelEx(
    model: Model, position: Numbers, rotationAxis: Numbers, rotationAngle: float, scale: Numbers, tint: Numbers
) -> None:
    turn = matrices.MatrixRotate(rotationAxis, math.radians(rotationAngle))
    placed = matrices.MatrixMultiply(matrices.MatrixScale(*scale), turn)
    placed = matrices.MatrixMultiply(placed, matrices.MatrixTranslate(*position))
    transform = matrices.MatrixMultiply(model.transform, placed)
    for mesh, material in zip(model.meshes, model.meshMaterial, strict=True):
        diffuse = model.materials[material].maps[MATERIAL_MAP_DIFFUSE]
        DrawMesh(mesh, Material([MaterialMap(diffuse.texture, ColorTint(diffuse.color, tint))]), transform)


@helper
def DrawModel(model: Model, position: Numbers, scale: float, tint: Numbers) -> None:
    DrawModelEx(model, position, (0, 1, 0), 0, [scale] * 3, tint)


@helper
def DrawModelWires(model: Model, position: Numbers, scale: float, tint: Numbers) -> None:
    """GLdc has no wire mode, so the model is solid."""
    emit("rlEnableWireMode")
    DrawModel(model, position, scale, tint)
    emit("rlDisableWireMode")


def _box_around(meshes: list[Mesh]) -> BoundingBox:
    points = np.concatenate([np.reshape(mesh.vertices, (-1, 3)) for mesh in meshes])
    return BoundingBox(Vector3(*points.min(axis=0).tolist()), Vector3(*points.max(axis=0).tolist()))


def GetMeshBoundingBox(mesh: Mesh) -> BoundingBox:
    return _box_around([mesh])


def GetModelBoundingBox(model: Model) -> BoundingBox:
    """As in raylib, only the box's two corners go through the model's transform."""
    low, high = ((model.transform.rows[:3] @ (*corner, 1)).tolist() for corner in _box_around(model.meshes))
    return BoundingBox(Vector3(*low), Vector3(*high))
