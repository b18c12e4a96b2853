import numpy as np
import pytest

from dcinspect.core import gl
from tests.support.programs import BLUE, GREEN, RED, Program, error_names, event_names


def two_textures():
    program = Program().blend()
    return program, program.texture(RED), program.texture(GREEN)


def test_sprites_of_one_texture_share_a_batch_and_stock_submits_each():
    program, red, _ = two_textures()
    for index in range(20):
        program.sprite(red, 10 * index)
    capture = program.swap().capture()
    fork, stock = capture[0].counters, program.capture("stock")[0].counters
    assert (fork["submit_vertices_calls"], fork["cancelled_unbinds"], fork["batched_vertices"]) == (1, 19, 80)
    assert (stock["submit_vertices_calls"], stock["flushes"]) == (20, 0)
    assert capture.with_fixes(deferred_unbind=False)[0].counters["flush_texture"] == 20


def test_a_flush_keeps_its_reason_call_and_detail():
    program, red, green = two_textures()
    program.sprite(red).sprite(green).rlBegin(gl.TRIANGLES).rlVertex2i(0, 0).rlVertex2i(0, 9).rlVertex2i(9, 0).rlEnd()
    program.rlPushMatrix().rl_quad().rlEnableDepthTest().rl_quad().rlBegin(gl.LINES).rlEnd().rl_quad()
    assert [(flush.reason, flush.call.name, flush.detail) for flush in program.frame().flushes] == [
        ("texture", "rlSetTexture", "texture 1 to 2"),
        ("mode", "rlBegin", "quads to triangles"),
        ("matrix", "rlPushMatrix", "rlPushMatrix"),
        ("state", "rlEnableDepthTest", "rlEnableDepthTest"),
        ("uncaptured", "rlBegin", "lines are not batched"),
        ("explicit", "rlDrawRenderBatchActive", "rlDrawRenderBatchActive"),
    ]


def test_capacity_is_tested_at_rlbegin_and_the_margin_at_each_vertex():
    program = Program()
    for _ in range(1021):
        program.rl_quad()
    program.rlDrawRenderBatchActive().rlBegin(gl.QUADS)
    for index in range(4204):
        program.rlVertex2f(index % 2, index % 3)
    assert [flush.vertex_count for flush in program.rlEnd().frame().flushes] == [4080, 4, 4200, 4]


def untextured_after_a_sprite(program, red, green):
    program.sprite(red).rl_quad(100, 100, color=BLUE)


def unbind_outliving_enable(program, red, green):
    program.sprite(red).rlEnableTexture(green).rl_quad(100, 100)


def direct_bind_behind_the_cache(program, red, green):
    program.sprite(red).rlPushMatrix().glBindTexture(gl.TEXTURE_2D, 0).sprite(red, 100, 100)


@pytest.mark.parametrize("bug", [untextured_after_a_sprite, unbind_outliving_enable, direct_bind_behind_the_cache])
def test_strict_textures_mends_each_wrong_texture(bug):
    program, red, green = two_textures()
    bug(program, red, green)
    fork, stock = program.swap().capture(), program.capture("stock")[0]
    mended = fork.with_fixes(strict_textures=True)[0]
    assert not np.array_equal(fork[0].passes[0].image, stock.passes[0].image)
    assert np.array_equal(mended.passes[0].image, stock.passes[0].image)
    assert (event_names(fork[0]), event_names(mended), event_names(stock)) == (["WRONG_TEXTURE"], [], [])


def test_a_direct_call_moves_waiting_vertices_unless_it_flushes():
    program = Program().rl_quad(10, 10, color=RED).glTranslatef(200, 0, 0).rl_quad(10, 100)
    capture = program.swap().capture()
    assert capture[0].pick(30, 30) is None
    assert [event.call.name for event in capture[0].events] == ["glTranslatef"]
    assert capture.with_fixes(flush_on_direct_gl=True)[0].pick(30, 30).vertices[0].color == RED


def test_a_direct_change_that_is_undone_before_the_flush_is_no_event():
    assert not Program().rl_quad().glEnable(gl.FOG).glDisable(gl.FOG).frame().events


def test_pretransform_keeps_the_picture_in_one_batch():
    program = Program()
    for index in range(5):
        program.rlPushMatrix().rlTranslatef(64 * index, 32, 0).rl_quad().rlPopMatrix()
    capture = program.swap().capture()
    plain, fixed = capture[0], capture.with_fixes(pretransform=True)[0]
    assert (len(plain.flushes), len(fixed.flushes)) == (5, 1)
    assert np.array_equal(plain.passes[0].image, fixed.passes[0].image)


def test_smooth_lines_and_point_mode_are_errors():
    assert error_names(Program().rlEnableSmoothLines().rlEnablePointMode().frame()) == ["INVALID_VALUE"] * 2


@pytest.mark.parametrize(
    ("profile", "size", "complete"), [("fork", 16, True), ("fork", 32, False), ("stock", 16, False)]
)
def test_the_fork_generates_mipmaps_for_square_textures(profile, size, complete):
    program = Program()
    texture = program.texture(size=(size, 16))
    frame = program.rlGenTextureMipmaps(texture, size, 16, 7, [1]).frame(profile)
    assert frame.passes[0].textures[texture].stored.mipmap_complete == complete
    assert not frame.gl_errors
