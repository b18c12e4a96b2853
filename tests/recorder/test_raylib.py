"""Recording through a library that is divided into object files as raylib is."""

import numpy as np
import pytest

import dcinspect

STACKS = {"stock": "", "fork": "-DBATCHER"}


def build(workshop, flags=""):
    library = workshop.archive(*(workshop.compile(name, flags) for name in ("toy_core.c", "toy_shapes.c")))
    objects = [workshop.compile(name) for name in ("raylib_game.c", "dctrace.c")]
    return workshop.link(*objects, library, workshop.compile("stub_gl.c"))


def test_both_stacks_record_the_same_calls_once_and_open_as_themselves(workshop, run, frames_of):
    traces = {name: run(build(workshop, flags), file=f"{name}.dctrace").trace() for name, flags in STACKS.items()}
    assert {name: trace.info.profile for name, trace in traces.items()} == {"stock": "stock", "fork": "fork"}
    assert frames_of(traces["stock"]) == frames_of(traces["fork"])
    rectangle = "push rlBegin rlVertex2f rlVertex2f rlVertex2f rlVertex2f rlEnd pop"
    camera = "push rlDrawRenderBatchActive rlLoadIdentity rlTranslatef rlEnableDepthTest pop"
    assert " ".join(name for name, _ in frames_of(traces["fork"])[1]) == (
        f"pop push rlClearColor rlClearScreenBuffers pop {rectangle} {camera} {rectangle} {camera} "
        f"push DrawMesh pop {rectangle} push rlDrawRenderBatchActive glKosSwapBuffers"
    )


def test_a_pixel_leads_to_the_line_that_drew_and_the_line_that_flushed(workshop, run, tmp_path):
    dcinspect.open(run(build(workshop, "-DBATCHER")).path).save(tmp_path / "kept.dccap")
    capture = dcinspect.open(tmp_path / "kept.dccap")
    square = capture[1].pick(120, 120)
    assert (square.call.helper, square.flush.call.helper) == ("DrawRectangle", "BeginMode2D")
    lines = capture.trace.info.sources[square.call.source.file].splitlines()
    assert lines[square.call.source.line - 1].endswith("/* square */")
    assert lines[square.flush.call.source.line - 1].endswith("/* camera */")


def test_a_model_is_recorded_with_its_sidecar(workshop, run, tmp_path, calls_of):
    sidecar = bytes(range(251)) * 300
    (tmp_path / "ship.dcmesh").write_bytes(sidecar)
    calls = dict(calls_of(run(build(workshop)).trace(), 0))
    mesh = (1, 3, 1, np.float32([0, 0, 0, 0, 50, 0, 50, 0, 0]).tobytes(), None, None, None, None)
    assert calls["UploadMesh"] == mesh
    assert calls["LoadModel"] == (2, "ship.glb", 1, (1,), sidecar)
    assert calls["DrawMesh"] == (*mesh, 0, (100, 50, 255, 255), (2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, 0, 300, 200, 0, 1))


def test_the_default_font_is_recorded_as_the_dreamcast_port_uploads_it(workshop, run, calls_of):
    *_, texels = dict(calls_of(run(build(workshop)).trace(), 0))["glTexImage2D"]
    assert texels == bytes([200, 200, 200, 100]).ljust(8 * 8 * 4, b"\0")


@pytest.mark.parametrize("flags", STACKS.values())
def test_a_range_replays_as_the_whole_run_does(workshop, run, flags):
    program = build(workshop, flags)
    whole, part = (dcinspect.open(run(program, file=f"{n}.dctrace", frames=f"{n}:").path) for n in (0, 2))
    assert np.array_equal(part[0].passes[-1].ta, whole[2].passes[-1].ta)


def test_a_shared_raylib_says_that_it_cannot_be_recorded(workshop, run):
    library = workshop.new_path("libtoy.so")
    objects = [workshop.compile(name, "-fPIC") for name in ("toy_core.c", "toy_shapes.c", "stub_gl.c")]
    workshop.tool("gcc", "-shared", *objects, "-o", library)
    done = run(workshop.link(workshop.compile("raylib_game.c"), workshop.compile("dctrace.c"), library))
    assert done.code == 0 and "Link libraylib.a" in done.said


def test_a_raylib_that_is_optimised_into_the_game_says_so_and_still_opens(workshop, run):
    objects = [
        workshop.compile(name, "-O2 -flto -DBATCHER") for name in ("raylib_game.c", "toy_core.c", "toy_shapes.c")
    ]
    done = run(workshop.link(*objects, workshop.compile("dctrace.c"), workshop.compile("stub_gl.c"), "-O2", "-flto"))
    capture = dcinspect.open(done.path)
    square = capture[1].pick(120, 120)
    assert square.call.helper == "DrawRectangle" or "-fno-lto" in done.said
    assert any("-fno-lto" in note for note in capture.trace.info.notes)


def test_a_raylib_that_is_partly_bypassed_says_so(workshop, run):
    objects = [workshop.compile(name, "-O2 -flto -DBATCHER") for name in ("raylib_game.c", "toy_core.c")]
    objects += [workshop.compile(name) for name in ("toy_shapes.c", "dctrace.c", "stub_gl.c")]
    done = run(workshop.link(*objects, "-O2", "-flto"))
    assert "-fno-lto" in done.said and any("-fno-lto" in note for note in done.trace().info.notes)


def test_optimising_only_the_game_records_everything_with_no_warning(workshop, run, frames_of):
    objects = [workshop.compile(name, "-O2 -flto") for name in ("raylib_game.c", "dctrace.c")]
    objects += [workshop.compile(name) for name in ("toy_core.c", "toy_shapes.c", "stub_gl.c")]
    done = run(workshop.link(*objects, "-O2", "-flto"))
    assert "-fno-lto" not in done.said + "".join(done.trace().info.notes)
    assert frames_of(done.trace()) == frames_of(run(build(workshop), file="plain.dctrace").trace())
