"""Compare's two pictures: side by side with one zoom, under a wipe, flipped in place, or as a difference map."""

from __future__ import annotations

from enum import Enum

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QHBoxLayout, QSlider, QWidget

from dcinspect.core.analysis.compare import Comparison
from dcinspect.core.pvr2.registers import WIDTH
from dcinspect.ui.text import tooltip
from dcinspect.ui.widgets.controls import Chooser, toggle_button
from dcinspect.ui.widgets.image_view import Camera, ImageView

_WIPE_LINE = (255, 233, 74)


class Mode(Enum):
    SIDE_BY_SIDE = "Side by side"
    WIPE = "Wipe"
    FLIP = "Flip"
    DIFFERENCE = "Difference"


class Pictures(QWidget):
    """The pane places `modes`, `wipe` and `flip` among its own controls."""

    picked = Signal(int, int)

    def __init__(self) -> None:
        super().__init__()
        self._comparison: Comparison | None = None
        camera = Camera(self)
        self.views = [ImageView(name, camera) for name in ("Picture A", "Picture B")]
        tip = "How to show the two. The difference map runs from yellow, for slight, to magenta."
        self.modes = Chooser("Mode", tip, [mode.value for mode in Mode])
        self.wipe = QSlider(Qt.Orientation.Horizontal)
        self.wipe.setMaximum(WIDTH)
        self.wipe.setValue(WIDTH // 2)
        self.wipe.setMinimumWidth(120)
        self.wipe.setAccessibleName("Wipe")
        self.wipe.setToolTip(tooltip("A is left of the line, and B right of it."))
        self.flip = toggle_button("Showing A", "Show the other side in the same place.", lambda on: self._show())
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(2)
        for view in self.views:
            row.addWidget(view, 1)
            view.picked.connect(self.picked)
        self.modes.currentIndexChanged.connect(self._show)
        self.wipe.valueChanged.connect(self._show)
        self.wipe.hide()
        self.flip.hide()

    def set_comparison(self, comparison: Comparison | None) -> None:
        self._comparison = comparison
        self._show()

    def mark(self, pixel: tuple[int, int] | None) -> None:
        for view in self.views:
            view.set_marks(pixel)

    def _show(self) -> None:
        mode, comparison = Mode(self.modes.currentText()), self._comparison
        self.wipe.setVisible(mode is Mode.WIPE)
        self.flip.setVisible(mode is Mode.FLIP)
        self.flip.setText(f"Showing {'B' if self.flip.isChecked() else 'A'}")
        self.views[1].setVisible(mode is Mode.SIDE_BY_SIDE)
        if comparison is not None:
            self.views[0].set_image(self._first_picture(mode, comparison))
            self.views[1].set_image(comparison.b.image if mode is Mode.SIDE_BY_SIDE else None)

    def _first_picture(self, mode: Mode, comparison: Comparison) -> np.ndarray:
        if mode is Mode.WIPE:
            split, image = self.wipe.value(), comparison.a.image.copy()
            image[:, split:] = comparison.b.image[:, split:]
            image[:, split : split + 1] = _WIPE_LINE
            return image
        if mode is Mode.DIFFERENCE:
            return comparison.difference_map
        return (comparison.b if mode is Mode.FLIP and self.flip.isChecked() else comparison.a).image
