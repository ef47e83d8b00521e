"""One picture on screen."""

import sys
from collections.abc import Callable
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPixmap

from irl_engine.support.arrays import Bytes
from irl_gui.maps import colours
from irl_gui.maps.frame import Camera, Frame
from irl_gui.maps.margins import draw_margins
from irl_gui.maps.marks import draw_marks, shown_levels
from irl_gui.maps.picture import Picture
from irl_gui.theme import LIGHT, Theme


class MapView(pg.GraphicsView):
    """pyqtgraph shows the cells. The marks over them are kept as a pixmap, so hovering is free."""

    def __init__(self) -> None:
        self.picture: Picture | None = None
        self.frame: Frame | None = None
        super().__init__(background=None)
        self.overlay: Callable[[QPainter, Frame], None] | None = None
        """Draws what changes with every mouse move."""
        self._theme, self._scale, self._camera = LIGHT, 1.0, Camera()
        self._levels: Bytes | None = None
        self._shown_levels: Bytes | None = None
        self._marks: QPixmap | None = None
        self._veiled = False
        self._image = pg.ImageItem(axisOrder="row-major")
        self._box = pg.ViewBox(enableMouse=False, enableMenu=False, invertY=True)
        self._box.addItem(self._image, ignoreBounds=True)
        self.addItem(self._box)
        self.setViewportUpdateMode(self.ViewportUpdateMode.FullViewportUpdate)
        self.setMinimumSize(120, 60)

    def show_picture(self, picture: Picture) -> None:
        self.picture, self._levels = picture, colours.cell_levels(picture)
        self._lay_out()

    def look(self, camera: Camera) -> None:
        self._camera = camera
        self._lay_out()

    def restyle(self, theme: Theme, scale: float) -> None:
        self._theme, self._scale, self._shown_levels = theme, scale, None
        self.setBackground(theme.card)
        self._lay_out()

    def veil(self, on: bool) -> None:
        """Fade the map, because it is out of date."""
        if on != self._veiled:
            self._veiled = on
            self.viewport().update()

    def resizeEvent(self, event: Any) -> None:
        super().resizeEvent(event)
        self._lay_out()

    def drawForeground(self, painter: QPainter, exposed: QRectF | QRect) -> None:
        try:
            if self.picture and self.frame:
                self._draw(painter, self.picture, self.frame)
        except Exception:
            # An exception that reaches Qt from here crashes the program.
            sys.excepthook(*sys.exc_info())

    def _draw(self, painter: QPainter, picture: Picture, frame: Frame) -> None:
        if self._marks is None or self._marks.devicePixelRatio() != self.devicePixelRatioF():
            self._marks = self._drawn_marks(picture, frame)
        painter.drawPixmap(0, 0, self._marks)
        if self._veiled:
            veil = QColor(self._theme.card)
            veil.setAlphaF(0.6)
            painter.fillRect(self.rect(), veil)
        if self.overlay:
            painter.setClipRect(frame.window.adjusted(-2, -2, 2, 2))
            self.overlay(painter, frame)

    def _lay_out(self) -> None:
        if self.picture is None or self._levels is None:
            return
        bounds, density = QRectF(self.rect()), self.devicePixelRatioF()
        frame = Frame.fit(bounds, self.picture, self._camera, self._scale, density)
        levels = shown_levels(self.picture, self._levels, frame)
        if levels is not self._shown_levels:
            self._shown_levels = levels
            table = colours.colour_table(self._theme, self.picture.diverging)
            self._image.setImage(levels, levels=None, autoLevels=False, lut=table)
        if frame != self.frame and not frame.window.isEmpty():
            self._place_image(frame)
        self.frame, self._marks = frame, None
        self.viewport().update()

    def _place_image(self, frame: Frame) -> None:
        window = frame.window
        self._box.setGeometry(window)
        # A ViewBox maps its range to its size plus the half pixel of its border.
        room = self._box.boundingRect()
        offset = (window.topLeft() - frame.grid.topLeft()) / frame.cell
        self._box.setRange(QRectF(offset, room.size() / frame.cell), padding=0)

    def _drawn_marks(self, picture: Picture, frame: Frame) -> QPixmap:
        density = self.devicePixelRatioF()
        marks = QPixmap(self.size() * density)
        marks.setDevicePixelRatio(density)
        marks.fill(Qt.GlobalColor.transparent)
        if self._shown_levels is not None and not frame.window.isEmpty():
            with QPainter(marks) as painter:
                draw_marks(painter, picture, self._shown_levels, frame, self._theme)
                draw_margins(painter, picture, frame, self._theme)
        return marks
