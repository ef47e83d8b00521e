"""Everything drawn over the coloured cells. The screen and exported figures share it."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF

from irl_engine.support.arrays import Bools, Bytes
from irl_engine.worlds.base import Tile
from irl_gui.maps import colours
from irl_gui.maps.frame import Frame
from irl_gui.maps.glyphs import GLYPH_CELL, Glyph, glyph_bounds, stamp
from irl_gui.maps.key import badge_colour
from irl_gui.maps.lettering import set_type
from irl_gui.maps.picture import Badge, Picture
from irl_gui.text import cell_number
from irl_gui.theme import Theme

_WEDGE_CELL = 14
"""The smallest cell, in pixels, with room for wedges. The next is for numbers."""
_NUMBER_CELL = 27
_POINTER_ROOM = 5
_ROOMY_CELL = 36
_FLAG_CELL = 40
_MOST_SPOTS = 200
_CENTRED = int(Qt.AlignmentFlag.AlignCenter) | int(Qt.TextFlag.TextDontClip)


def shown_levels(picture: Picture, frame: Frame) -> Bytes:
    """Where cells are too small for a badge of departure, the whole cell takes its colour."""
    levels = picture.levels
    if frame.cell >= GLYPH_CELL or Badge.DEPARTS not in picture.badges:
        return levels
    return np.where(picture.badges[Badge.DEPARTS], np.uint8(colours.ALERT), levels)


def draw_marks(
    painter: QPainter, picture: Picture, levels: Bytes, frame: Frame, theme: Theme
) -> None:
    painter.save()
    painter.setClipRect(frame.window)
    _Marks(painter, picture, levels, frame, theme).draw()
    painter.restore()


class _Marks:
    """Works on the visible cells only, so that the cost does not grow with the world."""

    def __init__(
        self, painter: QPainter, picture: Picture, levels: Bytes, frame: Frame, theme: Theme
    ) -> None:
        self.painter, self.picture, self.frame, self.theme = painter, picture, frame, theme
        self.region = frame.visible
        self.tiles, self.levels = self.seen(picture.tiles), self.seen(levels)
        self.is_dark = colours.dark_levels(theme, picture.scale.diverging)
        self.colours = colours.qt_colours(theme, picture.scale.diverging)
        room = _NUMBER_CELL - (_POINTER_ROOM if picture.arrows is None else 0)
        self.numbered = frame.cell >= room and picture.wedges is None

    def draw(self) -> None:
        cell, picture = self.frame.cell, self.picture
        if cell >= _WEDGE_CELL:
            self.wedges()
        if cell >= GLYPH_CELL and not picture.axes:
            self.grid_lines()
        self.footsteps()
        if cell < GLYPH_CELL:
            self.spots()
            if picture.axes:
                self.arrows(every=math.ceil(17 * self.frame.scale / cell))
            self.flags()
            return
        self.stamp(Glyph("wall"), self.tiles == Tile.WALL, "#8a92a0")
        self.stamp(Glyph("terminal"), self.tiles == Tile.TERMINAL)
        self.stamp(Glyph("start"), self.tiles == Tile.START)
        self.arrows(every=math.ceil(14 / cell) if picture.axes else 1)
        for badge, cells in picture.badges.items():
            if badge is not Badge.DESTINATION:
                self.stamp(Glyph(badge.name), self.seen(cells), badge_colour(badge, self.theme))
        if self.numbered:
            self.numbers()
        self.flags()

    def seen(self, grid: NDArray[Any]) -> NDArray[Any]:
        return grid[self.region.slices]

    def centres(self, cells: Bools) -> Iterator[tuple[float, float]]:
        rows, columns = np.nonzero(cells)
        first = self.frame.point(self.region.top + 0.5, self.region.left + 0.5)
        xs, ys = first.x() + columns * self.frame.cell, first.y() + rows * self.frame.cell
        return zip(xs.tolist(), ys.tolist(), strict=True)

    def by_ink(self, cells: Bools) -> Iterator[tuple[str, Bools]]:
        dark = self.is_dark[self.levels]
        return zip(colours.INKS, (cells & ~dark, cells & dark), strict=True)

    def stamp(self, glyph: Glyph, cells: Bools, colour: str | None = None, size: float = 1) -> None:
        """Without a colour, each cell gets the ink that shows on it."""
        if not cells.any():
            return
        for ink, own in [(colour, cells)] if colour else self.by_ink(cells):
            if own.any():
                stamp(self.painter, glyph, ink, self.frame.cell * size, self.centres(own))

    def grid_lines(self) -> None:
        area, cell = self.frame.rect(self.region), self.frame.cell
        left, top, right, bottom = area.left(), area.top(), area.right(), area.bottom()
        ys = [top + cell * row for row in range(1, self.region.rows)]
        xs = [left + cell * column for column in range(1, self.region.columns)]
        lines = [QLineF(left, y, right, y) for y in ys] + [QLineF(x, top, x, bottom) for x in xs]
        colour = QColor(self.theme.faint if self.picture.scale.diverging else self.theme.card)
        colour.setAlphaF(0.35 if self.picture.scale.diverging else 0.18)
        self.painter.setPen(QPen(colour, 1 if self.frame.cell >= _WEDGE_CELL else 0.5))
        self.painter.drawLines(lines)

    def arrows(self, every: int) -> None:
        if self.picture.arrows is None:
            return
        actions = self.picture.actions
        everything = (1 << len(actions)) - 1
        arrows = self.seen(self.picture.arrows) * (self.tiles != Tile.WALL) & everything
        if every > 1:
            rows, columns = np.ogrid[self.region.slices]
            arrows = arrows * ((rows % every == every // 2) & (columns % every == every // 2))
        beside_number = self.shown_numbers() if self.numbered else np.zeros(arrows.shape, bool)
        for bits in np.unique(arrows[arrows > 0]).tolist():
            cells = arrows == bits
            if bits == everything:
                self.stamp(Glyph("indifferent"), cells & ~beside_number, size=every)
                continue
            headings = tuple(action for a, action in enumerate(actions) if bits >> a & 1)
            self.stamp(Glyph("pointers", headings), cells & beside_number)
            self.stamp(Glyph("arrows", headings), cells & ~beside_number, size=every)

    def shown_numbers(self) -> Bools:
        """A number too small to colour its cell would be clutter, or even the solver's noise."""
        scale, values = self.picture.scale, self.seen(self.picture.values)
        if scale.centre is None:
            least = 0 if scale.logarithmic else 0.005 * max(-scale.low, scale.high)
            return np.abs(values) >= least
        shown = (self.levels != colours.LEVELS // 2) & ~np.isnan(values)
        # Side by side, the many copies of a step cost would run into one another.
        return shown | (~np.isnan(values) & bool(scale.centre) & (self.frame.cell >= _ROOMY_CELL))

    def numbers(self) -> None:
        values, size = self.seen(self.picture.values), self.frame.cell
        share = 0.29 if self.picture.arrows is not None else 0.31
        type_size = min(max(size * share, 9), 20 * self.frame.scale)
        for ink, cells in self.by_ink(self.shown_numbers()):
            self.painter.setPen(QColor(ink))
            labels = list(map(cell_number, values[cells].tolist()))
            long = max(map(len, labels), default=0) > 4
            set_type(self.painter, type_size * (0.85 if long else 1))
            for (x, y), label in zip(self.centres(cells), labels, strict=True):
                self.painter.drawText(QRectF(x, y, 0, 0), _CENTRED, label)

    def wedges(self) -> None:
        if self.picture.wedges is None:
            return
        painter, half = self.painter, self.frame.cell / 2
        cells = (self.tiles != Tile.WALL) & (self.tiles != Tile.TERMINAL)
        set_type(painter, min(half * 0.34, 15 * self.frame.scale))
        moves_first = sorted(
            enumerate(self.picture.actions), key=lambda pair: pair[1][1:] == (0, 0)
        )
        for index, (_, down, right) in moves_first:
            values = self.seen(self.picture.wedges)[cells, index]
            ahead, aside = QPointF(right, down) * half, QPointF(down, right) * half
            corners = [QPointF(), ahead + aside, ahead - aside]
            shape = QPolygonF(
                corners if down or right else QRectF(-half / 3, -half / 3, half / 1.5, half / 1.5)
            )
            levels = colours.levels_of(self.picture.scale.shares(values)).tolist()
            for (x, y), value, level in zip(
                self.centres(cells), values.tolist(), levels, strict=True
            ):
                painter.setPen(QPen(QColor(255, 255, 255, 50), 0.6))
                painter.setBrush(self.colours[level])
                painter.drawPolygon(shape.translated(x, y))
                if half >= _NUMBER_CELL:
                    painter.setPen(QColor(colours.INKS[int(self.is_dark[level])]))
                    place = QPointF(x, y) + ahead * (0.72 if down else 0.62)
                    painter.drawText(QRectF(place, place), _CENTRED, cell_number(value))

    def footsteps(self) -> None:
        steps = self.picture.footsteps
        if steps is None or not len(steps):
            return
        widths = np.ceil(4 * np.sqrt(steps[:, 4] / steps[:, 4].max()))
        offsets = steps[:, :2] - self.region[:2]
        near = ((offsets >= -1) & (offsets <= self.region[2:])).all(axis=1)
        origin = self.frame.point(0.5, 0.5)
        ends = steps[:, [1, 0, 3, 2]] * self.frame.cell + [origin.x(), origin.y()] * 2
        self.painter.setRenderHint(QPainter.RenderHint.Antialiasing, int(near.sum()) < 3000)
        for width in range(1, 5):
            thickness = max(self.frame.cell * 0.045 * width, 1)
            pen = QPen(QColor(47, 165, 138, 150), thickness, c=Qt.PenCapStyle.RoundCap)
            self.painter.setPen(pen)
            self.painter.drawLines(
                [QLineF(*each) for each in ends[near & (widths == width)].tolist()]
            )

    def flags(self) -> None:
        """They stand on their cells, and are never too small to find."""
        if (cells := self.picture.badges.get(Badge.DESTINATION)) is None:
            return
        cell, glyph = self.frame.cell, Glyph(Badge.DESTINATION.name)
        size = max(cell, _FLAG_CELL * self.frame.scale)
        # The pole's foot stays in the cell's upper right quarter, clear of a number.
        foot = glyph_bounds(glyph).bottomLeft() * (cell - size)
        feet = [(x + foot.x(), y + foot.y()) for x, y in self.centres(self.seen(cells))]
        self.painter.setClipping(False)
        for colour, shift in ((colours.INKS[0], 1), (colours.FLAG, 0)):
            stamp(self.painter, glyph, colour, size, [(x + shift, y + shift) for x, y in feet])

    def spots(self) -> None:
        """Cells are too small to see, so enlarge the few that matter."""
        size = GLYPH_CELL / self.frame.cell
        if self.picture.scale.diverging and not self.picture.axes:
            scale = self.picture.scale
            weak = scale.low + (scale.high - scale.low) * np.array([0.35, 0.65])
            below, above = colours.levels_of(scale.shares(weak))
            strong = (self.levels < below) | (
                (self.levels > above) & (self.levels < colours.LEVELS)
            )
            if np.count_nonzero(strong) <= _MOST_SPOTS:
                for level in np.unique(self.levels[strong]).tolist():
                    self.stamp(Glyph("dot"), self.levels == level, self.colours[level].name(), size)
        for name, tile in (("terminal", Tile.TERMINAL), ("start", Tile.START)):
            if np.count_nonzero(cells := self.tiles == tile) <= _MOST_SPOTS:
                ink = self.theme.text if self.picture.scale.diverging else None
                self.stamp(Glyph(name), cells, ink, 2 * size)
