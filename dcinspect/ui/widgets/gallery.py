"""A list of thumbnails with captions. Only those in view are made, so its length costs nothing."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractListModel, QRect, QSize, Qt, Signal
from PySide6.QtGui import QImage, QPainter, QResizeEvent
from PySide6.QtWidgets import QFrame, QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from dcinspect.ui.text import tooltip
from dcinspect.ui.widgets.image_view import checkerboard, to_qimage
from dcinspect.ui.widgets.table import ROOT, Index

_GAP = 4
_KEPT_PICTURES = 256


class _Items(QAbstractListModel):
    def __init__(self, view: Gallery) -> None:
        super().__init__(view)
        self._view = view

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self._view.keys)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role not in (Qt.ItemDataRole.AccessibleTextRole, Qt.ItemDataRole.ToolTipRole):
            return None
        text = "\n".join(self._view.lines(index.row()))
        return tooltip(text) if role == Qt.ItemDataRole.ToolTipRole else text


class _Card(QStyledItemDelegate):
    def __init__(self, view: Gallery) -> None:
        super().__init__(view)
        self._view = view

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(1, self._view.card_height)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        view, card, selected = self._view, option.rect, option.state & QStyle.StateFlag.State_Selected
        palette, metrics = view.palette(), view.fontMetrics()
        if selected:
            painter.fillRect(card, palette.highlight())
        box = QRect(card.left() + _GAP, card.top() + _GAP, view.picture_size.width(), view.picture_size.height())
        if (image := view.pictures.get(view.keys[index.row()])) is not None:
            area = QRect(box.topLeft(), image.size().scaled(box.size(), Qt.AspectRatioMode.KeepAspectRatio))
            area.moveCenter(box.center())
            painter.fillRect(area, checkerboard())
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, image.width() > area.width())
            painter.drawImage(area, image)
        lines, left = view.lines(index.row()), box.right() + 2 * _GAP
        top = card.center().y() - len(lines) * metrics.height() // 2
        for number, line in enumerate(lines):
            ink = palette.highlightedText() if selected else palette.placeholderText() if number else palette.text()
            painter.setPen(ink.color())
            text = metrics.elidedText(line, Qt.TextElideMode.ElideRight, card.right() - left)
            painter.drawText(left, top + number * metrics.height() + metrics.ascent(), text)


class Gallery(QListView):
    chosen = Signal(int)
    """The user moved to this row."""
    scrolled = Signal()
    """Other rows may be in view, and want pictures."""

    def __init__(self, name: str, picture_size: QSize) -> None:
        super().__init__()
        self.picture_size = picture_size
        self.card_height = max(picture_size.height(), 3 * self.fontMetrics().height()) + 2 * _GAP
        self.keys: Sequence[Any] = ()
        self.lines: Callable[[int], Sequence[str]] = lambda row: ()
        self.pictures: dict[Hashable, QImage | None] = {}
        self._items, self._moving = _Items(self), False
        self.setModel(self._items)
        self.setItemDelegate(_Card(self))
        self.setAccessibleName(name)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setUniformItemSizes(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.verticalScrollBar().valueChanged.connect(self.scrolled)
        self.selectionModel().selectionChanged.connect(self._choose)

    def set_items(self, keys: Sequence[Hashable], lines: Callable[[int], Sequence[str]]) -> None:
        """An item keeps its picture, by its key, until it is given another. `lines` must only look things up."""
        self.lines = lines
        if keys != self.keys:
            position = self.verticalScrollBar().value()
            self._items.beginResetModel()
            self.keys = keys
            self._items.endResetModel()
            self.doItemsLayout()
            self.verticalScrollBar().setValue(position)
        self.viewport().update()

    def rows_in_view(self) -> range:
        first = self.verticalScrollBar().value()
        return range(len(self.keys))[max(first - 1, 0) : first + self.viewport().height() // self.card_height + 2]

    def set_pictures(self, pictures: dict[Any, np.ndarray | None]) -> None:
        if len(self.pictures) > _KEPT_PICTURES:
            self.pictures.clear()
        self.pictures |= {key: None if pixels is None else to_qimage(pixels) for key, pixels in pictures.items()}
        self.viewport().update()

    def move_to(self, row: int) -> None:
        """Follow a choice made elsewhere."""
        self._moving = True
        self.setCurrentIndex(self._items.index(row))
        self._moving = False

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.scrolled.emit()

    def _choose(self) -> None:
        if not self._moving and (selected := self.selectedIndexes()):
            self.chosen.emit(selected[0].row())
