"""Bars that fill towards a limit."""

from __future__ import annotations

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QRect, Qt
from PySide6.QtGui import QColor, QHelpEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QToolTip, QWidget

from dcinspect.core.analysis.colors import FAULT_COLOR
from dcinspect.core.analysis.limits import Limit
from dcinspect.ui import theme
from dcinspect.ui.text import tooltip

_MARGIN = 6


class Meters(QWidget):
    def __init__(self, name: str, colors: Sequence[str]) -> None:
        super().__init__()
        self.limits: Sequence[Limit] = ()
        self._colors, self._row_height = colors, self.fontMetrics().height() + 5
        self.setAccessibleName(name)
        self.setFixedHeight(len(colors) * self._row_height + _MARGIN)

    def set_limits(self, limits: Sequence[Limit]) -> None:
        self.limits = limits
        self.setAccessibleDescription("; ".join(f"{limit.title}: {limit.text}" for limit in limits))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        colors, measure, middle = theme.colors(), self.fontMetrics().horizontalAdvance, Qt.AlignmentFlag.AlignVCenter
        left = max((measure(limit.title) for limit in self.limits), default=0) + 18 + _MARGIN
        right = measure("00,000 of 0,000 blocks") + _MARGIN
        with QPainter(self) as painter:
            for number, (limit, color) in enumerate(zip(self.limits, self._colors, strict=False)):
                row = QRect(_MARGIN, _MARGIN + number * self._row_height, self.width() - 2 * _MARGIN, self._row_height)
                bar, share = row.adjusted(left, 2, -right, -2), limit.used / limit.most
                painter.fillRect(row.left(), row.center().y() - 4, 10, 10, QColor(color))
                painter.fillRect(bar, QColor(colors.canvas))
                filled = QRect(bar.left(), bar.top(), round(bar.width() * min(share, 1)), bar.height())
                ink = QColor(FAULT_COLOR if share > 1 else color)
                ink.setAlpha(255 if share > 1 else 170)
                painter.fillRect(filled, ink)
                painter.setPen(QColor(colors.text))
                painter.drawText(row.adjusted(16, 0, 0, 0), middle, limit.title)
                painter.drawText(row, middle | Qt.AlignmentFlag.AlignRight, limit.text)
                painter.setPen(QColor("white" if share > 1 else colors.text))
                painter.drawText(bar, Qt.AlignmentFlag.AlignCenter, f"{share:.0%}{', over' * (share > 1)}")

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and 0 <= (row := (event.y() - _MARGIN) // self._row_height) < len(self.limits):
            limit = self.limits[row]
            text = f"{limit.counter}: {limit.used:,} of {limit.most:,}. {limit.detail}"
            QToolTip.showText(event.globalPos(), tooltip(text), self)
            return True
        return super().event(event)
