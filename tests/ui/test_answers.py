"""The Pixel, Findings and Cost panes."""

import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest

from dcinspect.core import gl
from dcinspect.core.analysis.cost_table import user_costs, user_costs_path
from dcinspect.ui import survey, theme
from dcinspect.ui.panes import cost, findings
from tests.support.programs import BLUE, GREEN, RED, Program


def opened(new_user, program, path, **fixes):
    program.capture(**fixes).save(path / "program.dccap")
    user = new_user()
    user.open(path / "program.dccap")
    return user


def choose(user, chooser, index):
    chooser.setFocus()
    while chooser.currentIndex() != index:
        user.press("Down" if chooser.currentIndex() < index else "Up")


def click_tab(user, tabs, index):
    user.click(tabs.tabBar(), tabs.tabBar().tabRect(index).center())


def test_a_pixels_fragments_are_listed_in_order_and_a_row_selects_its_primitive(new_user, tmp_path):
    program = Program().glEnable(gl.DEPTH_TEST).glDepthFunc(gl.LEQUAL).blend()
    program.push("Glass").quad(color=(*RED[:3], 128), z=0.5).pop().glDisable(gl.BLEND)
    program.push("Wall").quad(color=BLUE).pop().push("Behind").quad(color=GREEN, z=-0.5).pop()
    user = opened(new_user, program.swap(), tmp_path)
    assert "Click the picture" in user.pane("Pixel").message
    user.click_pixel((20, 40))
    pane, image = user.pane("Pixel"), user.model.shown.image
    assert [row[:3] for row in user.rows(pane.table)] == [
        ["", "Background", "covered"],
        ["OP", "Wall", "drawn"],
        ["OP", "Behind", "failed depth"],
        ["TR", "Glass", "drawn"],
    ]
    x, y = user.model.pixel
    assert pane.table.texts(3)[3] == bytes(image[y, x]).hex().upper()
    assert "SRC_ALPHA + tile" in pane.details.toPlainText()
    user.click_row(pane.table, 2)
    assert (user.model.shown.primitive.call.helper, user.model.pixel) == ("Behind", (x, y))
    assert "fails GEQUAL" in pane.details.toPlainText() and "Lost to\nWall" in pane.details.toPlainText()
    user.click_row(pane.table, 0)
    assert user.model.shown.primitive is None and pane.table.currentIndex().row() == 0


def test_the_pixels_history_follows_the_frame_and_the_switches(user, game):
    user.click_pixel(game.LEAF_HOLE)
    pane = user.pane("Pixel")
    assert user.rows(pane.table)[-1][1:] == ["DrawLeaf", "failed alpha", "283CC8"]
    user.model.set_fix("pt_blend", False)
    user.wait()
    assert user.rows(pane.table)[-1][3] == "FE00FE"


def test_a_finding_outlines_its_pixels_and_its_fix_opens_compare(user, game):
    user.model.set_fix("pt_blend", False)
    pane = user.pane("Findings")
    assert user.rows(pane.table)[0][:2] == ["error", "pt-opaque-box: DrawLeaf"] and not pane.fix.isEnabled()
    user.click_row(pane.table, 0)
    shown = user.model.shown
    assert shown.primitive.call.helper == "DrawLeaf"
    assert shown.area.sum() == 5000 and shown.area[game.LEAF_HOLE[::-1]] and not shown.area[game.LEAF[::-1]]
    user.click(pane.fix)
    compare = user.window.panes.center.currentWidget().pane
    assert user.model.capture.switches["pt_blend"] and compare.comparison.changed_pixels == 5000
    assert user.model.shown.area is None and "error" not in [row[0] for row in user.rows(pane.table)]


def with_errors_in(frames, count=12):
    program = Program()
    for number in range(count):
        program.quad().immediate(gl.TRIANGLES, [(0, 0), (0, 90), (90, 90), (9, 9)][: 3 + (number in frames)])
        program.glScissor(1, 1, 50, 50).glEnable(gl.SCISSOR_TEST).quad().glDisable(gl.SCISSOR_TEST).swap()
    return program


def test_frames_with_errors_are_marked_and_reached_without_opening_the_pane(new_user, tmp_path):
    user = opened(new_user, with_errors_in({3, 4, 9}), tmp_path)
    assert user.model.survey.error_frames == [3, 4, 9]
    marks = user.window.toolbar.timeline.grab().toImage()
    row = [marks.pixelColor(x, marks.height() - 2).name() for x in range(marks.width())]
    assert row.count(theme.SEVERITY_COLORS["error"]) == 3 * 3
    visited = []
    for key in ("F8", "F8", "F8", "F8", "Shift+F8"):
        user.press(key)
        visited.append(user.model.number)
    assert visited == [3, 4, 9, 3, 9]


def test_the_traces_findings_lead_to_their_frame_and_warnings_come_on_request(new_user, tmp_path):
    user = opened(new_user, with_errors_in({3, 4, 9}), tmp_path)
    pane = user.pane("Findings")
    choose(user, pane.reach, findings.TRACE_ERRORS)
    assert [row[:3] for row in user.rows(pane.table)] == [
        ["error", f"malformed-stream: {call}", "3"] for call in ("glBegin", "glEnd")
    ]
    user.click_row(pane.table, 0)
    assert user.model.number == 3 and user.model.shown.selection is not None
    choose(user, pane.reach, findings.TRACE_ALL)
    assert ["warning", "12"] in [row[0:3:2] for row in user.rows(pane.table) if "scissor-snapped" in row[1]]
    assert pane.current.code == "malformed-stream"


def test_the_search_stops_and_goes_on_and_waits_while_the_user_scrubs(new_user, tmp_path, monkeypatch):
    user = opened(new_user, with_errors_in({11}), tmp_path)
    pane, search = user.pane("Findings"), user.model.survey
    monkeypatch.setattr(survey, "_MOMENT_SECONDS", 0)
    monkeypatch.setattr(survey, "_REST_MS", 60_000)
    search.search_all()
    user.model.go_to(1)
    user.qtbot.waitUntil(lambda: user.window.worker.idle and pane.stop.isVisible())
    assert search.others.reached == 1
    user.click(pane.stop)
    assert "Stopped at frame 1 of 12" in pane.summary.text()
    user.click(pane.stop)
    assert search.others.reached == 12 and not pane.stop.isVisible()


def test_edits_do_not_restart_the_search_but_switches_do(user, game):
    search = user.model.survey.errors
    user.click_pixel(game.WALL)
    user.press("H")
    assert user.model.edits and user.model.survey.errors is search
    user.model.set_fix("pt_blend", False)
    user.wait()
    assert user.model.survey.error_frames == list(range(12))


def test_cost_is_labelled_as_an_estimate_and_a_row_selects_its_triangles(user):
    pane, estimate = user.pane("Cost"), user.model.shown.frame.cost
    assert [(bar.name, bar.value) for bar in pane.chart.bars] == [
        ("SH4 (estimate)", estimate.sh4_ms),
        ("PowerVR2 (estimate)", estimate.pvr_ms),
        ("A frame at 60 Hz", pytest.approx(16.67, abs=0.01)),
    ]
    user.click_row(pane.sites, [row[0] for row in user.rows(pane.sites)].index("DrawSprite at src/game.c:20"))
    assert user.model.shown.primitive.call.helper == "DrawSprite" and len(user.model.shown.outline) == 1 + 4
    click_tab(user, pane.tabs, cost.REASONS)
    user.click_row(pane.reasons, [row[0] for row in user.rows(pane.reasons)].index("texture"))
    assert user.model.shown.primitive.flush.reason == "texture"


def test_the_tile_map_names_the_slowest_tile_and_picks_like_the_picture(user, game):
    pane = user.pane("Cost")
    click_tab(user, pane.tabs, cost.TILES)
    clocks = user.model.shown.frame.cost.passes[0].tile_clocks
    row, column = np.unravel_index(clocks.argmax(), clocks.shape)
    assert f"Slowest: tile ({column}, {row}), {clocks.max() / 100:.0f} µs" in pane.tiles.key.toPlainText()
    user.click(pane.tiles.view, pane.tiles.view.to_view().map(QPointF(*game.PANEL)).toPoint())
    assert user.model.shown.primitive.call.helper == "DrawPanel"


def test_an_override_changes_the_estimate_and_keeps_the_users_own_lines(user):
    user_costs_path().parent.mkdir(parents=True, exist_ok=True)
    user_costs_path().write_text("[sh4]\nbind = 1.0  # measured on Tuesday\n")
    pane, frame = user.pane("Cost"), user.model.shown.frame
    click_tab(user, pane.tabs, cost.COEFFICIENTS)
    table = pane.coefficients

    def enter(text):
        table.value.clear()
        QTest.keyClicks(table.value, text)
        QTest.keyClick(table.value, Qt.Key.Key_Return)
        user.wait()

    user.click_row(table.table, 0)
    enter("108")
    assert pane.chart.bars[0].value == pytest.approx(frame.cost.sh4_ms + 0.1 * len(frame.submissions))
    assert table.table.texts(0)[2:] == ["108", "Your costs file"] and "Tuesday" in user_costs_path().read_text()
    enter("-1")
    assert "positive number" in user.messages()[0] and user_costs().sh4.submission == 108
    user.click(table.reset)
    assert pane.chart.bars[0].value == frame.cost.sh4_ms


def test_a_broken_costs_file_is_named_and_the_switches_still_work(user):
    user_costs_path().parent.mkdir(parents=True, exist_ok=True)
    user_costs_path().write_text("[sh4")
    user.press("Right")
    assert "costs.toml" in user.pane("Cost").message and "costs.toml" in user.pane("Findings").message
    assert "5,000 pixels changed" in user.pane("Fixes").rows["pt_blend"].effect.text()
