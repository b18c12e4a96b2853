"""Widgets side by side, or one under another."""

from __future__ import annotations

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QBoxLayout, QHBoxLayout, QSizePolicy, QSplitter, QVBoxLayout, QWidget


def row(*widgets: QWidget, stretch: QWidget) -> QWidget:
    return _box(QHBoxLayout(), widgets, stretch, gap=4)


def column(*widgets: QWidget, stretch: QWidget) -> QWidget:
    return _box(QVBoxLayout(), widgets, stretch, gap=0)


def _box(layout: QBoxLayout, widgets: Sequence[QWidget], stretch: QWidget, gap: int) -> QWidget:
    box = QWidget()
    box.setLayout(layout)
    layout.setContentsMargins(gap, gap, gap, gap)
    layout.setSpacing(gap)
    for widget in widgets:
        layout.addWidget(widget, widget is stretch)
    return box


def split(first: QWidget, second: QWidget, sizes: Sequence[int], *, vertical: bool = False) -> QSplitter:
    """Two widgets that share the room in proportion to `sizes`. A size of 0 takes all that the other leaves."""
    splitter = QSplitter(Qt.Orientation.Vertical if vertical else Qt.Orientation.Horizontal, childrenCollapsible=False)
    for index, widget in enumerate((first, second)):
        widget.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        splitter.addWidget(widget)
        splitter.setStretchFactor(index, not sizes[index])
    splitter.setSizes([100 * size if all(sizes) else size or 1 for size in sizes])
    return splitter
