"""The fog amount over distance, with a marked pixel."""

from __future__ import annotations

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt

from dcinspect.core.analysis.fog import PixelFog
from dcinspect.ui import theme
from dcinspect.ui.widgets.frame_graph import color_plot

Curve = tuple[np.ndarray, np.ndarray]


class FogCurve(pg.PlotWidget):
    def __init__(self) -> None:
        super().__init__(enableMenu=False)
        self.setAccessibleName("Fog amount over distance")
        self.hideButtons()
        self.setMouseEnabled(x=False, y=False)
        self.setYRange(0, 1, padding=0.05)
        self.getPlotItem().setContentsMargins(2, 6, 10, 2)
        self.getAxis("left").setTicks([[(share / 4, f"{share / 4:.0%}") for share in range(5)]])
        self.getAxis("left").setWidth(self.fontMetrics().horizontalAdvance("0100%"))
        self.getAxis("bottom").setLabel("Distance (w)")
        self.getAxis("bottom").enableAutoSIPrefix(False)
        self.getAxis("bottom").setStyle(maxTextLevel=0, maxTickLevel=1)
        self.line = self.plot(pen=pg.mkPen(theme.SERIES_COLORS[0], width=2), antialias=True)
        self.other = self.plot(pen=pg.mkPen(theme.SERIES_COLORS[1], width=2, style=Qt.PenStyle.DashLine))
        self.mark = self.plot(pen=None, symbol="o", symbolSize=10, symbolBrush=theme.SELECTION_COLOR, symbolPen="k")

    def retheme(self) -> None:
        color_plot(self)

    def set_curves(self, curve: Curve, other: Curve | None, point: PixelFog | None) -> None:
        """`other` is of registers that were written early."""
        self.line.setData(*curve)
        self.other.setData(*other or ([], []))
        self.mark.setData(*([point.distance], [point.share]) if point and point.fogged else ([], []))
        self.setXRange(0, float(curve[0][-1]), padding=0.01)
