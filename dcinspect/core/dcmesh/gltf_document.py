"""A .glb or .gltf file: its objects, buffers and accessors, with every index and size checked.

pygltflib decodes an object only when it is asked for, since most of a file's objects may be animation.
"""

from __future__ import annotations

import base64
import math
import struct
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import orjson
import pygltflib

from dcinspect.core.dcmesh.model_files import MAX_FILE_BYTES, file_beside, read_file
from dcinspect.core.errors import InputError

GLB_MAGIC = b"glTF"
_GLB_HEADER = struct.Struct("<4sII")
_CHUNK_HEADER = struct.Struct("<I4s")
_CLASSES = {
    "accessors": pygltflib.Accessor,
    "buffers": pygltflib.Buffer,
    "bufferViews": pygltflib.BufferView,
    "images": pygltflib.Image,
    "materials": pygltflib.Material,
    "nodes": pygltflib.Node,
    "textures": pygltflib.Texture,
}
_COMPONENTS = {
    pygltflib.BYTE: "i1",
    pygltflib.UNSIGNED_BYTE: "u1",
    pygltflib.SHORT: "<i2",
    pygltflib.UNSIGNED_SHORT: "<u2",
    pygltflib.UNSIGNED_INT: "<u4",
    pygltflib.FLOAT: "<f4",
}
_WIDTHS = {pygltflib.SCALAR: 1, pygltflib.VEC2: 2, pygltflib.VEC3: 3, pygltflib.VEC4: 4}
_COMPRESSION = {
    "KHR_draco_mesh_compression": "Draco",
    "EXT_meshopt_compression": "meshopt",
    "KHR_meshopt_compression": "meshopt",
}


def whole_number(value: Any, what: str, place: str) -> int:
    if type(value) is not int or value < 0:
        raise InputError(f"{what} must be a whole number from 0, not {repr(value)[:40]}", place=place)
    return value


class Document:
    def __init__(self, path: Path) -> None:
        self.path = path
        data = read_file(path)
        self._bytes_left = MAX_FILE_BYTES - len(data)
        text, self._binary = _split_glb(data) if data.startswith(GLB_MAGIC) else (data, None)
        self._root = _parse_json(text)
        self._objects: dict[tuple[str, int], Any] = {}
        self._loaded: dict[str | Path, bytes] = {}
        for extension, name in _COMPRESSION.items():
            if extension in self.listed("extensionsRequired"):
                raise InputError(f"it uses {name} compression, which raylib cannot load; export it uncompressed")

    def listed(self, kind: str) -> list[Any]:
        """One of the file's top-level arrays, as JSON."""
        items = self._root.get(kind, [])
        if not isinstance(items, list):
            raise InputError("it must be an array", place=kind)
        return items

    def json(self, kind: str, index: Any) -> dict[str, Any]:
        items = self.listed(kind)
        if type(index) is not int:
            raise InputError("an index must be a whole number", place=f"{kind}[{index!r:.40}]")
        if not 0 <= index < len(items):
            raise InputError(f"the file refers to it, but has {len(items)} {kind}", place=f"{kind}[{index!r:.40}]")
        if not isinstance(items[index], dict):
            raise InputError("it must be an object", place=f"{kind}[{index}]")
        return items[index]

    def get(self, kind: str, index: Any) -> Any:
        """An object as pygltflib's class for it, with glTF's defaults."""
        fields = self.json(kind, index)
        if (kind, index) not in self._objects:
            try:
                with warnings.catch_warnings(action="ignore"):
                    self._objects[kind, index] = _CLASSES[kind].from_dict(fields, infer_missing=True)
            except (AttributeError, KeyError, TypeError, ValueError, OverflowError, RecursionError) as error:
                raise InputError(f"a field has the wrong type ({error})", place=f"{kind}[{index}]") from None
        return self._objects[kind, index]

    def load(self, uri: str, place: str) -> bytes:
        """The bytes of a data URI, or of a file in the model's folder."""
        try:
            source = uri if uri.startswith("data:") else file_beside(self.path, uri)
            if source not in self._loaded and isinstance(source, Path):
                self._loaded[source] = read_file(source, self._bytes_left)
                self._bytes_left -= len(self._loaded[source])
            elif source not in self._loaded:
                self._loaded[source] = base64.b64decode(uri.partition(",")[2] + "==")
        except InputError as error:
            raise InputError(str(error), place=place) from None
        except ValueError as error:
            raise InputError(f"its URI cannot be decoded ({error})", place=place) from None
        return self._loaded[source]

    def view(self, index: Any) -> memoryview:
        view, place = self.get("bufferViews", index), f"bufferViews[{index}]"
        uri, buffer_place = self.get("buffers", view.buffer).uri, f"buffers[{view.buffer}]"
        data = self.load(uri, buffer_place) if uri else self._binary
        if data is None:
            raise InputError("it has no uri, and the file has no binary chunk", place=buffer_place)
        start = whole_number(view.byteOffset or 0, "byteOffset", place)
        stop = start + whole_number(view.byteLength, "byteLength", place)
        if stop > len(data):
            raise InputError(f"it ends at byte {stop:,} of a buffer that has {len(data):,}", place=place)
        return memoryview(data)[start:stop]

    def count(self, accessor: Any) -> int:
        return whole_number(self.get("accessors", accessor).count, "count", f"accessors[{accessor}]")

    def values(self, index: Any, widths: tuple[int, ...]) -> np.ndarray:
        """An accessor's elements as they are stored, a row each. The caller has checked `count` against a limit."""
        accessor, place = self.get("accessors", index), f"accessors[{index}]"
        width, dtype = _WIDTHS.get(accessor.type, 0), _component(accessor.componentType, place)
        if width not in widths:
            raise InputError(f"its type {accessor.type!r:.40} does not suit its use", place=place)
        shape = self.count(index), width
        values = np.zeros(shape, dtype) if accessor.bufferView is None else self._read(accessor, shape, dtype, place)
        if sparse := accessor.sparse:
            count = whole_number(sparse.count, "sparse.count", place)
            if not sparse.indices or not sparse.values:
                raise InputError("sparse needs indices and values", place=place)
            rows = self._read(sparse.indices, (count, 1), _component(sparse.indices.componentType, place), place)
            if rows.dtype.kind != "u" or count > len(values) or (rows >= len(values)).any():
                raise InputError(f"its sparse indices must be whole numbers below {len(values):,}", place=place)
            values[rows[:, 0]] = self._read(sparse.values, (count, width), dtype, place)
        return values

    def _read(self, part: Any, shape: tuple[int, int], dtype: np.dtype, place: str) -> np.ndarray:
        data, row = self.view(part.bufferView), shape[1] * dtype.itemsize
        stride = whole_number(self.get("bufferViews", part.bufferView).byteStride or row, "byteStride", place)
        offset = whole_number(part.byteOffset or 0, "byteOffset", place)
        if not shape[0]:
            return np.zeros(shape, dtype)
        if not row <= stride <= MAX_FILE_BYTES or offset + (shape[0] - 1) * stride + row > len(data):
            raise InputError(f"its {shape[0]:,} elements do not fit bufferViews[{part.bufferView}]", place=place)
        return np.ndarray(shape, dtype, data, offset, (stride, dtype.itemsize)).copy()


def _component(component_type: Any, place: str) -> np.dtype:
    if component_type not in _COMPONENTS:
        raise InputError(f"{component_type!r:.40} is not a componentType", place=place)
    return np.dtype(_COMPONENTS[component_type])


def _split_glb(data: bytes) -> tuple[bytes, bytes | None]:
    """The JSON and binary chunks."""
    if len(data) < _GLB_HEADER.size:
        raise InputError("the file ends inside its header", place=f"byte {len(data)}")
    _, version, length = _GLB_HEADER.unpack_from(data)
    if version != 2:
        raise InputError(f"it is glTF version {version}; raylib and dcinspect read version 2", place="byte 4")
    if length > len(data):
        raise InputError(f"the file is cut short: its header promises {length:,} bytes", place=f"byte {len(data)}")
    chunks, offset = {}, _GLB_HEADER.size
    for expected in (b"JSON", b"BIN\0"):
        if offset + _CHUNK_HEADER.size <= length:
            size, kind = _CHUNK_HEADER.unpack_from(data, offset)
            start = offset + _CHUNK_HEADER.size
            if start + size > len(data):
                raise InputError(f"a chunk of {size:,} bytes runs past the end of the file", place=f"byte {offset}")
            if kind == expected:
                chunks[kind] = data[start : start + size]
            offset = start + size
    if b"JSON" not in chunks:
        raise InputError("its first chunk is not JSON", place=f"byte {_GLB_HEADER.size}")
    return chunks[b"JSON"].rstrip(b"\0"), chunks.get(b"BIN\0")


def _parse_json(text: bytes) -> dict[str, Any]:
    try:
        root = orjson.loads(text.decode("utf-8-sig"))
    except UnicodeDecodeError as error:
        raise InputError("not a glTF model: neither a GLB nor UTF-8 text", place=f"byte {error.start}") from None
    except orjson.JSONDecodeError as error:
        raise InputError(f"not a glTF model: bad JSON ({error.msg})", place=f"line {error.lineno}") from None
    if not isinstance(root, dict) or not isinstance(root.get("asset"), dict):
        raise InputError('not a glTF model: its JSON has no "asset" object')
    if not str(version := root["asset"].get("version", "2.0")).startswith("2"):
        raise InputError(f"it is glTF version {version!s:.20}; raylib and dcinspect read version 2", place="asset")
    _make_whole_numbers_integers(root)
    return root


def _make_whole_numbers_integers(root: dict[str, Any]) -> None:
    """glTF lets an index or a count be written as 1.0 or 1e3."""
    waiting: list[Any] = [root]
    while waiting:
        parent = waiting.pop()
        for key, value in parent.items() if isinstance(parent, dict) else enumerate(parent):
            if isinstance(value, dict | list):
                waiting.append(value)
            elif type(value) is float and value.is_integer() and value < 2**32 and math.copysign(1, value) > 0:
                parent[key] = int(value)
