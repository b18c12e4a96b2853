"""The Cost pane's table of coefficients, with their sources, and the way to override one."""

from __future__ import annotations

from dataclasses import replace

from PySide6.QtWidgets import QHBoxLayout, QLineEdit, QVBoxLayout, QWidget

from dcinspect.core.analysis.cost_table import OVERRIDDEN, CostRow, Costs, override_cost, user_costs_path
from dcinspect.ui.model import ViewModel
from dcinspect.ui.text import plain_label, tooltip
from dcinspect.ui.widgets.controls import tool_button
from dcinspect.ui.widgets.table import Cell, Column, Row, Table
from dcinspect.ui.worker import Lane

_COLUMNS = (Column("Chip", 9), Column("Meaning"), Column("Value", 11, True), Column("Source", 18))
_CHIPS = {"sh4": "SH4", "pvr2": "PowerVR2"}


class Coefficients(QWidget):
    def __init__(self, model: ViewModel) -> None:
        super().__init__()
        self._model = model
        self._rows: list[CostRow] = []
        self.table = Table("Coefficients", _COLUMNS)
        self.name, self.source = plain_label(), plain_label(wrap=True, dim=True, shrink=True)
        self.value = QLineEdit(maxLength=24)
        self.value.setAccessibleName("The coefficient's value")
        self.value.setMaximumWidth(self.fontMetrics().horizontalAdvance("0" * 16))
        self.set = tool_button("Override", f"Keep this value in {user_costs_path()}", self._override)
        self.reset = tool_button("Reset", "Go back to dcinspect's own value.", lambda: self._write(None))
        bar, column = QHBoxLayout(), QVBoxLayout(self)
        for widget in (self.name, self.value, self.set, self.reset):
            bar.addWidget(widget)
        bar.addStretch()
        bar.setContentsMargins(6, 0, 6, 0)
        self.source.setContentsMargins(6, 0, 6, 4)
        column.setContentsMargins(0, 0, 0, 0)
        column.addWidget(self.table, 1)
        column.addLayout(bar)
        column.addWidget(self.source)
        self.table.chosen.connect(self._show_row)
        self.value.returnPressed.connect(self._override)

    def set_costs(self, costs: Costs) -> None:
        if (rows := costs.rows()) != self._rows:
            current, self._rows = max(self.table.currentIndex().row(), 0), rows
            self.table.set_rows(len(rows), lambda row: _row(rows[row]))
            self.table.move_to(current)
            self._show_row(current)

    def _show_row(self, index: int) -> None:
        row = self._rows[index]
        self.name.setText(f"{row.section}.{row.name}")
        self.name.setToolTip(tooltip(row.meaning))
        self.value.setText(f"{row.value:.12g}")
        self.source.setText(f"Source: {user_costs_path() if row.source == OVERRIDDEN else row.source}")
        self.reset.setEnabled(row.source == OVERRIDDEN)

    def _override(self) -> None:
        try:
            value = float(self.value.text())
        except ValueError:
            self.source.setText("That is not a number. Write one such as 11.5.")
        else:
            self._write(value)

    def _write(self, value: float | None) -> None:
        if not self._rows:
            return
        row, model = self._rows[self.table.currentIndex().row()], self._model

        def done(result: None) -> None:
            if model.capture is not None:
                model.survey.forget_savings()
                model.replace_capture(replace(model.capture))  # Its frames have cached their estimates.

        def work(progress: object) -> None:
            override_cost(user_costs_path(), row.section, row.name, value)

        model.worker.submit(object(), work, done, lane=Lane.NOTES)


def _row(row: CostRow) -> Row:
    meaning = row.meaning.replace("Microseconds", "µs").replace("Nanoseconds", "ns")
    return _CHIPS[row.section], meaning, f"{row.value:,.12g}", Cell(row.source, dim=row.source != OVERRIDDEN)
