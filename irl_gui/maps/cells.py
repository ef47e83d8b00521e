"""The coloured cells, as a pyqtgraph item."""

from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter

from irl_engine.support.arrays import Bytes
from irl_gui.maps.glyphs import on_pixels


class Cells(pg.ImageItem):
    """An image with a pixel for each cell. In SVG and PDF it is rectangles, which stay sharp."""

    def __init__(self) -> None:
        super().__init__(axisOrder="row-major")

    def show_levels(self, levels: Bytes, table: Bytes) -> None:
        """``levels`` is rows × columns of indices into ``table``, of 256 RGB or RGBA colours."""
        self.setImage(levels, levels=None, autoLevels=False, lut=table)

    def paint(self, painter: QPainter, *options: Any) -> None:
        if on_pixels(painter):
            super().paint(painter, *options)
            return
        levels, table = self.image, [QColor(*colour) for colour in self.lut.tolist()]
        rows, columns = levels.shape
        # A run of one colour along a row is one rectangle.
        starts = np.ones(levels.shape, dtype=bool)
        starts[:, 1:] = levels[:, 1:] != levels[:, :-1]
        places = np.flatnonzero(starts)
        runs = np.column_stack([places, np.diff(places, append=levels.size), levels[starts]])
        # An opaque one reaches under those drawn after it, so that no viewer shows seams.
        overlap = 0.5 if self.lut.shape[1] == 3 else 0
        for place, length, level in runs.tolist():
            if table[level].alpha():
                row, column = divmod(place, columns)
                size = min(length + overlap, columns - column), min(1 + overlap, rows - row)
                painter.fillRect(QRectF(column, row, *size), table[level])
