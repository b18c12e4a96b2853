import gc

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from dcinspect.core import gl
from dcinspect.core.pvr2.header import TR
from dcinspect.core.pvr2.scene import Picture
from dcinspect.ui.panes import PANES, fixes


def color_at(user, pixel):
    return user.pane("Frame").view.image.pixelColor(*pixel).getRgb()[:3]


def drawn_by(user):
    return user.model.shown.primitive.call.helper


@pytest.mark.parametrize("title", [entry.title for entry in PANES])
def test_a_pane_says_why_it_is_empty_before_a_file_is_open(new_user, title):
    assert "No file is open" in new_user().pane(title).message


def test_frame_picks_outlines_and_reads_out_a_pixel(user, game):
    user.click_pixel(game.SPRITE)
    assert drawn_by(user) == "DrawSprite"
    corners = user.model.shown.outline.reshape(-1, 2)
    assert [corners.min(axis=0).tolist(), corners.max(axis=0).tolist()] == [[300, 200], [360, 300]]
    assert (
        user.pane("Frame")
        .readout.text()
        .startswith(f"330, 250  RGB {color_at(user, game.SPRITE)[0]}   0   0  TR  depth")
    )
    user.click_pixel(game.NOTHING)
    assert "background" in user.pane("Primitive").message


def test_frame_hides_a_list_and_picks_what_is_left(user, game):
    user.click(user.pane("Frame").lists[TR])
    user.click_pixel(game.SPRITE)
    assert (color_at(user, game.SPRITE), user.model.shown.primitive) == ((0, 0, 0), None)


def test_frame_draws_up_to_each_draw_in_turn(user, game):
    user.press("Ctrl+U")
    seen = []
    for _ in range(4):
        user.press("Down")
        seen.append((drawn_by(user), any(color_at(user, game.SPRITE)), any(color_at(user, game.PANEL))))
    assert seen == [
        ("DrawWall", False, False),
        ("DrawLeaf", False, False),
        ("DrawSprite", True, False),
        ("DrawPanel", True, True),
    ]


def test_quick_steps_through_the_draws_add_up(user):
    for _ in range(3):
        user.model.step_draw(1)
    user.wait()
    assert drawn_by(user) == "DrawSprite"


def test_frame_dithers_to_565(user):
    assert len(np.unique(user.model.shown.image[300:304, 60:64].reshape(-1, 3), axis=0)) == 1
    user.press("Ctrl+D")
    assert user.model.shown.image[300, 60].tolist() != [40, 60, 200]


def test_the_keyboard_alone_picks_a_pixel(user):
    user.press("Shift+Down")
    assert (user.model.pixel, drawn_by(user)) == ((320, 241), "DrawSprite")


def test_a_render_to_texture_pass_is_picked_like_the_screen(new_user, game, tmp_path):
    trace = game()
    trace.texture(3, bytes(4 * 1024 * 1024), size=1024)
    trace.quad("DrawInTarget", (0, 0, 100, 400))
    trace.call("rlDrawRenderBatchActive")
    trace.call("glKosFlushToTexture", 3, 1024, 512)
    user = new_user()
    user.open(trace.frames(1).save(tmp_path / "passes.jsonl"))
    user.pane("Frame").passes.setFocus()
    user.press("Up")
    user.click_pixel(game.WALL)
    assert (drawn_by(user), user.model.shown.render_pass.target) == ("DrawInTarget", 3)
    user.press("Down")
    assert (drawn_by(user), user.model.shown.render_pass.target) == ("DrawWall", None)


def test_the_selection_survives_a_frame_change_and_a_switch(user, game):
    user.click_pixel(game.PANEL)
    user.press("Right")
    user.model.set_fix("batcher", False)
    user.wait()
    assert (drawn_by(user), user.model.shown.primitive.flush) == ("DrawPanel", None)


def test_lists_counts_each_list_and_follows_the_selection(user, game):
    outline = user.pane("Lists").outline
    rows = user.rows(outline)
    assert [row for row in rows if row[1]] == [
        ["Screen", "4", "10"],
        ["OP  opaque", "1", "2"],
        ["PT  punch-through", "1", "2"],
        ["TR  translucent", "2", "6"],
    ]
    user.click_row(outline, len(rows) - 1)
    assert drawn_by(user) == "DrawPanel"
    user.click_pixel(game.LEAF)
    assert outline.texts(outline.currentIndex().row())[0] == "0  DrawLeaf, texture 1"
    outline.setFocus()
    user.press("Return")
    user.click_pixel(game.LEAF)
    assert outline.texts(outline.currentIndex().row())[0] == "Strip 1, DrawLeaf"


def test_calls_searches_and_selects_what_a_function_drew(user):
    user.press("Ctrl+F")
    QTest.keyClicks(QApplication.focusWidget(), "drawspr")
    pane = user.pane("Calls")
    assert [row[:2] for row in user.rows(pane.outline)] == [["DrawSprite", ""], ["DrawSprite", ""]]
    user.click_row(pane.outline, 1)
    assert user.model.shown.outline[..., 0].min() == 400
    pane.search.setText("alpha_test")
    user.wait()
    assert [row[0] for row in user.rows(pane.outline)] == ["glEnable(GL_ALPHA_TEST)", "glDisable(GL_ALPHA_TEST)"]
    user.click_row(pane.outline, 0)
    assert "No triangle" in user.pane("Primitive").view.toPlainText()


def test_flushes_lists_batches_filters_by_reason_and_copies_as_text(user):
    pane = user.pane("Flushes")
    assert [row[1:3] for row in user.rows(pane.table)] == [
        ["explicit", "4"],
        ["state", "4"],
        ["texture", "8"],
        ["explicit", "4"],
    ]
    user.click(pane.chart, QPoint(20, 10))
    user.click_row(pane.table, 0)
    assert drawn_by(user) == "DrawSprite"
    user.press("Ctrl+C")
    assert QApplication.clipboard().text() == "#\tReason\tVerts\tCaused by\n2\ttexture\t8\tDrawPanel: 2→1\n"


def test_up_and_down_belong_to_a_table_that_has_the_focus(user):
    table = user.pane("Flushes").table
    user.click_row(table, 0)
    user.press("Down")
    user.press("Right")
    assert (table.currentIndex().row(), user.model.number) == (1, 1)


def test_flushes_lists_submissions_without_the_batcher(user):
    user.model.set_profile("stock")
    rows = user.rows(user.pane("Flushes").table)
    assert [row[1] for row in rows] == ["OP", "PT", "TR", "TR", "TR"]
    assert "dirtied the state" in rows[-1][3]


def test_primitive_shows_the_lines_that_drew_and_flushed(user, game):
    user.click_pixel(game.SPRITE)
    text = user.pane("Primitive").view.toPlainText()
    for expected in ("Drawn at game.c:20 in draw", "line_19();", "Flushed at game.c:40", "line_42();", "Texture 2"):
        assert expected in text


def test_primitive_marks_the_fields_that_differ_from_the_header_before(user, game):
    user.click_pixel(game.PANEL)
    assert "Changed: address\n" in user.pane("Primitive").view.toPlainText()


def test_calls_marks_a_gl_error(new_user, game, tmp_path):
    trace = game()
    trace.call("glEnable", gl.FRONT)
    user = new_user()
    user.open(trace.frames(1).save(tmp_path / "error.jsonl"))
    assert ["glEnable(GL_FRONT)", "⚠ GL error"] in [row[:2] for row in user.rows(user.pane("Calls").outline)]


def test_counters_graphs_every_frame_and_scrubs(user):
    pane = user.pane("Counters")
    pane.items["vertices_transformed"].setCheckState(0, Qt.CheckState.Checked)
    assert pane.graph.listDataItems()[-1].yData.tolist() == [20] * 12
    point = pane.graph.mapFromScene(pane.graph.getViewBox().mapViewToScene(QPointF(7, 5)))
    user.click(pane.graph.viewport(), point)
    assert user.model.shown.frame.number == pane.graph.cursor_line.value() == 7


def test_fixes_gives_each_effect_or_why_there_is_none(user):
    rows = user.pane("Fixes").rows
    assert rows["batcher"].effect.text().startswith("If off: +1 submission, +1 header")
    assert "SH4\xa0+0.0" in rows["batcher"].effect.text() and "ms (est.)" in rows["batcher"].effect.text()
    assert rows["pt_blend"].effect.text() == "If off: 5,000 pixels changed"
    assert (rows["dcmesh"].box.isEnabled(), rows["dcmesh"].effect.text()) == (False, "The trace loads no model.")


def test_fixes_keeps_no_picture_of_the_switches_that_it_tries(user):
    def pictures():
        gc.collect()
        return sum(isinstance(each, Picture) for each in gc.get_objects())

    before = pictures()
    for _ in range(3):
        user.press("Right")
    assert pictures() - before <= 3


def test_fixes_sets_the_free_ram(user):
    user.pane("Fixes").free_ram.setValue(64)
    assert user.model.capture.switches.free_ram == 65536


def test_fixes_waits_to_be_asked_far_into_a_trace(user, monkeypatch):
    monkeypatch.setattr(fixes, "_MOST_CALLS", 100)
    user.press("End")
    pane = user.pane("Fixes")
    assert pane.rows["pt_blend"].effect.text() == "If off: not measured"
    user.click(pane.measure)
    assert "pixels changed" in pane.rows["pt_blend"].effect.text()


def test_notes_are_kept_by_frame_and_lead_back_to_it(user):
    user.press("Right")
    user.press("Ctrl+N")
    QTest.keyClicks(QApplication.focusWidget(), "leaf is wrong")
    user.press("Escape")
    user.press("End")
    user.press("Ctrl+B")
    pane = user.pane("Notes")
    assert user.rows(pane.table) == [["1", "leaf is wrong"], ["11", "★ Bookmark"]]
    user.press("F2")
    assert (user.model.number, pane.editor.toPlainText()) == (1, "leaf is wrong")


def test_a_hidden_pane_does_no_work_and_catches_up_when_shown(user):
    calls = user.pane("Calls")
    user.pane("Lists")
    user.press("Right")
    assert calls.listing.frame.number == 0
    assert user.pane("Calls").listing.frame.number == 1


def test_the_selection_keeps_to_its_function_when_other_calls_come_and_go(new_user, game, tmp_path):
    trace = game()
    for names in (["Text", "Text"], ["Tree", "Text", "Tree", "Text"], ["Tree", "Text"]):
        for place, name in enumerate(names):
            trace.quad(name, (100 * place, 0, 100 * place + 50, 50))
        trace.end_frame()
    user = new_user()
    user.open(trace.save(tmp_path / "changing.jsonl"))
    user.click_pixel((120, 20))
    user.press("Right")
    assert (drawn_by(user), user.model.shown.outline[..., 0].min()) == ("Text", 300)
    assert user.model.annotations.selection == user.model.shown.selection
    user.press("Right")
    assert "not drawn in this frame" in user.pane("Primitive").message
