"""Strips above the picture for what the user should know: of the trace, of their notes, and of what to click."""

from __future__ import annotations

from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QHBoxLayout, QToolButton, QVBoxLayout, QWidget

from dcinspect.core.resources import RESOURCES
from dcinspect.core.scene.gallery import examples
from dcinspect.core.trace.trace import TraceInfo
from dcinspect.ui import theme
from dcinspect.ui.text import plain_label, shorten, tooltip

HINT = "Click anything in the picture to see who drew it. Left and Right change the frame."
_LONGEST = 330


def about_trace(info: TraceInfo) -> str:
    unfinished = "The program never finished its last frame, which shows what had been drawn when it stopped."
    return " ".join((unfinished, *info.notes) if info.unfinished else info.notes)


def about_example(path: Path | None) -> str:
    if path is None or not path.is_relative_to(RESOURCES):
        return ""
    return next((example.description for example in examples() if example.path == path), "")


class Notices(QWidget):
    dismissed = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self._strips: dict[str, QWidget] = {}
        self.texts: dict[str, str] = {}
        self._layout = QVBoxLayout(self)
        self._layout.setContentsMargins(0, 0, 0, 0)
        self._layout.setSpacing(0)

    def post(self, key: str, text: str) -> None:
        """Replace the notice with this key. No text removes it."""
        if text == self.texts.get(key, ""):
            return
        if old := self._strips.pop(key, None):
            del self.texts[key]
            old.hide()
            old.deleteLater()
        if text:
            self._strips[key], self.texts[key] = self._strip(key, text), text
            self._layout.addWidget(self._strips[key])

    def _strip(self, key: str, text: str) -> QWidget:
        strip, label, close = QWidget(), plain_label(shorten(text, _LONGEST), wrap=True), QToolButton(autoRaise=True)
        label.setMinimumWidth(1)
        label.setToolTip(tooltip(text) if len(text) > _LONGEST else "")
        label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        close.setText("\N{MULTIPLICATION SIGN}")
        close.setAccessibleName("Dismiss")
        close.clicked.connect(lambda: self._dismiss(key))
        row = QHBoxLayout(strip)
        row.setContentsMargins(8, 2, 2, 2)
        row.addWidget(label, 1)
        row.addWidget(close)
        return strip

    def _dismiss(self, key: str) -> None:
        self.post(key, "")
        self.dismissed.emit(key)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.colors().notice))
