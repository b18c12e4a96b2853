"""Passes, Textures, Fog, Budgets and the overlays."""

import random

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtTest import QTest

from dcinspect.core import gl
from dcinspect.core.analysis.colors import FAULT_COLOR
from dcinspect.core.analysis.views import VIEWS
from dcinspect.core.frame.texture import Texture
from dcinspect.ui import dialogs
from dcinspect.ui.widgets.gallery import Gallery
from dcinspect.ui.widgets.image_view import ImageView
from dcinspect.ui.widgets.table import Table
from tests.support.programs import BLUE, GREEN, RED, Program, random_program


@pytest.fixture
def opened(new_user, tmp_path):
    def open_program(program, **fixes):
        program.capture(**fixes).save(tmp_path / "program.dccap")
        user = new_user()
        user.open(tmp_path / "program.dccap")
        return user

    return open_program


def click_in(user, view, x, y):
    user.click(view, view.to_view().map(QPointF(x + 0.5, y + 0.5)).toPoint())


def click_card(user, gallery, row):
    gallery.scrollTo(gallery.model().index(row))
    user.click(gallery.viewport(), gallery.visualRect(gallery.model().index(row)).center())


def click_link(user, report, text):
    cursor = report.document().find(text)
    cursor.setPosition(cursor.selectionStart() + 2)
    report.setTextCursor(cursor)
    user.click(report.viewport(), report.cursorRect(cursor).center())


def choose(user, chooser, text):
    chooser.setFocus()
    for _ in range(chooser.findText(text) - chooser.currentIndex()):
        QTest.keyClick(chooser, Qt.Key.Key_Down)
    user.wait()
    assert chooser.currentText() == text


def composited():
    """Frame 0 renders two squares to a target and draws it at half size. Frame 1 draws it again, and frame 2 not."""
    program = Program()
    target = program.target()
    program.push("DrawRed").quad(0, 0, 200, 200, RED).pop().push("DrawBlue").quad(300, 200, 200, 200, BLUE).pop()
    program.glKosFlushToTexture(target, 1024, 512).glEnable(gl.TEXTURE_2D)
    for _ in range(2):
        program.push("DrawScreen").quad(100, 100, 512, 256).pop().swap()
    return program.swap()


def test_passes_shows_each_scene_and_goes_through_to_what_drew_a_texel(opened):
    user = opened(composited())
    pane = user.pane("Passes")
    assert [pane.gallery.lines(row)[0] for row in range(2)] == ["Pass 0", "Screen"]
    assert pane.gallery.pictures[0, 0].pixelColor(5, 5).getRgb() == RED
    click_in(user, pane.view, 50, 50)
    assert not pane.through.button.isVisible()
    click_in(user, pane.view, 300, 250)
    user.click(pane.through.button)
    shown = user.model.shown
    assert (shown.render_pass.index, shown.primitive.call.helper) == (0, "DrawBlue")
    assert user.model.pixel == pytest.approx((400, 300), abs=4)
    assert pane.gallery.currentIndex().row() == 0
    user.press("Up")
    assert user.model.shown.primitive.call.helper == "DrawRed"


def test_passes_lists_the_draws_that_sample_a_target_and_selects_them(opened):
    user = opened(composited())
    pane = user.pane("Passes")
    click_card(user, pane.gallery, 0)
    assert [row[1] for row in user.rows(pane.draws)] == ["DrawScreen (screen)", "DrawScreen (frame 1)"]
    assert "up to frame 1" in pane.summary.text()
    user.click_row(pane.draws, 1)
    assert (user.model.shown.frame.number, user.model.shown.primitive.call.helper) == (1, "DrawScreen")
    assert pane.gallery.lines(0) == ["Frame 0", "pass 0"]
    click_card(user, pane.gallery, 0)
    assert (user.model.shown.frame.number, user.model.shown.render_pass.index) == (0, 0)


def test_the_frame_pane_goes_through_to_an_earlier_frame(opened):
    user = opened(composited())
    user.press("Right")
    user.click_pixel((150, 150))
    button = user.pane("Frame").through.button
    assert button.text() == "Go through to frame 0, pass 0"
    user.click(button)
    assert (user.model.number, user.model.shown.primitive.call.helper) == (0, "DrawRed")
    assert user.window.toolbar.number.value() == 0


def test_textures_follows_the_selection_the_map_and_the_gallery_and_exports(opened, monkeypatch, tmp_path):
    program, source = Program(), np.random.default_rng(0).integers(0, 256, (64, 64, 4), np.uint8)
    program.texture(GREEN, (256, 256))
    program.texture(source)
    program.glGenerateMipmap(gl.TEXTURE_2D).sprite(2, 100, 100).sprite(1, 300, 100).texture(RED, (12, 12))
    user = opened(program.swap())
    user.click_pixel((120, 120))
    pane = user.pane("Textures")
    assert pane.details.texture.id == 2 and np.array_equal(pane.details.source, source)
    assert "ARGB4444" in pane.report.toPlainText() and "7 levels" in pane.report.toPlainText()
    choose(user, pane.levels, "Level 1: 32\N{MULTIPLICATION SIGN}32")
    choose(user, pane.channels, "Alpha")
    monkeypatch.setattr(dialogs, "ask_save_path", lambda *_: tmp_path / "level.png")
    user.click(pane.export)
    assert np.array_equal(
        np.asarray(Image.open(tmp_path / "level.png"))[..., 0], pane.details.texture.levels()[1][..., 3]
    )

    user.click(pane.map, pane.map.point_of(pane.content.textures[0].address + 60_000))
    assert pane.gallery.currentIndex().row() == 0
    user.click_row(pane.draws, 0)
    assert user.model.shown.primitive.texture.id == 1
    click_card(user, pane.gallery, 2)
    assert "Refused" in pane.report.toPlainText() and not pane.export.isEnabled()


def test_of_a_thousand_textures_only_those_in_view_are_decoded(opened, monkeypatch):
    program, decoded, levels = Program(), set(), Texture.levels
    for number in range(1000):
        program.texture((number % 16 * 17, number // 16 % 16 * 17, number // 256 * 17, 255))
    monkeypatch.setattr(Texture, "levels", lambda self: decoded.add(self.id) or levels(self))
    user = opened(program.swap())
    pane = user.pane("Textures")
    click_card(user, pane.gallery, 999)
    assert pane.gallery.pictures[1000].pixelColor(0, 0).getRgb() == (7 * 17, 14 * 17, 3 * 17, 255)
    assert len(decoded) < 40


def test_textures_says_when_there_are_none(opened):
    pane = opened(Program().swap()).pane("Textures")
    assert pane.nothing.isVisible() and "Free 4.4" in pane.legend.text().replace("&nbsp;", " ")


def fog_twice():
    program = Program().perspective().glEnable(gl.FOG)
    for colors in ([(1, 0, 0)], [(0, 1, 0), (0, 0, 1)]):
        for color in colors:
            program.glKosQueueFogTableLinear(1, *color, 0, 20)
        program.immediate(gl.QUADS, [(-2, -2, -10), (2, -2, -10), (2, 2, -10), (-2, 2, -10)]).swap()
    return program


def test_fog_marks_the_picked_pixel_and_says_what_became_of_each_request(opened):
    user = opened(fog_twice())
    user.press("Right")
    pane = user.pane("Fog")
    assert [row[2].split(" at")[0] for row in user.rows(pane.table)] == ["Queued; lost", "Queued; applied"]
    click_in(user, pane.view, 320, 240)
    assert np.ravel(pane.curve.mark.getData()) == pytest.approx([10, 0.5], abs=0.02)
    assert "RGB 0, 0, 255" in pane.report.toPlainText() and "Worst case" not in pane.report.toPlainText()
    user.click_row(pane.table, 1)
    assert user.model.shown.selection.call == 1


def test_fog_shows_the_worst_case_for_the_frame_before(opened):
    user = opened(fog_twice(), deferred_fog=False)
    user.press("Right")
    pane = user.pane("Fog")
    changed = np.count_nonzero(user.model.capture[0].passes[0].picture.ids >= 0)
    assert (
        f"while frame 0 may still be rendering. If all of it is drawn with them, {changed:,} pixels"
        in pane.report.toPlainText()
    )
    click_link(user, pane.report, "Show")
    assert "worst case" in pane.chooser.currentText()
    assert pane.view.image.pixelColor(320, 240).blue() == 255
    user.press("Left")
    assert pane.chooser.count() == 2 and "Worst case" not in pane.report.toPlainText()


def test_a_failing_frame_is_marked_over_the_picture_on_the_scrubber_and_in_budgets(opened):
    program = Program().quad().swap()
    for _ in range(300):
        program.quad(0, 0, 639, 479)
    user = opened(program.swap().glBindTexture(gl.TEXTURE_2D, 7).swap(), opb_overflow=False)
    banner, pane = user.pane("Frame").view.banner, user.pane("Budgets")
    assert not banner.isVisible() and "frames 1 to 2" in pane.verdict.toPlainText()
    click_link(user, pane.verdict, "Go to the next")
    assert banner.isVisible() and "tile bins overflow" in banner.text()
    assert pane.meters.limits[1].text == "2,700 of 1,800 blocks"
    user.model.set_fix("opb_overflow", True)
    user.pane("Counters")
    assert not banner.isVisible() and user.window.toolbar.timeline._marks[FAULT_COLOR, True] == [2]
    user.model.go_to(2)
    user.wait()
    user.click(banner, QPoint(20, 5))
    assert pane.isVisible() and user.model.pixel is None
    click_link(user, pane.verdict, "crash")
    assert user.model.shown.frame.calls[user.model.shown.selection.call].name == "glBindTexture"


def test_each_overlay_has_a_legend_and_can_be_picked(user, game):
    pane = user.pane("Frame")
    assert not pane.view.legend.isVisible()
    for view in list(VIEWS.values())[2:]:
        choose(user, user.window.toolbar.view, view.title)
        assert pane.view.legend.isVisible() and user.model.shown.overlay.caption in pane.view.legend.text()
        assert np.array_equal(user.model.shown.image, view.image(user.model.shown.render_pass))
        for pixel, helper in ((game.WALL, "DrawWall"), ((320, 270), "DrawSprite")):
            user.click_pixel(pixel)
            assert user.model.shown.primitive.call.helper == helper


def test_random_use_while_work_is_running_leaves_nothing_stale(opened):
    user, chance = opened(random_program(2, frames=8, steps=120)), random.Random(2)
    window, model = user.window, user.model

    def click_something():
        views = [each for kind in (Gallery, Table) for each in window.panes.center.findChildren(kind)]
        widgets = [*(each.viewport() for each in views), *window.panes.center.findChildren(ImageView)]
        if widgets := [each for each in widgets if each.isVisible()]:
            widget = chance.choice(widgets)
            point = QPoint(chance.randrange(widget.width()), chance.randrange(min(widget.height(), 200)))
            QTest.mouseClick(widget, Qt.MouseButton.LeftButton, pos=point)

    moves = [
        lambda: window.panes.show(chance.choice(("Passes", "Textures", "Fog", "Budgets"))),
        lambda: window.panes.show("Passes").through.button.click(),
        lambda: model.go_to(chance.randrange(8)),
        lambda: model.set_fix(chance.choice(("deferred_fog", "opb_overflow")), chance.random() < 0.5),
        *[lambda: QTest.qWait(chance.randrange(40)), click_something] * 3,
    ]
    for _ in range(200):
        chance.choice(moves)()
    assert user.pane("Textures").details.texture.render_pass is model.shown.render_pass
    assert user.pane("Fog").content.render_pass is model.shown.render_pass
    gallery = user.pane("Passes").gallery
    assert gallery.keys[gallery.currentIndex().row()] == (0, model.shown.render_pass.index)
