"""Video memory as a bar: addresses run down each column, and then to the right."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QRectF, Signal
from PySide6.QtGui import QColor, QHelpEvent, QImage, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QToolTip, QWidget

from dcinspect.core.analysis.colors import rgb
from dcinspect.core.analysis.vram_map import Block, Use, VramMap
from dcinspect.core.pvr2.registers import VRAM_BYTES
from dcinspect.core.words import size_text
from dcinspect.ui import theme
from dcinspect.ui.text import tooltip
from dcinspect.ui.widgets.image_view import to_qimage

_COLUMNS, _ROWS, _MARGIN, _HEIGHT = 512, 32, 4, 32
_CELL = VRAM_BYTES // (_COLUMNS * _ROWS)
USE_COLORS = {
    Use.VERTICES: theme.SERIES_COLORS[0],
    Use.BINS: theme.SERIES_COLORS[1],
    Use.FRAMEBUFFERS: theme.SERIES_COLORS[3],
    Use.TEXTURES: theme.SERIES_COLORS[2],
    Use.FREE: "#c9cdd3",
    Use.OTHER: "#6b7280",
}


class PaintedMap(NamedTuple):
    memory: VramMap
    pixels: np.ndarray


def paint_map(memory: VramMap) -> PaintedMap:
    """For the worker. Neighbouring textures differ in shade."""
    colors = {use: rgb(color) for use, color in USE_COLORS.items()}
    darker = colors[Use.TEXTURES] // 3 * 2
    shades = [
        darker if n % 2 and block.use is Use.TEXTURES else colors[block.use] for n, block in enumerate(memory.blocks)
    ]
    cells = memory.index_at(np.arange(0, VRAM_BYTES, _CELL)).reshape(_COLUMNS, _ROWS).T
    return PaintedMap(memory, np.array(shades)[cells])


class VramBar(QWidget):
    chosen = Signal(int)
    """A texture's id."""

    def __init__(self) -> None:
        super().__init__()
        self.memory: VramMap | None = None
        self._image, self._marked = QImage(), (0, 0)
        self.setAccessibleName("Map of video memory")
        self.setFixedHeight(_HEIGHT + _MARGIN + 2)

    def set_map(self, painted: PaintedMap) -> None:
        self.memory, self._image = painted.memory, to_qimage(painted.pixels)
        self.update()

    def mark(self, address: int, size: int) -> None:
        self._marked = address, size
        self.update()

    @property
    def _area(self) -> QRectF:
        return QRectF(_MARGIN, _MARGIN, self.width() - 2 * _MARGIN, _HEIGHT)

    def point_of(self, address: int) -> QPoint:
        column, row = divmod(address // _CELL, _ROWS)
        return QPoint(int(_MARGIN + (column + 0.5) * self._area.width() / _COLUMNS), _MARGIN + row * _HEIGHT // _ROWS)

    def _block_at(self, point: QPoint) -> Block | None:
        column = int((point.x() + 0.5 - _MARGIN) * _COLUMNS // self._area.width())
        row = (point.y() - _MARGIN) * _ROWS // _HEIGHT
        if self.memory is None or not (0 <= column < _COLUMNS and 0 <= row < _ROWS):
            return None
        return self.memory.blocks[int(self.memory.index_at((column * _ROWS + row) * _CELL))]

    def paintEvent(self, event: QPaintEvent) -> None:
        address, size = self._marked
        with QPainter(self) as painter:
            painter.drawImage(self._area, self._image)
            if size:
                left, right = self.point_of(address).x() - 2, self.point_of(address + size - 1).x() + 2
                for color, width in (("#000000", 4), (theme.SELECTION_COLOR, 2)):
                    painter.setPen(QPen(QColor(color), width))
                    painter.drawRect(left, _MARGIN, right - left, _HEIGHT)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        block = self._block_at(event.position().toPoint())
        if block is not None and block.texture is not None:
            self.chosen.emit(block.texture)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (block := self._block_at(event.pos())):
            text = f"{block.name}: {size_text(block.size)} at 0x{block.address:06X}"
            QToolTip.showText(event.globalPos(), tooltip(text), self)
            return True
        return super().event(event)
