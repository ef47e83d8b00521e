"""Actions in cells, as arrows or as wedges. Each action's own step gives its direction."""

import math
from collections.abc import Iterator

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPen, QPolygonF

from irl_engine.support.arrays import Bools
from irl_engine.worlds.actions import Action
from irl_engine.worlds.base import Tile
from irl_gui.maps import colours
from irl_gui.maps.glyphs import Glyph
from irl_gui.maps.numbers import legible, print_numbers
from irl_gui.maps.sheet import Sheet

_INSIDE_RING = 0.8
"""The size of an arrow in a start ring or a terminal's frame, in cells."""


def headings(sheet: Sheet, among: Bools) -> Iterator[tuple[tuple[Action, ...], Bools]]:
    """Each set of actions that is drawn in some of the cells ``among``, with those cells."""
    picture = sheet.picture
    if picture.arrows is None:
        return
    arrows = sheet.seen(picture.arrows)
    among = among & (sheet.tiles != Tile.WALL)
    for bits in np.unique(arrows[among]).tolist():
        if chosen := tuple(action for a, action in enumerate(picture.actions) if bits >> a & 1):
            yield chosen, among & (arrows == bits)


def draw_arrows(sheet: Sheet, numbered: Bools | None = None) -> None:
    """In ``numbered`` cells they shrink to pointers at the edge."""
    numbered = np.zeros(sheet.tiles.shape, bool) if numbered is None else numbered
    framed = (sheet.tiles != Tile.FLOOR) & (sheet.every == 1)
    for chosen, cells in headings(sheet, np.ones_like(numbered)):
        if len(chosen) == len(sheet.picture.actions):
            sheet.stamp(Glyph("indifferent"), cells & ~numbered)
            continue
        sheet.stamp(Glyph("pointers", chosen), cells & numbered)
        sheet.stamp(Glyph("arrows", chosen), cells & ~numbered & ~framed)
        sheet.stamp(Glyph("arrows", chosen), cells & ~numbered & framed, size=_INSIDE_RING)


def draw_wedges(sheet: Sheet) -> None:
    """A wedge towards each move, and a square in the middle for staying."""
    picture, painter, half = sheet.picture, sheet.painter, sheet.frame.cell / 2
    if picture.wedges is None:
        return
    cells = (sheet.tiles != Tile.WALL) & (sheet.tiles != Tile.TERMINAL)
    centres = np.array(list(sheet.centres(cells))).reshape(-1, 2)
    diagonals = any(action.down and action.right for action in picture.actions)
    three_abreast = diagonals or any(action.step == (0, 0) for action in picture.actions)
    room = half * (2 / 3 if three_abreast else 0.8)
    size = picture.format.type_size(room, min(half * 0.34, 15 * sheet.frame.scale))
    size = size if picture.numbered and legible(size, sheet.frame.scale) else 0
    numbers = []
    painter.setPen(QPen(QColor(255, 255, 255, 50), 0.6))
    for index, action in sorted(enumerate(picture.actions), key=lambda a: a[1].step == (0, 0)):
        values = sheet.seen(picture.wedges)[cells, index]
        levels = colours.levels_of(picture.scale.shares(values))
        shape = _wedge(action, half, math.pi / (8 if diagonals else 4))
        for (x, y), level in zip(centres.tolist(), levels.tolist(), strict=True):
            painter.setBrush(sheet.colours[level])
            painter.drawPolygon(shape.translated(x, y))
        places = centres + half * np.array(
            [action.right * (1 - room / half / 2), action.down * 0.72]
        )
        numbers.append((values, places, sheet.is_dark[levels]))
    for values, places, dark in numbers if size else ():
        for ink, own in zip(colours.INKS, (~dark, dark), strict=True):
            own = own & ~np.isnan(values)
            texts = map(picture.format.text, values[own].tolist())
            print_numbers(painter, texts, places[own].tolist(), ink, size)


def _wedge(action: Action, half: float, half_angle: float) -> QPolygonF:
    if action.step == (0, 0):
        return QPolygonF(QRectF(-half / 3, -half / 3, half / 1.5, half / 1.5))
    corners, heading = [QPointF()], math.atan2(action.down, action.right)
    for angle in (heading - half_angle, heading, heading + half_angle):
        x, y = math.cos(angle), math.sin(angle)
        corners.append(QPointF(x, y) * (half / max(abs(x), abs(y))))
    return QPolygonF(corners)
