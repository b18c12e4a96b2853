"""Shows an orbit picture with the selected strip's vertex order, and turns drags and keys into a `View`."""

from __future__ import annotations

import math

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QImage, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen, QTransform, QWheelEvent
from PySide6.QtWidgets import QApplication, QWidget

from dcinspect.core.dcmesh.orbit import NO_STRIP, OrbitPicture, View
from dcinspect.core.pvr2.registers import HEIGHT, WIDTH
from dcinspect.ui import theme
from dcinspect.ui.text import tooltip
from dcinspect.ui.widgets.image_view import to_qimage

_RADIANS_A_PIXEL = 0.01
_ZOOM_STEP, _ZOOM_RANGE = 1.25, (0.5, 200.0)
_WHEEL_NOTCH = 120
_MOST_MARKED = 2000
_LABEL = QRectF(-12, -8, 24, 16)
_TURNS = {Qt.Key.Key_A: (-15, 0), Qt.Key.Key_D: (15, 0), Qt.Key.Key_W: (0, -15), Qt.Key.Key_S: (0, 15)}
_ZOOMS = {Qt.Key.Key_E: 1, Qt.Key.Key_Q: -1}
_HELP = "Drag, or W A S D, to turn. Right-drag to pan. The wheel, or Q and E, zooms. Double-click, or R, resets."


class OrbitView(QWidget):
    moved = Signal()
    picked = Signal(int)
    """Carries the strip that was clicked, or `NO_STRIP`."""

    def __init__(self) -> None:
        super().__init__()
        self.view = View()
        self.picture: OrbitPicture | None = None
        self._image, self._caption = QImage(), ""
        self._pressed = self._last = QPointF()
        self._dragged = False
        self.setAccessibleName("Strips in orbit")
        self.setToolTip(tooltip(_HELP))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMinimumSize(120, 90)

    def event(self, event: QEvent) -> bool:
        """S is otherwise the window's Solo."""
        claimed = isinstance(event, QKeyEvent) and event.key() in _TURNS and not event.modifiers()
        if claimed and event.type() == QEvent.Type.ShortcutOverride:
            event.accept()
            return True
        return super().event(event)

    def set_picture(self, picture: OrbitPicture | None, caption: str) -> None:
        self.picture, self._caption = picture, caption
        self._image = to_qimage(picture.image) if picture else QImage()
        self.update()

    def to_view(self) -> QTransform:
        """From the picture's pixels to the widget's. Its sides, which are empty at first, may be cut off."""
        scale = min(self.width(), self.height()) / HEIGHT
        return QTransform(scale, 0, 0, scale, (self.width() - WIDTH * scale) / 2, (self.height() - HEIGHT * scale) / 2)

    def paintEvent(self, event: QPaintEvent) -> None:
        colors = theme.colors()
        with QPainter(self) as painter:
            painter.setRenderHints(QPainter.RenderHint.SmoothPixmapTransform | QPainter.RenderHint.Antialiasing)
            painter.fillRect(self.rect(), QColor(colors.canvas))
            if self.picture:
                painter.drawImage(self.to_view().mapRect(QRectF(self._image.rect())), self._image)
                self._draw_order(painter, self.picture.points[:_MOST_MARKED])
            painter.setPen(QColor(colors.text))
            painter.drawText(self.rect().adjusted(6, 4, -6, -4), Qt.TextFlag.TextWordWrap, self._caption)

    def _draw_order(self, painter: QPainter, points: np.ndarray) -> None:
        """The zigzag through the strip's vertices, numbered wherever there is room."""
        transform = self.to_view()
        places = [transform.map(QPointF(x, y)) for x, y in np.nan_to_num(points, posinf=0, neginf=0).tolist()]
        for ink, width in (("#000000", 3.0), (theme.SELECTION_COLOR, 1.2)):
            painter.setPen(QPen(QColor(ink), width))
            painter.drawPolyline(places)
        taken: set[tuple[int, int]] = set()
        for number, place in enumerate(places):
            column, row = int(place.x() // _LABEL.width()), int(place.y() // _LABEL.height())
            if (column, row) not in taken:
                taken |= {(column + right, row + down) for right in (-1, 0, 1) for down in (-1, 0, 1)}
                box = painter.boundingRect(_LABEL.translated(place), Qt.AlignmentFlag.AlignCenter, str(number))
                painter.fillRect(box.adjusted(-2, 0, 2, 0), QColor(0, 0, 0, 190))
                painter.drawText(box, Qt.AlignmentFlag.AlignCenter, str(number))

    def _look(self, view: View) -> None:
        self.view = view
        self.moved.emit()

    def _turn(self, right: float, down: float) -> None:
        pitch = min(max(self.view.pitch + down * _RADIANS_A_PIXEL, -math.pi / 2), math.pi / 2)
        self._look(self.view._replace(yaw=self.view.yaw + right * _RADIANS_A_PIXEL, pitch=pitch))

    def _zoom(self, steps: float, anchor: QPointF) -> None:
        """What is at `anchor`, in pixels from the picture's centre, stays there."""
        zoom = min(max(self.view.zoom * _ZOOM_STEP**steps, _ZOOM_RANGE[0]), _ZOOM_RANGE[1])
        self._look(self._panned(anchor * (1 / zoom - 1 / self.view.zoom))._replace(zoom=zoom))

    def _panned(self, by: QPointF) -> View:
        return self.view._replace(pan=(self.view.pan[0] + by.x(), self.view.pan[1] + by.y()))

    def _to_picture(self, position: QPointF) -> QPointF:
        return self.to_view().inverted()[0].map(position)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed = self._last = event.position()
        self._dragged = False

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._dragged |= (event.position() - self._pressed).manhattanLength() > QApplication.startDragDistance() / 2
        if not self._dragged:
            return
        step, self._last = event.position() - self._last, event.position()
        if event.buttons() == Qt.MouseButton.LeftButton:
            self._turn(step.x(), step.y())
        else:
            self._look(self._panned(step / (self.to_view().m11() * self.view.zoom)))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self.picture and not self._dragged and event.button() == Qt.MouseButton.LeftButton:
            place = self._to_picture(event.position())
            inside = 0 <= place.x() < WIDTH and 0 <= place.y() < HEIGHT
            self.picked.emit(int(self.picture.strips[int(place.y()), int(place.x())]) if inside else NO_STRIP)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._dragged = True
        self._look(View())

    def wheelEvent(self, event: QWheelEvent) -> None:
        anchor = self._to_picture(event.position()) - QPointF(WIDTH / 2, HEIGHT / 2)
        self._zoom(event.angleDelta().y() / _WHEEL_NOTCH, anchor)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _TURNS:
            self._turn(*_TURNS[Qt.Key(event.key())])
        elif event.key() in _ZOOMS:
            self._zoom(_ZOOMS[Qt.Key(event.key())], QPointF())
        elif event.key() == Qt.Key.Key_R:
            self._look(View())
        else:
            super().keyPressEvent(event)
