"""The scrubber: a slider that jumps to where it is clicked, with marks on frames."""

from __future__ import annotations

from collections.abc import Iterable

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSlider, QStyle


class Timeline(QSlider):
    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self._marks: dict[tuple[str, bool], list[int]] = {}
        self.setAccessibleName("Frame scrubber")
        self.setMinimumSize(80, 26)

    def set_marks(self, color: str, frames: Iterable[int], *, below: bool = False) -> None:
        """Replace the marks of one colour."""
        self._marks[color, below] = list(frames)
        self.update()

    def _groove(self) -> tuple[int, int]:
        handle = self.style().pixelMetric(QStyle.PixelMetric.PM_SliderLength)
        return handle // 2, self.width() - handle

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton:
            left, span = self._groove()
            self.setValue(QStyle.sliderValueFromPosition(0, self.maximum(), int(event.position().x()) - left, span))

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        left, span = self._groove()
        with QPainter(self) as painter:
            for (color, below), frames in self._marks.items():
                places = {frame * span // max(self.maximum(), 1) for frame in frames if frame <= self.maximum()}
                for place in places:
                    painter.fillRect(QRect(left + place - 1, self.height() - 6 if below else 0, 3, 6), QColor(color))
