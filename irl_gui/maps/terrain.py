"""Terrain on a map: a pattern and a coloured border. The cells keep the colours of their values."""

import math
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QGuiApplication, QPainter, QPen, QPixmap

from irl_engine.support.arrays import Bools, Bytes, Ints
from irl_engine.worlds.base import Tile
from irl_engine.worlds.terrain import BARE, Terrain
from irl_gui.maps import colours
from irl_gui.maps.glyphs import GLYPH_CELL, Glyph, stamp
from irl_gui.maps.picture import Picture
from irl_gui.maps.sheet import Sheet
from irl_gui.theme import Theme

_MOTIF_CELL = 10
"""The least room for a motif, in pixels. Over smaller cells, one stands for several."""
_MOTIF_SPACING = 17
_CORNER_CELL = 22
"""From this size motifs keep to the corners, clear of numbers. Beside arrows they always do."""
_CONTRAST = 40
"""The least difference in brightness, out of 255, at which a thin line can be followed."""


def terrain_swatch(terrain: Terrain, theme: Theme, size: int) -> QPixmap:
    """A square of ``size`` pixels that shows ``terrain`` as the maps and their keys do."""
    density = max(screen.devicePixelRatio() for screen in QGuiApplication.screens())
    swatch = QPixmap(round(size * density), round(size * density))
    swatch.setDevicePixelRatio(density)
    swatch.fill(Qt.GlobalColor.transparent)
    with QPainter(swatch) as painter:
        draw_swatch(terrain, painter, QRectF(0, 0, size, size), theme)
    return swatch


def draw_swatch(terrain: Terrain, painter: QPainter, square: QRectF, theme: Theme) -> None:
    width, neutral = max(square.width() // 12, 1), colours.LEVELS // 2
    painter.fillRect(square, QColor(terrain.colour))
    inner = square.adjusted(width, width, -width, -width)
    painter.fillRect(inner, colours.qt_colours(theme, True)[neutral])
    colour = terrain.colour if _shows_on(terrain, theme)[neutral] else theme.text
    centre = inner.center()
    stamp(painter, Glyph(terrain.pattern), colour, inner.width(), [(centre.x(), centre.y())])


def draw_terrain(sheet: Sheet) -> None:
    """The patterns, and the borders too if the cells are large enough to hold a line."""
    picture, cell = sheet.picture, sheet.frame.cell
    if picture.terrain_map is None:
        return
    thin = sheet if cell >= _MOTIF_CELL else sheet.thinned(_MOTIF_SPACING)
    codes, size = _codes(thin, picture.terrain_map), 1 if thin is sheet else 0.7
    in_corners = cell >= (_CORNER_CELL if picture.arrows is None else _MOTIF_CELL)
    for terrain in picture.terrains:
        cells = codes == terrain.code
        glyph = Glyph(terrain.pattern, shrunk=in_corners)
        if picture.scale.diverging:
            coloured = cells.copy()
            coloured[cells] = _shows_on(terrain, sheet.theme)[thin.levels[cells]]
            sheet.painter.setOpacity(0.8)
            thin.stamp(glyph, coloured, terrain.colour, size)
            cells &= ~coloured
        # No one colour shows on all of viridis, so there the shape alone names the terrain.
        sheet.painter.setOpacity(0.35)
        thin.stamp(glyph, cells, size=size)
    sheet.painter.setOpacity(1)
    if cell >= GLYPH_CELL:
        _borders(sheet, _codes(sheet, picture.terrain_map))


def border_cells(picture: Picture, cell: float) -> tuple[Bytes, Bytes] | None:
    """Borders for cells of ``cell`` pixels, if those are too small to hold a line.

    Returns levels and a table for ``Cells``: translucent terrain colours along the borders.
    """
    if picture.terrain_map is None or cell >= GLYPH_CELL:
        return None
    codes = picture.terrain_map * (picture.tiles != Tile.WALL.value)
    border, depth = np.zeros(codes.shape, bool), math.ceil(1.3 / cell)
    for grid, marked in ((codes, border), (codes.T, border.T)):
        differs = grid[depth:] != grid[:-depth]
        marked[depth:] |= differs
        marked[:-depth] |= differs
    return codes * border, _border_table(picture.terrains)


def _codes(sheet: Sheet, terrain_map: Bytes) -> Bytes:
    return sheet.seen(terrain_map) * (sheet.tiles != Tile.WALL.value)


def _borders(sheet: Sheet, codes: Bytes) -> None:
    painter, cell = sheet.painter, sheet.frame.cell
    width = min(max(round(cell / 16), 1), 3)
    lines = _border_lines(codes.tobytes(), codes.shape[1], cell, width)
    painter.save()
    painter.translate(sheet.frame.point(*sheet.region[:2]))
    for terrain in sheet.picture.terrains:
        if own := lines.get(terrain.code):
            painter.setPen(QPen(QColor(terrain.colour), width, c=Qt.PenCapStyle.FlatCap))
            painter.drawLines(own)
    painter.restore()


@lru_cache(maxsize=4)
def _border_lines(codes: bytes, columns: int, cell: float, width: int) -> dict[int, list[QLineF]]:
    """By code, lines just inside each region. Cached, since all the maps need the same ones."""
    # The edge of the view is no border.
    padded = np.pad(np.frombuffer(codes, np.uint8).reshape(-1, columns), 1, mode="edge")
    lines = {}
    for code in set(codes) - {0, BARE}:
        own, ends = padded == code, []
        for grid, order in ((own, [0, 1, 2, 3]), (own.T, [1, 0, 3, 2])):
            for beyond, inset in ((grid[:-2], width / 2), (grid[2:], cell - width / 2)):
                rows, firsts, lasts = _runs((grid[1:-1] & ~beyond)[:, 1:-1])
                ys = rows * cell + inset
                ends.append(np.column_stack([firsts * cell, ys, lasts * cell, ys])[:, order])
        lines[code] = [QLineF(*each) for each in np.vstack(ends).tolist()]
    return lines


def _runs(cells: Bools) -> tuple[Ints, Ints, Ints]:
    """Each run of true cells along a row: its row, first column, and the column after its last."""
    rows, columns = np.nonzero(np.diff(cells, prepend=False, append=False))
    return rows[::2], columns[::2], columns[1::2]


@lru_cache(maxsize=8)
def _border_table(terrains: tuple[Terrain, ...]) -> Bytes:
    table = np.zeros((256, 4), np.uint8)
    for terrain in terrains:
        table[terrain.code] = [*bytes.fromhex(terrain.colour[1:]), 150]
    return table


@lru_cache(maxsize=128)
def _shows_on(terrain: Terrain, theme: Theme) -> Bools:
    """For each level of the reward maps: the terrain's own colour can be seen on it."""
    own = np.array(list(bytes.fromhex(terrain.colour[1:])))
    return np.abs((colours.colour_table(theme, True) - own) @ colours.BRIGHTNESS) >= _CONTRAST
