"""The light and dark palettes, our icons in their colour, and the one colour of each list and flush reason."""

from __future__ import annotations

import functools
from typing import NamedTuple

from PySide6.QtCore import QByteArray, QSize, Qt
from PySide6.QtGui import QColor, QIcon, QImage, QPalette, QPixmap
from PySide6.QtWidgets import QApplication

from dcinspect.core.analysis import colors as shared
from dcinspect.core.resources import RESOURCES

THEMES = ("system", "light", "dark")
ICONS = RESOURCES / "icons"
SWATCH_SIZE = QSize(10, 10)

LIST_COLORS = shared.LIST_COLORS
# Okabe and Ito's colours, which colour-blind users can tell apart.
REASON_COLORS = {
    "texture": "#e69f00",
    "mode": "#56b4e9",
    "matrix": "#009e73",
    "state": "#d55e00",
    "capacity": "#cc79a7",
    "explicit": "#0072b2",
    "uncaptured": "#999999",
}
SERIES_COLORS = tuple(REASON_COLORS[name] for name in ("mode", "texture", "matrix", "capacity", "state", "explicit"))
SEVERITY_COLORS = {"error": shared.FAULT_COLOR, "warning": "#e69f00", "advice": "#56b4e9"}
NEUTRAL_COLOR = "#7f8ea3"
BOOKMARK_COLOR = "#3d8bf2"
SELECTION_COLOR = shared.SELECTION_COLOR


class Colors(NamedTuple):
    window: str
    base: str
    stripe: str
    button: str
    line: str
    text: str
    dim: str
    accent: str
    link: str
    canvas: str
    notice: str
    warning: str


# fmt: off
LIGHT = Colors("#f0f1f3", "#ffffff", "#f6f7f9", "#f7f8fa", "#c8ccd2", "#1c1f24", "#646b76", "#2f6fd0", "#1f5cb8",
               "#d5d8dd", "#fdf3d0", "#a34a00")
DARK = Colors("#2b2e33", "#1f2125", "#25282c", "#383c43", "#484d55", "#e3e5e8", "#9aa1ab", "#3672c8", "#7db4ff",
              "#151619", "#4a4022", "#f2b05e")
# fmt: on


def colors() -> Colors:
    """The colours of the theme in force."""
    return DARK if QApplication.palette().window().color().lightness() < 128 else LIGHT


def apply_theme(name: str) -> None:
    hints = QApplication.styleHints()
    if hasattr(hints, "setColorScheme"):  # Qt 6.8 and later can match the title bar too.
        schemes = {"light": Qt.ColorScheme.Light, "dark": Qt.ColorScheme.Dark}
        hints.setColorScheme(schemes.get(name, Qt.ColorScheme.Unknown))
    dark = name == "dark" or (name != "light" and hints.colorScheme() == Qt.ColorScheme.Dark)
    if QApplication.style().name() != "fusion":
        QApplication.setStyle("Fusion")
    palette = _palette(DARK if dark else LIGHT)
    QApplication.setPalette(palette)
    if dark:  # Fusion edges a check box with a darker window colour, which would not show.
        palette.setColor(QPalette.ColorRole.Window, QColor(DARK.dim))
    for widget in ("QCheckBox", "QTreeWidget"):
        QApplication.setPalette(palette, widget)  # type: ignore[arg-type]


def _palette(theme: Colors) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(theme.button), QColor(theme.window))
    texts = (role.WindowText, role.Text, role.ButtonText)
    for roles, color in (
        ((*texts, role.ToolTipText), theme.text),
        ((role.Base, role.ToolTipBase), theme.base),
        ((role.AlternateBase,), theme.stripe),
        ((role.PlaceholderText,), theme.dim),
        ((role.Highlight, role.Accent), theme.accent),
        ((role.HighlightedText,), "#ffffff"),
        ((role.Link, role.LinkVisited), theme.link),
        ((role.Mid,), theme.line),
    ):
        for each in roles:
            palette.setColor(each, QColor(color))
    faded = QColor(theme.dim)
    faded.setAlpha(190)
    for each in texts:
        palette.setColor(QPalette.ColorGroup.Disabled, each, faded)
    return palette


def icon(name: str) -> QIcon:
    """One of `resources/icons`, in the theme's text colour."""
    return _icon(name, colors().text)


@functools.cache
def _icon(name: str, color: str) -> QIcon:
    drawing = (ICONS / f"{name}.svg").read_text(encoding="utf-8").replace("currentColor", color)
    result = QIcon()
    for size in (16, 32, 48):
        sized = drawing.replace("<svg ", f'<svg width="{size}" height="{size}" ', 1)
        result.addPixmap(QPixmap.fromImage(QImage.fromData(QByteArray(sized.encode()))))
    return result


def swatch(color: str) -> QIcon:
    pixmap = QPixmap(20, 20)
    pixmap.fill(QColor(color))
    return QIcon(pixmap)
