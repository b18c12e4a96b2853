"""The scrubber: a slider that jumps to where it is clicked, with marks on frames."""

from __future__ import annotations

from collections.abc import Iterable

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QImage, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QSlider, QStyle


class Timeline(QSlider):
    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self._marks: dict[tuple[str, bool], list[int]] = {}
        self._drawn: QImage | None = None
        self.setAccessibleName("Frame scrubber")
        self.setMinimumSize(80, 26)

    def set_marks(self, color: str, frames: Iterable[int], *, below: bool = False) -> None:
        """Replace the marks of one colour."""
        self._marks[color, below] = list(frames)
        self._drawn = None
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

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._drawn = None

    def sliderChange(self, change: QSlider.SliderChange) -> None:
        if change == QSlider.SliderChange.SliderRangeChange:
            self._drawn = None
        super().sliderChange(change)

    def paintEvent(self, event: QPaintEvent) -> None:
        """Thousands of frames may be marked, and a drag repaints at each move, so the marks are drawn once."""
        super().paintEvent(event)
        self._drawn = self._drawn or self._draw_marks()
        with QPainter(self) as painter:
            painter.drawImage(0, 0, self._drawn)

    def _draw_marks(self) -> QImage:
        left, span = self._groove()
        image, last = QImage(self.size(), QImage.Format.Format_ARGB32_Premultiplied), self.maximum()
        image.fill(Qt.GlobalColor.transparent)
        with QPainter(image) as painter:
            painter.setPen(Qt.PenStyle.NoPen)
            for (color, below), frames in self._marks.items():
                places = {frame * span // max(last, 1) for frame in frames if frame <= last}
                top = self.height() - 6 if below else 0
                painter.setBrush(QColor(color))
                painter.drawRects([QRect(left + place - 1, top, 3, 6) for place in places])
        return image
