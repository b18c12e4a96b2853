"""A table whose rows are made only when they scroll into view, so that its length costs nothing."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from PySide6.QtCore import (
    QAbstractTableModel,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    QPointF,
    QRectF,
    Qt,
    Signal,
)
from PySide6.QtGui import QAction, QColor, QKeyEvent, QKeySequence, QPainter, QPaintEvent, QPixmap
from PySide6.QtWidgets import QAbstractItemView, QApplication, QFrame, QHeaderView, QTableView, QWidget

from dcinspect.ui import theme
from dcinspect.ui.text import shorten, tooltip

Index = QModelIndex | QPersistentModelIndex
ROOT = QModelIndex()
INDENT = 13
_ROLE = Qt.ItemDataRole
_DISPLAY, _DECORATION, _TOOLTIP = int(_ROLE.DisplayRole), int(_ROLE.DecorationRole), int(_ROLE.ToolTipRole)
_ALIGNMENT, _FOREGROUND = int(_ROLE.TextAlignmentRole), int(_ROLE.ForegroundRole)
_ROLES = frozenset((_DISPLAY, _DECORATION, _TOOLTIP, _ALIGNMENT, _FOREGROUND))
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_CACHED_ROWS = 512


class Column(NamedTuple):
    title: str
    width: int = 0
    """In digits. 0 shares the room that is left."""
    numeric: bool = False
    tip: str = ""


class Cell(NamedTuple):
    text: str
    color: str = ""
    """A swatch before the text."""
    tip: str = ""
    """Without one, the tooltip is the text."""
    dim: bool = False
    depth: int = -1
    is_open: bool | None = None
    """The indent and the arrow, which an outline fills in."""


Row = Sequence[Cell | str | int]


def as_cell(value: Cell | str | int) -> Cell:
    if isinstance(value, Cell):
        return value
    return Cell(value if isinstance(value, str) else f"{value:,}")


def add_copy(widget: QWidget, text: Callable[[], str]) -> None:
    """Give a widget Copy, as a key and in a context menu."""
    action = QAction("Copy", widget, shortcutContext=Qt.ShortcutContext.WidgetShortcut)
    action.setShortcut(QKeySequence.StandardKey.Copy)
    action.triggered.connect(lambda: QApplication.clipboard().setText(text()))
    widget.addAction(action)
    widget.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)


@functools.lru_cache(maxsize=256)
def _decoration(depth: int, is_open: bool | None, color: str, ink: str, scale: float) -> QPixmap:
    indent = INDENT * (min(depth, 16) + 1)
    pixmap = QPixmap(round(scale * (indent + (11 if color else 0))), round(scale * 12))
    pixmap.setDevicePixelRatio(scale)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        if is_open is not None:
            arrow = ((-11, 4), (-3, 4), (-7, 9)) if is_open else ((-9, 2), (-9, 10), (-4, 6))
            painter.setBrush(QColor(ink))
            painter.drawPolygon([QPointF(indent + x, y) for x, y in arrow])
        if color:
            painter.setBrush(QColor(color))
            painter.drawRoundedRect(QRectF(indent + 1, 1, 10, 10), 2, 2)
    return pixmap


class LazyModel(QAbstractTableModel):
    def __init__(self, columns: Sequence[Column], view: QTableView) -> None:
        super().__init__(view)
        self.columns, self.count = columns, 0
        self._view = view
        self._row: Callable[[int], Row] = lambda row: ()
        self._made: dict[int, list[Cell]] = {}

    def reset(self, count: int, row: Callable[[int], Row]) -> None:
        self.beginResetModel()
        self.count, self._row, self._made = count, row, {}
        self.endResetModel()

    def cells(self, row: int) -> list[Cell]:
        if row not in self._made:
            if len(self._made) > _CACHED_ROWS:
                self._made.clear()
            cells = [as_cell(value) for value in self._row(row)]
            self._made[row] = cells + [Cell("")] * (len(self.columns) - len(cells))
        return self._made[row]

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else self.count

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self.columns)

    def data(self, index: Index, role: int = _DISPLAY) -> Any:
        if role not in _ROLES:
            return None
        if role == _ALIGNMENT:
            return _RIGHT if self.columns[index.column()].numeric else None
        cell = self.cells(index.row())[index.column()]
        if role == _DISPLAY:
            return shorten(cell.text, 400).replace("\n", " ")
        if role == _TOOLTIP:
            return tooltip(cell.tip or cell.text)
        if role == _FOREGROUND:
            return self._view.palette().placeholderText() if cell.dim else None
        if cell.depth < 0 and not cell.color:
            return None
        return _decoration(cell.depth, cell.is_open, cell.color, theme.LIGHT.dim, self._view.devicePixelRatioF())

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> Any:
        if role not in _ROLES or orientation != Qt.Orientation.Horizontal:
            return None
        column = self.columns[section]
        if role == _ALIGNMENT:
            return _RIGHT if column.numeric else _LEFT
        return {
            _DISPLAY: f"{column.title} " if column.numeric else f" {column.title}",
            _TOOLTIP: tooltip(column.tip),
        }.get(role)


class Table(QTableView):
    chosen = Signal(int)
    """The user moved to this row, or clicked it again. `set_rows` and `move_to` do not emit it."""

    def __init__(self, name: str, columns: Sequence[Column]) -> None:
        super().__init__()
        self.rows = LazyModel(columns, self)
        self._moving = False
        self.setModel(self.rows)
        self.setAccessibleName(name)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setAlternatingRowColors(True)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self._set_up_headers(columns)
        add_copy(self, self.selected_text)
        self.addAction("Select All").triggered.connect(self.selectAll)
        self.selectionModel().currentRowChanged.connect(self._choose)

    def _set_up_headers(self, columns: Sequence[Column]) -> None:
        side, top = self.verticalHeader(), self.horizontalHeader()
        side.hide()
        side.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        side.setMinimumSectionSize(1)
        side.setDefaultSectionSize(self.fontMetrics().height() + 5)
        # A header that shares the selection visits every selected row each time that it paints.
        top.setSelectionModel(QItemSelectionModel(self.rows, self))
        top.setSectionsClickable(False)
        top.setMinimumSectionSize(24)
        for number, column in enumerate(columns):
            if column.width:
                widest = max(map(self.fontMetrics().horizontalAdvance, ("0" * column.width, column.title)))
                top.resizeSection(number, widest + 12)
            else:
                top.setSectionResizeMode(number, QHeaderView.ResizeMode.Stretch)

    def set_rows(self, count: int, row: Callable[[int], Row]) -> None:
        """`row` runs on the window's thread for each row in view, so it must only look things up."""
        position = self.verticalScrollBar().value()
        self.rows.reset(count, row)
        self.updateGeometries()
        self.verticalScrollBar().setValue(position)

    def move_to(self, row: int | None) -> None:
        """Follow a selection made elsewhere."""
        self._moving = True
        if row is None or not 0 <= row < self.rows.count:
            self.selectionModel().clear()
        else:
            index = self.rows.index(row, 0)
            if not 0 <= self.rowViewportPosition(row) <= self.viewport().height() - self.rowHeight(row):
                self.scrollTo(index, QAbstractItemView.ScrollHint.PositionAtCenter)
            flags = QItemSelectionModel.SelectionFlag
            self.selectionModel().setCurrentIndex(index, flags.ClearAndSelect | flags.Rows)
        self._moving = False

    def texts(self, row: int) -> list[str]:
        return [cell.text for cell in self.rows.cells(row)]

    def selected_text(self) -> str:
        """The selected rows under their titles, with tabs between the cells."""
        selection = self.selectionModel().selection()
        ranges = map(selection.at, range(selection.count()))
        selected = sorted({row for span in ranges for row in range(span.top(), span.bottom() + 1)})
        lines = ["\t".join(column.title for column in self.rows.columns)]
        for row in selected:
            cells = self.rows.cells(row)
            lines.append("\t".join("  " * cell.depth + " ".join(cell.text.split()) for cell in cells))
        return "\n".join(lines) + "\n"

    def keyPressEvent(self, event: QKeyEvent) -> None:
        ends = {Qt.Key.Key_Home: 0, Qt.Key.Key_End: self.rows.count - 1}
        if event.key() in ends:
            self.setCurrentIndex(self.rows.index(ends[Qt.Key(event.key())], 0))
        else:
            super().keyPressEvent(event)

    def keyboardSearch(self, search: str) -> None:
        """Qt's search by typing would make every row."""

    def focusInEvent(self, event: Any) -> None:
        """Qt moves to the first row when a table gains the focus, which is not the user's choice."""
        self._moving = True
        super().focusInEvent(event)
        self._moving = False

    def mousePressEvent(self, event: Any) -> None:
        before = self.currentIndex().row()
        super().mousePressEvent(event)
        if before >= 0 and before == self.indexAt(event.position().toPoint()).row():
            self.chosen.emit(before)

    def paintEvent(self, event: QPaintEvent) -> None:
        """Entering Python once keeps the GIL, which each cell would otherwise wait to take from the worker."""
        super().paintEvent(event)

    def _choose(self, current: QModelIndex) -> None:
        if current.isValid() and not self._moving:
            self.chosen.emit(current.row())
