"""Keeps text from a user's file plain, wherever Qt would guess that it is markup; and words numbers."""

from __future__ import annotations

import html

from PySide6.QtCore import Qt
from PySide6.QtGui import QFont, QFontDatabase, QPalette
from PySide6.QtWidgets import QLabel, QSizePolicy

_LONGEST = 2000


def shorten(text: str, limit: int = _LONGEST) -> str:
    """Qt lays out all the text that it is given, however little of it shows."""
    return text if len(text) <= limit else text[: limit - 1] + "…"


def escape(text: str) -> str:
    return html.escape(shorten(text)).replace("\n", "<br>")


def tooltip(text: str) -> str:
    """What to give `setToolTip`, so that `text` shows as it is, wrapped."""
    return f"<qt>{escape(text)}</qt>" if text else ""


def menu_text(text: str) -> str:
    return shorten(text, 120).replace("&", "&&").replace("\t", " ")


def plain_label(text: str = "", *, wrap: bool = False, dim: bool = False, shrink: bool = False) -> QLabel:
    """A label that never reads markup. With `shrink`, long text is cut off and does not widen the window."""
    label = QLabel()
    label.setTextFormat(Qt.TextFormat.PlainText)
    label.setText(text)
    label.setWordWrap(wrap)
    if dim:
        label.setForegroundRole(QPalette.ColorRole.PlaceholderText)
    if shrink:
        label.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
    return label


def fixed_font() -> QFont:
    return QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)


def signed(change: int) -> str:
    return f"{change:+,}".replace("-", "\N{MINUS SIGN}")
