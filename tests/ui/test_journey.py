import numpy as np
import pytest
from PySide6.QtCore import QPoint, QTimer
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit


def type_into_the_next_file_dialog(user, path):
    def look():
        dialog = QApplication.activeModalWidget()
        if isinstance(dialog, QFileDialog):
            timer.stop()
            dialog.findChild(QLineEdit).setText(str(path))
            dialog.accept()

    timer = QTimer(user.window, interval=5)
    timer.timeout.connect(look)
    timer.start()


def test_open_step_pick_read_toggle_save_and_reopen(new_user, game, game_file, tmp_path):
    user = new_user()
    type_into_the_next_file_dialog(user, game_file)
    user.press("Ctrl+O")
    for key in ("Right", "Right", "Right", "Left"):
        user.press(key)
    assert user.model.shown.frame.number == user.window.toolbar.number.value() == 2

    user.click_pixel(game.LEAF)
    text = user.pane("Primitive").view.toPlainText()
    assert "DrawLeaf" in text
    assert "state, by rlEnableColorBlend" in text
    assert "src_blend\nSRC_ALPHA" in text

    before = user.model.shown.image
    fixes = user.pane("Fixes")
    fixes.area.ensureWidgetVisible(fixes.rows["pt_blend"])
    user.click(fixes.rows["pt_blend"].box, QPoint(8, 8))
    x, y = game.LEAF_HOLE
    assert before[y, x].tolist() == pytest.approx([40, 60, 200], abs=2)
    assert user.model.shown.image[y, x].tolist() == pytest.approx([255, 0, 255], abs=2)
    assert "src_blend\nONE" in user.pane("Primitive").view.toPlainText()

    type_into_the_next_file_dialog(user, tmp_path / "bug")
    user.press("Ctrl+S")
    assert user.window.windowTitle().startswith("bug.dccap")

    colleague = new_user()
    colleague.open(tmp_path / "bug.dccap")
    assert colleague.model.number == 2
    assert (colleague.model.selection, colleague.model.pixel) == (user.model.selection, user.model.pixel)
    assert colleague.pane("Frame").view.image == user.pane("Frame").view.image
    assert np.array_equal(colleague.model.shown.outline, user.model.shown.outline)
    assert colleague.pane("Primitive").view.toPlainText() == user.pane("Primitive").view.toPlainText()
    assert not colleague.pane("Fixes").rows["pt_blend"].box.isChecked()
