from dataclasses import replace

import numpy as np
import pytest

from dcinspect.core.dcmesh.convert import convert
from dcinspect.core.dcmesh.model import Material, Mesh, Model
from dcinspect.core.dcmesh.sidecar import STRIP, Sidecar, parse_sidecar
from dcinspect.core.dcmesh.verify import verify
from tests.dcmesh.samples import TRIANGLE, grid


def sidecar_of(*meshes):
    return convert(Model(meshes))


def codes(sidecar, *meshes):
    return [fault.code for fault in verify(sidecar, meshes, [Material()])]


def test_submeshes_in_another_order_name_their_real_mesh():
    big, small = replace(grid(3, 3), name="body"), replace(grid(1, 2), name="door")
    first, second = verify(sidecar_of(small, big), [big, small])
    assert (first.code, second.code) == ("wrong_mesh", "wrong_mesh")
    assert "Submesh 0 was made from mesh 1 ('door'), but is linked to mesh 0 ('body')" in first.message


def test_an_instance_that_was_written_once():
    wheel = Mesh(TRIANGLE, source_indices=np.arange(3), local_vertices=TRIANGLE)
    assert codes(sidecar_of(wheel), wheel, replace(wheel, vertices=TRIANGLE + 1)) == [
        "submesh_count",
        "instance_missing",
    ]


def test_a_skipped_primitive_without_indices_shifts_the_links():
    found = codes(sidecar_of(grid(2, 2)), Mesh(TRIANGLE), grid(2, 2))
    assert found == ["submesh_count", "unindexed_skipped", "wrong_mesh"]


def test_indices_that_wrap():
    huge = Mesh(np.zeros((70_000, 3), np.float32), source_indices=np.uint32([0, 1, 69_999]))
    assert codes(sidecar_of(Mesh(TRIANGLE)), huge) == ["vertex_map_wraps"]
    assert codes(Sidecar(sidecar_of(Mesh(TRIANGLE)).submeshes * 257), *[Mesh(TRIANGLE)] * 257) == ["link_wraps"]


SHEET = grid(2, 2)


@pytest.mark.parametrize(
    ("made_from", "code"),
    [
        ({"colors": SHEET.colors * np.uint8([1, 1, 1, 0])}, "unset_alpha"),
        ({"colors": SHEET.colors[:, [2, 1, 0, 3]]}, "colors"),
        ({"vertices": SHEET.vertices * 2}, "positions"),
        ({"texcoords": 1 - SHEET.texcoords}, "uvs"),
        ({"source_indices": SHEET.source_indices[::-1]}, "winding"),
        ({"source_indices": SHEET.source_indices[3:]}, "triangles"),
        ({"source_indices": np.append(SHEET.source_indices[3:], [0, 2, 8])}, "triangles"),
    ],
)
def test_a_sidecar_of_a_changed_mesh(made_from, code):
    assert codes(sidecar_of(replace(SHEET, **made_from)), SHEET) == [code]


@pytest.mark.parametrize(
    ("change", "code"),
    [
        ({"opaque": False}, "opacity"),
        ({"material": 3}, "material"),
        ({"strips": np.array([(5, 2**32 - 1)], STRIP)}, "strip_range"),
    ],
)
def test_a_wrong_submesh_field(change, code):
    assert codes(Sidecar((replace(sidecar_of(SHEET).submeshes[0], **change),)), SHEET) == [code]


def test_wrong_totals_and_spare_bytes():
    data = bytearray(sidecar_of(SHEET).to_bytes() + b"more")
    data[12] += 1
    assert codes(parse_sidecar(bytes(data)), SHEET) == ["totals", "spare_bytes"]
