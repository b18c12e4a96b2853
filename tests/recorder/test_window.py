"""A recording in the window."""

import shutil

import pytest
from PySide6.QtWidgets import QApplication, QMessageBox

from dcinspect.ui import dialogs
from dcinspect.ui.source import Source
from dcinspect.ui.window import Window


@pytest.fixture
def settle(qtbot):
    def wait(window):
        QApplication.processEvents()
        qtbot.waitUntil(lambda: window.idle, timeout=600_000)  # The first run compiles the kernels.

    return wait


@pytest.fixture
def show(settle):
    window = Window()
    window.show()

    def open_file(path):
        window.document.open(Source(path))
        settle(window)
        return window

    yield open_file
    window.shut_down()
    window.hide()
    window.deleteLater()


def test_choosing_the_elf_gives_the_open_recording_its_lines(workshop, run, show, settle, tmp_path, monkeypatch):
    program = shutil.copy(workshop.build("game.c"), tmp_path / "game")
    done = run(program)
    program = program.rename(tmp_path / "kept.bin")
    window = show(done.path)
    window.model.go_to(2)

    def choose(path):
        monkeypatch.setattr(dialogs, "ask_elf_path", lambda *_: path)
        assert window.menus.actions["elf"].isEnabled()
        window.menus.actions["elf"].trigger()
        settle(window)
        return window.model.shown.frame.pick(400, 150).call.source.line

    assert choose(workshop.build("probes.c")) == 0
    [refusal] = window.findChildren(QMessageBox)
    assert "not the build that recorded" in refusal.text()
    refusal.reject()
    assert choose(program) == workshop.line("game.c", "player")
    assert window.model.number == 2 and not any("ELF" in text for text in window.notices.texts.values())
    window.watcher.reload()
    settle(window)
    assert window.model.capture.trace.info.sources and window.watcher.enabled


def test_the_sh4zam_pane_lists_the_programs_symbols(workshop, run, show, settle):
    window = show(run(workshop.build("probes.c"), "misaligned").path)
    pane = window.panes.show("SH4ZAM")
    settle(window)
    assert "shz_xmtrx_load_4x4" in pane.tiers.toPlainText()


def test_without_labels_calls_group_by_the_function_that_made_them(workshop, run, show, settle):
    window = show(run(workshop.build("probes.c"), "both_swaps").path)
    window.model.go_to(1)
    pane = window.panes.show("Calls")
    settle(window)

    def listed():
        settle(window)
        return [pane.outline.texts(row)[0].strip() for row in range(pane.outline.model().rowCount())]

    assert listed() == ["triangle()", "both_swaps()"]
    pane.outline.set_open(0, True)
    assert listed()[1:3] == ["glBegin(GL_TRIANGLES)", "glVertex2f(1, 0)"]
    assert (pane.listing.calls_of(0), pane.listing.node_of(5)) == (range(5), 7)
    pane.search.setText("swap")
    assert listed() == ["both_swaps()", "glKosSwapBuffers()"]

    show(run(workshop.build("game.c"), file="labelled.dctrace").path)
    pane.search.clear()
    assert "world" in listed() and "main()" not in listed()
