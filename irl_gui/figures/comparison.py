"""The comparison of methods, on paper."""

import math
from collections.abc import Sequence

from PySide6.QtCore import QLineF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from irl_engine.analysis.comparison import Entry
from irl_engine.experiments.outcome import Forward
from irl_gui.maps.figure import styled
from irl_gui.maps.lettering import SMALL_TYPE, label, set_type
from irl_gui.maps.paper import FORMATS, Paper
from irl_gui.maps.reward_maps import learnt_picture
from irl_gui.model.figure_style import FigureStyle
from irl_gui.pages.score_sheet import BAR_ROOM, draw_result, heading, score_lines
from irl_gui.theme import LIGHT

_LABELS, _NARROWEST, _COLUMN = 120, 95, 180
"""Widths: of the rows' labels, and of an entry at least and by choice."""
_HEADING, _LINE = 36, 18


class ComparisonFigure(Paper):
    """Where the entries do not fit side by side, the table goes on underneath."""

    def __init__(
        self, entries: Sequence[Entry], forward: Forward, style: FigureStyle, caption: str
    ) -> None:
        self._entries, self._lines = entries, score_lines(entries, forward)
        self._results = [
            each.reason
            if each.reward is None
            else styled(learnt_picture(forward, each.reward), style)
            for each in entries
        ]
        paper = FORMATS[style.size]
        width = paper.width or _LABELS + _COLUMN * len(entries)
        self._across = min(len(entries), int((width - _LABELS) // _NARROWEST))
        self._column = (width - _LABELS) / self._across
        rows, columns = forward.experiment.world.shape
        self._map = min(max((self._column - BAR_ROOM) * rows / columns, 60), 200) + 18
        self._block = _HEADING + self._map + _LINE * len(self._lines) + 8
        self._height = self._block * math.ceil(len(entries) / self._across)
        super().__init__("Comparison of methods", style, caption, QSizeF(width, self._height))

    def paint(self, painter: QPainter, density: float | None) -> None:
        painter.save()
        # Only a slide has a height of its own.
        shrink = min(self.body.height() / self._height, 1)
        painter.translate(0, (self.body.height() - shrink * self._height) / 2)
        painter.scale(shrink, shrink)
        for number in range(len(self._entries)):
            block, place = divmod(number, self._across)
            area = QRectF(_LABELS + place * self._column, block * self._block, self._column, 0)
            if place == 0:
                self._paint_labels(painter, area.top())
            self._paint_entry(painter, number, area, density and density * shrink)
        painter.restore()

    def _paint_labels(self, painter: QPainter, top: float) -> None:
        first = top + _HEADING + self._map
        painter.setPen(QPen(QColor(LIGHT.faint), 0.7))
        for y in (top + _HEADING, first, first + _LINE * len(self._lines) + 2):
            painter.drawLine(QLineF(4, y, self.body.width() - 4, y))
        set_type(painter, SMALL_TYPE)
        painter.setPen(QColor(LIGHT.muted))
        for line, name in enumerate(self._lines):
            label(painter, 8, first + (line + 0.6) * _LINE, name, Qt.AlignmentFlag.AlignLeft)

    def _paint_entry(
        self, painter: QPainter, number: int, area: QRectF, density: float | None
    ) -> None:
        x, top, centred = area.center().x(), area.top() + _HEADING, Qt.AlignmentFlag.AlignHCenter
        set_type(painter, SMALL_TYPE, bold=True)
        painter.setPen(QColor(LIGHT.text))
        label(painter, x, top - _HEADING / 2, heading(self._entries[number].title), centred)
        room = QRectF(area.left(), top, area.width(), self._map)
        draw_result(painter, room, self._results[number], LIGHT, density=density)
        for line, marks in enumerate(self._lines.values()):
            mark = marks[number]
            set_type(painter, SMALL_TYPE, bold=mark.best or bool(mark.failing))
            painter.setPen(QColor(LIGHT.warning if mark.failing else LIGHT.text))
            label(painter, x, room.bottom() + (line + 0.6) * _LINE, mark.text, centred)
