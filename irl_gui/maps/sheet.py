"""The cells in view, as a surface to put marks on."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PySide6.QtGui import QPainter

from irl_engine.support.arrays import Bools, Bytes
from irl_gui.maps import colours
from irl_gui.maps.frame import Frame
from irl_gui.maps.glyphs import Glyph, stamp
from irl_gui.maps.picture import Picture
from irl_gui.theme import Theme


class Sheet:
    """Its grids and masks cover only the visible cells, so cost does not grow with the world."""

    def __init__(
        self, painter: QPainter, picture: Picture, levels: Bytes, frame: Frame, theme: Theme
    ) -> None:
        self.painter, self.picture, self.frame, self.theme = painter, picture, frame, theme
        self.region = frame.visible
        self.tiles, self.levels = self.seen(picture.tiles), self.seen(levels)
        self.is_dark = colours.dark_levels(theme, picture.scale.diverging)
        self.colours = colours.qt_colours(theme, picture.scale.diverging)

    def seen(self, grid: NDArray[Any]) -> NDArray[Any]:
        """The visible part of a grid of the whole world."""
        return grid[self.region.slices]

    def spread(self, pixels: float) -> tuple[int, Bools]:
        """Every nth cell each way, for marks that need ``pixels`` of room: n, and those cells."""
        every = math.ceil(pixels / self.frame.cell)
        cells = np.zeros(self.tiles.shape, bool)
        top, left = ((every // 2 - first) % every for first in self.region[:2])
        cells[top::every, left::every] = True
        return every, cells

    def centres(self, cells: Bools) -> Iterator[tuple[float, float]]:
        rows, columns = np.divmod(np.flatnonzero(cells), cells.shape[1])
        first = self.frame.point(self.region.top + 0.5, self.region.left + 0.5)
        xs, ys = first.x() + columns * self.frame.cell, first.y() + rows * self.frame.cell
        return zip(xs.tolist(), ys.tolist(), strict=True)

    def by_ink(self, cells: Bools) -> Iterator[tuple[str, Bools]]:
        """Each ink, with those of ``cells`` on which it shows."""
        dark = cells.copy()
        dark[cells] = self.is_dark[self.levels[cells]]
        return zip(colours.INKS, (cells & ~dark, dark), strict=True)

    def stamp(self, glyph: Glyph, cells: Bools, colour: str | None = None, size: float = 1) -> None:
        """``size`` is in cells. Without a colour, each cell gets the ink that shows on it."""
        if not cells.any():
            return
        for ink, own in [(colour, cells)] if colour else self.by_ink(cells):
            if own.any():
                stamp(self.painter, glyph, ink, self.frame.cell * size, self.centres(own))
