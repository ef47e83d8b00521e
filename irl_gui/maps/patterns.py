"""Each terrain pattern's motif, as a filled path in a unit square centred on the origin."""

import math
from functools import cache

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainterPath, QPainterPathStroker, QPen, QPolygonF

_Line = list[tuple[float, float]]


def _circle(radius: float, x: float = 0, y: float = 0) -> _Line:
    turns = [step * math.tau / 16 for step in range(17)]
    return [(x + radius * math.cos(turn), y + radius * math.sin(turn)) for turn in turns]


_MOTIFS: dict[str, list[_Line]] = {
    "dots": [_circle(0.04, -0.2, 0.14), _circle(0.04, 0.2, 0.14), _circle(0.04, 0, -0.2)],
    # Upright, since slanting stripes mean a wall.
    "stripes": [[(x, -0.3), (x, 0.3)] for x in (-0.22, 0.22)],
    "waves": [[(0.05 * n - 0.4, 0.1 * math.sin(n * math.tau / 16)) for n in range(17)]],
    "crosses": [[(-0.22, -y), (0.22, y)] for y in (-0.22, 0.22)],
    "tufts": [[(x / 3, 0.24), (x, abs(x) / 2 - 0.26)] for x in (-0.3, 0, 0.3)],
    "bricks": [[(-0.33, -0.17), (0.33, -0.17), (0.33, 0.17), (-0.33, 0.17), (-0.33, -0.17)]],
    "zigzag": [[(0.19 * n - 0.38, 0.17 if n % 2 else -0.17) for n in range(5)]],
    "rings": [_circle(0.22)],
}


@cache
def motif(pattern: str) -> QPainterPath:
    """``pattern`` is one of ``irl_engine.worlds.terrain.PATTERNS``."""
    lines = QPainterPath()
    for line in _MOTIFS[pattern]:
        lines.addPolygon(QPolygonF([QPointF(*point) for point in line]))
    pen = QPen(QColor(), 0.1, c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin)
    return QPainterPathStroker(pen).createStroke(lines)
