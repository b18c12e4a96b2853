"""A window on a small game of our own, and a user to drive it."""

import gc
import threading
from pathlib import Path

import pytest
from PySide6.QtCore import QCoreApplication, QEvent, QPointF, Qt, QTimer
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMessageBox

from dcinspect.core import gl
from dcinspect.core.trace.builder import TraceBuilder
from dcinspect.core.trace.call_log_writer import write_call_log
from dcinspect.core.trace.trace import Site, TraceInfo
from dcinspect.ui import survey
from dcinspect.ui.panes import fixes
from dcinspect.ui.panes.base import Pane
from dcinspect.ui.source import Source
from dcinspect.ui.window import Window

COLD_COMPILE_MS = 600_000


class Game(TraceBuilder):
    """Each frame has an opaque wall, a punch-through leaf, two sprites that move right, and a panel over them."""

    WALL, LEAF, LEAF_HOLE, SPRITE, PANEL, NOTHING = (60, 300), (110, 60), (190, 60), (330, 250), (500, 420), (630, 10)
    """Pixels that show each of them in any of the first frames."""
    SOURCE = "\n".join(f"    line_{number}();" for number in range(1, 60))

    def __init__(self):
        super().__init__()
        self.call("glKosInit")
        self.call("glBlendFunc", gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA)
        self.call("glAlphaFunc", gl.GREATER, 0.5)
        self.call("rlMatrixMode", gl.PROJECTION)
        self.call("rlOrtho", 0, 640, 480, 0, -1, 1)
        self.call("rlMatrixMode", gl.MODELVIEW)
        self.texture(1, (bytes((0, 255, 0, 255)) * 4 + bytes((255, 0, 255, 0)) * 4) * 8)
        self.texture(2, bytes((255, 255, 255, 255)) * 64)

    def texture(self, number, pixels, size=8):
        self.call("glGenTextures", 1, [number])
        self.call("glBindTexture", gl.TEXTURE_2D, number)
        self.call(
            "glTexImage2D", gl.TEXTURE_2D, 0, gl.RGBA, size, size, 0, gl.RGBA, gl.UNSIGNED_BYTE, self.blob(pixels)
        )

    def quad(self, helper, box, texture=0, color=(255, 255, 255, 255), line=0):
        left, top, right, bottom = box
        site = self.site(Site("src/game.c", line, "draw")) if line else 0
        self.call("push", helper, site=site)
        self.call("rlSetTexture", texture, site=site)
        self.call("rlBegin", gl.QUADS, site=site)
        self.call("rlColor4ub", *color, site=site)
        for x, y, u, v in ((left, top, 0, 0), (left, bottom, 0, 1), (right, bottom, 1, 1), (right, top, 1, 0)):
            self.call("rlTexCoord2f", u, v, site=site)
            self.call("rlVertex2f", x, y, site=site)
        self.call("rlEnd", site=site)
        self.call("rlSetTexture", 0, site=site)
        self.call("pop", site=site)

    def end_frame(self):
        self.call("rlDrawRenderBatchActive")
        self.call("glKosSwapBuffers")

    def frames(self, count, panel="DrawPanel"):
        for number in range(count):
            self.call("rlDisableColorBlend")
            self.quad("DrawWall", (20, 20, 240, 400), color=(40, 60, 200, 255))
            self.call("rlDrawRenderBatchActive")
            self.call("glEnable", gl.ALPHA_TEST)
            self.call("rlTranslatef", 0, 0, 0.5)
            self.quad("DrawLeaf", (100, 40, 200, 140), texture=1)
            self.call("rlEnableColorBlend")
            self.call("glDisable", gl.ALPHA_TEST)
            self.call("rlLoadIdentity")
            for sprite in range(2):
                left = 300 + number + 100 * sprite
                self.quad("DrawSprite", (left, 200, left + 60, 300), texture=2, color=(255, 0, 0, 255), line=20)
            self.quad(panel, (400, 380, 620, 460), texture=1, line=40)
            self.end_frame()
        return self

    def save(self, path, **info):
        write_call_log(self.finish(TraceInfo(sources={"src/game.c": self.SOURCE}, **info)), path)
        return path


class User:
    """Drives a window with real clicks and keys, and waits for it to settle after each."""

    def __init__(self, qtbot):
        self.qtbot, self.window = qtbot, Window()
        self.model = self.window.model
        self.crashes, self.left = [], False
        self.window.worker.crashed.connect(self.crashes.append)
        self.window.show()
        self.window.activateWindow()
        qtbot.waitUntil(self.window.isActiveWindow)

    def wait(self):
        QApplication.processEvents()
        self.qtbot.waitUntil(lambda: self.window.idle, timeout=COLD_COMPILE_MS)
        QApplication.processEvents()

    def open(self, path, **how):
        self.window.document.open(Source(Path(path), **how))
        self.wait()

    def pane(self, title):
        pane = self.window.panes.show(title)
        self.wait()
        return pane

    def press(self, keys):
        """Such as "Ctrl+S". They go to the widget that has the focus."""
        if not self.window.isActiveWindow() and QApplication.activeModalWidget() is None:
            self.window.activateWindow()
            self.qtbot.waitUntil(self.window.isActiveWindow)
        key = QKeySequence(keys)[0]
        QTest.keyClick(QApplication.focusWidget() or self.window, key.key(), key.keyboardModifiers())
        self.wait()

    def click(self, widget, point=None):
        QTest.mouseClick(widget, Qt.MouseButton.LeftButton, pos=point or widget.rect().center())
        self.wait()

    def click_pixel(self, pixel):
        view = self.pane("Frame").view
        self.click(view, view.to_view().map(QPointF(*pixel) + QPointF(0.5, 0.5)).toPoint())

    def click_row(self, table, row):
        table.scrollTo(table.model().index(row, 0))
        self.click(table.viewport(), table.visualRect(table.model().index(row, 1)).center())

    def rows(self, table):
        return [table.texts(row) for row in range(table.model().rowCount())]

    def answer(self, button):
        """Click a button, by its text, in the next message box that waits for an answer."""

        def look():
            box = QApplication.activeModalWidget()
            if not isinstance(box, QMessageBox):
                return
            timer.stop()
            self.asked = box.text()
            next(each for each in box.buttons() if button in each.text().replace("&", "")).click()

        timer = QTimer(self.window, interval=5)
        timer.timeout.connect(look)
        timer.start()

    def messages(self):
        """Close the message boxes that are open, and return their texts."""
        boxes = [box for box in self.window.findChildren(QMessageBox) if box.isVisible()]
        texts = [box.text() for box in boxes]
        for box in boxes:
            box.reject()
        return texts

    def leave(self):
        """Fail if the window met a fault of its own, or leaves a thread or a timer running."""
        if self.left:
            return
        self.left = True
        self.messages()
        self.window.shut_down()
        self.window.hide()
        QApplication.processEvents()
        timers = [timer for timer in self.window.findChildren(QTimer) if timer.isActive()]
        self.window.deleteLater()
        QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        if self.crashes:
            raise self.crashes[0]
        assert not timers


@pytest.fixture
def new_user(qtbot, monkeypatch):
    """Makes users, each with an empty window of their own. They share the test's settings."""
    users = []
    monkeypatch.setattr(Pane, "pause_ms", 20)
    monkeypatch.setattr(fixes, "_REST_MS", 20)
    monkeypatch.setattr(survey, "_REST_MS", 20)

    def make():
        users[:] = [*(user for user in users if not user.left), User(qtbot)]
        return users[-1]

    yield make
    try:
        for user in users:
            user.leave()
    finally:
        for user in users:
            user.window.worker.stop()
        users.clear()
        gc.collect()
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("dcinspect-ui")]


@pytest.fixture
def game():
    """The class, for its pixels and for making other traces."""
    return Game


@pytest.fixture
def game_file(tmp_path):
    return Game().frames(12).save(tmp_path / "game.jsonl")


@pytest.fixture
def user(new_user, game_file):
    """A user who has opened the game."""
    user = new_user()
    user.open(game_file)
    return user
