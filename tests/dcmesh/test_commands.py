import json

import pytest

from dcinspect.cli.main import run
from dcinspect.core.dcmesh.sidecar import read_sidecar
from tests.dcmesh.samples import Gltf, two_sheets


@pytest.fixture
def dcmesh(capsys):
    def command(*arguments):
        code = run(["dcmesh", *map(str, arguments)])
        return code, *capsys.readouterr()

    return command


def test_convert_writes_beside_the_model_and_verify_finds_either_file(dcmesh, tmp_path):
    model, sidecar = two_sheets().save(tmp_path / "my modèle.GLB"), tmp_path / "my modèle.dcmesh"
    code, out, _ = dcmesh("convert", model)
    assert (code, "2 submeshes" in out, "14 triangles" in out) == (0, True, True)
    for arguments in ([model], [sidecar], [sidecar, model], [tmp_path]):
        assert dcmesh("verify", *arguments)[0] == 0
    rows = json.loads(dcmesh("info", "--json", model)[1])[0]["submeshes"]
    assert [(row["opaque"], row["triangles"]) for row in rows] == [(True, 6), (False, 8)]
    assert "version 2, 2 submeshes" in dcmesh("info", tmp_path)[1]


def test_verify_exits_1_with_the_reason(dcmesh, tmp_path):
    file = two_sheets()
    dcmesh("convert", file.save(tmp_path / "a.glb"))
    file.json["nodes"].reverse()
    code, out, _ = dcmesh("verify", file.save(tmp_path / "a.glb"))
    assert code == 1
    assert "was made from mesh 1 ('left')" in out


def test_a_folder_keeps_its_layout_and_one_bad_model_stops_no_other(dcmesh, tmp_path):
    (tmp_path / "in/deep").mkdir(parents=True)
    Gltf().save(tmp_path / "in/a.glb")
    two_sheets().save(tmp_path / "in/deep/b.gltf")
    code, _, error = dcmesh("convert", tmp_path / "in", "-o", tmp_path / "out", "--weld")
    assert (code, "a.glb: it has no triangles" in error) == (2, True)
    assert [path.name for path in (tmp_path / "out").rglob("*.*")] == ["b.dcmesh"]
    assert len(read_sidecar(tmp_path / "out/deep/b.dcmesh").submeshes) == 2


def test_a_refusal_leaves_the_old_sidecar(dcmesh, tmp_path):
    (tmp_path / "a.dcmesh").write_bytes(b"old")
    assert dcmesh("convert", Gltf().save(tmp_path / "a.glb"))[0] == 2
    assert (tmp_path / "a.dcmesh").read_bytes() == b"old"


def test_convert_overwrites_no_model_and_no_sidecar_of_its_own(dcmesh, tmp_path):
    one, other = two_sheets().save(tmp_path / "a.glb"), two_sheets().save(tmp_path / "a.gltf")
    assert "sidecar of both" in dcmesh("convert", tmp_path)[2]
    assert dcmesh("convert", one, "-o", other)[0] == dcmesh("convert", one, "-o", one)[0] == 2
    assert (one.read_bytes(), other.read_text()) == (two_sheets().glb(), two_sheets().text())
    assert not (tmp_path / "a.dcmesh").exists()


@pytest.mark.parametrize("command", ["convert", "info", "verify"])
def test_missing_input_is_one_message(dcmesh, tmp_path, command):
    for path in (tmp_path, tmp_path / "none.glb"):
        code, out, error = dcmesh(command, path)
        assert (code, out, error.count("\n")) == (2, "", 1)


def test_the_original_converters_faults_are_found(dcmesh, shared):
    folder = shared / "reference/meshes"
    for name, expected in (("CesiumMilkTruck", "instance_missing"), ("cubevc", "unset_alpha")):
        code, out, _ = dcmesh("verify", "--json", folder / f"{name}.glb", folder / f"{name}.original.dcmesh")
        assert (code, json.loads(out)[0]["faults"][-1]["code"]) == (1, expected)
