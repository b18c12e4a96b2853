"""A few labelled bars, each of which can be chosen."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QEvent, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QHelpEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QToolTip, QWidget

from dcinspect.ui import theme
from dcinspect.ui.text import tooltip

_MARGIN = 6


class Bar(NamedTuple):
    name: str
    value: float
    color: str
    text: str = ""
    """Shown in place of the value."""
    tip: str = ""


class BarChart(QWidget):
    """A click chooses a bar, and a second click none. Enter goes through them."""

    choice_changed = Signal()

    def __init__(self, name: str) -> None:
        super().__init__()
        self.bars: Sequence[Bar] = ()
        self.choice: str | None = None
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    @property
    def row_height(self) -> int:
        return self.fontMetrics().height() + 3

    def set_bars(self, bars: Sequence[Bar]) -> None:
        self.bars = bars
        if self.choice not in [bar.name for bar in bars]:
            self.choice = None
        self.setFixedHeight(len(bars) * self.row_height + 2 * _MARGIN if bars else 0)
        self.update()

    def choose(self, name: str | None) -> None:
        self.choice = name
        self.update()
        self.choice_changed.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.bars:
            return
        colors, measure = theme.colors(), self.fontMetrics().horizontalAdvance
        texts = [bar.text or f"{bar.value:,.10g}" for bar in self.bars]
        left = min(max(measure(bar.name) for bar in self.bars), self.width() // 2) + 2 * _MARGIN
        room = self.width() - left - max(map(measure, texts)) - 2 * _MARGIN
        scale = room / (max(bar.value for bar in self.bars) or 1)
        with QPainter(self) as painter:
            for number, (bar, text) in enumerate(zip(self.bars, texts, strict=True)):
                row = QRect(_MARGIN, _MARGIN + number * self.row_height, self.width() - 2 * _MARGIN, self.row_height)
                painter.setOpacity(1 if self.choice in (None, bar.name) else 0.4)
                painter.setPen(QColor(colors.link if self.hasFocus() else colors.text))
                name = self.fontMetrics().elidedText(bar.name, Qt.TextElideMode.ElideRight, left - _MARGIN)
                painter.drawText(row, Qt.AlignmentFlag.AlignVCenter, name)
                painter.drawText(row, Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignRight, text)
                length = max(bar.value * scale, 2 if bar.value else 0)
                painter.fillRect(QRectF(left, row.top() + 3, length, row.height() - 6), QColor(bar.color))

    def _bar_at(self, y: float) -> Bar | None:
        number = int((y - _MARGIN) // self.row_height)
        return self.bars[number] if 0 <= number < len(self.bars) else None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if bar := self._bar_at(event.position().y()):
            self.choose(None if bar.name == self.choice else bar.name)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            choices = [None, *(bar.name for bar in self.bars)]
            self.choose(choices[(choices.index(self.choice) + 1) % len(choices)])
        else:
            super().keyPressEvent(event)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (bar := self._bar_at(event.pos().y())):
            QToolTip.showText(event.globalPos(), tooltip(bar.tip), self)
            return True
        return super().event(event)
