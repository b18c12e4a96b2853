import numpy as np
import pytest

import dcinspect
from dcinspect.core import gl
from dcinspect.core.annotations import Edit
from dcinspect.core.errors import Cancelled
from dcinspect.core.replay import checkpoints
from dcinspect.core.replay.prologue import cut_range
from dcinspect.core.trace.call import Call
from tests.support.programs import BLUE, GREEN, RED, Program


def long_game(frames=300):
    program = Program().blend()
    texture = program.texture(RED)
    for number in range(frames):
        if number == 100:
            texture = program.texture(GREEN)
        program.rlLoadIdentity().rlTranslatef(number, 0, 0)
        for row in range(5):
            program.sprite(texture, 0, 60 * row)
        program.swap()
    return program


def test_a_pick_leads_to_the_call_the_batch_and_the_texture():
    primitive = long_game(1).capture()[0].pick(20, 80)
    assert (primitive.list, primitive.call.helper, primitive.call.args) == ("TR", "DrawTexture", (0, 60, 0))
    assert (primitive.flush.reason, primitive.texture.id, len(primitive.vertices)) == ("explicit", 1, 4)


def test_a_selection_names_the_same_primitive_under_other_switches():
    capture = long_game(1).capture()
    primitive = capture[0].pick(20, 80)
    unbatched = capture.with_fixes(batcher=False)[0].find(primitive.selection)
    assert (unbatched.call, unbatched.flush) == (primitive.call, None)


def test_frames_index_like_a_list():
    capture = long_game(3).capture()
    assert (capture[-1].number, [frame.number for frame in capture[1:]]) == (2, [1, 2])
    with pytest.raises(IndexError, match="frames are 0 to 2"):
        capture[3]


def test_a_prologue_holds_only_what_the_range_needs():
    capture = long_game().capture()
    cut = cut_range(capture.trace, range(250, 252), capture.switches)
    prologue = [Call(cut, index).name for index in range(cut.frame_starts[cut.prologue])]
    assert (cut.prologue, prologue.count("glTexImage2D"), prologue.count("rlVertex3f")) == (3, 2, 20)


def test_a_cancelled_count_goes_on_where_it_stopped(monkeypatch):
    monkeypatch.setattr(checkpoints, "_PROGRESS_SECONDS", 0)
    capture, seen = long_game(30).capture(), []

    def stop_at_ten(done, total):
        if done == 10:
            raise Cancelled

    with pytest.raises(Cancelled):
        capture.counters(progress=stop_at_ten)
    assert capture.counters(progress=lambda done, total: seen.append(total))["flushes"].tolist() == [1] * 30
    assert max(seen) == 20


def test_checkpoints_past_their_budget_are_thinned_and_frames_stay_right(monkeypatch):
    monkeypatch.setattr(checkpoints, "_CHECKPOINT_BYTES", 80_000)
    monkeypatch.setattr(checkpoints, "_FIRST_SPACING", 1e-9)
    capture = long_game().capture()
    capture.counters()
    assert len(capture.replay._checkpoints._saved) < 60
    assert capture[201].pick(210, 5).vertices[0].x == pytest.approx(201)


def test_a_target_that_samples_itself_is_rendered_back_through_every_frame():
    program = Program().blend().glBlendFunc(gl.ONE, gl.ONE)
    target = program.target()
    for number in range(40):
        program.sprite(target, 0, 0, width=1024, height=512).rlDrawRenderBatchActive()
        program.quad(16 * number, 0, 8, 8).glKosFlushToTexture(target, 1024, 512).swap()
    assert np.count_nonzero(program.capture()[39].passes[0].image[4, 4::16, 1]) > 20


def three_quads():
    program = Program().quad(color=RED).quad(40, 10, color=GREEN).quad(70, 10, color=BLUE)
    capture = program.swap().capture()
    return capture, capture[0].pick(50, 30).selection.call


def row_of(capture):
    return capture[0].passes[0].image[30, [20, 50, 80]].tolist()


def test_edits_hide_solo_and_move_a_draw_and_are_saved(tmp_path):
    capture, green = three_quads()
    assert row_of(capture.with_edits(Edit(0, green, green, "hide"))) == [[255, 0, 0], [255, 0, 0], [0, 0, 255]]
    assert row_of(capture.with_edits(Edit(0, green, green, "solo"))) == [[0, 0, 0], [0, 255, 0], [0, 255, 0]]
    moved = capture.with_edits(Edit(0, green, green, "header", "list", 2))
    assert (moved[0].pick(80, 30).list, moved[0].pick(20, 30).list) == ("TR", "OP")
    moved.save(tmp_path / "edited.dccap")
    assert row_of(dcinspect.open(tmp_path / "edited.dccap")) == row_of(moved) != row_of(capture)


def test_a_header_edit_reaches_only_its_draw():
    capture, green = three_quads()
    edited = capture.with_edits(Edit(0, green, green, "header", "depth_compare", 0))
    assert row_of(edited) == [[255, 0, 0], [255, 0, 0], [0, 0, 255]]
    with pytest.raises(dcinspect.InputError, match="depth_compare"):
        capture.with_edits(Edit(0, 0, 0, "header", "colour", 0))


def test_a_switch_that_cannot_matter_says_why():
    capture = long_game(1).capture()
    assert capture.why_inapplicable("batcher") is None
    assert "GL_ALPHA_TEST" in capture.why_inapplicable("pt_blend")
    assert "batcher" in capture.with_fixes(batcher=False).why_inapplicable("pretransform")
