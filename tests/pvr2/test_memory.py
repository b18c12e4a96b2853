"""The tile accelerator: parsing, and the memory that a scene takes."""

import pytest

from dcinspect.core.pvr2 import header as h
from dcinspect.core.pvr2.history import Outcome
from dcinspect.core.pvr2.memory import measure
from dcinspect.core.pvr2.triangles import Fate
from tests.pvr2.scenes import END_OF_LIST, polygon, quad, scene_of, strip, user_clip

TRIANGLE = strip([(1, 1, 1), (9, 1, 1), (1, 9, 1)])


@pytest.mark.parametrize(
    ("vertices", "textured", "size"), [(2, 0, 0), (3, 0, 60), (4, 1, 108), (8, 0, 140), (9, 0, 200)]
)
def test_strips_are_stored_in_pieces_of_eight_vertices(vertices, textured, size):
    scene = scene_of(polygon(textured=textured), strip([(n, n % 2, 1) for n in range(vertices)]))
    assert measure(scene.ta, scene.registers).parameter_bytes == size


def test_what_is_off_the_grid_or_clipped_costs_nothing():
    scene = scene_of(user_clip(3, 3, 4, 4), polygon(), quad(-9, 0, -1, 9), polygon(user_clip=h.CLIP_INSIDE), TRIANGLE)
    assert (scene.usage.parameter_bytes, scene.usage.user_clip) == (0, (3, 3, 4, 4))
    assert scene.triangles["fate"].tolist() == [Fate.OFF_SCREEN, Fate.OFF_SCREEN, Fate.USER_CLIP]


def test_sixteen_lone_triangles_share_an_entry_but_quads_do_not():
    assert scene_of(polygon(), TRIANGLE * 17).usage.entries.sum() == 2
    assert [scene_of(polygon(), quad(1, 1, 9, 9) * n).usage.overflow_blocks for n in (31, 32, 63)] == [0, 1, 2]


def test_only_the_first_header_after_an_end_of_list_picks_the_list():
    scene = scene_of(polygon(h.TR), TRIANGLE, polygon(h.OP), TRIANGLE, END_OF_LIST, polygon(h.PT), TRIANGLE)
    assert scene.strips["list"].tolist() == [h.TR, h.TR, h.PT]


def test_an_open_strip_ignores_headers_and_ends_of_list():
    scene = scene_of(polygon(), TRIANGLE[:2], END_OF_LIST, polygon(h.TR), TRIANGLE[2:], TRIANGLE)
    assert scene.triangles["records"].tolist() == [[1, 2, 5], [6, 7, 8]]
    assert scene.triangles["header"].tolist() == [0, 0]


def test_vertices_before_any_header_draw_nothing():
    scene = scene_of(TRIANGLE, polygon(), quad(20, 20, 30, 30))
    assert scene.triangles["fate"].tolist() == [Fate.NO_HEADER, Fate.DRAWN, Fate.DRAWN]
    assert (scene.render().ids >= 0).sum() == 100


def test_a_full_vertex_buffer_loses_the_tail():
    scene = scene_of(polygon(), TRIANGLE * 10_922, END_OF_LIST, polygon(h.TR), quad(40, 40, 60, 60))
    assert scene.usage.parameters_overflowed
    assert scene.triangles["fate"][-3:].tolist() == [Fate.DRAWN, Fate.OVERFLOW, Fate.OVERFLOW]
    assert scene.render().ids[45, 42] == -1
    assert scene.history(42, 45)[-1].fate == Outcome.OVERFLOW


def test_tiles_that_are_refused_a_block_lose_the_rest_of_their_list():
    parts = polygon(depth_compare=h.NEVER), quad(0, 0, 639, 479) * 124, polygon(), quad(0, 0, 639, 479)
    scene = scene_of(*parts, overflow_sets=1)
    assert (scene.usage.overflow_blocks, scene.usage.block_limit, scene.usage.overflowed) == (1200, 900, True)
    assert scene.usage.first_lost_record == len(scene.ta) - 2
    assert not scene.render().image.any()
    assert scene_of(*parts, overflow_sets=2).render().image[:479, :639].all()
