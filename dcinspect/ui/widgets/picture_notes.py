"""What goes with the shown picture: an overlay's legend, and the mark of a frame that a console would not survive."""

from __future__ import annotations

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QMouseEvent, QPalette
from PySide6.QtWidgets import QLabel, QVBoxLayout, QWidget

from dcinspect.core.analysis.colors import FAULT_COLOR
from dcinspect.core.analysis.limits import Fault
from dcinspect.core.analysis.overlays import Key, Overlay
from dcinspect.ui.model import ViewModel
from dcinspect.ui.shown import Shown
from dcinspect.ui.text import escape, tooltip
from dcinspect.ui.widgets.image_view import ImageView


class Legend(QLabel):
    def __init__(self) -> None:
        super().__init__(wordWrap=True, margin=3, indent=2)
        self.setTextFormat(Qt.TextFormat.RichText)
        self.setAccessibleName("Legend")
        self.setMinimumWidth(1)
        self.hide()

    def set_overlay(self, overlay: Overlay | None) -> None:
        if overlay is None:
            self.hide()
        else:
            self.set_keys(overlay.caption, overlay.keys)

    def set_keys(self, caption: str, keys: list[Key]) -> None:
        """A line breaks only between keys."""
        parts = [f"{escape(caption)}&nbsp;"] if caption else []
        for color, text in keys:
            swatch = f'<span style="background-color:{color}">&nbsp;&nbsp;&nbsp;</span>'
            parts.append(f"{swatch}&nbsp;{escape(text).replace(' ', '&nbsp;')}&nbsp;")
        self.setText(" ".join(parts))
        self.show()


class FaultBanner(QLabel):
    """It lies over the top of a picture, so that the picture does not jump while frames go by."""

    def __init__(self, picture: QWidget, model: ViewModel) -> None:
        super().__init__(margin=4, wordWrap=True)
        self._model = model
        self.setAutoFillBackground(True)
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setMinimumWidth(1)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        palette = QPalette()
        palette.setColor(QPalette.ColorRole.Window, QColor(FAULT_COLOR))
        palette.setColor(QPalette.ColorRole.WindowText, QColor("white"))
        self.setPalette(palette)
        column = QVBoxLayout(picture)
        column.setContentsMargins(0, 0, 0, 0)
        column.addWidget(self)
        column.addStretch(1)
        self.hide()

    def set_faults(self, faults: list[Fault]) -> None:
        text = "\n".join(fault.text for fault in faults)
        self.setVisible(bool(faults))
        self.setText(text)
        self.setToolTip(tooltip(f"{text}\nThe picture is only what the model makes of it. Click for Budgets."))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._model.pane_wanted.emit("Budgets")

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        """The picture underneath must not take it as a pick."""


class ShownView(ImageView):
    """The shown picture with its marks and its banner. The pane puts `legend` under it."""

    def __init__(self, name: str, model: ViewModel) -> None:
        super().__init__(name)
        self._model = model
        self.banner, self.legend = FaultBanner(self, model), Legend()
        self.picked.connect(model.pick)

    def set_shown(self, shown: Shown) -> None:
        options = self._model.options
        self.grid = options.grid
        self.set_image(shown.image)
        self.set_marks(self._model.pixel, shown.outline if options.outline else None)
        self.set_area(shown.area if options.outline else None)
        self.banner.set_faults(shown.faults)
        self.legend.set_overlay(shown.overlay)
