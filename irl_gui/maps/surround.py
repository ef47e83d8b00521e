"""What is drawn around the cells: the outline, colour bar, axes and legend."""

import math

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QLinearGradient, QPainter, QPen

from irl_engine.worlds.base import Axis
from irl_gui.maps import colours
from irl_gui.maps.frame import Frame
from irl_gui.maps.glyphs import GLYPH_CELL, Glyph, glyph_centre, stamp
from irl_gui.maps.picture import Badge, Picture
from irl_gui.text import number
from irl_gui.theme import Theme

_ALIGN = Qt.AlignmentFlag
_TYPE = 11


def set_type(painter: QPainter, pixels: float, bold: bool = False) -> None:
    font = painter.font()
    font.setPixelSize(max(round(pixels), 1))
    font.setBold(bold)
    painter.setFont(font)


def label(painter: QPainter, x: float, y: float, text: str, side: Qt.AlignmentFlag) -> None:
    """Text centred on ``y``, whose left end, middle or right end is at ``x``."""
    flags = int(side | _ALIGN.AlignVCenter) | int(Qt.TextFlag.TextDontClip)
    painter.drawText(QRectF(x, y, 0, 0), flags, text)


def badge_colour(badge: Badge, theme: Theme) -> str | None:
    """None for a badge that is drawn in the cell's own ink."""
    return theme.alert if badge in (Badge.DEPARTS, Badge.CONTRADICTS) else None


def draw_surround(painter: QPainter, picture: Picture, frame: Frame, theme: Theme) -> None:
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.setPen(QPen(QColor(theme.border), 1))
    painter.drawRect(frame.window)
    set_type(painter, _TYPE * frame.scale)
    painter.setPen(QPen(QColor(theme.muted), 1))
    if not np.isnan(picture.values).all():
        _colour_bar(painter, picture, frame, theme)
    if picture.axes:
        _axes(painter, *picture.axes, frame)
    _legend(painter, picture, frame, theme)


def round_ticks(low: float, high: float, most: int) -> list[float]:
    """At most ``most`` + 1 multiples of 1, 2 or 5 times a power of ten."""
    rough = (high - low) / max(most, 1)
    if not rough > 1e-300:
        return [low]
    power = 10 ** math.floor(math.log10(rough))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough * 0.999)
    first, last = math.ceil(low / step - 1e-6), math.floor(high / step + 1e-6)
    return [count * step for count in range(first, last + 1)] or [low]


def _colour_bar(painter: QPainter, picture: Picture, frame: Frame, theme: Theme) -> None:
    scale = frame.scale
    height = max(frame.window.height(), 56 * scale)
    top = frame.window.center().y() - height / 2
    bar = QRectF(frame.window.right() + 8 * scale, top, 8 * scale, height)
    gradient = QLinearGradient(bar.bottomLeft(), bar.topLeft())
    table = colours.qt_colours(theme, picture.diverging)
    for level in range(0, colours.LEVELS, 9):
        gradient.setColorAt(level / (colours.LEVELS - 1), table[level])
    painter.fillRect(bar, gradient)
    ticks = _bar_ticks(picture, min(int(height / (26 * scale)), 6))
    digits = next((n for n in range(2, 6) if len({number(t, n) for t in ticks}) == len(ticks)), 6)
    for tick, share in zip(ticks, picture.shares(np.array(ticks)), strict=True):
        y = bar.bottom() - share * height
        painter.drawLine(QLineF(bar.right(), y, bar.right() + 2 * scale, y))
        label(painter, bar.right() + 4 * scale, y, number(tick, digits + 1), _ALIGN.AlignLeft)


def _bar_ticks(picture: Picture, most: int) -> list[float]:
    low, high = picture.limits
    if picture.logarithmic:
        powers = round_ticks(math.log10(low), math.log10(high), most)
        return [10.0**power for power in powers if power == round(power)]
    ticks = round_ticks(low, high, most)
    return ticks if len(ticks) > 1 else round_ticks(low, high, 2 * most + 1)


def _axes(painter: QPainter, across: Axis, up: Axis, frame: Frame) -> None:
    grid, window, scale = frame.grid, frame.window, frame.scale
    for x, text in _axis_ticks(
        across, (grid.left(), grid.right()), (window.left(), window.right()), 50 * scale
    ):
        painter.drawLine(QLineF(x, window.bottom(), x, window.bottom() + 3 * scale))
        label(painter, x, window.bottom() + 11 * scale, text, _ALIGN.AlignHCenter)
    for y, text in _axis_ticks(
        up, (grid.bottom(), grid.top()), (window.bottom(), window.top()), 40 * scale
    ):
        painter.drawLine(QLineF(window.left() - 3 * scale, y, window.left(), y))
        label(painter, window.left() - 5 * scale, y, text, _ALIGN.AlignRight)
    label(
        painter, window.center().x(), window.bottom() + 25 * scale, across.name, _ALIGN.AlignHCenter
    )
    painter.save()
    painter.translate(window.left() - 45 * scale, window.center().y())
    painter.rotate(-90)
    label(painter, 0, 0, up.name, _ALIGN.AlignHCenter)
    painter.restore()


def _axis_ticks(
    axis: Axis, whole: tuple[float, float], shown: tuple[float, float], spacing: float
) -> list[tuple[float, str]]:
    pixels_per_unit = (whole[1] - whole[0]) / (axis.high - axis.low)
    low, high = (axis.low + (end - whole[0]) / pixels_per_unit for end in shown)
    ticks = round_ticks(low, high, int(abs(shown[1] - shown[0]) / spacing))
    return [(whole[0] + (tick - axis.low) * pixels_per_unit, number(tick)) for tick in ticks]


def _legend(painter: QPainter, picture: Picture, frame: Frame, theme: Theme) -> None:
    scale, size = frame.scale, 26 * frame.scale
    y = frame.window.bottom() + (42 if picture.axes else 12) * scale
    for badge, cells in picture.badges.items():
        drawn = frame.cell >= GLYPH_CELL or badge is Badge.DEPARTS
        if drawn and (count := np.count_nonzero(cells)):
            text = f"{picture.legends.get(badge, badge.value)} ({count:,})"
            glyph = Glyph(badge.name)
            width = painter.fontMetrics().horizontalAdvance(text) + 14 * scale
            x = min(frame.window.left(), frame.window.center().x() + 27 * scale - width / 2)
            centre = QPointF(x + 5 * scale, y) - glyph_centre(glyph) * size
            colour = badge_colour(badge, theme) or theme.muted
            stamp(painter, glyph, colour, size, [(centre.x(), centre.y())])
            label(painter, x + 14 * scale, y, text, _ALIGN.AlignLeft)
