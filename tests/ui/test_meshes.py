import random
from functools import partial

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from dcinspect.core.dcmesh.convert import convert_file
from dcinspect.core.dcmesh.orbit import View
from dcinspect.core.dcmesh.sidecar import read_sidecar
from dcinspect.core.opening import capture_of
from dcinspect.core.scene import models, window
from dcinspect.core.scene.recording import Recording
from dcinspect.ui import dialogs
from tests.dcmesh.samples import Gltf, two_sheets


@pytest.fixture
def model_file(tmp_path):
    return two_sheets().save(tmp_path / "sheets.glb")


@pytest.fixture
def opened(new_user):
    def open_pane(path):
        user = new_user()
        user.open(path)
        return user, user.pane("Meshes")

    return open_pane


def make_sidecar(model_file):
    return convert_file(model_file, model_file.with_suffix(".dcmesh"), weld=False)[1]


def test_a_trace_without_models_says_so(user):
    assert "No model is loaded" in user.pane("Meshes").message


def test_submeshes_show_their_link_and_follow_the_switches(opened, model_file):
    make_sidecar(model_file)
    user, pane = opened(model_file)
    assert [row[:4] + row[6:] for row in user.rows(pane.submeshes)] == [
        ["0 left", "wall", "yes", "0xDC000000", "yes"],
        ["1 right", "glass", "no", "0xDC000001", "no: not opaque"],
    ]
    assert all(text in pane.report.toPlainText() for text in ("matches", "Plain", "Its sidecar", "Welded"))
    assert sum(bar.value for bar in pane.lengths.bars) == len(user.rows(pane.strips))
    user.model.set_fix("dcmesh", False)
    user.wait()
    assert user.rows(pane.submeshes)[0][3::3] == ["none", "no: dcmesh is off"]


def test_a_strip_is_selected_in_the_orbit_the_tables_and_the_frame(opened, model_file):
    sidecar = make_sidecar(model_file)
    user, pane = opened(model_file)
    view, last = pane.orbit_view, sidecar.strip_count - 1
    rows, columns = np.nonzero(view.picture.strips == last)
    user.click(view, view.to_view().map(QPointF(columns.mean(), rows.mean())).toPoint())
    first, count = sidecar.submeshes[1].strips[-1].item()
    assert (pane.strips.currentIndex().row(), len(view.picture.points)) == (last, count)
    assert [int(row[1]) for row in user.rows(pane.vertices)] == sidecar.submeshes[1].vertex_map[first:].tolist()
    assert user.model.shown.primitive.submission.index == last
    user.model.select(lambda frame: frame.submissions[0].primitive)
    user.wait()
    assert pane.strips.currentIndex().row() == 0


def test_dragging_turns_the_model(opened, model_file):
    user, pane = opened(model_file)
    view = pane.orbit_view
    before = view.picture.image
    QTest.mousePress(view, Qt.MouseButton.LeftButton, pos=QPoint(20, 50))
    QTest.mouseMove(view, QPoint(90, 50))
    QTest.mouseRelease(view, Qt.MouseButton.LeftButton, pos=QPoint(90, 50))
    user.wait()
    assert view.view.yaw > View().yaw
    assert not np.array_equal(view.picture.image, before)


def test_s_turns_the_model_and_solos_nothing(opened, model_file):
    user, pane = opened(model_file)
    user.model.select(lambda frame: frame.submissions[0].primitive)
    user.wait()
    pane.orbit_view.setFocus()
    user.press("S")
    assert (pane.orbit_view.view.pitch != View().pitch, user.model.edits) == (True, ())


def test_trying_fresh_strips_keeps_the_edits(opened, model_file):
    user, pane = opened(model_file)
    user.model.select(lambda frame: frame.submissions[0].primitive)
    user.wait()
    user.press("H")
    edits = user.model.edits
    user.click(pane.try_fresh)
    assert len(edits) == 1 and user.model.edits == edits


def test_one_click_tries_fresh_strips_and_writes_nothing(opened, model_file):
    user, pane = opened(model_file)
    assert "no sidecar" in pane.report.toPlainText()
    user.click(pane.try_fresh)
    assert user.model.shown.frame.counters["patchE_hits"] == 1
    assert not model_file.with_suffix(".dcmesh").exists()
    user.click(pane.undo)
    assert (user.model.shown.frame.counters["strip_count"], pane.undo.isVisible()) == (0, False)


def test_saving_a_trial_asks_before_it_replaces_the_capture(opened, model_file, monkeypatch):
    user, pane = opened(model_file)
    saved, asked = model_file.with_suffix(".dccap"), []
    user.window.document.save_to(saved)
    user.wait()
    before = saved.read_bytes()
    monkeypatch.setattr(dialogs, "ask_save_path", lambda *arguments: asked.append(arguments))
    user.click(pane.try_fresh)
    user.press("Ctrl+S")
    assert (len(asked), saved.read_bytes()) == (1, before)


def test_convert_replaces_a_sidecar_that_does_not_match(opened, model_file, monkeypatch):
    make_sidecar(model_file)
    file = two_sheets()
    file.json["nodes"].reverse()
    file.json["nodes"][0]["name"] = "<b>bold"
    user, pane = opened(file.save(model_file))
    assert "was made from mesh 0 ('<b>bold')" in pane.report.toPlainText()
    monkeypatch.setattr(dialogs, "ask_save_path", lambda parent, title, suggested, kind: suggested)
    user.click(pane.convert)
    assert "The sidecar matches its model." in pane.report.toPlainText()
    assert [submesh.opaque for submesh in read_sidecar(model_file.with_suffix(".dcmesh")).submeshes] == [False, True]


def test_random_use_while_work_is_running_breaks_nothing(opened, model_file, tmp_path, fuzz_seeds):
    """The scene has a model with a sidecar, and one without that is unloaded on the way."""
    make_sidecar(model_file)
    other = Gltf()
    other.sheet(4, 4)
    with Recording() as recording:
        window.InitWindow()
        loaded = [models.LoadModel(path) for path in (model_file, other.save(tmp_path / "other.glb"))]
        for frame in range(4):
            window.BeginDrawing()
            for model in loaded[frame % 2 :]:
                models.DrawModel(model, (99, 99, 0), 40, (255, 255, 255, 255))
            if frame == 2:
                models.UnloadModel(loaded.pop())
            window.EndDrawing()
    capture_of(recording.builder.finish()).save(tmp_path / "two.dccap")
    user, pane = opened(tmp_path / "two.dccap")
    chance = random.Random(0)

    def choose_row(table):
        table.setCurrentIndex(table.model().index(chance.randrange(4), 0))

    def choose_model():
        pane.models.setCurrentIndex(chance.randrange(2))
        pane.models.activated.emit(0)

    actions = (
        *(pane.try_fresh.click, pane.undo.click, pane.weld.click, choose_model, user.wait),
        *(partial(choose_row, table) for table in (pane.submeshes, pane.strips)),
        lambda: user.model.go_to(chance.randrange(4)),
        lambda: user.model.set_fix("dcmesh", chance.random() < 0.7),
        lambda: user.model.step_draw(1),
        lambda: user.window.panes.show(chance.choice(("Frame", "Meshes", "Meshes"))),
    )
    for _ in fuzz_seeds(80):
        chance.choice(actions)()
        QApplication.processEvents()
    user.model.go_to(0)
    user.pane("Meshes")
    assert [pane.models.itemText(row) for row in range(pane.models.count())] == ["sheets.glb", "other.glb"]
    assert pane.orbit_view.picture is not None
