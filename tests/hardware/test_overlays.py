import numpy as np
import pytest

from dcinspect.core import gl
from dcinspect.core.analysis.colors import FAULT_COLOR, rgb
from dcinspect.core.analysis.overlays import Subject
from dcinspect.core.analysis.views import VIEWS, OverlayView
from dcinspect.core.pvr2.header import OP
from dcinspect.core.pvr2.scene import RenderOptions
from tests.support.programs import BLUE, RED, Program, random_program

OVERLAYS = [name for name, view in VIEWS.items() if isinstance(view, OverlayView)]


def overlay(name, frame):
    return VIEWS[name].overlay(frame.passes[-1])


def key_at(made, x, y):
    return next(key.text for key in made.keys if (rgb(key.color) == made.image[y, x]).all())


@pytest.fixture(scope="module")
def layers():
    """A far opaque quad, wholly behind a near one, and two translucent batches over part of that."""
    program = Program().glEnable(gl.DEPTH_TEST).quad(120, 120, 40, 40, RED, z=-0.5).quad(100, 100, 200, 200, BLUE)
    program.blend().glDisable(gl.DEPTH_TEST).rl_quad(200, 200, 200, 50, (0, 255, 0, 128)).rlDrawRenderBatchActive()
    return program.rl_quad(200, 230, 200, 50, (255, 0, 0, 128)).frame()


def test_overdraw_counts_what_is_shaded_and_coverage_what_is_hidden_too(layers):
    shaded, covered = overlay("overdraw", layers), overlay("coverage", layers)
    assert [key_at(shaded, *at) for at in ((5, 5), (130, 140), (250, 240))] == ["0", "1", "3"]
    assert [key_at(covered, *at) for at in ((5, 5), (130, 140), (250, 240))] == ["0", "2", "3"]
    assert shaded.read(250, 240) == "3 shaded fragments"


def test_a_hidden_edge_is_drawn_apart_and_picks_its_own_triangle(layers):
    wires = overlay("wireframe", layers)
    assert (key_at(wires, 100, 150), key_at(wires, 120, 140)) == ("in sight", "behind a surface")
    assert layers.passes[0].primitive(wires.ids[140, 120]).vertices[0].color == RED
    assert layers.passes[0].primitive(wires.ids[110, 250]).vertices[0].color == BLUE


def test_groups_get_their_own_colours(layers):
    for name in ("batch", "strip"):
        made = overlay(name, layers)
        assert len({made.image[y, x].tobytes() for x, y in ((5, 5), (110, 250), (350, 210), (350, 260))}) == 4
    batches, headers, lists = (overlay(name, layers) for name in ("batch", "header", "list"))
    assert key_at(batches, 110, 250) == "not batched"
    assert batches.read(350, 210) == "batch 0, ended by explicit"
    assert headers.read(110, 250) != headers.read(350, 210)
    assert [lists.read(*at) for at in ((5, 5), (110, 250), (350, 210))] == ["background", "OP", "TR"]


def test_depth_is_lighter_nearer():
    made = overlay("depth", Program().glEnable(gl.DEPTH_TEST).quad(z=-0.5).quad(100, z=0.5).frame())
    assert key_at(made, 5, 5) == "not written"
    assert made.image[20, 20].sum() < made.image[20, 120].sum()
    assert float(key_at(made, 20, 20)) == pytest.approx(1 / 1.5, abs=0.001)


def test_only_triangles_cut_by_the_near_plane_are_marked():
    program = Program().perspective().immediate(gl.TRIANGLES, [(-1, -0.3, -3), (1, -0.3, -3), (0, -0.3, 0)])
    made = overlay("clipped", program.immediate(gl.TRIANGLES, [(-1, 0, -3), (1, 0, -3), (0, 1, -3)]).frame())
    assert made.caption.startswith("2 triangles")
    assert key_at(made, 320, 290) == "in sight"
    assert len(set(made.image[200, 320])) == 1


def test_the_heat_map_counts_entries_and_marks_tiles_that_overflow(layers):
    assert overlay("tiles", layers).read(130, 130) == "OP 2, PT 0, TR 0; 0 extra blocks"
    program = Program()
    for _ in range(420):
        program.quad(0, 0, 639, 479)
    made = overlay("tiles", program.frame())
    assert made.keys[-1] == (FAULT_COLOR, "overflowed")
    assert made.image[470, 630, 0] > 2 * int(made.image[470, 630, 1])


def test_an_overlay_leaves_out_what_the_picture_does(layers):
    options, screen = RenderOptions(lists=[OP]), layers.passes[0]
    subject = Subject(screen, screen.render(options), options)
    assert key_at(VIEWS["overdraw"].paint(subject), 250, 240) == "1"
    assert (VIEWS["wireframe"].paint(subject).ids[:, 310:] < 0).all()


@pytest.mark.parametrize("name", OVERLAYS)
def test_every_overlay_copes_with_empty_wide_and_careless_scenes(name):
    far = [(-1e30, 5), (1e30, 400), (300, 3e38), (np.nan, 0), (np.inf, 1), (5, 5)]
    frames = (
        Program().frame(),
        Program(fsaa_enabled=True).quad().frame(),
        Program().immediate(gl.TRIANGLES, far).frame(),
    )
    for frame in (*frames, random_program(5).capture()[3]):
        made = overlay(name, frame)
        assert (made.image.shape, made.image.dtype, made.ids.shape) == ((480, 640, 3), np.uint8, (480, 640))
        assert made.caption and made.read(639, 479) and made.read(30, 20)
        assert made.ids.max() < len(frame.passes[-1].scene.triangles)
