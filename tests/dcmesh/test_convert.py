import random
from dataclasses import replace

import numpy as np
import pytest

from dcinspect.core.dcmesh.convert import convert
from dcinspect.core.dcmesh.gltf import load_model
from dcinspect.core.dcmesh.model import Material, Mesh, Model
from dcinspect.core.dcmesh.sidecar import Sidecar, parse_sidecar
from dcinspect.core.dcmesh.stripify import stripify
from dcinspect.core.dcmesh.unstrip import model_of
from dcinspect.core.dcmesh.verify import verify
from dcinspect.core.errors import InputError
from tests.dcmesh.samples import TRIANGLE, grid, oriented


def triangles_of(vertices, counts):
    found = []
    for strip in np.split(vertices, np.cumsum(counts)[:-1]):
        found += [
            (b, a, c) if n % 2 else (a, b, c)
            for n, (a, b, c) in enumerate(zip(strip, strip[1:], strip[2:], strict=False))
        ]
    return found


@pytest.mark.parametrize("seed", range(40))
def test_strips_hold_exactly_the_triangles_with_their_winding(seed):
    """Soups over few vertices have duplicate, two-sided, degenerate and non-manifold triangles."""
    chance = np.random.default_rng(seed)
    triangles = chance.integers(0, chance.integers(3, 14), (chance.integers(0, 200), 3))
    if seed % 2:
        triangles = chance.permutation(grid(9, 7).triangles)[: chance.integers(1, 126)]
    vertices, counts = stripify(triangles, work=2000)
    assert oriented(triangles_of(vertices, counts)) == oriented(triangles)
    assert (counts >= 3).all()
    assert len(vertices) <= 3 * len(triangles)


def test_a_tube_becomes_one_strip_with_few_swaps():
    row, column = np.divmod(grid(12, 12).triangles, 13)
    vertices, counts = stripify(12 * row + column % 12, work=20_000)
    assert len(counts) == 1
    assert len(vertices) < 1.15 * 288


def test_an_irregular_sheet_takes_few_strips():
    quads = grid(20, 20).triangles.reshape(-1, 6)
    flipped = np.random.default_rng(1).random((len(quads), 1)) < 0.5
    vertices, counts = stripify(np.where(flipped, quads[:, [0, 1, 4, 0, 4, 2]], quads).reshape(-1, 3), work=20_000)
    assert len(counts) <= 10
    assert len(vertices) < 1.4 * 800


def test_the_file_has_the_forks_layout():
    mesh = Mesh(TRIANGLE, colors=np.uint8([(1, 2, 3, 4)] * 3), material=2)
    data = convert(Model((mesh,), (Material(),) * 3)).to_bytes()
    assert data[:4] == b"1DCM"
    assert np.frombuffer(data, "<u4", 11, 4).tolist() == [2, 1, 3, 1, 0, 0, 0, 1, 3, 1, 1]
    assert data[60:72] == bytes(8) + bytes((3, 2, 1, 4))
    assert np.frombuffer(data, "<u4", 2, 120).tolist() == [0, 3]
    assert oriented([np.frombuffer(data, "<u2", -1, 128)]) == oriented([(0, 1, 2)])


def test_welding_joins_only_what_the_format_cannot_tell_apart():
    sheet = grid(4, 1)
    soup = Mesh(sheet.vertices[sheet.source_indices], colors=sheet.colors[sheet.source_indices])
    assert [convert(Model((soup,)), weld).strip_count for weld in (False, True)] == [8, 1]
    soup.colors[:3] = 7
    welded = convert(Model((soup,)), weld=True)
    assert welded.strip_count == 2
    assert verify(welded, [soup]) == []


def test_a_mesh_without_area_keeps_its_place_among_the_links():
    flat = Mesh(TRIANGLE, source_indices=np.uint16([0, 0, 1]))
    sidecar = convert(Model((flat, grid(1, 1))))
    assert [submesh.triangle_count for submesh in sidecar.submeshes] == [0, 2]
    assert verify(sidecar, [flat, grid(1, 1)]) == []


def far_reaching(highest):
    return Mesh(np.resize(TRIANGLE, (highest + 1, 3)), source_indices=np.uint32([1, 2, highest]))


def test_the_formats_limits_can_be_reached():
    assert convert(Model((far_reaching(65_535),))).submeshes[0].vertex_map.max() == 65_535
    assert len(convert(Model((Mesh(TRIANGLE),) * 256)).submeshes) == 256


@pytest.mark.parametrize(
    ("meshes", "message"),
    [((far_reaching(65_536),), "65,537 vertices"), ((Mesh(TRIANGLE),) * 257, "257 meshes"), ((), "no triangles")],
)
def test_what_the_format_cannot_hold_is_refused(meshes, message):
    with pytest.raises(InputError, match=message):
        convert(Model(meshes))


def test_version_1_has_no_map_and_a_newer_version_says_so():
    sidecar = convert(Model((grid(2, 2),)))
    old = parse_sidecar(Sidecar((replace(sidecar.submeshes[0], vertex_map=None),), version=1).to_bytes())
    assert old.submeshes[0].vertices.tobytes() == sidecar.submeshes[0].vertices.tobytes()
    assert [fault.code for fault in verify(old, [grid(2, 2)])] == ["version"]
    model, upgraded = model_of(old)
    assert (model.meshes[0].vertex_count, verify(upgraded, model.meshes)) == (9, [])
    with pytest.raises(InputError, match="version 3 is newer"):
        parse_sidecar(replace(sidecar, version=3).to_bytes())


def test_mutated_sidecars_are_refused_or_judged(fuzz_seeds):
    meshes, outcomes = [grid(3, 2), grid(1, 1)], set()
    original = convert(Model(tuple(meshes))).to_bytes()
    for seed in fuzz_seeds(300):
        chance, data = random.Random(seed), bytearray(original)
        for _ in range(chance.randint(1, 4)):
            data[chance.randrange(len(data))] = chance.choice((0, 1, 127, 255, chance.randrange(256)))
        try:
            sidecar = parse_sidecar(bytes(data[: chance.randrange(6 * len(data))]))
            outcomes.add("faulty" if verify(sidecar, meshes) else "sound")
            model_of(sidecar)
        except InputError:
            outcomes.add("refused")
    assert outcomes == {"faulty", "sound", "refused"}


def test_the_reference_models_beat_the_original_converter(shared):
    folder = shared / "reference/meshes"
    for name in ("greenman", "monkey", "robot"):
        model = load_model(folder / f"{name}.glb", images=False)
        ours, theirs = convert(model), parse_sidecar((folder / f"{name}.original.dcmesh").read_bytes())
        assert ours.strip_count <= theirs.strip_count
        assert ours.vertex_count <= theirs.vertex_count
        assert verify(ours, model.meshes, model.materials) == verify(theirs, model.meshes, model.materials) == []
