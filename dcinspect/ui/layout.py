"""Where the panes are: tabs in the middle and docks around them, remembered between runs."""

from __future__ import annotations

from functools import partial
from pkgutil import resolve_name

from PySide6.QtCore import QObject, QSize, Qt
from PySide6.QtWidgets import QDockWidget, QMainWindow, QTabBar, QTabWidget, QVBoxLayout, QWidget

from dcinspect.ui.keys import KeyGuard
from dcinspect.ui.model import ViewModel
from dcinspect.ui.panes import PANES, Area, PaneEntry
from dcinspect.ui.panes.base import Pane

_SIDE = Qt.DockWidgetArea
_FEATURE = QDockWidget.DockWidgetFeature
_ALL_FEATURES = _FEATURE.DockWidgetMovable | _FEATURE.DockWidgetFloatable | _FEATURE.DockWidgetClosable
_SIDES = {
    Area.LEFT: _SIDE.LeftDockWidgetArea,
    Area.RIGHT: _SIDE.RightDockWidgetArea,
    Area.LOWER_RIGHT: _SIDE.RightDockWidgetArea,
    Area.BOTTOM: _SIDE.BottomDockWidgetArea,
}
_WIDTHS = {Area.LEFT: 0.255, Area.RIGHT: 0.265}
_HEIGHTS = {Area.RIGHT: 0.56, Area.LOWER_RIGHT: 0.3, Area.BOTTOM: 0.17}
"""Shares of the window's size."""


class Slot(QWidget):
    """Holds a pane, which is made when it first shows."""

    def __init__(self, entry: PaneEntry, model: ViewModel) -> None:
        super().__init__()
        self.entry, self._model = entry, model
        self.pane: Pane | None = None
        self._layout = QVBoxLayout(self)
        self._layout.setContentsMargins(0, 0, 0, 0)

    def made(self) -> Pane:
        if self.pane is None:
            self.pane = resolve_name(f"dcinspect.ui.panes.{self.entry.where}")(self._model)
            self._layout.addWidget(self.pane)
        return self.pane

    def set_active(self, active: bool) -> None:
        if active or self.pane is not None:
            self.made().set_active(active)

    def minimumSizeHint(self) -> QSize:
        """The same whatever the pane holds, so that nothing in a file moves the layout."""
        return QSize(330, 160) if self.entry.area is Area.CENTER else QSize(200, 80)

    def sizeHint(self) -> QSize:
        return self.minimumSizeHint()

    def hasHeightForWidth(self) -> bool:
        return False


class Panes(QObject):
    def __init__(self, window: QMainWindow, model: ViewModel) -> None:
        super().__init__(window)
        self._window, self._settings = window, model.settings
        self.slots = {entry.title: Slot(entry, model) for entry in PANES}
        self.center = QTabWidget(documentMode=True)
        self.docks: dict[str, QDockWidget] = {}
        self.locked = True
        """Docks have no buttons, and those that are tabs have no title bar, which saves a row."""
        self._started = False
        self._guard = KeyGuard(self)
        window.installEventFilter(self._guard)
        window.setDockNestingEnabled(True)
        window.setTabPosition(_SIDE.AllDockWidgetAreas, QTabWidget.TabPosition.North)
        window.setDocumentMode(True)
        window.setCorner(Qt.Corner.BottomRightCorner, _SIDE.RightDockWidgetArea)
        for title, slot in self.slots.items():
            if slot.entry.area is Area.CENTER:
                self.center.addTab(slot, title)
            else:
                self._add_dock(title, slot)
        self.center.currentChanged.connect(self._activate_center)
        model.pane_wanted.connect(self.show)

    def _add_dock(self, title: str, slot: Slot) -> None:
        dock = self.docks[title] = QDockWidget(title, self._window)
        dock.setObjectName(title)
        dock.setWidget(slot)
        dock.installEventFilter(self._guard)
        dock.visibilityChanged.connect(partial(self._dock_changed, title))

    def start(self) -> None:
        """Lay the panes out as they were last time. Call it once the window has its size."""
        self.reset()
        if self._settings.texts("panes") == list(self.slots):
            self._window.restoreState(self._settings.state("layout"))
        self._started = True
        self._activate_center()

    def stop(self) -> None:
        self._started = False
        self._settings.set("panes", list(self.slots))
        self._settings.set("layout", self._window.saveState())
        for slot in self.slots.values():
            slot.set_active(False)

    def reset(self) -> None:
        window, firsts = self._window, dict[Area, QDockWidget]()
        for dock in self.docks.values():
            dock.setFloating(False)
            window.removeDockWidget(dock)
        for area, side in _SIDES.items():
            for dock in (dock for title, dock in self.docks.items() if self.slots[title].entry.area is area):
                if firsts.setdefault(area, dock) is dock:
                    window.addDockWidget(side, dock)
                else:
                    window.tabifyDockWidget(firsts[area], dock)
                dock.show()
        for dock in firsts.values():
            dock.raise_()
        self.center.setCurrentIndex(0)
        self.set_locked(True)
        for shares, size, orientation in (
            (_WIDTHS, window.width(), Qt.Orientation.Horizontal),
            (_HEIGHTS, window.height(), Qt.Orientation.Vertical),
        ):
            window.resizeDocks([firsts[a] for a in shares], [round(size * s) for s in shares.values()], orientation)

    def set_locked(self, locked: bool) -> None:
        self.locked = locked
        for dock in self.docks.values():
            others = self._window.tabifiedDockWidgets(dock)
            dock.setFeatures(_FEATURE.DockWidgetMovable if locked and not dock.isFloating() else _ALL_FEATURES)
            bare = locked and not dock.isFloating() and any(not other.isHidden() for other in others)
            if bare != ((old := dock.titleBarWidget()) is not None):
                dock.setTitleBarWidget(QWidget() if bare else None)  # type: ignore[arg-type]
                if old is not None:
                    old.deleteLater()
        for bar in self._window.findChildren(QTabBar, options=Qt.FindChildOption.FindDirectChildrenOnly):
            bar.setExpanding(False)
            bar.setElideMode(Qt.TextElideMode.ElideNone)

    def show(self, title: str) -> Pane:
        """Bring a pane to the front, opening it if it was closed."""
        slot = self.slots[title]
        if title in self.docks:
            self.docks[title].show()
            self.docks[title].raise_()
        else:
            self.center.setCurrentWidget(slot)
        return slot.made()

    def focus(self, title: str) -> None:
        pane = self.show(title)
        pane.activateWindow()
        pane.take_focus()

    @property
    def settled(self) -> bool:
        return all(slot.pane.settled for slot in self.slots.values() if slot.pane is not None)

    def _dock_changed(self, title: str, visible: bool) -> None:
        if self._started:
            self.slots[title].set_active(visible)
            self.set_locked(self.locked)

    def _activate_center(self) -> None:
        for title, slot in self.slots.items():
            if self._started and title not in self.docks:
                slot.set_active(slot is self.center.currentWidget())
