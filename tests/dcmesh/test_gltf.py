import copy
import json
import random

import numpy as np
import pytest

from dcinspect.core.dcmesh.convert import convert
from dcinspect.core.dcmesh.gltf import load_model
from dcinspect.core.errors import InputError
from tests.dcmesh.samples import TRIANGLE, Gltf, png, two_sheets


@pytest.fixture
def load(tmp_path):
    return lambda file: load_model(file.save(tmp_path / "model.glb"))


def test_meshes_follow_nodes_with_their_world_transforms(load):
    file = Gltf()
    wheel = file.add("meshes", primitives=[file.primitive(), {**file.primitive(), "mode": 1}])
    file.node(file.primitive(TRIANGLE * 5), name="body")
    file.add("nodes", mesh=wheel, name="front", translation=[1, 0, 0])
    file.add("nodes", mesh=wheel, name="back", matrix=[1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 7, 1])
    file.add("nodes", children=[1], scale=[2, 2, 2], rotation=[0, 0, 0.5**0.5, 0.5**0.5])
    model = load(file)
    assert [mesh.name for mesh in model.meshes] == ["body", "front", "back"]
    np.testing.assert_allclose(model.meshes[1].vertices, [(0, 2, 0), (0, 4, 0), (-2, 2, 0)], atol=1e-6)
    assert model.meshes[2].vertices[:, 2].tolist() == [7, 7, 7]
    assert "skips" in model.notes[0]


def test_integers_may_be_written_with_a_point(load):
    file = Gltf()
    file.node(file.primitive())
    file.add("nodes", children=[0], translation=[1, 0, 0])
    file.json = json.loads(json.dumps(file.json), parse_int=float)
    assert load(file).meshes[0].vertices.tolist() == [[1, 0, 0], [2, 0, 0], [1, 1, 0]]


def test_normals_go_through_the_inverse_transpose_and_keep_their_new_length(load):
    file = Gltf()
    file.node(file.primitive(NORMAL=np.eye(3, dtype=np.float32)), scale=[2, 4, 1])
    assert load(file).meshes[0].normals.tolist() == [[0.5, 0, 0], [0, 0.25, 0], [0, 0, 1]]


def test_interleaved_sparse_and_normalised_accessors(load):
    file = Gltf()
    view = file.view(np.hstack((np.full((3, 1), 9, np.float32), TRIANGLE)).tobytes(), byteStride=16)
    sparse = {
        "count": 1,
        "indices": {"bufferView": file.view(b"\2"), "componentType": 5121},
        "values": {"bufferView": file.view(np.float32([7, 8, 9]).tobytes())},
    }
    uvs = file.accessor(np.uint16([(0, 65535)] * 3), normalized=True)
    file.node(file.primitive(file.accessor(TRIANGLE, bufferView=view, byteOffset=4, sparse=sparse), TEXCOORD_0=uvs))
    mesh = load(file).meshes[0]
    assert mesh.vertices.tolist() == [[0, 0, 0], [1, 0, 0], [7, 8, 9]]
    assert mesh.texcoords.tolist() == [[0, 1]] * 3
    assert (mesh.indices, mesh.triangle_count) == (None, 1)


@pytest.mark.parametrize(
    ("color", "expected"),
    [
        (np.float32([1, 0.5, 0]), [255, 127, 0, 255]),
        (np.uint16([65535, 0, 32768, 0]), [255, 0, 127, 0]),
        (np.uint8([1, 2, 3, 4]), [1, 2, 3, 4]),
    ],
)
def test_colours_are_truncated_and_rgb_is_opaque(load, color, expected):
    file = Gltf()
    file.node(file.primitive(COLOR_0=np.tile(color, (3, 1))))
    assert load(file).meshes[0].colors[0].tolist() == expected


def test_raylib_keeps_the_last_colour_set_and_a_sidecar_the_first(load):
    file = Gltf()
    file.node(file.primitive(COLOR_0=np.full((3, 4), 10, np.uint8), COLOR_1=np.full((3, 4), 20, np.uint8)))
    model = load(file)
    assert model.meshes[0].colors.max() == 20
    assert convert(model).submeshes[0].vertices["bgra"].max() == 10


def test_materials_come_after_the_default_one(load):
    model = load(two_sheets())
    assert [mesh.material for mesh in model.meshes] == [1, 2]
    assert [(each.name, each.opaque) for each in model.materials] == [("", True), ("wall", True), ("glass", False)]
    assert model.materials[1].images == {"albedo": png()}


def test_a_gltf_as_people_save_it_gives_the_same_model(tmp_path):
    file = two_sheets()
    file.textured({"uri": "t%C3%A9x/my%20image.png"})
    (tmp_path / "téx").mkdir()
    (tmp_path / "téx/my image.png").write_bytes(png((1, 2, 3)))
    (tmp_path / "a b.bin").write_bytes(file.binary)
    saved = tmp_path / "Modèle 1.GLTF"
    saved.write_bytes(("\n" + file.text("a b.bin") + "\n\n").replace("\n", "\r\n").encode("utf-8-sig"))
    model, clean = load_model(saved), load_model(file.save(tmp_path / "clean.glb"))
    assert convert(model).to_bytes() == convert(clean).to_bytes()
    assert model.materials[3].images == {"albedo": png((1, 2, 3))}


def test_a_missing_image_leaves_its_material_untextured(load):
    file = Gltf()
    file.sheet(1, 1, file.textured({"uri": "gone.png"}))
    model = load(file)
    assert not model.materials[1].images
    assert "'gone.png' is missing" in model.notes[0]


@pytest.mark.parametrize("uri", ["../data.bin", "%2E%2E/data.bin", "..\\data.bin", "ABSOLUTE", "FILE", "link.bin"])
def test_files_outside_the_folder_are_refused(tmp_path, uri):
    file, outside, folder = two_sheets(), tmp_path / "data.bin", tmp_path / "model"
    folder.mkdir()
    outside.write_bytes(file.binary)
    if uri == "link.bin":
        try:
            (folder / uri).symlink_to(outside)
        except OSError:
            pytest.skip("this user may not make links")
    uri = {"ABSOLUTE": str(outside), "FILE": outside.as_uri()}.get(uri, uri)
    (folder / "buffer.gltf").write_text(file.text(uri))
    file.textured({"uri": uri})
    for path in (folder / "buffer.gltf", file.save(folder / "image.glb")):
        with pytest.raises(InputError, match="outside the model's folder"):
            load_model(path)


def one_image_many_times(file):
    material = file.textured({"bufferView": file.view(png(side=2048))})
    file.json["materials"] += [file.json["materials"][material]] * 130


def chain_of_nodes(file):
    for below in range(1, 1100):
        file.add("nodes", children=[below])


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda file: file.json["nodes"][0].update(children=[0]), r"nodes\[0\]: it is its own ancestor"),
        (lambda file: file.add("nodes", children=[0, 0]), "child of both"),
        (one_image_many_times, "texels"),
        (chain_of_nodes, "nested deeper"),
        (lambda file: file.json["nodes"][0].update(mesh=-1), r"meshes\[-1\]"),
        (lambda file: file.json["nodes"][0].update(scale=[1]), "scale must be 3 numbers"),
        (lambda file: file.json["nodes"][0].update(scale=[1e39] * 3), "not a finite number"),
        (lambda file: file.json["bufferViews"][1].update(byteLength=8), r"accessors\[0\]: its 8 elements do not fit"),
        (lambda file: file.node(file.primitive(indices=np.uint8([0, 1, 3]))), "index 3 is past its 3 vertices"),
        (lambda file: file.json["accessors"][0].update(count=10**12, bufferView=None), "4,000,000 vertices"),
        (lambda file: file.json["nodes"].extend([{"mesh": 0}] * 9000), "8,192 meshes"),
        (lambda file: file.json.update(extensionsRequired=["KHR_draco_mesh_compression"]), "Draco"),
        (lambda file: file.json.update(asset={"version": "1.0"}), "version 1.0"),
    ],
)
def test_bad_models_are_refused_with_file_and_cause(load, damage, message):
    file = two_sheets()
    damage(file)
    with pytest.raises(InputError, match=f"model.glb: .*{message}"):
        load(file)


def places(value):
    """Every container and key in some JSON."""
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from places(value[key])


def test_mutated_models_load_or_are_refused(tmp_path, fuzz_seeds):
    odd = [None, -1, 0, 1, 2, 5, 5121, 5126, 2**31, 10**19, 0.5, 1e300, True, "", "VEC4", "data:,", [], [0], [[]], {}]
    original, outcomes = two_sheets(), set()
    original.json["nodes"][0].update(children=[1], rotation=[0, 0, 0, 1], scale=[1, 1, 1])
    original.json["materials"][0]["pbrMetallicRoughness"]["baseColorFactor"] = [1, 1, 1, 1]
    rows = {"bufferView": original.view(b"\1"), "componentType": 5121}
    original.json["accessors"][0]["sparse"] = {"count": 1, "indices": rows, "values": {"bufferView": 1}}
    for seed in fuzz_seeds(150):
        chance, file = random.Random(seed), copy.deepcopy(original)
        for _ in range(chance.randint(1, 2)):
            container, key = chance.choice(list(places(file.json)))
            container[key] = copy.deepcopy(chance.choice(odd))
        data = bytearray(file.glb())
        if seed % 4 == 0:
            data[chance.randrange(chance.choice((24, len(data))))] = chance.randrange(256)
            del data[chance.randrange(4 * len(data)) :]
        (tmp_path / "fuzz.glb").write_bytes(data)
        try:
            outcomes.add(bool(convert(load_model(tmp_path / "fuzz.glb"), weld=True).to_bytes()))
        except InputError:
            outcomes.add(False)
    assert outcomes == {True, False}
