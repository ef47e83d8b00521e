"""Draws a picture. The window, thumbnails and every kind of figure use this one class."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from irl_gui.maps import colours
from irl_gui.maps.axes import ColourBar, ContinuousAxis, name_axes
from irl_gui.maps.cells import Cells
from irl_gui.maps.frame import Frame
from irl_gui.maps.key import draw_key
from irl_gui.maps.marks import draw_marks, shown_levels
from irl_gui.maps.picture import Picture
from irl_gui.maps.rulers import draw_rulers
from irl_gui.maps.terrain import border_cells
from irl_gui.theme import Theme

_REACH = 100
"""How far beyond the cells the axes and the colour bar may draw, in pixels."""


class Drawing:
    """A pyqtgraph scene of cells, axes and colour bar, with the marks and the key painted over it.

    The items redo their layout only when it changes, so keep one ``Drawing`` for each live map.
    """

    def __init__(
        self, scene: pg.GraphicsScene | None = None, bare: bool = False, ruled: bool = True
    ) -> None:
        """``scene`` is that of a view, if there is one. A ``bare`` drawing has only the cells.

        One that is not ``ruled`` has a colour bar, but no axes or numbers along its edges.
        """
        self._ruled = ruled
        self._scene = scene or pg.GraphicsScene()
        # As in ``Plot``: Qt's index is unsafe for items whose bounds change.
        self._scene.setItemIndexMethod(pg.GraphicsScene.ItemIndexMethod.NoIndex)
        self._frame: Frame | None = None
        self._coloured: tuple[Picture, float, Theme] | None = None
        self._cells, self._borders = Cells(), Cells()
        self._backdrop = pg.ImageItem(axisOrder="row-major")
        self._box = pg.ViewBox(enableMouse=False, enableMenu=False, invertY=True)
        for image in (self._cells, self._borders, self._backdrop):
            self._box.addItem(image, ignoreBounds=True)
        self._edges = (
            () if bare else (ContinuousAxis("bottom"), ContinuousAxis("left"), ColourBar())
        )
        for item in (self._box, *self._edges):
            self._scene.addItem(item)

    def draw(self, painter: QPainter, picture: Picture, frame: Frame, theme: Theme) -> None:
        """Paint ``picture`` where ``frame`` says, on any device."""
        if frame.window.isEmpty():
            return
        if (picture, frame.cell, theme) != self._coloured:
            self._colour_cells(picture, frame, theme)
        if frame != self._frame:
            self._look_through(frame)
        if self._edges:
            across, up, bar = self._edges
            for axis, cells in zip((across, up), self._box.viewRange(), strict=True):
                axis.place(picture, frame, theme, cells)
                axis.setVisible(axis.isVisible() and self._ruled)
            bar.place(picture, frame, theme)
            bar.draw_strip(painter)
        reach = _REACH * frame.scale
        area = frame.window.adjusted(-reach, -reach, reach, reach)
        self._scene.prepareForPaint()
        self._scene.render(painter, area, area)
        draw_marks(painter, picture, self._cells.image, frame, theme)
        if self._edges:
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.setPen(QPen(QColor(theme.border), 1))
            painter.drawRect(frame.window)
            painter.setPen(QColor(theme.muted))
            if self._ruled and picture.axes:
                name_axes(painter, picture.axes[0].name, picture.axes[1].name, frame)
            elif self._ruled:
                draw_rulers(painter, frame, theme)
            draw_key(painter, picture, frame, theme)

    def _colour_cells(self, picture: Picture, frame: Frame, theme: Theme) -> None:
        self._coloured = picture, frame.cell, theme
        table = colours.colour_table(theme, picture.scale.diverging)
        self._cells.show_levels(shown_levels(picture, frame), table)
        borders = border_cells(picture, frame.cell)
        self._borders.setVisible(borders is not None)
        if borders:
            self._borders.show_levels(*borders)
        self._backdrop.setVisible(picture.backdrop is not None)
        if picture.backdrop is not None:
            ink = [(*pg.mkColor(theme.text).getRgb()[:3], level * 2 // 3) for level in range(256)]
            self._backdrop.setImage(
                picture.backdrop, levels=None, autoLevels=False, lut=np.array(ink, np.uint8)
            )
            self._backdrop.setRect(0, 0, *picture.tiles.shape[::-1])

    def _look_through(self, frame: Frame) -> None:
        self._frame, window = frame, frame.window
        self._box.setGeometry(window)
        # A ViewBox maps its range to its size plus the half pixel of its border.
        room = self._box.boundingRect()
        offset = (window.topLeft() - frame.grid.topLeft()) / frame.cell
        self._box.setRange(QRectF(offset, room.size() / frame.cell), padding=0)
