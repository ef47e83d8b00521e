"""Everything drawn over the coloured cells, in order."""

import numpy as np
from PySide6.QtCore import QLineF
from PySide6.QtGui import QColor, QPainter, QPen

from irl_engine.support.arrays import Bools, Bytes
from irl_engine.worlds.base import Tile
from irl_gui.maps import colours
from irl_gui.maps.actions import draw_arrows, draw_wedges, headings
from irl_gui.maps.badges import Badge
from irl_gui.maps.episodes import draw_footsteps
from irl_gui.maps.frame import Frame
from irl_gui.maps.glyphs import GLYPH_CELL, Glyph, glyph_bounds, stamp
from irl_gui.maps.numbers import legible, print_numbers
from irl_gui.maps.picture import Picture
from irl_gui.maps.sheet import Sheet
from irl_gui.maps.terrain import draw_terrain
from irl_gui.theme import Theme

_WEDGE_CELL = 14
"""The smallest cell, in pixels, with room for wedges. The next is for numbers."""
_NUMBER_CELL = 22
_ROOMY_CELL = 36
"""From this size, even the step cost is printed in each cell."""
_FLAG_CELL = 40
"""In smaller cells, a flag keeps the size that it has in this one."""
_MOST_SPOTS = 200
_MANY_BADGES = 40
"""Beyond about this many, full-sized badges are all that one sees of a map."""


def shown_levels(picture: Picture, frame: Frame) -> Bytes:
    """Where cells are too small for a badge of departure, the cell itself takes its colour."""
    departs = picture.badges.get(Badge.DEPARTS)
    if frame.cell >= GLYPH_CELL or departs is None:
        return picture.levels
    if 10 * np.count_nonzero(departs) > departs.size:
        # Over a tenth of the map: as a stipple, through which the values show.
        stipple = np.zeros_like(departs)
        stipple[::2, ::2] = True
        departs = departs & stipple
    return np.where(departs, np.uint8(colours.ALERT), picture.levels)


def draw_marks(
    painter: QPainter, picture: Picture, levels: Bytes, frame: Frame, theme: Theme
) -> None:
    """``levels`` are those that the cells were drawn with, and decide each mark's ink."""
    sheet = Sheet(painter, picture, levels, frame, theme)
    painter.save()
    painter.setClipRect(frame.window)
    if frame.cell >= _WEDGE_CELL:
        draw_wedges(sheet)
    if frame.cell >= GLYPH_CELL and not picture.axes:
        _grid_lines(sheet)
    draw_terrain(sheet)
    _unknown(sheet)
    draw_footsteps(sheet)
    if frame.cell >= GLYPH_CELL:
        _cell_marks(sheet)
    else:
        _spots(sheet)
        if picture.axes:
            draw_arrows(sheet.thinned(17 * frame.scale))
    painter.restore()
    _flags(sheet)


def _cell_marks(sheet: Sheet) -> None:
    sheet.stamp(Glyph("wall"), sheet.tiles == Tile.WALL, "#8a92a0")
    numbered = _numbers(sheet)
    for name, tile in (("terminal", Tile.TERMINAL), ("start", Tile.START)):
        whole = sheet.tiles == tile
        for chosen, cells in headings(sheet, whole & numbered) if whole.any() else ():
            if len(chosen) < len(sheet.picture.actions):
                sheet.stamp(Glyph(name, chosen), cells)
                whole = whole & ~cells
        sheet.stamp(Glyph(name), whole)
    if sheet.picture.axes and sheet.frame.cell < _WEDGE_CELL:
        draw_arrows(sheet.thinned(_WEDGE_CELL))
    else:
        draw_arrows(sheet, numbered)
    for badge, cells in sheet.picture.badges.items():
        if badge not in (Badge.UNKNOWN, Badge.DESTINATION):
            many = np.count_nonzero(cells := sheet.seen(cells)) > _MANY_BADGES
            glyph = Glyph(badge.name, shrunk=bool(many))
            sheet.stamp(glyph, cells, badge.colour(sheet.theme))


def _grid_lines(sheet: Sheet) -> None:
    area, cell = sheet.frame.rect(sheet.region), sheet.frame.cell
    left, top, right, bottom = area.left(), area.top(), area.right(), area.bottom()
    ys = [top + cell * row for row in range(1, sheet.region.rows)]
    xs = [left + cell * column for column in range(1, sheet.region.columns)]
    lines = [QLineF(left, y, right, y) for y in ys] + [QLineF(x, top, x, bottom) for x in xs]
    diverging = sheet.picture.scale.diverging
    colour = QColor(sheet.theme.faint if diverging else sheet.theme.card)
    colour.setAlphaF(0.35 if diverging else 0.18)
    sheet.painter.setPen(QPen(colour, 1 if cell >= _WEDGE_CELL else 0.5))
    sheet.painter.drawLines(lines)


def _numbers(sheet: Sheet) -> Bools:
    """Prints them if they fit between the pointers, or inside a ring. Returns their cells."""
    picture, cell, scale = sheet.picture, sheet.frame.cell, sheet.picture.scale
    none = np.zeros(sheet.tiles.shape, bool)
    if cell < _NUMBER_CELL or picture.wedges is not None or picture.empty or not picture.numbered:
        return none
    room = cell * (0.8 if picture.arrows is None else 0.73)
    if not (size := picture.format.type_size(room, min(cell * 0.29, 20 * sheet.frame.scale))):
        return none
    if not legible(size, sheet.frame.scale, picture.arrows is not None or bool(picture.footsteps)):
        return none
    values = sheet.seen(picture.values)
    shown = picture.format.tells(values, scale)
    if not scale.diverging and scale.low < 0:
        # Among values of both signs, zero is a value like any other.
        shown = ~np.isnan(values)
    elif scale.centre:
        # Side by side, the many copies of a step cost would run into one another.
        usual = sheet.levels == colours.LEVELS // 2
        shown = (shown | (values == 0)) & (~usual | (cell >= _ROOMY_CELL))
    if Badge.UNKNOWN in picture.badges:
        shown &= ~sheet.seen(picture.badges[Badge.UNKNOWN])
    for ink, cells in sheet.by_ink(shown):
        texts = map(picture.format.text, values[cells].tolist())
        print_numbers(sheet.painter, texts, sheet.centres(cells), ink, size)
    return shown


def _unknown(sheet: Sheet) -> None:
    """Faint, as they may cover most of the map. Over tiny cells, one stands for several."""
    if (cells := sheet.picture.badges.get(Badge.UNKNOWN)) is not None:
        sheet = sheet if sheet.frame.cell >= GLYPH_CELL else sheet.thinned(_WEDGE_CELL)
        sheet.painter.setOpacity(0.5)
        sheet.stamp(Glyph(Badge.UNKNOWN.name), sheet.seen(cells))
        sheet.painter.setOpacity(1)


def _flags(sheet: Sheet) -> None:
    """They stand on their cells, and are never too small to find."""
    if (cells := sheet.picture.badges.get(Badge.DESTINATION)) is None:
        return
    cell, glyph = sheet.frame.cell, Glyph(Badge.DESTINATION.name)
    size = max(cell, _FLAG_CELL * sheet.frame.scale)
    # The pole's foot stays in the cell's upper right quarter, clear of a number.
    foot = glyph_bounds(glyph).bottomLeft() * (cell - size)
    feet = [(x + foot.x(), y + foot.y()) for x, y in sheet.centres(sheet.seen(cells))]
    for colour, shift in ((colours.INKS[0], 1), (colours.FLAG, 0)):
        stamp(sheet.painter, glyph, colour, size, [(x + shift, y + shift) for x, y in feet])


def _spots(sheet: Sheet) -> None:
    """Cells are too small to see, so enlarge the few that matter."""
    size, scale, levels = GLYPH_CELL / sheet.frame.cell, sheet.picture.scale, sheet.levels
    if scale.diverging and not sheet.picture.axes:
        weak = scale.low + (scale.high - scale.low) * np.array([0.35, 0.65])
        below, above = colours.levels_of(scale.shares(weak))
        strong = (levels < below) | ((levels > above) & (levels < colours.LEVELS))
        if np.count_nonzero(strong) <= _MOST_SPOTS:
            for level in np.unique(levels[strong]).tolist():
                sheet.stamp(Glyph("dot"), levels == level, sheet.colours[level].name(), size)
    for name, tile in (("terminal", Tile.TERMINAL), ("start", Tile.START)):
        if np.count_nonzero(cells := sheet.tiles == tile.value) <= _MOST_SPOTS:
            sheet.stamp(Glyph(name), cells, sheet.theme.text if scale.diverging else None, 2 * size)
