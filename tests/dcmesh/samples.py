"""Small glTF files and meshes for the model tests."""

import base64
import io
import json
import struct
from collections import Counter

import numpy as np
import PIL.Image

from dcinspect.core.dcmesh.model import Mesh

COMPONENTS = {"int8": 5120, "uint8": 5121, "int16": 5122, "uint16": 5123, "uint32": 5125, "float32": 5126}
TRIANGLE = np.array([(0, 0, 0), (1, 0, 0), (0, 1, 0)], np.float32)


def grid(columns, rows):
    """A sheet in the xy plane that faces +z, with UVs and a red tint."""
    y, x = np.divmod(np.arange((columns + 1) * (rows + 1)), columns + 1)
    corner = np.flatnonzero((x < columns) & (y < rows))[:, None]
    indices = (corner + np.array([0, 1, columns + 1, 1, columns + 2, columns + 1])).ravel().astype(np.uint32)
    vertices = np.column_stack((x, y, 0 * x)).astype(np.float32)
    colors = np.tile(np.array([250, 100, 10, 255], np.uint8), (len(x), 1))
    return Mesh(vertices, vertices[:, :2] / np.float32(max(columns, rows)), None, colors, indices)


def png(color=(255, 255, 255), side=8):
    data = io.BytesIO()
    PIL.Image.new("RGB", (side, side), color).save(data, "PNG")
    return data.getvalue()


def oriented(triangles):
    """Triangles with three different corners, as a multiset that keeps winding and ignores the first corner."""
    rows = np.asarray(triangles).tolist()
    return Counter(min((a, b, c), (b, c, a), (c, a, b)) for a, b, c in rows if len({a, b, c}) == 3)


class Gltf:
    def __init__(self):
        self.json, self.binary = {"asset": {"version": "2.0"}}, b""

    def add(self, kind, **fields):
        self.json.setdefault(kind, []).append(fields)
        return len(self.json[kind]) - 1

    def view(self, data, **fields):
        start, self.binary = len(self.binary), self.binary + data + bytes(-len(data) % 4)
        return self.add("bufferViews", buffer=0, byteOffset=start, byteLength=len(data), **fields)

    def accessor(self, values, **fields):
        kind = "SCALAR" if values.ndim == 1 else f"VEC{values.shape[1]}"
        fields = {"bufferView": self.view(values.tobytes()), "type": kind, "count": len(values), **fields}
        return self.add("accessors", componentType=COMPONENTS[values.dtype.name], **fields)

    def primitive(self, positions=TRIANGLE, indices=None, material=None, **attributes):
        """An attribute is an array, or the index of an accessor."""
        arrays = {"POSITION": positions, **attributes}
        made = {name: value if isinstance(value, int) else self.accessor(value) for name, value in arrays.items()}
        optional = {"indices": None if indices is None else self.accessor(indices), "material": material}
        return {"attributes": made, **{name: value for name, value in optional.items() if value is not None}}

    def node(self, *primitives, **fields):
        return self.add("nodes", mesh=self.add("meshes", primitives=list(primitives)), **fields)

    def sheet(self, columns, rows, material=None, **fields):
        mesh = grid(columns, rows)
        arrays = {"TEXCOORD_0": mesh.texcoords, "COLOR_0": mesh.colors}
        return self.node(self.primitive(mesh.vertices, mesh.source_indices, material, **arrays), **fields)

    def textured(self, image=None, **fields):
        image = image or {"bufferView": self.view(png()), "mimeType": "image/png"}
        texture = self.add("textures", source=self.add("images", **image))
        return self.add("materials", pbrMetallicRoughness={"baseColorTexture": {"index": texture}}, **fields)

    def text(self, uri=None):
        uri = uri or "data:application/octet-stream;base64," + base64.b64encode(self.binary).decode()
        return json.dumps({**self.json, "buffers": [{"uri": uri, "byteLength": len(self.binary)}]}, indent=1)

    def glb(self):
        text = json.dumps({**self.json, "buffers": [{"byteLength": len(self.binary)}]}).encode()
        text += b" " * (-len(text) % 4)
        chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(self.binary), b"BIN\0")
        return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks) + len(self.binary)) + chunks + self.binary

    def save(self, path):
        path.write_bytes(self.text().encode() if path.suffix.lower() == ".gltf" else self.glb())
        return path


def two_sheets():
    """An opaque, textured sheet of 6 triangles and, beside it, a blended one of 8."""
    file = Gltf()
    file.sheet(3, 1, file.textured(name="wall"), name="left")
    file.sheet(2, 2, file.add("materials", name="glass", alphaMode="BLEND"), name="right", translation=[4, 0, 0])
    return file
