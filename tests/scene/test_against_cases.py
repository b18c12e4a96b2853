"""Whole scripts against what the real stack did with the same program in C."""

import gzip
import itertools
import json
import shutil

import pytest

import dcinspect
from dcinspect.core.dcmesh.runtime import MeshRuntime
from dcinspect.core.scene import raylib as rl
from dcinspect.core.trace.table import CALLS, Layer

SPRITES = """
InitWindow(640, 480, "sprites")
sprite = LoadTextureFromImage(GenImageChecked(16, 16, 4, 4, RED, BLUE))
for frame in range(2):
    BeginDrawing()
    ClearBackground(BLACK)
    for index in range(200):
        DrawTexture(sprite, 20 + 30 * (index % 20), 60 + 36 * (index // 20), WHITE)
    EndDrawing()
"""


@pytest.mark.parametrize("profile", ["fork", "stock"])
def test_200_sprites_give_the_real_counters(shared, script, profile):
    expected = json.loads((shared / "reference/cases/probe-quads200" / f"{profile}.json").read_text())["frames"]
    for frame, real in zip(dcinspect.open(script(SPRITES), profile=profile), expected, strict=True):
        assert {name: frame.counters[name] for name in real["counters"]} == real["counters"]


def real_model_draws(shared):
    """The calls of the probe's first two models: one with a sidecar, and one without."""
    with gzip.open(shared / "reference/cases/probe-dcmesh/calls.jsonl.gz", "rt") as lines:
        calls = [call for call in map(json.loads, lines) if isinstance(call, list) and call[0] != "blob"]
    starts = [index for index, call in enumerate(calls) if call == ["push", "DrawModelEx"]]
    return [[call[0] for call in calls[start + 1 : calls.index(["pop"], start)]] for start in starts[:2]]


def shape(names):
    """One mesh's calls, without the pointer calls that a log repeats before each draw."""
    calls = [name for name in names[: names.index("rlDisableTexture")] if not name.endswith("Pointer")]
    return [name for name, _ in itertools.groupby(calls)], {name for name in names if name.endswith("Pointer")}


def test_a_models_calls_have_the_shape_of_the_real_ones(shared, replayed):

    def scene():
        texture, mesh = rl.LoadTextureFromImage(rl.GenImageColor(8, 8, rl.RED)), rl.GenMeshPlane(1, 1, 4, 4)
        mesh.colors, mesh.normals = [255] * 4 * mesh.vertexCount, None
        for model in (rl.LoadModelWithStrips(mesh), rl.LoadModelFromMesh(mesh)):
            rl.SetMaterialTexture(model.materials[0], rl.MATERIAL_MAP_DIFFUSE, texture)
            rl.DrawModelEx(model, (1, 0, 0), (1, 0, 0), 30, (1, 1, 1), rl.WHITE)
        rl.EndDrawing()

    capture = replayed(scene)
    runtime, draws = MeshRuntime(capture.switches), []
    for call in capture[0].calls:
        if call.spec.layer is Layer.MODEL:
            runtime, expansion = runtime.apply(call, True)
            draws += [[CALLS[opcode].name for opcode in expansion.calls.ops]] * (call.helper == "DrawModelEx")
    assert list(map(shape, draws)) == list(map(shape, real_model_draws(shared)))


def test_loadmodel_takes_the_sidecar_beside_the_file(shared, replayed, tmp_path):
    source = next((shared / "reference/meshes").rglob("BoxTextured.glb"))

    def scene():
        model = rl.LoadModel(tmp_path / "box.glb")
        assert model.materials[1].maps[rl.MATERIAL_MAP_DIFFUSE].texture.id == 2
        rl.DrawModel(model, (0, 0, 0), 1, rl.WHITE)
        rl.UnloadModel(model)
        rl.EndDrawing()

    shutil.copy(source, tmp_path / "box.glb")
    plain = replayed(scene)[0].counters
    shutil.copy(source.with_suffix(".original.dcmesh"), tmp_path / "box.dcmesh")
    assert (plain["strip_count"], plain["vertices_transformed"]) == (0, 36)
    assert replayed(scene)[0].counters["strip_count"] == 6
