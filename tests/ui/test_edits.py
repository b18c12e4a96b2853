"""Hiding, soloing and editing draws in the window."""

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QInputDialog

import dcinspect
from dcinspect.core.pvr2 import header
from dcinspect.ui import dialogs
from tests.support.programs import Program


def drawn(user):
    render_pass = user.model.shown.render_pass
    return [render_pass.frame.call(call).helper for call in render_pass.strip_calls]


def click_menu(user, text):
    menu = QApplication.activePopupWidget()
    action = next(each for each in menu.actions() if each.text().startswith(text))
    user.click(menu, menu.actionGeometry(action).center())


def click_value(user, name):
    """The link after a field's name in the Primitive pane."""
    view = user.pane("Primitive").view
    cursor = view.document().find(name, view.document().find("Control word"))
    cursor.setPosition(cursor.position() + 2)
    view.setTextCursor(cursor)
    user.click(view.viewport(), view.cursorRect(cursor).center())


def test_h_hides_the_clicked_draw_and_shows_it_again(user, game):
    before, banner = user.model.shown.image, user.window.edit_banner
    user.click_pixel(game.SPRITE)
    user.press("H")
    assert drawn(user) == ["DrawWall", "DrawLeaf", "DrawSprite", "DrawPanel"]
    assert banner.isVisible() and banner.label.text().startswith("Edited") and user.window.document.unsaved
    assert "hides the selection" in user.pane("Primitive").message
    user.press("H")
    assert np.array_equal(user.model.shown.image, before)
    assert not banner.isVisible() and not user.window.document.unsaved


def test_a_key_straight_after_a_click_means_what_was_clicked(user, game):
    user.click_pixel(game.WALL)
    user.model.pick(*game.PANEL)
    user.press("S")
    assert drawn(user) == ["DrawPanel"]


def test_a_right_click_on_the_picture_offers_solo(user, game):
    view = user.pane("Frame").view
    point = view.to_view().map(QPointF(*game.LEAF)).toPoint()
    QApplication.sendEvent(view, QContextMenuEvent(QContextMenuEvent.Reason.Mouse, point, view.mapToGlobal(point)))
    click_menu(user, "Solo")
    assert drawn(user) == ["DrawLeaf"]


def test_a_row_of_the_lists_hides_all_that_it_stands_for(user):
    lists = user.pane("Lists").outline
    user.click_row(lists, next(n for n, row in enumerate(user.rows(lists)) if row[0].startswith("TR")))
    user.press("H")
    assert drawn(user) == ["DrawWall", "DrawLeaf"]
    user.press("Shift+H")
    assert len(drawn(user)) == 5


def test_outside_any_function_a_draw_is_its_block(new_user, tmp_path):
    program = Program().rlBegin(7)
    for left in (0, 100):
        for x, y in ((0, 0), (0, 90), (90, 90), (90, 0)):
            program.rlVertex2f(left + x, y)
    program.rlEnd().rl_quad(300, 300).swap().capture().save(tmp_path / "bare.dccap")
    user = new_user()
    user.open(tmp_path / "bare.dccap")
    user.click_pixel((140, 40))
    user.press("H")
    assert len(drawn(user)) == 1 and user.model.shown.frame.pick(320, 320)


def test_nothing_selected_makes_no_edit(user):
    user.press("H")
    assert not user.model.edits and "Select something" in user.window.status.summary.text()


def test_a_header_value_is_edited_from_its_menu_and_given_back(user, game):
    user.click_pixel(game.LEAF)
    click_value(user, "src_blend")
    click_menu(user, "ZERO")
    assert user.model.shown.image[game.LEAF[::-1]].tolist() == [0, 0, 0]
    assert "ZERO edited" in user.pane("Primitive").view.toPlainText()
    click_value(user, "src_blend")
    click_menu(user, "ONE")
    assert [(edit.field, edit.value) for edit in user.model.edits] == [("src_blend", header.ONE)]
    click_value(user, "src_blend")
    click_menu(user, "The Game's Value")
    assert not user.model.edits


def test_an_address_is_typed_in_hex_and_checked(user, game):
    user.click_pixel(game.PANEL)
    for text, values in (("0x123", []), ("zz", []), ("0x1000", [0x200])):
        click_value(user, "address")
        click_menu(user, "Another Address")
        dialog = next(each for each in user.window.findChildren(QInputDialog) if each.isVisible())
        dialog.setTextValue(text)
        QTest.keyClick(dialog, Qt.Key.Key_Return)
        user.wait()
        assert [edit.value for edit in user.model.edits] == values


def test_edits_are_listed_undone_redone_and_removed(user, game):
    user.click_pixel(game.WALL)
    user.press("H")
    user.press("Right")
    assert user.window.edit_banner.label.text().startswith("This frame has no edit")
    user.click_pixel(game.PANEL)
    user.press("S")
    pane = user.pane("Edits")
    listed = [["0", "DrawWall", "hidden"], ["1", "DrawPanel at src/game.c:40", "solo"]]
    assert [row[:3] for row in user.rows(pane.table)] == listed
    user.press("Ctrl+Z")
    user.click(pane.undo)
    assert (user.model.edits, user.model.number) == ((), 0) and not pane.undo.isEnabled()
    user.press("Ctrl+Shift+Z")
    user.click(pane.redo)
    assert drawn(user) == ["DrawPanel"]
    user.click_row(pane.table, 0)
    assert user.model.number == 0
    user.press("Del")
    assert [row[:3] for row in user.rows(pane.table)] == listed[1:] and len(drawn(user)) == 5


def test_edits_outlive_a_crash_and_are_saved(user, new_user, game, game_file, tmp_path, monkeypatch):
    user.click_pixel(game.WALL)
    user.press("H")
    edits = user.model.edits
    user.leave()
    again = new_user()
    again.open(game_file)
    assert again.model.edits == edits and "DrawWall" not in drawn(again) and again.window.edit_banner.isVisible()
    monkeypatch.setattr(dialogs, "ask_save_path", lambda *_: tmp_path / "edited.dccap")
    again.press("Ctrl+S")
    assert dcinspect.open(tmp_path / "edited.dccap")[0].pick(*game.WALL) is None and not again.window.document.unsaved


def test_typing_h_in_a_search_hides_nothing(user, game):
    user.click_pixel(game.WALL)
    user.press("Ctrl+F")
    user.press("H")
    assert not user.model.edits
