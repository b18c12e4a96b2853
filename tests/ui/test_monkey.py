"""Seeded random use, mostly without waiting for the window. DCINSPECT_FUZZ_SECONDS makes it run for longer."""

import random

import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from dcinspect.core.pvr2 import header
from dcinspect.core.switches import SWITCHES
from dcinspect.ui import dialogs, theme
from dcinspect.ui.panes import PANES
from dcinspect.ui.source import Source
from dcinspect.ui.widgets.table import Table

ACTIONS = (
    *("play", "first", "previous", "next", "last", "previous_draw", "next_draw", "deselect", "bookmark"),
    *("next_bookmark", "up_to_selection", "dither", "outline", "reload", "watch", "save", "reset_layout", "rearrange"),
    *("hide", "hide", "solo", "restore", "undo", "redo", "next_error", "previous_error"),
)


def moves(user, files, chance):
    window, model = user.window, user.model

    def click(widget):
        point = QPoint(chance.randrange(max(widget.width(), 1)), chance.randrange(max(widget.height(), 1)))
        chance.choice((QTest.mouseClick, QTest.mouseDClick))(widget, Qt.MouseButton.LeftButton, pos=point)

    def click_table():
        if tables := [table for table in window.findChildren(Table) if table.isVisible()]:
            click(chance.choice(tables).viewport())

    def edit_header():
        name, field = chance.choice(list(header.BY_NAME.items()))
        model.editor.set_field(name, chance.randrange(1 << field.width))

    def use_findings():
        pane = window.panes.show("Findings")
        pane.reach.setCurrentIndex(chance.randrange(pane.reach.count()))
        pane.reach.activated.emit(pane.reach.currentIndex())
        click(pane.table.viewport())
        click(chance.choice((pane.fix, pane.stop)))

    def use_cost():
        pane = window.panes.show("Cost")
        click(pane.tabs.tabBar())
        click(chance.choice((pane.tiles.view, pane.coefficients.set, pane.coefficients.reset)))

    return {
        edit_header: 3,
        use_findings: 2,
        use_cost: 1,
        lambda: click(chance.choice((window.panes.show("Edits").remove, window.edit_banner.restore))): 1,
        lambda: window.menus.actions[chance.choice(ACTIONS)].trigger(): 8,
        lambda: click(window.toolbar.timeline): 4,
        lambda: click(window.panes.show("Frame").view): 4,
        click_table: 6,
        lambda: model.set_fix(chance.choice(list(SWITCHES)), chance.random() < 0.5): 3,
        lambda: model.set_profile(chance.choice(("fork", "stock"))): 1,
        lambda: window.panes.show(chance.choice(PANES).title): 4,
        lambda: chance.choice(list(window.panes.docks.values())).hide(): 1,
        lambda: window.panes.show("Calls").search.setText(chance.choice(("", "rl", "draw", "?"))): 1,
        lambda: window.document.open(Source(chance.choice(files))): 2,
        lambda: window.set_theme(chance.choice(theme.THEMES)): 0.2,
        window.worker.cancel: 1,
        lambda: QTest.qWait(chance.randrange(15)): 8,
    }


def check_nothing_is_stale(user):
    user.window.playback.set_playing(False)
    user.wait()
    model, shown = user.model, user.model.shown
    if shown is None:
        assert "cancelled" in model.why_empty or model.capture is None
        return
    assert (shown.frame.capture, shown.frame.number) == (model.capture, model.number)
    assert (shown.request.selection, shown.request.options) == (model.selection, model.options)
    for title in ("Lists", "Flushes", "Calls"):
        assert shown.is_of(user.pane(title).listing.frame)
    assert shown.is_of(user.pane("Cost").cost.frame)
    assert user.window.edit_banner.isVisible() == bool(model.edits)
    if (findings := user.pane("Findings")).reach.currentIndex() == 0:
        assert [each.message for each in findings.listed] == [each.message for each in shown.frame.findings]
    if model.pixel and (history := user.pane("Pixel").history):
        assert list(history.fragments[-1].color[:3]) == shown.render_pass.image[model.pixel[::-1]].tolist()
    user.pane("Counters")
    assert np.array_equal(model.counters["flushes"], model.capture.counters()["flushes"])
    assert {name for name, row in user.pane("Fixes").rows.items() if row.box.isChecked()} == model.capture.switches.on


def test_random_use_leaves_no_fault_stale_pane_or_thread(new_user, game, game_file, tmp_path, monkeypatch, fuzz_seeds):
    (tmp_path / "bad.jsonl").write_text("[")
    files = [game_file, game().frames(1).save(tmp_path / "one.jsonl"), tmp_path / "bad.jsonl", tmp_path / "missing"]
    monkeypatch.setattr(dialogs, "ask_to_save", lambda *_: dialogs.Button.Discard)
    monkeypatch.setattr(dialogs, "ask_save_path", lambda *_: tmp_path / "saved.dccap")
    for seed in fuzz_seeds(2):
        print("seed", seed)
        chance, user = random.Random(seed), new_user()
        user.open(game_file)
        weights = moves(user, files, chance)
        for count, move in enumerate(chance.choices(list(weights), list(weights.values()), k=130), 1):
            move()
            user.messages()
            if count % 100 == 0:
                check_nothing_is_stale(user)
        user.window.close()
        user.qtbot.waitUntil(lambda user=user: QApplication.processEvents() or user.window.isHidden())
        user.leave()
