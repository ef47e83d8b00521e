"""The numbered edges of a map: continuous axes and the colour bar. pyqtgraph lays them out."""

import math
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QLinearGradient, QPainter

from irl_gui.maps import colours
from irl_gui.maps.frame import Frame
from irl_gui.maps.glyphs import on_pixels
from irl_gui.maps.lettering import SMALL_TYPE, font, label
from irl_gui.maps.picture import Picture
from irl_gui.maps.scales import Scale
from irl_gui.text import number
from irl_gui.theme import Theme

_DEPTH = 60
"""Room for the longest tick label, in pixels."""
_LABEL_SPACING = 24


class _Edge(pg.AxisItem):
    """An axis in the maps' style, which can be drawn without a window."""

    def __init__(self, side: str) -> None:
        super().__init__(side, pen=pg.mkPen(None))
        self.enableAutoSIPrefix(False)
        self.setStyle(maxTickLevel=0, autoExpandTextSpace=False, hideOverlappingLabels=_DEPTH)
        self._look: tuple[Any, ...] = ()

    def restyle(self, colour: str, scale: float, tick: int) -> None:
        if (look := (colour, scale, tick)) != self._look:
            self._look = look
            self.setTextPen(colour)
            self.setTickPen(pg.mkPen(colour, cosmetic=False))
            self.setStyle(tickFont=font(SMALL_TYPE * scale), tickLength=round(tick * scale))
            self.setStyle(tickTextOffset=round(3 * scale))
            (self.setHeight if self.orientation == "bottom" else self.setWidth)(_DEPTH * scale)

    def mapToDevice(self, point: QPointF) -> QPointF:
        """Ticks are spaced in the frame's units, and so alike on screen and at 300 dpi."""
        return point

    def paint(self, painter: QPainter, *options: Any) -> None:
        if on_pixels(painter):
            super().paint(painter, *options)
        elif specs := self.generateDrawSpecs(painter):
            # AxisItem replays a QPicture, which Qt would rescale to the file's resolution.
            self.drawPicture(painter, *specs)


class ContinuousAxis(_Edge):
    """The left or bottom axis of a continuous world."""

    def place(self, picture: Picture, frame: Frame, theme: Theme, cells: list[float]) -> None:
        """Follow ``frame``. ``cells`` is the range of rows or columns in view."""
        self.setVisible(picture.axes is not None)
        if picture.axes is None:
            return
        self.restyle(theme.muted, frame.scale, tick=3)
        window, depth = frame.window, _DEPTH * frame.scale
        rows, columns = picture.tiles.shape
        if self.orientation == "bottom":
            self.setGeometry(window.left(), window.bottom(), window.width(), depth)
            ends = [picture.axes[0].at(column / columns) for column in cells]
        else:
            self.setGeometry(window.left() - depth, window.top(), depth, window.height())
            ends = [picture.axes[1].at(1 - row / rows) for row in reversed(cells)]
        if ends != self.range:
            self.setRange(*ends)

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        return _tick_labels([round(value / spacing) * spacing for value in values])


def name_axes(painter: QPainter, across: str, up: str, frame: Frame) -> None:
    """As plain text: AxisItem's own label would read a name as HTML."""
    window, middle = frame.window, Qt.AlignmentFlag.AlignHCenter
    painter.save()
    painter.setFont(font(SMALL_TYPE * frame.scale))
    label(painter, window.center().x(), window.bottom() + 25 * frame.scale, across, middle)
    painter.translate(window.left() - 45 * frame.scale, window.center().y())
    painter.rotate(-90)
    label(painter, 0, 0, up, middle)
    painter.restore()


class ColourBar(_Edge):
    """An axis beside a gradient, which runs from 0 to 1 as ``Scale.shares`` does.

    ColorBarItem is a whole plot with four axes: it takes 16 ms to make and 2 ms at each new range,
    and puts a bitmap in vector files.
    """

    def __init__(self) -> None:
        super().__init__("right")
        self._shown: tuple[Any, ...] = ()
        self._strip = QRectF()
        self._gradient = QLinearGradient(0, 1, 0, 0)
        self._gradient.setCoordinateMode(QLinearGradient.CoordinateMode.ObjectBoundingMode)

    def place(self, picture: Picture, frame: Frame, theme: Theme) -> None:
        """Stand to the right of ``frame``, unless the picture is empty."""
        self.setVisible(not picture.empty)
        window, scale = frame.window, frame.scale
        shown = (picture.scale, window, scale, theme)
        if picture.empty or shown == self._shown:
            return
        self._shown, height = shown, max(window.height(), 56 * scale)
        strip = QRectF(
            window.right() + 8 * scale, window.center().y() - height / 2, 8 * scale, height
        )
        self._strip = strip
        self.restyle(theme.muted, scale, tick=2)
        self.setGeometry(strip.right(), strip.top(), _DEPTH * scale, height)
        table = colours.qt_colours(theme, picture.scale.diverging)
        for level in range(0, colours.LEVELS, 9):
            self._gradient.setColorAt(level / (colours.LEVELS - 1), table[level])
        ticks = self._ticks(picture.scale, height / scale)
        # AxisItem drops a tick that rounding has put beyond an end.
        shares = picture.scale.shares(np.array(ticks)).clip(1e-9, 1 - 1e-9).tolist()
        texts = _tick_labels(ticks)
        if picture.scale.logarithmic and any("e" in text for text in texts):
            texts = [f"1e{round(math.log10(tick))}" for tick in ticks]
        elif picture.scale.centre and len(texts[0]) > 6:
            texts[0] = number(ticks[0], 2)
        self.setTicks([list(zip(shares, texts, strict=True))])

    def draw_strip(self, painter: QPainter) -> None:
        if self.isVisible():
            painter.fillRect(self._strip, self._gradient)

    def _ticks(self, scale: Scale, height: float) -> list[float]:
        low, high = scale.low, scale.high
        if scale.centre or scale.stretch:
            # The neutral value comes first, since it is the one that a reader cannot guess.
            others = _decades(scale) if scale.stretch else self._round_values(low, high, height)
            return _spaced([scale.centre or 0.0, *others], scale, height)
        if not scale.logarithmic:
            return self._round_values(low, high, height)
        powers = self._round_values(math.log10(low), math.log10(high), height)
        return [10.0**power for power in powers if power == round(power)]

    def _round_values(self, low: float, high: float, height: float) -> list[float]:
        slack = 1e-6 * (high - low)
        if slack < 1e-300:
            return [low]
        ((spacing, values),) = self.tickValues(low - slack, high + slack, max(2 * height, 1))
        return [round(value / spacing) * spacing for value in values]


def _decades(scale: Scale) -> list[float]:
    """Round values on a stretched scale, the roundest first."""
    top = math.floor(math.log10(max(-scale.low, scale.high)))
    steps = [step * 10.0**power for step in (1, 2, 5) for power in range(top, top - 5, -1)]
    values = [0.0, *(sign * step for step in steps for sign in (1, -1))]
    return [value for value in values if scale.low <= value <= scale.high]


def _spaced(wanted: list[float], scale: Scale, height: float) -> list[float]:
    """Each value in turn, if its label is clear of those already taken."""
    taken: dict[float, float] = {}
    for value, y in zip(wanted, (scale.shares(np.array(wanted)) * height).tolist(), strict=True):
        if all(abs(y - other) >= _LABEL_SPACING for other in taken.values()):
            taken[value] = y
    return list(taken)


def _tick_labels(ticks: list[float]) -> list[str]:
    """With as many digits as tell them apart, and one more."""
    digits = next((n for n in range(2, 6) if len({number(t, n) for t in ticks}) == len(ticks)), 6)
    return [number(tick, digits + 1) for tick in ticks]
