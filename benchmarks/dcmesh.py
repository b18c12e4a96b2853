"""The `dcmesh` commands on generated models, from starting Python to its exit."""

import tempfile
from pathlib import Path

import numpy as np
import pygltflib

from benchmarks.measure import Row, least, python, seconds, shown

COMMANDS = ("convert", "convert --weld", "info", "verify")


def write_terrain(path: Path, side: int) -> Path:
    """A square of quads, each split along a random diagonal, with the triangles shuffled."""
    chance = np.random.default_rng(0)
    z, x = np.divmod(np.arange((side + 1) ** 2), side + 1)
    positions = np.column_stack((x, chance.random(len(x)), z)).astype("<f4")
    up = side + 1
    splits = np.array([(0, up, 1, 1, up, up + 1), (0, up + 1, 1, 0, up, up + 1)])
    corners = np.flatnonzero((x < side) & (z < side))
    triangles = (corners[:, None] + splits[chance.integers(0, 2, len(corners))]).reshape(-1, 3)
    indices = chance.permutation(triangles).astype("<u2")
    primitive = pygltflib.Primitive(attributes=pygltflib.Attributes(POSITION=0), indices=1)
    file = pygltflib.GLTF2(
        nodes=[pygltflib.Node(mesh=0)],
        meshes=[pygltflib.Mesh(primitives=[primitive])],
        accessors=[
            pygltflib.Accessor(bufferView=0, componentType=pygltflib.FLOAT, count=len(positions), type="VEC3"),
            pygltflib.Accessor(bufferView=1, componentType=pygltflib.UNSIGNED_SHORT, count=indices.size, type="SCALAR"),
        ],
        bufferViews=[
            pygltflib.BufferView(buffer=0, byteLength=positions.nbytes),
            pygltflib.BufferView(buffer=0, byteOffset=positions.nbytes, byteLength=indices.nbytes),
        ],
        buffers=[pygltflib.Buffer(byteLength=positions.nbytes + indices.nbytes)],
    )
    file.set_binary_blob(positions.tobytes() + indices.tobytes())
    file.save_binary(path)
    return path


def rows():
    with tempfile.TemporaryDirectory() as folder:
        small, large = (write_terrain(Path(folder, f"{side}.glb"), side) for side in (8, 255))
        for command in COMMANDS:
            words = "-m", "dcinspect", "dcmesh", *command.split()
            quick, slow = least(2, python, *words, small), seconds(python, *words, large)
            yield Row(f"`dcmesh {command}`", f"128 triangles {shown(quick)}; 130,050 triangles {shown(slow)}")
