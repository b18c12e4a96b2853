"""A picture that zooms and pans, with a pixel grid, a marked pixel and outlined triangles."""

from __future__ import annotations

import math

import numpy as np
from PySide6.QtCore import QEvent, QLineF, QObject, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QBrush,
    QColor,
    QImage,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QPixmap,
    QPolygonF,
    QTransform,
    QWheelEvent,
)
from PySide6.QtWidgets import QApplication, QWidget

from dcinspect.core.analysis.colors import spotlight
from dcinspect.ui import theme

ZOOMS = (0.125, 0.25, 0.5, 0.75, 1, 1.5, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64)
_GRID_ZOOM = 8
_WHEEL_NOTCH = 120
_FAR = 1e6
_ARROWS = {Qt.Key.Key_Left: (-1, 0), Qt.Key.Key_Right: (1, 0), Qt.Key.Key_Up: (0, -1), Qt.Key.Key_Down: (0, 1)}


def to_qimage(pixels: np.ndarray) -> QImage:
    """A copy of an RGB or RGBA array of bytes, in the format that Qt draws fastest."""
    pixels = np.ascontiguousarray(pixels)
    height, width, channels = pixels.shape
    formats = QImage.Format
    given, wanted = {
        3: (formats.Format_RGB888, formats.Format_RGB32),
        4: (formats.Format_RGBA8888, formats.Format_ARGB32_Premultiplied),
    }[channels]
    return QImage(pixels.data, width, height, width * channels, given).convertToFormat(wanted)


def checkerboard() -> QBrush:
    """What shows through a picture's alpha."""
    tile = QPixmap(16, 16)
    tile.fill(QColor("#9a9a9a"))
    with QPainter(tile) as painter:
        for corner in (0, 8):
            painter.fillRect(corner, corner, 8, 8, QColor("#6e6e6e"))
    return QBrush(tile)


class Camera(QObject):
    """The zoom and the centre. Views that share one zoom and pan together."""

    moved = Signal()

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.zoom: float | None = None
        """None fits the picture to the view."""
        self.center = QPointF()

    def move(self, zoom: float | None, center: QPointF) -> None:
        self.zoom, self.center = zoom, center
        self.moved.emit()


class ImageView(QWidget):
    picked = Signal(int, int)
    hovered = Signal(object)
    """The pixel under the mouse as (x, y), or None."""
    zoomed = Signal()

    def __init__(self, name: str, camera: Camera | None = None) -> None:
        super().__init__()
        self.camera = camera or Camera(self)
        self.image = QImage()
        self.grid = True
        self.marked: tuple[int, int] | None = None
        self._triangles: list[QPolygonF] = []
        self._area = QImage()
        self._pressed_at: QPointF | None = None
        self._dragging = False
        self._wheel = 0
        self.setAccessibleName(name)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setCursor(Qt.CursorShape.CrossCursor)
        self.setMinimumSize(96, 72)
        self.camera.moved.connect(self.update)
        self.camera.moved.connect(self.zoomed)

    def set_image(self, pixels: np.ndarray | None) -> None:
        size = self.image.size()
        self.image = QImage() if pixels is None or not pixels.size else to_qimage(pixels)
        self.update()
        if self.image.size() != size:
            self.zoomed.emit()

    def set_marks(self, pixel: tuple[int, int] | None, triangles: np.ndarray | None = None) -> None:
        """Mark a pixel, and outline triangles of shape (n, 3, 2). The first is drawn boldest."""
        self.marked, self._triangles = pixel, []
        if triangles is not None:
            drawable = triangles[(np.abs(triangles) < _FAR).all(axis=(1, 2))].tolist()
            self._triangles = [QPolygonF([QPointF(x, y) for x, y in corners]) for corners in drawable]
        self.update()

    def set_area(self, mask: np.ndarray | None) -> None:
        """Outline a mask of the picture's pixels, and dim the others."""
        self._area = QImage() if mask is None else to_qimage(spotlight(mask))
        self.update()

    @property
    def zoom(self) -> float:
        if self.camera.zoom is not None or self.image.isNull():
            return self.camera.zoom or 1
        return min(self.width() / self.image.width(), self.height() / self.image.height(), ZOOMS[-1])

    def to_view(self) -> QTransform:
        """From the picture's pixels to the widget's."""
        zoom = self.zoom
        center = QRectF(self.image.rect()).center() if self.camera.zoom is None else self.camera.center
        left, top = self.width() / 2 - zoom * center.x(), self.height() / 2 - zoom * center.y()
        return QTransform(zoom, 0, 0, zoom, round(left), round(top))

    def pixel_at(self, position: QPointF) -> tuple[int, int] | None:
        point = self._to_image(position)
        x, y = math.floor(point.x()), math.floor(point.y())
        return (x, y) if self.image.valid(x, y) else None

    def set_zoom(self, zoom: float | None, anchor: QPointF | None = None) -> None:
        """Zoom about a point of the widget; without one, about the marked pixel or the middle."""
        middle = QRectF(self.rect()).center()
        if zoom is None:
            self.camera.move(None, QPointF())
        elif anchor is not None:
            self._look_at(zoom, self._to_image(anchor) + (middle - anchor) / zoom)
        else:
            self._look_at(zoom, QPointF(*self.marked) + QPointF(0.5, 0.5) if self.marked else self._to_image(middle))

    def zoom_by(self, direction: int, anchor: QPointF | None = None) -> None:
        further = [zoom for zoom in ZOOMS[::direction] if (zoom - self.zoom) * direction > 0.01]
        if further:
            self.set_zoom(further[0], anchor)

    def _to_image(self, position: QPointF) -> QPointF:
        return self.to_view().inverted()[0].map(position)

    def _look_at(self, zoom: float, center: QPointF) -> None:
        x, y = min(max(center.x(), 0), self.image.width()), min(max(center.y(), 0), self.image.height())
        self.camera.move(zoom, QPointF(x, y))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.colors().canvas))
            if self.image.isNull():
                return
            to_view = self.to_view()
            area = to_view.mapRect(QRectF(self.image.rect()))
            if self.image.hasAlphaChannel():
                painter.fillRect(area, checkerboard())
            scale = self.zoom * self.devicePixelRatioF()
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, scale < 2 and scale != 1)
            painter.drawImage(area, self.image)
            painter.drawImage(area, self._area)
            if self.grid and self.zoom >= _GRID_ZOOM:
                self._draw_grid(painter, area.intersected(QRectF(self.rect())), area.topLeft())
            painter.setTransform(to_view)
            self._draw_marks(painter)

    def _draw_grid(self, painter: QPainter, area: QRectF, origin: QPointF) -> None:
        zoom = self.zoom
        columns = np.arange(area.left() + (origin.x() - area.left()) % zoom, area.right(), zoom)
        rows = np.arange(area.top() + (origin.y() - area.top()) % zoom, area.bottom(), zoom)
        painter.setPen(QPen(QColor(128, 128, 128, 110), 0))
        painter.drawLines([QLineF(x, area.top(), x, area.bottom()) for x in columns])
        painter.drawLines([QLineF(area.left(), y, area.right(), y) for y in rows])

    def _draw_marks(self, painter: QPainter) -> None:
        painter.setPen(QPen(QColor(theme.SELECTION_COLOR), 0))
        for triangle in self._triangles[1:]:
            painter.drawPolygon(triangle)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for triangle in self._triangles[:1]:
            _draw_edged(painter, triangle, theme.SELECTION_COLOR)
        if self.marked:
            reach = max(0.5, 3 / self.zoom)
            box = QRectF(self.marked[0] + 0.5 - reach, self.marked[1] + 0.5 - reach, 2 * reach, 2 * reach)
            _draw_edged(painter, QPolygonF(box), "#ffffff")

    def resizeEvent(self, event: QEvent) -> None:
        self.zoomed.emit()

    def leaveEvent(self, event: QEvent) -> None:
        self.hovered.emit(None)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._wheel += event.angleDelta().y()
        if abs(self._wheel) >= _WHEEL_NOTCH:
            self.zoom_by(1 if self._wheel > 0 else -1, event.position())
            self._wheel = 0

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed_at, self._dragging = event.position(), False

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pressed_at is not None and event.buttons():
            moved = event.position() - self._pressed_at
            self._dragging |= moved.manhattanLength() >= QApplication.startDragDistance()
            if self._dragging:
                center = (
                    self._to_image(QRectF(self.rect()).center()) if self.camera.zoom is None else self.camera.center
                )
                self._look_at(self.zoom, center - moved / self.zoom)
                self._pressed_at = event.position()
        self.hovered.emit(self.pixel_at(event.position()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if not self._dragging and (pixel := self.pixel_at(event.position())):
            self.picked.emit(*pixel)
        self._pressed_at = None

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = event.key()
        if key in (Qt.Key.Key_Plus, Qt.Key.Key_Equal, Qt.Key.Key_Minus):
            self.zoom_by(-1 if key == Qt.Key.Key_Minus else 1)
        elif key in (Qt.Key.Key_0, Qt.Key.Key_1):
            self.set_zoom(None if key == Qt.Key.Key_0 else 1)
        elif key in _ARROWS and event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            stride = 16 if event.modifiers() & Qt.KeyboardModifier.ControlModifier else 1
            self._nudge(*(stride * step for step in _ARROWS[Qt.Key(key)]))
        else:
            super().keyPressEvent(event)

    def _nudge(self, right: int, down: int) -> None:
        x, y = self.marked or (self.image.width() // 2, self.image.height() // 2)
        if self.image.valid(x + right, y + down):
            self.marked = (x + right, y + down)
            if not QRectF(self.rect()).contains(self.to_view().map(QPointF(*self.marked))):
                self.set_zoom(self.camera.zoom)
            self.picked.emit(*self.marked)


def _draw_edged(painter: QPainter, shape: QPolygonF, color: str) -> None:
    """A line with a dark edge, which shows on any picture."""
    for ink, width in (("#000000", 3.5), (color, 1.5)):
        pen = QPen(QColor(ink), width * painter.device().devicePixelRatioF())
        pen.setCosmetic(True)
        painter.setPen(pen)
        painter.drawPolygon(shape)
