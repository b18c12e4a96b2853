"""Values over all frames, with a cursor that scrubs. Drag to scrub, turn the wheel to zoom, double-click for all."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QMouseEvent

from dcinspect.ui import theme
from dcinspect.ui.model import Change, ViewModel

_MOST_DOTS = 60


def color_plot(plot: pg.PlotWidget) -> None:
    """Give its background and axes the theme's colours."""
    colors = theme.colors()
    plot.setBackground(colors.base)
    for side in ("left", "bottom"):
        plot.getAxis(side).setPen(colors.line)
        plot.getAxis(side).setTextPen(colors.dim)


class Series(NamedTuple):
    values: np.ndarray
    """One for each frame from 0; there may be fewer than frames."""
    color: str
    dashed: bool = False


class _WholeAxis(pg.AxisItem):
    """Counts have no halves, and read best with separators."""

    def tickSpacing(self, low: float, high: float, size: float) -> list[tuple[float, float]]:
        levels = super().tickSpacing(low, high, size)
        if self.orientation == "left":
            return levels[:2]
        return [level for level in levels[:2] if level[0] >= 1] or [(1, 0)]

    def tickStrings(self, values: Sequence[float], scale: float, spacing: float) -> list[str]:
        return [f"{value:,.10g}" for value in values]


class FrameGraph(pg.PlotWidget):
    def __init__(self, name: str, model: ViewModel) -> None:
        super().__init__(axisItems={side: _WholeAxis(side) for side in ("left", "bottom")}, enableMenu=False)
        self._model = model
        self._curves: list[Any] = []
        self._count = 0
        self.setAccessibleName(name)
        self.setMinimumHeight(70)
        self.hideButtons()
        self.setMouseEnabled(x=True, y=False)
        self.getAxis("left").setWidth(self.fontMetrics().horizontalAdvance("0,000,000"))
        self.getPlotItem().setContentsMargins(0, 8, 10, 0)
        self.cursor_line = pg.InfiniteLine(angle=90)
        self.cursor_line.setZValue(1)
        self.addItem(self.cursor_line, ignoreBounds=True)
        self._follow(~Change(0))
        model.changed.connect(self._follow)

    def set_series(self, series: Sequence[Series]) -> None:
        # Curves are kept for reuse: Python could collect a discarded one on a worker's thread.
        while len(self._curves) < len(series):
            self._curves.append(self.plot(autoDownsample=True, downsampleMethod="peak", clipToView=True))
        for curve in self._curves[len(series) :]:
            curve.setVisible(False)
        for curve, (values, color, dashed) in zip(self._curves, series, strict=False):
            few = self._count <= _MOST_DOTS
            pen = pg.mkPen(
                color,
                width=2 if few else round(self.devicePixelRatioF()),
                style=Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine,
            )
            dots = {"symbol": "o" if few and not dashed else None, "symbolSize": 6, "symbolBrush": color}
            curve.setData(np.arange(len(values)), values, pen=pen, symbolPen=None, antialias=few, **dots)
            curve.setVisible(True)
        highest = max((float(each.values.max()) for each in series if len(each.values)), default=0)
        self.setYRange(0, max(highest, 1), padding=0.06)

    def _follow(self, change: Change) -> None:
        if change & Change.THEME:
            color_plot(self)
            self.cursor_line.setPen(pg.mkPen(theme.colors().text))
        if self._model.frame_count != self._count:
            self._count = self._model.frame_count
            self.setLimits(xMin=-0.5, xMax=self._count - 0.5, minXRange=1)
            self._show_all()
        if change & Change.CURSOR:
            self.cursor_line.setValue(self._model.number)

    def _show_all(self) -> None:
        self.setXRange(-0.5, self._count - 0.5, padding=0)

    def _scrub(self, event: QMouseEvent) -> bool:
        if not event.buttons() & Qt.MouseButton.LeftButton:
            return False
        point: QPointF = self.getViewBox().mapSceneToView(self.mapToScene(event.position().toPoint()))
        self._model.go_to(round(point.x()))
        return True

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if not self._scrub(event):
            super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if not self._scrub(event):
            super().mouseMoveEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton:
            super().mouseReleaseEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._show_all()
