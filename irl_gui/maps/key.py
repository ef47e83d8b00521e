"""The key under a map."""

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPainter

from irl_gui.maps.frame import Frame
from irl_gui.maps.glyphs import GLYPH_CELL, Glyph, glyph_centre, stamp
from irl_gui.maps.lettering import SMALL_TYPE, label, set_type
from irl_gui.maps.picture import Badge, Picture
from irl_gui.theme import Theme


def badge_colour(badge: Badge, theme: Theme) -> str | None:
    """None for a badge that is drawn in the cell's own ink."""
    return theme.alert if badge in (Badge.DEPARTS, Badge.CONTRADICTS) else None


def draw_key(painter: QPainter, picture: Picture, frame: Frame, theme: Theme) -> None:
    scale, size = frame.scale, 26 * frame.scale
    y = frame.window.bottom() + (42 if picture.axes else 12) * scale
    set_type(painter, SMALL_TYPE * scale)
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
            label(painter, x + 14 * scale, y, text, Qt.AlignmentFlag.AlignLeft)
