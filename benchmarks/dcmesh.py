"""Times the converter on generated models of about 130,000 triangles, and one DrawMesh's expansion.

usage: python benchmarks/dcmesh.py
"""

from __future__ import annotations

import tempfile
import timeit
from functools import partial
from pathlib import Path

import numpy as np
import pygltflib

from dcinspect.core.dcmesh.convert import convert_file
from dcinspect.core.dcmesh.model_files import sidecar_path
from dcinspect.core.dcmesh.runtime import MeshRuntime
from dcinspect.core.opening import read_trace
from dcinspect.core.switches import Switches
from dcinspect.core.trace.call import Call
from dcinspect.core.trace.table import Layer


def write_terrain(path: Path, side: int, irregular: bool) -> Path:
    """A square of quads. An irregular one splits each along a random diagonal, and shuffles the triangles."""
    chance = np.random.default_rng(0)
    z, x = np.divmod(np.arange((side + 1) ** 2), side + 1)
    positions = np.column_stack((x, chance.random(len(x)), z)).astype("<f4")
    up = side + 1
    splits = np.array([(0, up, 1, 1, up, up + 1), (0, up + 1, 1, 0, up, up + 1)])
    corners = np.flatnonzero((x < side) & (z < side))
    triangles = (corners[:, None] + splits[chance.integers(0, 1 + irregular, len(corners))]).reshape(-1, 3)
    indices = (chance.permutation(triangles) if irregular else triangles).astype("<u2")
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


def time_conversion(path: Path, weld: bool) -> None:
    work = partial(convert_file, path, sidecar_path(path), weld)
    model, sidecar = work()
    print(
        f"{path.stem + ', welded' * weld:18} {min(timeit.repeat(work, number=1, repeat=3)):5.2f} s  "
        f"{model.meshes[0].triangle_count:,} triangles, {sidecar.strip_count:,} strips, "
        f"{sidecar.vertex_count:,} vertices"
    )


def time_expansion(path: Path, profile: str) -> None:
    trace, runtime = read_trace(path), MeshRuntime(Switches.of(profile))
    calls = [Call(trace, index) for index in range(int(trace.frame_starts[1]))]
    *loads, draw = [call for call in calls if call.spec.layer is Layer.MODEL]
    for call in loads:
        runtime = runtime.apply(call, True)[0]
    seconds = min(timeit.repeat(partial(runtime.apply, draw, True), number=1000, repeat=5))
    print(f"{'DrawMesh, ' + profile:18} {1000 * seconds:5.1f} us")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        for name, irregular in (("regular", False), ("irregular", True)):
            path = write_terrain(Path(folder, f"{name}.glb"), 255, irregular)
            for weld in (False, True):
                time_conversion(path, weld)
        for profile in ("fork", "stock"):
            time_expansion(path, profile)


if __name__ == "__main__":
    main()
