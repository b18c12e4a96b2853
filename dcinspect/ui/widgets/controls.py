"""Small controls, made the same way in every pane."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QComboBox, QToolButton

from dcinspect.ui import theme
from dcinspect.ui.text import tooltip


class _Button(QToolButton):
    def paintEvent(self, event: QPaintEvent) -> None:
        """The style's own mark of a checked button is too faint, above all in the dark theme."""
        super().paintEvent(event)
        if self.isChecked():
            with QPainter(self) as painter:
                painter.fillRect(2, self.height() - 3, self.width() - 4, 2, QColor(theme.colors().link))


def tool_button(text: str, tip: str, clicked: Callable[[], object]) -> QToolButton:
    """A click leaves the focus where it was, so that Space still plays."""
    button = _Button(autoRaise=True)
    button.setText(text)
    button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    button.setToolTip(tooltip(tip))
    button.clicked.connect(lambda: clicked())
    return button


def toggle_button(text: str, tip: str, toggled: Callable[[bool], object], color: str = "") -> QToolButton:
    """`toggled` hears only of the user's changes, not of `setChecked`."""
    button: QToolButton = tool_button(text, tip, lambda: toggled(button.isChecked()))
    button.setCheckable(True)
    button.setAutoRaise(False)
    if color:
        button.setIcon(theme.swatch(color))
        button.setIconSize(theme.SWATCH_SIZE)
        button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    return button


class Chooser(QComboBox):
    """Its `activated` signal carries the user's choice."""

    def __init__(self, name: str, tip: str, items: Sequence[str] = ()) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setToolTip(tooltip(tip))
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.addItems(list(items))

    def set_items(self, items: Sequence[str], current: int) -> None:
        with QSignalBlocker(self):
            if list(items) != [self.itemText(index) for index in range(self.count())]:
                self.clear()
                self.addItems(list(items))
            self.setCurrentIndex(current)
