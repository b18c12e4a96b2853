"""raylib 5.5's LoadGLTF: a mesh for each triangle primitive of each node, in node order, whatever the scene.

Sparse accessors and integer positions, which raylib mishandles, are read as glTF defines them, with a note.
"""

from __future__ import annotations

import io
import os
import warnings
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import PIL.Image
import pygltflib

from dcinspect.core.dcmesh.gltf_document import Document
from dcinspect.core.dcmesh.gltf_nodes import MAX_NODES, numbers, rotate, world_matrices
from dcinspect.core.dcmesh.model import Material, Mesh, Model
from dcinspect.core.dcmesh.model_files import MAX_FILE_BYTES, file_beside
from dcinspect.core.errors import InputError
from dcinspect.core.progress import Progress, no_progress

MAX_MESHES = 8_192
MAX_MATERIALS = 4_096
MAX_VERTICES = 4_000_000
MAX_TRIANGLES = 4_000_000
MAX_TEXELS = 1 << 29
"""In all materials together. raylib decodes and uploads an image again for each that uses it."""


@dataclass(frozen=True)
class _Primitive:
    node: int
    name: str
    place: str
    attributes: dict[str, Any]
    indices: Any
    material: Any


def load_model(path: Path, progress: Progress = no_progress, *, images: bool = True) -> Model:
    """Load a .glb or .gltf. Without `images`, the materials have none, and no image file is touched."""
    try:
        with np.errstate(all="ignore"):
            return _Loader(Document(path), images).model(progress)
    except InputError as error:
        raise error.at(path) from None


class _Loader:
    def __init__(self, document: Document, images: bool) -> None:
        self._document, self._wants_images = document, images
        self._notes: dict[str, None] = {}
        self._view_images: dict[int, bytes] = {}

    def model(self, progress: Progress) -> Model:
        document = self._document
        _limit(len(document.listed("nodes")), MAX_NODES, "nodes")
        _limit(len(document.listed("materials")), MAX_MATERIALS, "materials")
        primitives = self._primitives()
        self._check_size(primitives)
        matrices = world_matrices(document, [primitive.node for primitive in primitives])
        meshes: list[Mesh] = []
        for primitive, matrix in zip(primitives, matrices, strict=True):
            progress(len(meshes), len(primitives))
            meshes.append(self._mesh(primitive, matrix))
        materials = [self._material(index) for index in range(len(document.listed("materials")))]
        _limit(sum(_texels(image) for each in materials for image in each.images.values()), MAX_TEXELS, "texels")
        return Model(tuple(meshes), (Material(), *materials), tuple(self._notes))

    def _primitives(self) -> list[_Primitive]:
        found: list[_Primitive] = []
        listed_count = 0
        for node in range(len(self._document.listed("nodes"))):
            fields = self._document.json("nodes", node)
            if fields.get("mesh") is None:
                continue
            mesh = self._document.json("meshes", fields["mesh"])
            if not isinstance(listed := mesh.get("primitives"), list):
                raise InputError("primitives must be an array", place=f"meshes[{fields['mesh']}]")
            listed_count += len(listed)
            _limit(listed_count, MAX_MESHES, "meshes")
            name = str(fields.get("name") or mesh.get("name") or "")[:200]
            for number, primitive in enumerate(listed):
                place = f"meshes[{fields['mesh']}].primitives[{number}]"
                if self._has_triangles(primitive, place):
                    parts = primitive["attributes"], primitive.get("indices"), primitive.get("material")
                    found.append(_Primitive(node, name, place, *parts))
        return found

    def _has_triangles(self, primitive: Any, place: str) -> bool:
        if not isinstance(primitive, dict) or not isinstance(primitive.get("attributes"), dict):
            raise InputError("it must be an object with attributes", place=place)
        if primitive.get("mode", pygltflib.TRIANGLES) != pygltflib.TRIANGLES:
            self._note("raylib skips the model's points, lines, strips and fans, and loads only its triangle lists.")
            return False
        if "POSITION" not in primitive["attributes"]:
            raise InputError("it has no POSITION", place=place)
        position = self._document.get("accessors", primitive["attributes"]["POSITION"])
        if position.bufferView is None and "KHR_draco_mesh_compression" in str(primitive.get("extensions")):
            raise InputError("it uses Draco compression, which raylib cannot load; export it uncompressed", None, place)
        return True

    def _check_size(self, primitives: list[_Primitive]) -> None:
        count = self._document.count
        positions = [primitive.attributes["POSITION"] for primitive in primitives]
        corners = [own if p.indices is None else p.indices for p, own in zip(primitives, positions, strict=True)]
        _limit(sum(map(count, positions)), MAX_VERTICES, "vertices")
        _limit(sum(map(count, corners)) // 3, MAX_TRIANGLES, "triangles")

    def _mesh(self, primitive: _Primitive, matrix: np.ndarray) -> Mesh:
        local = self._floats(primitive, "POSITION", 3)
        vertices = rotate(local, matrix) + matrix[3]
        if not np.isfinite(vertices).all():
            raise InputError("a position is not a finite number", place=primitive.place)
        has, color_sets = primitive.attributes, [name for name in primitive.attributes if name.startswith("COLOR_")]
        second_colors = "COLOR_0" in has and color_sets[-1] != "COLOR_0"
        if second_colors:
            self._note(f"raylib draws with {color_sets[-1]:.20}, the last colour set, but a sidecar holds COLOR_0.")
        if primitive.material is not None:
            self._document.json("materials", primitive.material)
        return Mesh(
            vertices,
            self._floats(primitive, "TEXCOORD_0", 2) if "TEXCOORD_0" in has else None,
            rotate(self._floats(primitive, "NORMAL", 3), _normal_matrix(matrix)) if "NORMAL" in has else None,
            self._colors(primitive, color_sets[-1]) if color_sets else None,
            None if primitive.indices is None else self._indices(primitive, len(vertices)),
            0 if primitive.material is None else primitive.material + 1,
            primitive.name,
            self._colors(primitive, "COLOR_0") if second_colors else None,
            local,
        )

    def _attribute(self, primitive: _Primitive, name: str, widths: tuple[int, ...]) -> np.ndarray:
        document, index = self._document, primitive.attributes[name]
        if document.count(index) != document.count(primitive.attributes["POSITION"]):
            raise InputError(f"{name:.40} and POSITION differ in length", place=primitive.place)
        if document.get("accessors", index).sparse:
            self._note("raylib ignores the sparse values of accessors, which dcinspect applies.")
        return document.values(index, widths)

    def _floats(self, primitive: _Primitive, name: str, width: int) -> np.ndarray:
        values = self._attribute(primitive, name, (width,))
        if values.dtype.kind == "f":
            return values
        normalized = self._document.get("accessors", primitive.attributes[name]).normalized
        if name != "TEXCOORD_0" or values.dtype.kind != "u" or not normalized:
            self._note(f"raylib does not read a quantised {name} as glTF defines it, which dcinspect does.")
        return _unit(values) if normalized else values.astype(np.float32)

    def _colors(self, primitive: _Primitive, name: str) -> np.ndarray:
        values = self._attribute(primitive, name, (3, 4))
        if values.dtype != np.uint8:
            values = _to_bytes(values if values.dtype.kind == "f" else _unit(values))
        colors = np.full((len(values), 4), 255, np.uint8)
        colors[:, : values.shape[1]] = values
        return colors

    def _indices(self, primitive: _Primitive, vertex_count: int) -> np.ndarray:
        indices = self._document.values(primitive.indices, (1,))[:, 0]
        if indices.dtype.kind != "u":
            raise InputError("indices must be unsigned integers", place=primitive.place)
        highest = int(indices.max()) if len(indices) else -1
        if highest >= vertex_count:
            raise InputError(f"index {highest:,} is past its {vertex_count:,} vertices", place=primitive.place)
        if highest > np.iinfo(np.uint16).max:
            self._note("raylib cuts indices to 16 bits, so a mesh with more than 65,536 vertices is scrambled.")
        return indices

    def _material(self, index: int) -> Material:
        material = self._document.get("materials", index)
        name, opaque = material.name or "", (material.alphaMode or pygltflib.OPAQUE) == pygltflib.OPAQUE
        if (pbr := material.pbrMetallicRoughness) is None:
            return Material(name, opaque=opaque)
        factor = numbers(pbr.baseColorFactor, (1, 1, 1, 1), "baseColorFactor", f"materials[{index}]")
        maps = {
            "albedo": pbr.baseColorTexture,
            "roughness": pbr.metallicRoughnessTexture,
            "normal": material.normalTexture,
            "occlusion": material.occlusionTexture,
            "emission": material.emissiveTexture,
        }
        images = {key: self._image(info.index) for key, info in maps.items() if info and self._wants_images}
        return Material(name, tuple(_to_bytes(factor).tolist()), opaque, {k: v for k, v in images.items() if v})

    def _image(self, texture: Any) -> bytes:
        """An image file's bytes, or none where raylib would go on without the texture."""
        document = self._document
        if (index := document.get("textures", texture).source) is None:
            return b""
        image, place = document.get("images", index), f"images[{index}]"
        if not image.uri:
            if index not in self._view_images:
                self._view_images[index] = bytes(document.view(image.bufferView))
                _limit(sum(map(len, self._view_images.values())), MAX_FILE_BYTES, "bytes of images")
            return self._view_images[index]
        if not image.uri.startswith("data:") and not os.path.exists(file_beside(document.path, image.uri)):
            self._note(f"The image {image.uri[:120]!r} is missing, so its material has no texture, as in raylib.")
            return b""
        return document.load(image.uri, place)

    def _note(self, sentence: str) -> None:
        self._notes[sentence] = None


def _limit(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise InputError(f"it has more than {limit:,} {what}, which is the limit")


def _texels(image: bytes) -> int:
    """From the file's header. An image that cannot be read is refused later, when it is decoded."""
    try:
        with warnings.catch_warnings(action="ignore"), PIL.Image.open(io.BytesIO(image)) as picture:
            return picture.width * picture.height
    except (OSError, ValueError, SyntaxError, PIL.Image.DecompressionBombError):
        return 0


def _unit(values: np.ndarray) -> np.ndarray:
    """Normalised integers as float32."""
    return np.maximum(values.astype(np.float32) / np.float32(np.iinfo(values.dtype).max), -1)


def _to_bytes(channels: np.ndarray) -> np.ndarray:
    return (np.clip(np.nan_to_num(channels), 0, 1) * np.float32(255)).astype(np.uint8)


def _normal_matrix(matrix: np.ndarray) -> np.ndarray:
    """The inverse transpose. raylib leaves the normals that it gives at their new length."""
    x, y, z = matrix[:3].astype(np.float64)
    cofactors = np.array([np.cross(y, z), np.cross(z, x), np.cross(x, y)])
    return (cofactors / cofactors[0].dot(x)).astype(np.float32)
