"""The Counters pane: graphs of any counters over all frames, whose cursor is the scrubber."""

from __future__ import annotations

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QFrame, QHeaderView, QSplitter, QTreeWidget, QTreeWidgetItem

from dcinspect.core.counters import COUNTERS
from dcinspect.ui import theme
from dcinspect.ui.model import Change, ViewModel
from dcinspect.ui.panes.base import Pane
from dcinspect.ui.shown import Shown
from dcinspect.ui.text import tooltip
from dcinspect.ui.widgets.frame_graph import FrameGraph, Series
from dcinspect.ui.widgets.table import add_copy

_AT_FIRST = ("submit_vertices_calls", "headers_emitted", "flushes")
_CHECKED, _UNCHECKED = Qt.CheckState.Checked, Qt.CheckState.Unchecked


class CountersPane(Pane):
    watches = Change.FRAME | Change.COUNTERS

    def __init__(self, model: ViewModel) -> None:
        super().__init__(model)
        self.colors: dict[str, str] = {}
        """The counters that are graphed."""
        self.list = QTreeWidget(columnCount=2)
        self.list.setHeaderHidden(True)
        self.list.setRootIsDecorated(False)
        self.list.setUniformRowHeights(True)
        self.list.setAccessibleName("Counters to graph")
        self.list.setFrameShape(QFrame.Shape.NoFrame)
        self.list.setIconSize(theme.SWATCH_SIZE)
        self.list.header().setStretchLastSection(False)
        self.list.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.list.setColumnWidth(1, self.fontMetrics().horizontalAdvance("00,000,000"))
        add_copy(self.list, lambda: "".join(f"{item.text(0)}\t{item.text(1)}\n" for item in self.items.values()))
        chosen = [name for name in model.settings.texts("counters") if name in COUNTERS] or _AT_FIRST
        self.items = {name: self._add(name, name in chosen) for name in dict.fromkeys((*chosen, *COUNTERS))}
        self.graph = FrameGraph("Counters over all frames", model)
        splitter = QSplitter(childrenCollapsible=False)
        splitter.addWidget(self.list)
        splitter.addWidget(self.graph)
        splitter.setStretchFactor(1, 1)
        splitter.setSizes([self.fontMetrics().horizontalAdvance("0" * 40), 1])
        self.body.addWidget(splitter)
        self.list.itemChanged.connect(self._check)
        self._assign_colors()

    def _add(self, name: str, checked: bool) -> QTreeWidgetItem:
        item = QTreeWidgetItem(self.list, [name, ""])
        item.setCheckState(0, _CHECKED if checked else _UNCHECKED)
        item.setToolTip(0, tooltip(COUNTERS[name]))
        item.setTextAlignment(1, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        return item

    def refresh(self, shown: Shown, change: Change) -> None:
        if change & Change.FRAME:
            with QSignalBlocker(self.list):
                for name, item in self.items.items():
                    item.setText(1, f"{shown.frame.counters[name]:,.10g}")
        if change & Change.COUNTERS:
            self._plot()
            self.model.scan_counters()

    def _check(self) -> None:
        self._assign_colors()
        self.model.settings.set("counters", list(self.colors))
        self._plot()

    def _assign_colors(self) -> None:
        """A counter keeps its colour, and one for a flush reason has that reason's."""
        checked = [name for name, item in self.items.items() if item.checkState(0) == _CHECKED]
        self.colors = {name: color for name, color in self.colors.items() if name in checked}
        for name in (name for name in checked if name not in self.colors):
            least_used = min(theme.SERIES_COLORS, key=list(self.colors.values()).count)
            self.colors[name] = theme.REASON_COLORS.get(name.removeprefix("flush_"), least_used)
        with QSignalBlocker(self.list):
            for name, item in self.items.items():
                item.setIcon(0, theme.swatch(self.colors[name]) if name in self.colors else QIcon())

    def _plot(self) -> None:
        counters, series = self.model.counters, list[Series]()
        for name, color in self.colors.items() if counters else ():
            alike = any(each.color == color or np.array_equal(each.values, counters[name]) for each in series)
            series.append(Series(counters[name], color, dashed=alike))
        self.graph.set_series(series)
