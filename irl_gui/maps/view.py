"""One picture on screen."""

from collections.abc import Callable
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPicture, QPixmap

from irl_gui.maps.drawing import Drawing
from irl_gui.maps.frame import Frame
from irl_gui.maps.key import key_lines
from irl_gui.maps.picture import Picture
from irl_gui.model.view_state import Camera
from irl_gui.theme import LIGHT, Theme

_KEY_LINES = 3
"""The most that the key may take from a map on screen."""


class MapView(pg.GraphicsView):
    """The drawing is kept as a pixmap, so that hovering repaints only the overlay."""

    def __init__(self) -> None:
        self.picture: Picture | None = None
        self.frame: Frame | None = None
        super().__init__(background=None)
        self.overlay: Callable[[QPainter, Frame], None] | None = None
        """Draws what changes with every mouse move."""
        self._theme, self._scale, self._camera = LIGHT, 1.0, Camera()
        self._drawn: QPixmap | None = None
        self._overlay_marks = QPicture()
        self._veiled = False
        self._key_lines = 1
        self._drawing = Drawing(self.scene())
        self.setViewportUpdateMode(self.ViewportUpdateMode.NoViewportUpdate)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setMinimumSize(120, 60)

    @property
    def steady(self) -> bool:
        """True while the cells must not move, even if the key needs another line."""
        return False

    def show_picture(self, picture: Picture) -> None:
        self.picture = picture
        self._lay_out()

    def look(self, camera: Camera) -> None:
        self._camera = camera
        self._lay_out()

    def restyle(self, theme: Theme, scale: float) -> None:
        self._theme, self._scale = theme, scale
        self._lay_out()

    def veil(self, on: bool) -> None:
        """Fade the map, because it is out of date."""
        if on != self._veiled:
            self._veiled, self._drawn = on, None
            self.viewport().update()

    def resizeEvent(self, event: Any) -> None:
        super().resizeEvent(event)
        self._lay_out()

    def refresh_overlay(self) -> None:
        """Repaints only where the overlay was and is."""
        before, self._overlay_marks = self._overlay_marks, QPicture()
        if self.overlay and self.frame:
            with QPainter(self._overlay_marks) as painter:
                self.overlay(painter, self.frame)
        for marks in (before, self._overlay_marks):
            self.viewport().update(marks.boundingRect().adjusted(-3, -3, 3, 3))

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._drawn is None or self._drawn.devicePixelRatio() != self.devicePixelRatioF():
            self._drawn = self._draw()
        with QPainter(self.viewport()) as painter:
            painter.drawPixmap(0, 0, self._drawn)
            if self.frame:
                painter.setClipRect(self.frame.window.adjusted(-2, -2, 2, 2))
                painter.drawPicture(0, 0, self._overlay_marks)

    def _wanted_key_lines(self) -> int:
        wanted = key_lines(self.picture, self.width() / self._scale) if self.picture else 1
        return min(wanted, _KEY_LINES)

    def _lay_out(self) -> None:
        if self.picture is None:
            return
        bounds, density = QRectF(self.rect()), self.devicePixelRatioF()
        if not self.steady:
            self._key_lines = self._wanted_key_lines()
        frame = Frame.fit(bounds, self.picture, self._camera, self._scale, density, self._key_lines)
        self.frame, self._drawn = frame, None
        self.refresh_overlay()
        self.viewport().update()

    def _draw(self) -> QPixmap:
        density, picture, frame = self.devicePixelRatioF(), self.picture, self.frame
        drawn = QPixmap(self.size() * density)
        drawn.setDevicePixelRatio(density)
        drawn.fill(paper := QColor(self._theme.card))
        if not (picture and frame):
            return drawn
        with QPainter(drawn) as painter:
            self._drawing.draw(painter, picture, frame, self._theme)
            if self._veiled:
                paper.setAlphaF(0.6)
                painter.fillRect(self.rect(), paper)
        return drawn
