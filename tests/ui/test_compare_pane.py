import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QPointF
from PySide6.QtGui import QColor

from dcinspect.core.analysis.views import REFERENCE, VIEWS
from dcinspect.ui.panes.compare import COUNTERS, DRAWS
from dcinspect.ui.sides import SideChoice


@pytest.fixture
def pane(user):
    return user.pane("Compare")


def choose(user, button, text):
    button.fill_menu()
    actions = [*button.choices.actions(), *button._flips.actions()]
    next(action for action in actions if text in action.text().replace("&", "")).trigger()
    user.wait()


def click_pixel(user, view, pixel):
    user.click(view, view.to_view().map(QPointF(*pixel) + QPointF(0.5, 0.5)).toPoint())


def color_at(view, pixel):
    return QColor(view.image.pixel(*pixel)).getRgb()[:3]


def use_reference_view(user):
    user.window.toolbar.view.activated.emit(list(VIEWS).index(REFERENCE))
    user.wait()


def test_it_opens_on_the_console_beside_the_reference_view(pane):
    assert [button.label for button in pane.sides] == ["A: PowerVR2, fork", "B: Reference (rlsw)"]
    assert pane.tolerance.value() == 16
    assert not pane.tabs.isTabEnabled(COUNTERS)


def test_the_model_opens_it_on_two_sets_of_switches(user, game):
    user.model.compare_switches(None, user.model.capture.switches.with_fixes({"pt_blend": False}))
    user.wait()
    pane = user.window.panes.slots["Compare"].pane
    assert pane.isVisible() and pane.sides[1].label == "B: PowerVR2, fork, pt_blend off"
    assert pane.comparison.differing[game.LEAF_HOLE[::-1]] and not pane.comparison.differing[game.WALL[::-1]]
    pane.tabs.setCurrentIndex(DRAWS)
    user.wait()
    ((_, _, drawn_by, fields),) = user.rows(pane.draws)
    assert drawn_by == "DrawLeaf" and "src_blend: SRC_ALPHA -> ONE" in fields
    user.click_row(pane.draws, 0)
    assert user.model.shown.primitive.call.helper == "DrawLeaf"


def test_a_click_shows_the_winner_on_each_side_and_selects_it(user, pane, game):
    user.model.compare(SideChoice(), SideChoice(number=11))
    user.wait()
    click_pixel(user, pane.pictures.views[1], (305, 250))
    text = pane.pixel.toPlainText()
    assert "DrawSprite" in text and "src/game.c:20" in text and "background" in text
    assert user.model.shown.primitive.call.helper == "DrawSprite"
    assert pane.pictures.views[0].marked == pane.pictures.views[1].marked == user.model.pixel


def test_wipe_flip_and_difference(user, pane):
    user.model.compare(SideChoice(), SideChoice(number=11))
    user.wait()
    pictures, view, moved = pane.pictures, pane.pictures.views[0], (305, 250)
    a, b = (tuple(side.image[moved[::-1]]) for side in (pane.comparison.a, pane.comparison.b))
    assert a != b
    pictures.modes.setCurrentText("Wipe")
    assert color_at(view, moved) == a and not pictures.views[1].isVisible()
    pictures.wipe.setValue(100)
    assert color_at(view, moved) == b
    pictures.modes.setCurrentText("Flip")
    assert color_at(view, moved) == a
    user.click(pictures.flip)
    assert color_at(view, moved) == b
    pictures.modes.setCurrentText("Difference")
    assert color_at(view, moved)[0] == 255 and max(color_at(view, (60, 300))) < 64


def test_zoom_is_linked(pane):
    pane.pictures.views[0].set_zoom(8)
    assert pane.pictures.views[1].zoom == 8


def test_counters_show_their_changes_and_graph_both_sides(user, pane):
    choose(user, pane.sides[1], "PowerVR2")
    choose(user, pane.sides[1], "batcher")
    pane.tabs.setCurrentIndex(COUNTERS)
    user.wait()
    rows = {name: rest for name, *rest in user.rows(pane.counters.table)}
    assert rows["flushes"] == ["4", "0", "\N{MINUS SIGN}4"]
    assert [list(side["submit_vertices_calls"]) for side in pane.counters.scanned] == [[4] * 12, [5] * 12]
    assert sum(curve.isVisible() for curve in pane.counters.graph.listDataItems()) == 2


def test_a_side_follows_the_cursor_unless_its_frame_is_fixed(user, pane):
    user.model.compare(SideChoice(), SideChoice(number=3))
    user.model.go_to(3)
    user.wait()
    assert pane.summary.text().strip() == "No pixel differs"
    user.model.go_to(4)
    user.wait()
    assert pane.summary.text().strip().startswith("400 pixels differ")


def test_a_side_can_be_a_picture_or_another_capture(user, pane, game, tmp_path):
    Image.fromarray(user.model.shown.image).save(tmp_path / "<b>shot&.PNG", "PNG")
    pane.sides[1].open(tmp_path / "<b>shot&.PNG")
    user.wait()
    assert pane.comparison.changed_pixels == 0 and not pane.tabs.isTabEnabled(DRAWS)
    pane.sides[1].open(game().frames(2).save(tmp_path / "short.jsonl"))
    user.model.go_to(9)
    user.wait()
    assert pane.comparison.b.label == "short.jsonl, frame 1: PowerVR2, fork"


def test_a_bad_file_is_refused_and_the_sides_stay(user, pane, tmp_path):
    (tmp_path / "bad.png").write_bytes(b"no picture")
    pane.sides[0].open(tmp_path / "bad.png")
    user.wait()
    assert "bad.png" in user.messages()[0]
    assert user.model.sides[0] == SideChoice()


def test_the_window_shows_and_picks_the_reference_view(user, game):
    use_reference_view(user)
    assert np.array_equal(user.model.shown.image, user.model.shown.frame.reference.image)
    user.click_pixel(game.SPRITE)
    assert user.model.shown.primitive.call.helper == "DrawSprite"
    user.click_pixel(game.NOTHING)
    assert user.model.shown.primitive is None


def test_reference_switches_are_measured_only_once_the_view_is_in_use(user):
    effect = user.pane("Fixes").rows["rlsw_matrix_kernels"].effect
    assert not user.model.capture._references and "Choose the reference view" in effect.text()
    use_reference_view(user)
    assert effect.text().startswith("Replaces 20 vertex transforms") and effect.text().endswith("Changes 0 pixels.")


def test_playback_draws_the_next_frame_behind_the_one_presented(user):
    use_reference_view(user)
    playback = user.window.playback
    playback._timer.setInterval(3_600_000)
    playback.set_playing(True)
    user.model.go_to(5)
    user.qtbot.waitUntil(lambda: user.model.shown.frame.number == 5 and user.model.worker.idle, timeout=60_000)
    playback.set_playing(False)
    assert user.model.capture._references[False]._frames.find((6, frozenset()))
