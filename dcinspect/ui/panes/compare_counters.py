"""Compare's counters: both sides with the change, and one counter graphed for both over all frames."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from PySide6.QtWidgets import QSplitter, QVBoxLayout, QWidget

from dcinspect.core.analysis.compare import CounterChange
from dcinspect.core.counters import COUNTERS
from dcinspect.ui import theme
from dcinspect.ui.model import ViewModel
from dcinspect.ui.text import plain_label, signed
from dcinspect.ui.widgets.frame_graph import FrameGraph, Series
from dcinspect.ui.widgets.table import Cell, Column, Row, Table

_COLUMNS = (Column("Counter"), *(Column(title, 7, numeric=True) for title in ("A", "B", "Change")))


class CounterChanges(QSplitter):
    def __init__(self, model: ViewModel) -> None:
        super().__init__(childrenCollapsible=False)
        self.changes: list[CounterChange] = []
        self.graphed = "submit_vertices_calls"
        self.scanned: Sequence[dict[str, np.ndarray]] = ({}, {})
        """Each side's counters, as far as its frames have been scanned."""
        self.table, self.graph = Table("Counters of A and B", _COLUMNS), FrameGraph("A and B over all frames", model)
        self.caption = plain_label(dim=True, shrink=True)
        right = QWidget()
        column = QVBoxLayout(right)
        column.setContentsMargins(4, 2, 0, 0)
        column.addWidget(self.caption)
        column.addWidget(self.graph, 1)
        self.addWidget(self.table)
        self.addWidget(right)
        self.setSizes([5500, 4500])
        self.table.chosen.connect(self._graph_row)

    def set_changes(self, changes: list[CounterChange]) -> None:
        """Those that changed come first."""
        self.changes = sorted(changes, key=lambda counter: counter.change == 0)
        self.table.set_rows(len(changes), self._row)

    def set_scanned(self, scanned: Sequence[dict[str, np.ndarray]]) -> None:
        self.scanned = scanned
        sides = zip(scanned, theme.SERIES_COLORS, (False, True), strict=False)
        self.graph.set_series(
            [Series(counters[self.graphed], color, dashed) for counters, color, dashed in sides if counters]
        )
        self.caption.setText(f"{self.graphed}: A solid, B dashed")

    def _row(self, row: int) -> Row:
        counter = self.changes[row]
        texts = (
            counter.name,
            f"{counter.a:,.10g}",
            f"{counter.b:,.10g}",
            signed(round(counter.change, 6)) if counter.change else "",
        )
        return [Cell(text, tip=COUNTERS[counter.name], dim=not counter.change) for text in texts]

    def _graph_row(self, row: int) -> None:
        self.graphed = self.changes[row].name
        self.set_scanned(self.scanned)
