"""The shapes drawn in cells, as filled paths in a unit square centred on the origin."""

import math
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QPaintEngine,
    QPainter,
    QPainterPath,
    QPainterPathStroker,
    QPen,
    QPixmap,
    QPolygonF,
    QTransform,
)

from irl_engine.worlds.actions import Action
from irl_engine.worlds.terrain import PATTERNS
from irl_gui.maps.badges import Badge
from irl_gui.maps.patterns import motif

GLYPH_CELL = 7
"""The smallest cell, in pixels, in which shapes are drawn."""


class Glyph(NamedTuple):
    name: str
    headings: tuple[Action, ...] = ()
    """Of ``arrows``, ``pointers`` and a ``step``. A ring or frame has gaps for their pointers."""
    weight: int = 1
    """The thickness of a ``step``."""
    shrunk: bool = False
    """A badge or a terrain's motif, drawn smaller and towards the corners."""


def on_pixels(painter: QPainter) -> bool:
    """False while a vector file is being drawn."""
    return painter.paintEngine().type() == QPaintEngine.Type.Raster


def stamp(
    painter: QPainter,
    glyph: Glyph,
    colour: str,
    size: float,
    centres: Iterable[tuple[float, float]],
) -> None:
    """Draw a glyph many times: as a cached sprite on pixels, and as a path in vector files."""
    if on_pixels(painter):
        density = painter.deviceTransform().m11()
        sprite = _sprite(glyph, colour, max(round(size * density), 1))
        # In the device's own pixels, since whole numbers are placed twice as quickly.
        painter.save()
        painter.scale(1 / density, 1 / density)
        shift = 0.5 - size * density / 2
        for x, y in centres:
            left, top = math.floor(x * density + shift), math.floor(y * density + shift)
            painter.drawPixmap(left, top, sprite)
        painter.restore()
    else:
        path = QTransform.fromScale(size, size).map(_path(glyph))
        for x, y in centres:
            painter.fillPath(path.translated(x, y), QColor(colour))


@lru_cache(maxsize=512)
def _sprite(glyph: Glyph, colour: str, pixels: int) -> QPixmap:
    sprite = QPixmap(pixels, pixels)
    sprite.fill(Qt.GlobalColor.transparent)
    with QPainter(sprite) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(pixels, pixels)
        painter.translate(0.5, 0.5)
        painter.fillPath(_path(glyph), QColor(colour))
    return sprite


def _polygon(*corners: tuple[float, float]) -> QPainterPath:
    path = QPainterPath()
    path.addPolygon(QPolygonF([QPointF(*corner) for corner in corners]))
    path.closeSubpath()
    return path


def _disc(radius: float, hole: float = 0, x: float = 0, y: float = 0) -> QPainterPath:
    path = QPainterPath()
    for each in filter(None, (radius, hole)):
        path.addEllipse(QPointF(x, y), each, each)
    return path


def _square_ring(outer: float, inner: float) -> QPainterPath:
    path = QPainterPath()
    for half in (outer, inner):
        path.addRect(QRectF(-half, -half, 2 * half, 2 * half))
    return path


def _joined(paths: Iterable[QPainterPath]) -> QPainterPath:
    whole = QPainterPath()
    whole.setFillRule(Qt.FillRule.WindingFill)
    for path in paths:
        whole.addPath(path)
    return whole


def _arrow(tail: float, tip: float, head: float, shaft: float = 0.038) -> QPainterPath:
    upper = [(tail, -shaft), (tip - head, -shaft), (tip - head, -0.66 * head)]
    return _polygon(*upper, (tip, 0), *((x, -y) for x, y in reversed(upper)))


def _question_mark() -> QPainterPath:
    line, bowl = QPainterPath(), QRectF(-0.13, -0.27, 0.26, 0.24)
    line.arcMoveTo(bowl, 170)
    line.arcTo(bowl, 170, -215)
    line.quadTo(0, 0, 0, 0.08)
    stroke = QPainterPathStroker(QPen(QColor(), 0.08, c=Qt.PenCapStyle.RoundCap))
    return _joined([stroke.createStroke(line), _disc(0.055, y=0.24)])


def _heading(glyph: Glyph, action: Action) -> QPainterPath:
    """``pointers`` sit at the cell's edge, to leave room for a number."""
    if action.step == (0, 0):
        return _disc(0.12) if glyph.name == "arrows" else _disc(0.06, y=0.3)
    if glyph.name == "pointers":
        shape = _polygon((0.37, -0.115), (0.495, 0), (0.37, 0.115))
    elif glyph.name == "step":
        shape = _arrow(-0.42, 0.42, 0.2 + 0.05 * glyph.weight, 0.025 * glyph.weight)
    elif glyph.name == "arrows":
        shape = _arrow(-0.3, 0.33, 0.28) if len(glyph.headings) == 1 else _arrow(-0.038, 0.42, 0.22)
    else:
        shape = _polygon((0.2, -0.19), (0.8, -0.19), (0.8, 0.19), (0.2, 0.19))
    return QTransform().rotateRadians(math.atan2(action.down, action.right)).map(shape)


@cache
def _path(glyph: Glyph) -> QPainterPath:
    if glyph.headings:
        shapes = _joined(_heading(glyph, action) for action in glyph.headings)
        if glyph.name not in ("start", "terminal"):
            return shapes
        # Enlarged meanwhile, since Qt would flatten so small a circle into a few sides.
        large = QTransform.fromScale(1000, 1000)
        gapped = large.map(_path(Glyph(glyph.name))).subtracted(large.map(shapes))
        return large.inverted()[0].map(gapped)
    if glyph.name in PATTERNS:
        corners = (QTransform(0.4, 0, 0, 0.4, each, each * 1.1) for each in (-0.27, 0.27))
        whole = motif(glyph.name)
        return _joined(corner.map(whole) for corner in corners) if glyph.shrunk else whole
    if glyph.shrunk:
        whole = _path(Glyph(glyph.name))
        centre = whole.boundingRect().center()
        x, y = math.copysign(0.15, centre.x()), math.copysign(0.15, centre.y())
        return QTransform(0.7, 0, 0, 0.7, x, y).map(whole)
    stripes = (
        _polygon((-0.5, edge - 0.06), (edge - 0.06, -0.5), (edge + 0.06, -0.5), (-0.5, edge + 0.06))
        for edge in (-0.25, 0.25)
    )
    half = _joined(stripes)
    return {
        "wall": _joined([half, QTransform().rotate(180).map(half)]),
        "terminal": _square_ring(0.47, 0.415),
        "start": _disc(0.48, 0.425),
        "dot": _disc(0.5),
        "indifferent": _disc(0.06),
        Badge.DEPARTS.name: _polygon((0.1, -0.5), (0.5, -0.5), (0.5, -0.1)),
        Badge.CONTRADICTS.name: _polygon(
            (-0.48, -0.31), (-0.31, -0.48), (-0.14, -0.31), (-0.31, -0.14)
        ),
        Badge.DESTINATION.name: _polygon(
            (0.16, -0.14), (0.16, -0.5), (0.5, -0.39), (0.21, -0.28), (0.21, -0.14)
        ),
        Badge.UNKNOWN.name: _question_mark(),
        Badge.IDLE.name: _disc(0.14, 0.075, 0.3, -0.3),
        Badge.UNTRIED.name: _polygon((-0.45, 0.23), (-0.23, 0.23), (-0.23, 0.45), (-0.45, 0.45)),
    }[glyph.name]


def glyph_bounds(glyph: Glyph) -> QRectF:
    return _path(glyph).boundingRect()
