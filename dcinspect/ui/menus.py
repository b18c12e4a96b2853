"""Makes the menu bar from the list of actions, and keeps each action's state true."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu

from dcinspect.core.scene.gallery import examples
from dcinspect.ui import theme
from dcinspect.ui.actions import ACTIONS, MENUS, Action
from dcinspect.ui.panes import PANES
from dcinspect.ui.source import Source
from dcinspect.ui.text import menu_text

if TYPE_CHECKING:
    from dcinspect.ui.window import Window

_TITLES = {"Frame": "F&rame"}
_NUMBERED_PANES = 9


def key_text(action: Action) -> str:
    return ", ".join(QKeySequence(key).toString(QKeySequence.SequenceFormat.NativeText) for key in action.keys)


class Menus(QObject):
    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._window = window
        self.menus = {name: window.menuBar().addMenu(_TITLES.get(name, f"&{name}")) for name in MENUS}
        self.actions = {action.name: self._add(action) for action in ACTIONS}
        self.recent = self._submenu("File", "Open &Recent", before="reload")
        self.recent.aboutToShow.connect(self._list_recent)
        self.examples = self._submenu("File", "&Examples", before="reload")
        self.examples.aboutToShow.connect(self._list_examples)
        self._list_panes(self._submenu("View", "&Panes", before="rearrange"))
        self._list_themes(self._submenu("View", "&Theme", before="rearrange"))

    def _add(self, action: Action) -> QAction:
        menu = self.menus[action.menu]
        if action.starts_group:
            menu.addSeparator().setObjectName(action.name)
        made = menu.addAction(action.text)
        made.setShortcuts([QKeySequence(key) for key in action.keys])
        made.setCheckable(action.checked is not None)
        made.setIconVisibleInMenu(action.checked is None)
        made.setToolTip(made.iconText() + (f" ({key_text(action)})" if action.keys else ""))
        made.triggered.connect(lambda: self._run(action))
        return made

    def _run(self, action: Action) -> None:
        action.run(self._window)
        self.update()

    def update(self) -> None:
        window = self._window
        for action in ACTIONS:
            self.actions[action.name].setEnabled(window.model.capture is not None or not action.needs_capture)
            if action.checked:
                self.actions[action.name].setChecked(action.checked(window))
        for name in ("reload", "watch"):
            self.actions[name].setEnabled(window.watcher.can_watch)
        self.actions["undo"].setEnabled(bool(window.model.editor.done))
        self.actions["redo"].setEnabled(bool(window.model.editor.undone))
        self.actions["elf"].setEnabled(window.watcher.takes_elf)

    def update_icons(self) -> None:
        for action in ACTIONS:
            if action.icon:
                playing = action.name == "play" and self._window.playback.playing
                self.actions[action.name].setIcon(theme.icon("pause" if playing else action.icon))

    def _submenu(self, menu: str, title: str, before: str) -> QMenu:
        """It goes before the line that starts an action's group."""
        submenu = QMenu(title, self.menus[menu])
        line = next(each for each in self.menus[menu].actions() if each.objectName() == before)
        self.menus[menu].insertMenu(line, submenu)
        return submenu

    def _add_source(self, menu: QMenu, text: str, source: Source) -> None:
        menu.addAction(menu_text(text)).triggered.connect(lambda: self._window.document.open(source))

    def _list_recent(self) -> None:
        self.recent.clear()
        for path in self._window.model.settings.recent_files():
            self._add_source(self.recent, f"{path.name}  ({path.parent})", Source(path))
        if self.recent.isEmpty():
            self.recent.addAction("No files yet").setEnabled(False)

    def _list_examples(self) -> None:
        self.examples.clear()
        self._add_source(self.examples, "The demo", Source())
        self.examples.addSeparator()
        for example in examples():
            self._add_source(self.examples, f"{example.title} ({example.switch})", Source(example.path, trusted=True))

    def _list_panes(self, menu: QMenu) -> None:
        for number, entry in enumerate(PANES, 1):
            action = menu.addAction(entry.title)
            action.triggered.connect(partial(self._window.panes.focus, entry.title))
            if number <= _NUMBERED_PANES:
                action.setShortcut(QKeySequence(f"Ctrl+{number}"))

    def _list_themes(self, menu: QMenu) -> None:
        group = QActionGroup(menu)
        for name in theme.THEMES:
            action = self.actions[name] = menu.addAction(f"&{name.title()}")
            action.setCheckable(True)
            action.setChecked(name == self._window.model.settings.text("theme", "system"))
            action.triggered.connect(partial(self._window.set_theme, name))
            group.addAction(action)
