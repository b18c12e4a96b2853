"""Single rules of the console, with the values that it gives."""

import numpy as np
import pytest

from dcinspect.core.pvr2 import header as h
from dcinspect.core.pvr2.fog import fog_amount
from dcinspect.core.pvr2.history import BACKGROUND, Outcome
from dcinspect.core.pvr2.registers import Registers
from dcinspect.core.pvr2.scene import RenderOptions
from dcinspect.core.pvr2.statistics import Shading
from dcinspect.core.pvr2.timing import Coefficients, estimate
from tests.pvr2.scenes import BY_ALPHA, END_OF_LIST, polygon, quad, scene_of, strip, user_clip

RED, GREEN, BLUE = 0xFFFF0000, 0xFF00FF00, 0xFF0000FF
TEXTURED = {"textured": 1, "format": h.ARGB4444, "shading": h.MODULATE_ALPHA}


def square(z=1.0, color=0xFFFFFFFF):
    return quad(0, 0, 16, 16, z, color)


def pixel(scene):
    return tuple(scene.render().image[2, 4])


def test_an_empty_scene_is_its_background():
    scene = scene_of(bg_color=0x102030)
    assert (scene.render().image == (16, 32, 48)).all()
    assert [fragment.color for fragment in scene.history(0, 0)] == [(16, 32, 48, 255)]
    assert estimate(scene).clocks == 300 * 1177
    assert not scene.statistics.fog.any()


def test_top_and_left_edges_take_ties_and_a_shared_edge_is_drawn_once():
    expected = np.zeros((480, 640), int)
    expected[100:120, 100:120] = 1
    assert np.array_equal(scene_of(polygon(), quad(100.5, 100.5, 120.5, 120.5)).statistics.overdraw, expected)


def test_white_times_white_is_254():
    assert pixel(scene_of(polygon(**TEXTURED), square(), vram=b"\xff" * 128)) == (254, 254, 254)


@pytest.mark.parametrize(
    ("reference", "factors", "color", "depth"),
    [(128, {}, (254, 0, 0), 0.5), (128, BY_ALPHA, (0, 0, 255), 0.5), (0, BY_ALPHA, (254, 0, 0), 1)],
)
def test_a_failed_punch_through_texel_is_blended_with_alpha_0(reference, factors, color, depth):
    parts = polygon(), square(0.5, BLUE), END_OF_LIST, polygon(h.PT, **TEXTURED, **factors), square()
    scene = scene_of(*parts, vram=np.full(64, 0x0F00, np.uint16), pt_alpha_ref=reference)
    assert (pixel(scene), scene.render().depth[2, 4]) == (color, depth)
    assert scene.history(4, 2)[-1].fate == (Outcome.ALPHA if reference else Outcome.DRAWN)
    assert scene.statistics.triangles["failed_alpha"].sum() == (256 if reference else 0)


@pytest.mark.parametrize("layers", [2, 700])
def test_autosort_blends_from_far_to_near(layers):
    rng = np.random.default_rng(layers)
    quads = [quad(0, 0, 31, 31, 1 + n, int(rng.integers(1 << 30))) for n in range(layers)]
    shuffled = [quads[n] for n in np.roll(rng.permutation(layers), 1)] if layers > 2 else quads[::-1]
    in_order = scene_of(polygon(h.TR, **BY_ALPHA), *quads).render().image
    assert np.array_equal(scene_of(polygon(h.TR, **BY_ALPHA), *shuffled, autosort=True).render().image, in_order)
    assert not np.array_equal(scene_of(polygon(h.TR, **BY_ALPHA), *shuffled).render().image, in_order)


def test_a_clear_fragment_is_not_picked():
    scene = scene_of(polygon(h.TR, **BY_ALPHA), square(color=RED), square(color=0x00FFFFFF))
    assert scene.render().ids[2, 4] == 0


def test_history_names_why_each_fragment_lost():
    parts = [user_clip(5, 5, 5, 5), polygon(), square(1), square(4, RED), square(2)]
    parts += [polygon(cull=h.CULL_POSITIVE), square(8), polygon(user_clip=h.CLIP_INSIDE), square(8)]
    assert [(f.triangle, f.fate, f.covered_by) for f in scene_of(*parts).history(4, 2)] == [
        (BACKGROUND, Outcome.COVERED, 2),
        (0, Outcome.COVERED, 2),
        (2, Outcome.DRAWN, None),
        (4, Outcome.DEPTH, 2),
        (6, Outcome.CULLED, None),
        (8, Outcome.USER_CLIP, None),
    ]


def test_options_leave_out_lists_strips_and_later_records():
    scene = scene_of(polygon(), square(1, RED), square(2, GREEN), END_OF_LIST, polygon(h.TR), square(4, BLUE))
    choices = RenderOptions(lists=[h.OP]), RenderOptions(hidden=np.array([0, 1, 1], bool)), RenderOptions(limit=2)
    assert [scene.render(options).ids[2, 4] for options in choices] == [2, 0, -1]


def test_table_fog_reads_between_entries():
    table = (255 - 2 * np.arange(128)) << 8 | np.maximum(253 - 2 * np.arange(128), 0)
    registers = {"fog_density": 0x8003, "fog_table": table.astype(np.uint16), "fog_color": 0xFF0000}
    assert fog_amount([0, 1 / 8, 1 / 4, 1.03125 / 4, 1e9], Registers(**registers)).tolist() == [255, 255, 223, 222, 0]
    scene = scene_of(polygon(fog=h.FOG_TABLE), square(1 / 4, BLUE), **registers)
    assert (pixel(scene), scene.statistics.fog[2, 4], scene.statistics.fog[40, 40]) == ((222, 0, 32), 223, 0)


def test_the_second_trilinear_pass_alone_is_black_when_magnified():
    header = polygon(**TEXTURED, mipmapped=1, filter=h.TRILINEAR_B)
    assert pixel(scene_of(header, square(), vram=b"\xff" * 176, bg_color=BLUE)) == (0, 0, 0)


def test_fsaa_averages_a_scene_twice_as_wide():
    image = scene_of(polygon(), quad(1201, 0, 1280, 8), fsaa=True).render().image
    assert image[0, 599:602, 0].tolist() == [0, 127, 255]


@pytest.mark.parametrize(("far", "drawn"), [(np.nan, False), (np.inf, False), (1e9, True)])
def test_a_vertex_that_is_not_finite_draws_nothing(far, drawn):
    scene = scene_of(polygon(), strip([(0, 0, 1), (far, 0, 1), (0, far, 1)]))
    assert (scene.render().ids[400, 600] == 0) == drawn


def test_the_estimate_follows_the_work_and_its_coefficients():
    parts = polygon(h.TR, **TEXTURED, filter=h.BILINEAR), quad(0, 0, 32, 32) * 3, polygon(cull=3), quad(1, 1, 9, 9)
    scene = scene_of(*parts)
    counts = scene.statistics.tiles[2, 0, 0]
    assert (counts["triangles"], counts["culled"], counts["shaded"][Shading.BILINEAR]) == (8, 2, 3072)
    assert estimate(scene).tile_clocks[0, 0] == pytest.approx(1177 + 3072 * 1.11 + 6 * 48 + 3 * 63 * 4)
    assert estimate(scene, Coefficients(bilinear_pixel=2.11)).clocks == pytest.approx(estimate(scene).clocks + 3072)


def test_later_pictures_leave_a_kept_view_of_an_earlier_one_alone():
    picture = scene_of(polygon(), square(color=RED)).render()
    row, ids = picture.image[2][:8], picture.ids[2:][0]
    del picture
    later = [scene_of(bg_color=BLUE).render() for _ in range(4)]
    assert (row == (255, 0, 0)).all()
    assert ids[4] == 0
    assert all(picture.image[2, 4, 2] == 255 for picture in later)
