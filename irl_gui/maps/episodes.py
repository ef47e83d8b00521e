"""Demonstrations on a map: an arrow for each distinct step, coloured by when it is taken."""

import numpy as np
from PySide6.QtCore import QLineF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from irl_engine.worlds.actions import Action
from irl_gui.maps.colours import EARLY_TO_LATE
from irl_gui.maps.glyphs import Glyph, stamp
from irl_gui.maps.sheet import Sheet

_WEIGHTS = 3
"""The number of thicknesses."""
_ARROW_CELL = 10
"""The smallest cell, in pixels, in which a step has a head."""
_LANE = 0.13
"""Steps keep this far to their right, in cells, so that there and back are two arrows."""
_MOST_SMOOTHED = 3000
"""Antialiasing more lines than this takes longer than a frame."""


def draw_footsteps(sheet: Sheet) -> None:
    steps, frame, painter = sheet.picture.footsteps, sheet.frame, sheet.painter
    if steps is None or not len(steps.counts):
        return
    offsets, moves = steps.origins - sheet.region[:2], steps.targets - steps.origins
    near = ((offsets >= -1) & (offsets <= sheet.region[2:])).all(axis=1) & moves.any(axis=1)
    weights = np.ceil(_WEIGHTS * np.sqrt(steps.counts / steps.counts.max())).astype(int)[near]
    stages = np.rint(steps.lateness[near] * (len(EARLY_TO_LATE) - 1)).astype(int)
    # From here on, pairs are x and y.
    moves, origin = moves[near, ::-1], frame.point(0.5, 0.5)
    ahead = moves / np.hypot(*moves.T)[:, None]
    tails = (steps.origins[near, ::-1] + _LANE * ahead[:, ::-1] * (-1, 1)) * frame.cell
    tails += origin.x(), origin.y()
    lines = np.hstack([tails, tails + moves * frame.cell])
    # A jump over several cells, as in a continuous world, stays a plain line.
    headed = (np.abs(moves).max(axis=1) == 1) & (frame.cell >= _ARROW_CELL)
    kinds = np.column_stack([weights, stages, moves * headed[:, None] + 1])
    codes = kinds @ (1000, 100, 10, 1)
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, len(lines) < _MOST_SMOOTHED)
    # In order of weight, so that common steps lie on top.
    for code, first in zip(*np.unique(codes, return_index=True), strict=True):
        (weight, stage, right, down), own = kinds[first].tolist(), lines[codes == code]
        painter.setOpacity(0.4 + 0.6 * weight / _WEIGHTS)
        if headed[first]:
            glyph = Glyph("step", (Action("", down - 1, right - 1),), weight)
            middles = ((own[:, :2] + own[:, 2:]) / 2).tolist()
            stamp(painter, glyph, EARLY_TO_LATE[stage], frame.cell, middles)
        else:
            width = max(frame.cell * 0.05 * weight, 1)
            painter.setPen(QPen(QColor(EARLY_TO_LATE[stage]), width, c=Qt.PenCapStyle.RoundCap))
            painter.drawLines([QLineF(*each) for each in own.tolist()])
    painter.restore()
