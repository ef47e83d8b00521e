"""Maps as figures: laid out on paper, or as thumbnails for the gallery."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import (
    QColor,
    QFontMetricsF,
    QImage,
    QPainter,
)

from irl_engine.analysis.destinations import destinations
from irl_engine.analysis.leeway import idle_cells_of
from irl_engine.analysis.shaping import shape
from irl_engine.experiments.outcome import Outcome
from irl_engine.formats.files import PathLike
from irl_engine.support.arrays import Ints
from irl_engine.support.errors import InputError
from irl_gui.maps.drawing import Drawing
from irl_gui.maps.frame import Frame, padding
from irl_gui.maps.key import key_lines
from irl_gui.maps.layers import LAYERS, PAINTABLE, Scene, shows_destinations, shows_shaping
from irl_gui.maps.lettering import label, set_type
from irl_gui.maps.overlay import draw_trail
from irl_gui.maps.paper import FORMATS, Paper, start_qt
from irl_gui.maps.picture import Picture
from irl_gui.model.figure_style import FigureStyle
from irl_gui.model.view_state import DEFAULT_LAYERS, ViewState
from irl_gui.theme import LIGHT, Theme

_TITLE, _LABEL = 24, 22
_NARROWEST = 210
"""Of a panel's cells, so that the longest title and line of the key fit."""
_LARGEST_CELL = 60
_PLAIN = FigureStyle()


def save_figure(outcome: Outcome, path: PathLike, maps: Sequence[str] | None = None) -> None:
    """Write some maps of an outcome to a .png, .svg or .pdf file. It needs no screen."""
    start_qt()
    Figure(pictures_of(outcome, maps)).save(path)


def pictures_of(outcome: Outcome, maps: Sequence[str] | None = None) -> list[Picture]:
    """The ``maps`` of these names, by default the usual four."""
    maps = maps or DEFAULT_LAYERS
    if set(maps) - LAYERS.keys():
        raise InputError(f"maps must be one or more of {', '.join(LAYERS)}")
    idle = idle_cells_of(outcome) if PAINTABLE in maps and outcome.has_truth else None
    ends = destinations(outcome) if shows_destinations(maps, outcome) else None
    shaped = shape(outcome.experiment, ViewState.shaping) if shows_shaping(maps) else None
    scene = Scene(outcome.experiment, outcome, outcome, idle=idle, destinations=ends, shaped=shaped)
    return [LAYERS[name].picture(scene) for name in maps]


def styled(picture: Picture, style: FigureStyle) -> Picture:
    """Without the marks that ``style`` leaves out."""
    blanks: dict[str, dict[str, Any]] = {
        "numbers": {"numbered": False},
        "arrows": {"arrows": None},
        "badges": {"badges": {}},
        "footsteps": {"footsteps": None},
        "patterns": {"terrains": (), "terrain_map": None},
    }
    for mark, blank in blanks.items():
        picture = picture if getattr(style, mark) else replace(picture, **blank)
    return picture


class Figure(Paper):
    """Pictures side by side. ``heading``, ``trails`` and ``least_key_lines`` are for animations."""

    def __init__(
        self,
        pictures: Sequence[Picture],
        style: FigureStyle = _PLAIN,
        caption: str = "",
        heading: str = "",
        trails: Sequence[Ints] = (),
        least_key_lines: int = 0,
    ) -> None:
        for picture in pictures:
            if picture.empty:
                raise InputError(f"the {picture.title} map is empty. {picture.message}")
        self._pictures = [styled(picture, style) for picture in pictures]
        self._heading, self._trails = heading, trails
        paper, count = FORMATS[style.size], len(pictures)
        rows, columns = pictures[0].tiles.shape
        left, _, right, _ = padding(pictures[0])
        self._columns = 2 if count == 4 else min(count, 3)
        cell = min((420 if count == 1 else 310) / max(rows, columns), _LARGEST_CELL)
        width = max(columns * cell, _NARROWEST) + left + right
        if paper.width:
            if count < 4 and paper.width / self._columns < _NARROWEST + right - left:
                self._columns = 1
            width = paper.width / self._columns
            cell = min((width - left - right) / columns, 420 / rows, _LARGEST_CELL)
        needed = (key_lines(picture, width) for picture in self._pictures)
        self.key_lines = max(*needed, least_key_lines) if style.key else 0
        _, top, _, bottom = padding(pictures[0], self.key_lines)
        self._lines = math.ceil(count / self._columns)
        self._height = max(rows * cell, 56) + top + bottom + _TITLE
        wished = QSizeF(width * self._columns, self._height * self._lines + _LABEL * bool(heading))
        super().__init__(", ".join(each.title for each in pictures), style, caption, wished)

    def paint(self, painter: QPainter, density: float | None) -> None:
        drawing, body = Drawing(), self.body.adjusted(0, 0, 0, -_LABEL * bool(self._heading))
        width = body.width() / self._columns
        height = min(body.height() / self._lines, self._height)
        first = (body.height() - height * self._lines) / 2 + _TITLE
        for number, picture in enumerate(self._pictures):
            line, column = divmod(number, self._columns)
            bounds = QRectF(column * width, line * height + first, width, height - _TITLE)
            frame = Frame.fit(bounds, picture, density=density, key_lines=self.key_lines)
            drawing.draw(painter, picture, frame, LIGHT)
            if self._trails:
                painter.save()
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                draw_trail(painter, frame, self._trails[number])
                painter.restore()
            _entitle(painter, picture.title, frame.window.left(), bounds)
        set_type(painter, 13)
        middle = Qt.AlignmentFlag.AlignHCenter
        label(painter, body.center().x(), body.bottom() + _LABEL / 2, self._heading, middle)


def _entitle(painter: QPainter, title: str, left: float, bounds: QRectF) -> None:
    """Over the cells if it fits there, and otherwise further left and smaller."""
    for pixels in (13, 12, 11, 10):
        set_type(painter, pixels, bold=True)
        if (width := QFontMetricsF(painter.font()).horizontalAdvance(title)) < bounds.width() - 8:
            break
    painter.setPen(QColor(LIGHT.text))
    x = min(left, bounds.right() - width - 4)
    label(painter, x, bounds.top() - 8, title, Qt.AlignmentFlag.AlignLeft)


def thumbnail(picture: Picture, size: QSize, theme: Theme, density: float) -> QImage:
    """The cells alone, without a colour bar."""
    image = QImage(size * density, QImage.Format.Format_ARGB32_Premultiplied)
    image.setDevicePixelRatio(density)
    image.fill(Qt.GlobalColor.transparent)
    left, top, right, bottom = padding(picture)
    bounds = QRectF(0, 0, size.width(), size.height()).adjusted(-left, -top, right, bottom)
    with QPainter(image) as painter:
        Drawing(bare=True).draw(
            painter, picture, Frame.fit(bounds, picture, density=density), theme
        )
    return image
