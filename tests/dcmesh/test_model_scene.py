import random
from dataclasses import replace

import numpy as np
import pytest

import dcinspect
from dcinspect.core.analysis.model_study import alternatives, study
from dcinspect.core.capture import Capture
from dcinspect.core.dcmesh.convert import convert, convert_file
from dcinspect.core.dcmesh.gltf import load_model
from dcinspect.core.dcmesh.model import Model
from dcinspect.core.dcmesh.orbit import NO_STRIP, Orbit, View
from dcinspect.core.dcmesh.runtime import Routing
from dcinspect.core.dcmesh.survey import survey
from dcinspect.core.dcmesh.trial import as_opened, with_sidecar
from dcinspect.core.opening import capture_of
from dcinspect.core.progress import no_progress
from dcinspect.core.scene import models, window
from dcinspect.core.scene.recording import Recording
from dcinspect.core.scene.structs import Camera3D
from dcinspect.core.trace.builder import TraceBuilder
from tests.dcmesh.samples import Gltf, grid, two_sheets

RED, SWAPPED = (250, 100, 10, 255), (10, 100, 250, 255)


@pytest.fixture
def model_file(tmp_path):
    return two_sheets().save(tmp_path / "sheets.glb")


@pytest.fixture
def sidecar(model_file):
    return convert_file(model_file, model_file.with_suffix(".dcmesh"), weld=False)[1]


def first_color(frame):
    return frame.submissions[0].primitive.vertices[0].color


def test_a_model_turns_whole_in_view_and_is_drawn_the_usual_way(model_file):
    capture = dcinspect.open(model_file)
    frame, ids = capture[0], capture[0].passes[-1].picture.ids
    assert (frame.counters["draw_elements_calls"], frame.counters["strip_count"]) == (2, 0)
    assert len(np.unique(ids)) == 14 + 1
    assert ids[[0, -1]].max() == ids[:, [0, -1]].max() == -1
    assert not np.array_equal(capture[5].passes[-1].picture.ids, ids)
    assert first_color(frame) == SWAPPED
    assert "no sidecar" in survey(frame).models[0].why_unlinked


def test_its_sidecar_is_drawn_as_strips_over_the_same_pixels(model_file, sidecar):
    capture = dcinspect.open(model_file)
    frame, found = capture[3], survey(capture[3])
    counted = [
        frame.counters[name] for name in ("strip_count", "strip_vertices_total", "patchE_hits", "patchE_fallbacks")
    ]
    assert counted == [sidecar.strip_count, sidecar.vertex_count, 1, 1]
    assert [draw.routing for draw in found.draws.values()] == [Routing.APPLIED, Routing.NOT_OPAQUE]
    assert (found.models[0].handles, found.models[0].faults) == ([0xDC000000, 0xDC000001], [])
    mended = capture.with_fixes(dcmesh=False, mesh_colors=True)[3]
    assert np.abs(frame.passes[-1].image.astype(int) - mended.passes[-1].image).mean() < 0.05


@pytest.mark.parametrize("name", ["saved.dccap", "saved.jsonl"])
@pytest.mark.parametrize("saved_with", [{}, {"dcmesh": False, "mesh_colors": True}])
def test_the_four_switches_work_on_a_saved_range(model_file, sidecar, tmp_path, name, saved_with):
    with Recording() as recording:
        window.InitWindow()
        model = models.LoadModel(model_file)
        for frame in range(4):
            window.BeginDrawing()
            if frame == 1:
                models.UploadMesh(model.meshes[0])
            models.dcMeshUploadSafe(model.meshes[1])
            window.BeginMode3D(Camera3D((0, 0, 20)))
            models.DrawModel(model, (0, 0, 0), 1, (255, 255, 255, 255))
            window.EndMode3D()
            window.EndDrawing()
    capture_of(recording.builder.finish(), fixes=saved_with).save(tmp_path / name, range(3, 4))

    def under(**fixes):
        return dcinspect.open(tmp_path / name, profile="fork", fixes=fixes)[0]

    assert (under().counters["strip_count"], under(dcmesh=False).counters["strip_count"]) == (sidecar.strip_count, 0)
    assert (under().submissions[0].list, under(opaque_routing=False).submissions[0].list) == ("OP", "TR")
    assert (first_color(under()), first_color(under(mesh_colors=True))) == (SWAPPED, RED)
    assert (under().counters["leaked_bytes"], under(reupload_guard=False).counters["leaked_bytes"]) == (0, 36)
    assert list(survey(under(reupload_guard=False)).leaks.values()) == [36]


def test_a_bare_sidecar_opens_with_and_without_its_strips(model_file, sidecar):
    model_file.unlink()
    capture = dcinspect.open(model_file.with_suffix(".dcmesh"))
    assert capture[0].counters["strip_count"] == sidecar.strip_count
    assert capture.with_fixes(dcmesh=False)[0].counters["vertices_transformed"] == 3 * 14
    assert survey(capture[0]).models[0].faults == []


def test_a_model_without_triangles_is_refused(tmp_path):
    with pytest.raises(dcinspect.InputError, match=r"empty\.glb: it has no triangles"):
        dcinspect.open(Gltf().save(tmp_path / "empty.glb"))


def test_a_stale_or_damaged_sidecar_is_explained(model_file, sidecar):
    file = two_sheets()
    file.json["nodes"].reverse()
    (report,) = survey(dcinspect.open(file.save(model_file))[0]).models
    assert (report.why_unlinked, report.faults[0].code) == (None, "wrong_mesh")
    model_file.with_suffix(".dcmesh").write_bytes(sidecar.to_bytes()[:60])
    assert "byte 60: the file ends inside" in survey(dcinspect.open(model_file)[0]).models[0].why_unlinked


def test_a_fresh_sidecar_is_tried_saved_and_undone(model_file, tmp_path):
    capture, fresh = dcinspect.open(model_file), convert(load_model(model_file))
    trace = with_sidecar(capture.trace, survey(capture[0]).models[0].loaded, fresh.to_bytes())
    for name in ("tried.dccap", "tried.jsonl"):
        Capture(trace, capture.switches).save(tmp_path / name)
        assert dcinspect.open(tmp_path / name)[7].counters["strip_count"] == fresh.strip_count
    assert as_opened(trace) is capture.trace
    assert not model_file.with_suffix(".dcmesh").exists()


def test_the_compared_costs_are_those_of_the_replay(model_file, sidecar):
    capture = dcinspect.open(model_file)
    found = survey(capture[0])
    costs = alternatives(study(capture[0], found, found.models[0]), no_progress).costs
    for way, frame in (("Its sidecar", capture[0]), ("Plain", capture.with_fixes(dcmesh=False)[0])):
        names = "submit_vertices_calls", "vertices_transformed", "parameter_bytes"
        assert costs[way] == tuple(frame.counters[name] for name in names)


def test_without_the_model_file_opacity_is_inferred(tmp_path):
    file, sheet = two_sheets(), grid(1, 1)
    file.node(file.primitive(sheet.vertices, sheet.source_indices, COLOR_0=sheet.colors // 2))
    frame = capture_of(dcinspect.open(file.save(tmp_path / "a.glb")).trace)[0]
    studied = study(frame, survey(frame), survey(frame).models[0])
    assert not studied.from_file
    assert [submesh.opaque for submesh in convert(studied.model).submeshes] == [True, True, False]


def test_the_orbit_shows_the_nearest_strip_even_past_one_scenes_memory():
    back = grid(100, 100)
    front = replace(grid(1, 1), vertices=grid(1, 1).vertices * 20 + np.float32([40, 40, 5]))
    orbit = Orbit(convert(Model((back, front))))
    last = orbit.sidecar.strip_count - 1
    picture = orbit.render(View(0, 0), background=0x102030, selected=last)
    assert (picture.strips[240, 320], picture.strips[0, 0], picture.image[0, 0].tolist()) == (
        last,
        NO_STRIP,
        [16, 32, 48],
    )
    assert (picture.strips[100:380, 180:460] != NO_STRIP).all()
    np.testing.assert_allclose(picture.points.mean(axis=0), (320, 240), atol=0.01)
    assert orbit.render(View(np.pi, 0), background=0).strips[240, 320] not in (last, NO_STRIP)


def test_model_calls_in_any_order_with_any_sizes_replay(fuzz_seeds):
    sheet, drawn = grid(2, 2), 0
    strips = convert(Model((sheet, sheet))).to_bytes()
    for seed in fuzz_seeds(25):
        chance, builder = random.Random(seed), TraceBuilder()

        def either(usual, *odd, chance=chance):
            return chance.choice((usual,) * 3 * len(odd) + odd)

        builder.call("glKosInit")
        for _ in range(25):
            number, damaged = chance.randint(1, 2), bytearray(strips)
            damaged[chance.randrange(len(damaged))] = 255
            arrays = (either(part, None, b"\1") for part in (sheet.vertices, sheet.texcoords, None, sheet.colors))
            mesh = number, either(9, 0, -1, 2**31 - 1), either(8, -1, 2**30), *arrays, either(sheet.indices, None)
            meshes = chance.choices((1, 2, 3), k=chance.randrange(4))
            builder.call(*chance.choice((
                ("UploadMesh", *mesh),
                ("dcMeshUploadSafe", *mesh),
                ("DrawMesh", *mesh, 0, RED, np.eye(4)),
                ("LoadModel", number, "a", either(len(meshes), -1, 99), meshes, either(strips, None, damaged)),
                ("UnloadModel", number),
                ("dcMeshRecenterGeometry", number, 1, float("inf"), 3e38),
            )))  # fmt: skip
        builder.call("glKosSwapBuffers")
        frame = capture_of(builder.finish(), fixes={"mesh_colors": seed % 2 == 1})[0]
        drawn += frame.counters["strip_count"]
        found = survey(frame)
        for report in found.models[:1]:
            alternatives(study(frame, found, report), no_progress)
            if report.sidecar:
                Orbit(report.sidecar).render(View(), background=0)
    assert drawn
