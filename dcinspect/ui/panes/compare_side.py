"""The button that says what one side of Compare is, with the menu that changes it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QInputDialog, QMenu, QPushButton, QSizePolicy

from dcinspect.core.analysis.compare_sides import Screenshot, is_screenshot
from dcinspect.core.analysis.views import CONSOLE, REFERENCE, VIEWS
from dcinspect.core.capture import Capture
from dcinspect.core.opening import is_script, open_capture
from dcinspect.core.progress import Progress
from dcinspect.core.switches import PROFILES, SWITCHES, Group, Switches
from dcinspect.ui import dialogs
from dcinspect.ui.model import ViewModel
from dcinspect.ui.sides import SideChoice
from dcinspect.ui.text import menu_text, tooltip
from dcinspect.ui.worker import Lane

NAMES = "AB"


class SideButton(QPushButton):
    def __init__(self, model: ViewModel, index: int) -> None:
        super().__init__()
        self._model, self._index = model, index
        self.choices = QMenu(self)
        self.choices.aboutToShow.connect(self.fill_menu)
        self._flips = QMenu("Fli&p a Switch", self)
        self.setMenu(self.choices)
        self.setAccessibleName(f"Side {NAMES[index]}")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.label = ""

    @property
    def _choice(self) -> SideChoice:
        return self._model.sides[self._index]

    def follow(self, window: Capture) -> None:
        self.label = f"{NAMES[self._index]}: {self._choice.label(window)}"
        self.setToolTip(tooltip(f"{self.label}\nClick to choose a view, switches, a frame or a file."))
        self._fit_label()

    def resizeEvent(self, event: Any) -> None:
        self._fit_label()

    def _fit_label(self) -> None:
        room = self.width() - 2 * self.height()
        self.setText(menu_text(self.fontMetrics().elidedText(self.label, Qt.TextElideMode.ElideMiddle, room)))

    def _change(self, **changes: Any) -> None:
        sides = list(self._model.sides)
        sides[self._index] = replace(self._choice, **changes)
        self._model.compare(*sides)

    def fill_menu(self) -> None:
        choice, menu, window = self._choice, self.choices, self._model.capture
        menu.clear()
        if window is not None and not isinstance(choice.file, Screenshot):
            for view in (CONSOLE, REFERENCE):
                _add(menu, VIEWS[view].title, partial(self._change, view=view), choice.view == view)
            self._add_switches(menu, choice.capture(window).switches)
            menu.addSeparator()
            _add(menu, "The Window's &Frame", partial(self._change, number=None), choice.number is None)
            _add(menu, "A Fi&xed Frame…", partial(self._ask_frame, choice.capture(window)), choice.number is not None)
            menu.addSeparator()
        _add(menu, "&This Capture", partial(self._change, file=None), choice.file is None)
        _add(menu, "&Another Capture, or a PNG…", self._ask_file, choice.file is not None)

    def _add_switches(self, menu: QMenu, switches: Switches) -> None:
        choice, owner = self._choice, "Window" if self._choice.file is None else "File"
        menu.addSeparator()
        _add(menu, f"The {owner}'s &Switches", partial(self._change, switches=None), choice.switches is None)
        for profile in PROFILES if choice.view == CONSOLE else ():
            plain = replace(Switches.of(profile), free_ram=switches.free_ram)
            _add(menu, profile, partial(self._change, switches=plain), choice.switches == plain)
        self._flips.clear()
        menu.addMenu(self._flips)
        for name, switch in SWITCHES.items():
            if (switch.group is Group.REFERENCE) == (choice.view == REFERENCE):
                flipped = switches.with_fixes({name: not switches[name]})
                _add(self._flips, name, partial(self._change, switches=flipped), switches[name])

    def _ask_frame(self, capture: Capture) -> None:
        number, chosen = QInputDialog.getInt(self, "A fixed frame", "Frame", self._model.number, 0, len(capture) - 1)
        if chosen:
            self._change(number=number)

    def _ask_file(self) -> None:
        path = self._model.capture.path if self._model.capture is not None else None
        name, _ = QFileDialog.getOpenFileName(self, "Compare with", str(path.parent if path else ""))
        if name:
            self.open(Path(name))

    def open(self, path: Path) -> None:
        trusted = not is_screenshot(path) and is_script(path)
        if trusted and not dialogs.ask_to_run(self, path):
            return

        def read(progress: Progress) -> Capture | Screenshot:
            return (
                Screenshot.read(path)
                if is_screenshot(path)
                else open_capture(path, progress=progress, run_scripts=trusted)
            )

        def done(file: Capture | Screenshot) -> None:
            self._change(file=file, view=CONSOLE, switches=None, number=None)

        self._model.worker.submit(self, read, done, lane=Lane.FILE, label=f"Opening {path.name}")


def _add(menu: QMenu, text: str, chosen: Callable[[], object], checked: bool) -> None:
    action = menu.addAction(text)
    action.setCheckable(True)
    action.setChecked(checked)
    action.triggered.connect(lambda: chosen())
