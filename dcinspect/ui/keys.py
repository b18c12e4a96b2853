"""Up, Down and Space are the window's keys, except in a widget that needs them itself."""

from __future__ import annotations

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QLineEdit,
    QTabBar,
    QTextEdit,
    QTreeWidget,
)

Key = Qt.Key
_VERTICAL = (Key.Key_Up, Key.Key_Down, Key.Key_Home, Key.Key_End)
_OWN_KEYS = (
    ((QAbstractItemView, QAbstractSpinBox, QComboBox, QLineEdit, QTextEdit), _VERTICAL),
    ((QAbstractButton, QComboBox, QTreeWidget), (Key.Key_Space,)),
    ((QTabBar,), (Key.Key_Left, Key.Key_Right)),
)


class KeyGuard(QObject):
    """Install it on each top-level widget. Qt offers it every key that the focused widget has not claimed."""

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            focus = QApplication.focusWidget()
            plain = not event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier
            if plain and any(isinstance(focus, kinds) and event.key() in keys for kinds, keys in _OWN_KEYS):
                event.accept()
                return True
        return False
