"""The key under a map: its terrains and what its marks mean."""

from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QTransform

from irl_engine.worlds.actions import Action
from irl_gui.maps import colours
from irl_gui.maps.badges import Badge
from irl_gui.maps.frame import KEY_LINE, Frame
from irl_gui.maps.glyphs import GLYPH_CELL, Glyph, glyph_bounds, stamp
from irl_gui.maps.lettering import SMALL_TYPE, font, label
from irl_gui.maps.picture import Picture
from irl_gui.maps.terrain import draw_swatch
from irl_gui.theme import Theme

_SYMBOL, _GAP, _MARGIN = 18, 12, 8
"""In pixels: a symbol with the space after it, the space between entries, and that at the ends."""


class _Entry(NamedTuple):
    text: str
    symbol: Callable[[QPainter, QRectF, Theme], None] | None = None
    """Draws itself in a square."""
    smallest_cell: float = 0
    """Below this size the mark is not drawn, and so is not explained."""


def key_lines(picture: Picture, width: float) -> int:
    """How many lines the key needs under a map that is, with its margins, ``width`` pixels wide."""
    room = width - 2 * _MARGIN
    # Marks always have a line, so that the map stays put as they come and go.
    return len(_flow(_terrains(picture), room)) + max(len(_flow(list(_marks(picture)), room)), 1)


def draw_key(painter: QPainter, picture: Picture, frame: Frame, theme: Theme) -> None:
    """Fill ``frame.key``. If the entries need more lines than that has, say how many are left."""
    scale, room = frame.scale, frame.key.width() / frame.scale - 2 * _MARGIN
    most = round(frame.key.height() / scale / KEY_LINE)
    if not most:
        return
    marks = [each for each in _marks(picture) if frame.cell >= each.smallest_cell]
    lines = _fitted(_terrains(picture), room, most - 1)
    lines += _fitted(marks, room, most - len(lines))
    widest = max((sum(_width(each) + _GAP for each in line) - _GAP for line in lines), default=0)
    left = min(frame.window.left(), frame.key.right() - (widest + _MARGIN) * scale)
    painter.save()
    painter.setTransform(QTransform(scale, 0, 0, scale, left, frame.key.top()), combine=True)
    painter.setFont(font(SMALL_TYPE))
    for number, line in enumerate(lines):
        x, y = 0.0, (number + 0.5) * KEY_LINE
        for entry in line:
            if entry.symbol:
                entry.symbol(painter, QRectF(x, y - 7, 14, 14), theme)
            painter.setPen(QColor(theme.muted))
            indent = _SYMBOL if entry.symbol else 0
            label(painter, x + indent, y, entry.text, Qt.AlignmentFlag.AlignLeft)
            x += _width(entry) + _GAP
    painter.restore()


def _terrains(picture: Picture) -> list[_Entry]:
    return [_Entry(_one_line(each.name), partial(draw_swatch, each)) for each in picture.terrains]


def _one_line(name: str) -> str:
    """A control character would break the line, or make an SVG file invalid."""
    return "".join(each if each.isprintable() else " " for each in name)


def _marks(picture: Picture) -> Iterator[_Entry]:
    for badge, cells in picture.badges.items():
        if count := np.count_nonzero(cells):
            text = picture.legends.get(badge, f"{badge.value} ({count:,})")
            yield _Entry(text, partial(_badge, badge), 0 if badge.always_shown else GLYPH_CELL)
    if picture.footsteps and len(picture.footsteps.counts):
        yield _Entry("early steps", partial(_step, colours.EARLY_TO_LATE[0]))
        yield _Entry("late steps", partial(_step, colours.EARLY_TO_LATE[-1]))
    if picture.note:
        yield _Entry(picture.note)


def _step(colour: str, painter: QPainter, square: QRectF, theme: Theme) -> None:
    glyph, centre = Glyph("step", (Action("right", 0, 1),), weight=3), square.center()
    stamp(painter, glyph, colour, 16, [(centre.x(), centre.y())])


def _badge(badge: Badge, painter: QPainter, square: QRectF, theme: Theme) -> None:
    bounds = glyph_bounds(glyph := Glyph(badge.name))
    size = 10 / max(bounds.width(), bounds.height())
    centre: QPointF = square.center() - bounds.center() * size
    colour = badge.colour(theme) or theme.muted
    stamp(painter, glyph, colour, size, [(centre.x(), centre.y())])


def _fitted(entries: list[_Entry], room: float, most_lines: int) -> list[list[_Entry]]:
    lines, kept = _flow(entries, room), len(entries)
    while kept and len(lines) > most_lines:
        kept -= 1
        lines = _flow([*entries[:kept], _Entry(f"and {len(entries) - kept} more")], room)
    return lines[:most_lines]


def _flow(entries: list[_Entry], room: float) -> list[list[_Entry]]:
    lines: list[list[_Entry]] = []
    used = 0.0
    for entry in entries:
        if _width(entry) > room:
            metrics, mode = QFontMetricsF(font(SMALL_TYPE)), Qt.TextElideMode.ElideRight
            entry = entry._replace(text=metrics.elidedText(entry.text, mode, room - _SYMBOL))
        if not lines or used + _width(entry) > room:
            lines.append([])
            used = 0
        lines[-1].append(entry)
        used += _width(entry) + _GAP
    return lines


def _width(entry: _Entry) -> float:
    return _advance(entry.text) + (_SYMBOL if entry.symbol else 0)


@lru_cache(maxsize=512)
def _advance(text: str) -> float:
    return QFontMetricsF(font(SMALL_TYPE)).horizontalAdvance(text)
