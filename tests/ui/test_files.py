import threading
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QMimeData, QPoint, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication

from dcinspect.core.annotations import Edit
from dcinspect.core.opening import open_capture
from dcinspect.ui import dialogs
from dcinspect.ui.source import Source

SCRIPT = """from raylib import *
open(__file__ + ".ran", "w").close()
InitWindow(640, 480, "test")
SetFrameCount({frames})
while not WindowShouldClose():
    BeginDrawing()
    DrawRectangle(0, 0, 50, 50, {color})
    EndDrawing()
"""


@pytest.fixture
def save_as(monkeypatch, tmp_path):
    """Answers the dialog that asks where to save."""
    monkeypatch.setattr(dialogs, "ask_save_path", lambda *_: tmp_path / "saved.dccap")
    return tmp_path / "saved.dccap"


def test_bad_input_gives_a_message_and_leaves_the_capture_open(user, tmp_path):
    bad = tmp_path / "<b>bad.jsonl"
    bad.write_text('{"format":"dcinspect-calls","version":1,"width":640,"height":480}\n["glNope"]\n')
    capture = user.model.capture
    user.open(bad)
    (message,) = user.messages()
    assert all(part in message for part in ("<b>bad.jsonl", "line 2", "glNope"))
    assert user.model.shown.frame.capture is capture


def test_cancel_stops_an_open_and_leaves_the_capture_open(user, qtbot, monkeypatch, game_file):
    def endless(source, progress):
        while not threading.Event().wait(0.005):
            progress(1, 4)

    monkeypatch.setattr(Source, "load", endless)
    capture, status = user.model.capture, user.window.status
    user.window.document.open(Source(game_file))
    qtbot.waitUntil(status.busy.isVisible)
    assert (status.task.text(), status.bar.value()) == ("Opening game.jsonl", 250)
    user.click(status.cancel)
    assert (user.model.capture, user.messages()) == (capture, [])


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_dropped_file_opens_and_is_listed_as_recent(new_user, game_file):
    user, data = new_user(), QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(game_file))])
    for kind in (QDragEnterEvent, QDropEvent):
        how = (Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier)
        QApplication.sendEvent(user.window, kind(QPoint(600, 300), *how))
    user.wait()
    assert (user.model.frame_count, user.model.settings.recent_files()) == (12, [game_file])


def test_closing_with_unsaved_notes_asks_and_can_be_cancelled(user):
    user.press("Ctrl+B")
    user.answer("Cancel")
    user.press("Ctrl+Q")
    assert user.window.isVisible()
    assert "game.jsonl" in user.asked


def test_closing_saves_the_notes_first_when_asked_to(user, qtbot, save_as):
    user.model.set_note(3, "keep me")
    user.answer("Save")
    user.window.close()
    qtbot.waitUntil(user.window.isHidden)
    assert open_capture(save_as).annotations.notes == {3: "keep me"}


def test_a_failed_save_keeps_the_window_and_the_notes(user, monkeypatch, tmp_path):
    monkeypatch.setattr(dialogs, "ask_save_path", lambda *_: tmp_path / "no folder" / "saved.dccap")
    user.model.set_note(3, "keep me")
    user.answer("Save")
    user.window.close()
    user.wait()
    assert "cannot write" in user.messages()[0]
    assert user.window.isVisible() and user.window.document.unsaved


def test_closing_waits_for_a_save(user, qtbot, save_as):
    user.window.document.save()
    user.window.close()
    qtbot.waitUntil(user.window.isHidden)
    assert len(open_capture(save_as)) == 12


def test_saving_over_the_open_capture_keeps_it_readable(user, new_user, save_as):
    user.press("Ctrl+S")
    user = new_user()
    user.open(save_as)
    user.press("Ctrl+B")
    user.press("Ctrl+S")
    user.press("End")
    assert (user.model.shown.frame.number, open_capture(save_as).annotations.bookmarks) == (11, {0})
    assert not user.window.document.unsaved


def test_opening_another_file_asks_about_unsaved_notes(user, game, tmp_path):
    other = game().frames(2).save(tmp_path / "other.jsonl")
    user.model.set_note(0, "mine")
    user.answer("Cancel")
    user.open(other)
    assert user.model.notes == {0: "mine"}
    user.answer("Discard")
    user.open(other)
    assert (user.model.frame_count, user.model.notes) == (2, {})


def test_unsaved_notes_come_back_after_a_crash_but_not_once_discarded(user, new_user, qtbot, game_file):
    user.model.set_note(5, "é <b>")
    user.wait()
    second = new_user()
    second.open(game_file)
    assert (second.model.notes, second.window.document.unsaved) == ({5: "é <b>"}, True)
    assert "notes" in second.window.notices.texts
    second.answer("Discard")
    second.window.close()
    qtbot.waitUntil(second.window.isHidden)
    third = new_user()
    third.open(game_file)
    assert third.model.notes == {}


def test_a_range_is_saved_as_a_copy(user, monkeypatch, save_as):
    monkeypatch.setattr(dialogs, "ask_range", lambda *_: range(4, 7))
    user.model.set_note(5, "here")
    user.window.menus.actions["save_range"].trigger()
    user.wait()
    saved = open_capture(save_as)
    assert (len(saved), saved.annotations.notes) == (3, {1: "here"})
    assert np.array_equal(saved[0].passes[-1].image, user.model.capture[4].passes[-1].image)
    assert user.window.document.unsaved


def test_the_picture_is_saved_as_it_is_shown(user, monkeypatch, tmp_path):
    monkeypatch.setattr(dialogs, "ask_save_path", lambda *_: tmp_path / "frame.png")
    user.window.menus.actions["save_picture"].trigger()
    user.wait()
    assert np.array_equal(Image.open(tmp_path / "frame.png"), user.model.shown.image)


def test_a_script_runs_only_with_consent(user, tmp_path):
    script = tmp_path / "scene.py"
    script.write_text(SCRIPT.format(frames=3, color="RED"))
    user.answer("Cancel")
    user.open(script)
    assert not (tmp_path / "scene.py.ran").exists()
    user.answer("Run")
    user.open(script)
    assert user.model.frame_count == 3


def test_a_saved_script_reloads_keeping_the_frame_and_the_notes(new_user, qtbot, tmp_path, save_as):
    script, user = tmp_path / "scene.py", new_user()
    script.write_text(SCRIPT.format(frames=5, color="RED"))
    user.open(script, trusted=True, frame=2)
    user.model.set_note(4, "past the end")
    script.write_text("oops(")
    qtbot.waitUntil(lambda: "line 1" in user.window.notices.texts.get("reload", ""), timeout=60_000)
    script.write_text(SCRIPT.format(frames=4, color="WHITE"))
    qtbot.waitUntil(lambda: user.model.frame_count == 4, timeout=60_000)
    user.press("Ctrl+S")
    assert (user.model.number, user.model.shown.image[9, 9].min() > 250) == (2, True)
    assert "reload" not in user.window.notices.texts
    assert open_capture(save_as).annotations.notes == {3: "(frame 4) past the end"}


def test_edits_are_named_count_as_unsaved_and_are_saved(user, save_as):
    edit = Edit(0, 0, 10_000, "hide")
    user.model.set_edits(edit)
    assert user.window.document.unsaved and "1 edit" in user.window.toolbar.remark.text()
    user.press("Ctrl+S")
    assert (open_capture(save_as).annotations.edits, user.window.document.unsaved) == ((edit,), False)


def test_a_growing_recording_is_followed_at_its_end(new_user, qtbot, tmp_path):
    whole = Path(__file__).parent.parent / "recorder" / "data" / "version1.dctrace"
    data, frames, growing = whole.read_bytes(), len(open_capture(whole)), tmp_path / "live.dctrace"
    for size in range(len(data), 0, -64):
        growing.write_bytes(data[:size])
        if len(open_capture(growing)) < frames:
            break
    user = new_user()
    user.open(growing, frame=-1)
    assert user.model.frame_count < frames
    with growing.open("ab") as file:
        file.write(data[size:])
    qtbot.waitUntil(lambda: user.model.shown.frame.number == frames - 1, timeout=30_000)
    user.pane("Counters")
    assert len(user.model.counters["calls"]) == frames
