import pytest
from PIL import Image
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel, QMessageBox

from dcinspect.core.errors import InputError
from dcinspect.ui import app, theme
from dcinspect.ui.actions import ACTIONS
from dcinspect.ui.panes import PANES


def test_no_two_actions_share_a_key():
    keys = [key for action in ACTIONS for key in action.keys]
    assert len(keys) == len(set(keys))


def test_go_to_frame_takes_a_number_and_gives_the_arrows_back(user):
    user.press("Ctrl+G")
    QTest.keyClicks(QApplication.focusWidget(), "7")
    user.press("Return")
    user.press("Right")
    assert user.model.shown.frame.number == 8


def test_the_scrubber_jumps_to_a_click(user):
    timeline = user.window.toolbar.timeline
    user.click(timeline, QPoint(timeline.width() - 2, 10))
    assert user.model.shown.frame.number == 11


def test_space_plays_round_and_pauses(user, qtbot):
    seen = []
    user.model.changed.connect(lambda change: seen.append(user.model.shown.frame.number))
    QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_Space)
    qtbot.waitUntil(lambda: seen != sorted(seen))
    user.press("Space")
    assert not user.window.playback.playing
    assert user.model.shown.frame.number == user.model.number


def test_an_assumed_profile_is_named_until_one_is_chosen(user):
    toolbar = user.window.toolbar
    assert toolbar.remark.text() == "assumed"
    toolbar.profile.setFocus()
    user.press("Down")
    assert (user.model.capture.switches.profile, toolbar.remark.text()) == ("stock", "")


def test_what_the_trace_says_of_itself_is_shown_as_plain_text(new_user, game, tmp_path):
    trace = game().frames(1, panel="<h1>Panel")
    trace.quad("DrawLast", (0, 0, 9, 9))
    user = new_user()
    user.open(trace.save(tmp_path / "cut.jsonl", notes=("<h1>Scaled</h1> to 640x480.",)))
    user.click_pixel(game.PANEL)
    notice = user.window.notices.texts["trace"]
    assert "never finished" in notice and "<h1>Scaled</h1>" in notice
    assert "<h1>Panel" in user.pane("Primitive").view.toPlainText()
    labels = [label for label in user.window.findChildren(QLabel) if "<h1>" in label.text()]
    assert {label.textFormat() for label in labels} == {Qt.TextFormat.PlainText}


def test_the_hint_goes_for_good_after_the_first_pick(user, new_user, game, game_file):
    assert "hint" in user.window.notices.texts
    user.click_pixel(game.WALL)
    later = new_user()
    later.open(game_file)
    assert "hint" not in user.window.notices.texts | later.window.notices.texts


def test_the_layout_and_theme_are_remembered_and_the_layout_resets(user, new_user):
    user.window.menus.actions["rearrange"].trigger()
    user.window.panes.docks["Fixes"].close()
    user.window.menus.actions["dark"].trigger()
    user.window.close()
    theme.apply_theme("light")
    later = new_user()
    assert (later.window.panes.docks["Fixes"].isVisible(), theme.colors()) == (False, theme.DARK)
    later.window.menus.actions["reset_layout"].trigger()
    assert later.window.panes.docks["Fixes"].isVisible()


def test_every_pane_fits_a_small_screen(user):
    for entry in PANES:
        user.pane(entry.title)
    least = user.window.minimumSizeHint()
    assert least.width() <= 1024 and least.height() <= 600


def test_a_fault_shows_details_to_copy_and_the_window_lives_on(user):
    user.model.select(lambda frame: 1 / 0)
    user.wait()
    box = user.window.findChild(QMessageBox, "crash")
    user.click(next(button for button in box.buttons() if button.text() == "Copy Details"))
    assert "ZeroDivisionError" in QApplication.clipboard().text()
    user.crashes.clear()
    user.press("Right")
    assert user.model.shown.frame.number == 1


def test_a_screenshot_has_the_frame_in_it(qapp, game_file, tmp_path):
    assert app.run(game_file, frame=-1, screenshot=tmp_path / "window.png") == 0
    picture = Image.open(tmp_path / "window.png").convert("RGB")
    counts = {color: count for count, color in picture.getcolors(1 << 24)}
    assert picture.size == (1366, 768)
    assert counts[40, 60, 200] > 20_000


def test_a_screenshot_of_bad_input_leaves_no_file(qapp, game_file, tmp_path):
    with pytest.raises(InputError, match="there is no frame 99"):
        app.run(game_file, frame=99, screenshot=tmp_path / "window.png")
    assert not (tmp_path / "window.png").exists()
