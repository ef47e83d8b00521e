"""The cells in view, as a surface to put marks on."""

import copy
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
        self.every = 1
        """It has every nth cell each way."""
        self._slices = self.region.slices
        self.tiles, self.levels = self.seen(picture.tiles), self.seen(levels)
        self.is_dark = colours.dark_levels(theme, picture.scale.diverging)
        self.colours = colours.qt_colours(theme, picture.scale.diverging)

    def seen(self, grid: NDArray[Any]) -> NDArray[Any]:
        """The visible part of a grid of the whole world."""
        return grid[self._slices]

    def thinned(self, pixels: float) -> "Sheet":
        """A sheet of evenly spread cells, for marks that need ``pixels`` of room."""
        thin = copy.copy(self)
        every = thin.every = math.ceil(pixels / self.frame.cell)
        # Counted from the grid's corner, so that panning keeps the same cells.
        top, left = ((every // 2 - first) % every for first in self.region[:2])
        rows, columns = self._slices
        thin._slices = np.s_[
            rows.start + top : rows.stop : every, columns.start + left : columns.stop : every
        ]
        thin.tiles, thin.levels = (g[top::every, left::every] for g in (self.tiles, self.levels))
        return thin

    def centres(self, cells: Bools) -> Iterator[tuple[float, float]]:
        rows, columns = np.divmod(np.flatnonzero(cells), cells.shape[1])
        first = self.frame.point(self._slices[0].start + 0.5, self._slices[1].start + 0.5)
        step = self.frame.cell * self.every
        xs, ys = first.x() + columns * step, first.y() + rows * step
        return zip(xs.tolist(), ys.tolist(), strict=True)

    def by_ink(self, cells: Bools) -> Iterator[tuple[str, Bools]]:
        """Each ink, with those of ``cells`` on which it shows."""
        dark = cells.copy()
        dark[cells] = self.is_dark[self.levels[cells]]
        return zip(colours.INKS, (cells & ~dark, dark), strict=True)

    def stamp(self, glyph: Glyph, cells: Bools, colour: str | None = None, size: float = 1) -> None:
        """``size`` is in steps of the sheet. With no colour, each cell gets an ink that shows."""
        if not cells.any():
            return
        pixels = self.frame.cell * self.every * size
        for ink, own in [(colour, cells)] if colour else self.by_ink(cells):
            if own.any():
                stamp(self.painter, glyph, ink, pixels, self.centres(own))
