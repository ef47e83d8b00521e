"""The numbers in cells. All those of one map have one format and one size."""

import math
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPixmap

from irl_engine.support.arrays import Bools, Floats
from irl_gui.maps.glyphs import on_pixels
from irl_gui.maps.lettering import SMALL_TYPE, font, label
from irl_gui.maps.scales import Scale

SMALLEST_TYPE = 8
"""In pixels. Where numbers would have to be smaller, there are none."""


class Format(NamedTuple):
    decimals: int | None
    """None for powers of ten, such as 3e-5."""
    widest: str
    """No number on the map is wider."""

    @classmethod
    def of(cls, values: Floats, scale: Scale) -> "Format":
        """Two or three digits for the largest value, or fewer decimals if all are then exact."""
        low, high = float(np.fmin.reduce(values, None)), float(np.fmax.reduce(values, None))
        if not scale.diverging:
            # Maps that share a scale then print numbers alike, or leave them out together.
            low, high = min(low, scale.low), scale.high
        size = max(-low, high) or 1
        decimals: int | None = None
        if 0.01 <= size < 1e5 and not (scale.logarithmic and scale.low < 0.005 * size):
            most = max(2 - math.floor(math.log10(size * 1.0005)), 0) - (size < 0.9995)
            most += bool(scale.stretch)
            known = values[~np.isnan(values)]
            exact = (n for n in range(most) if np.abs(known - known.round(n)).max() < 1e-6 * size)
            decimals = next(exact, most)
        ends = [low, high]
        if decimals is None:
            ends.append(math.copysign(size / 200, low))
        return cls(decimals, max((_text(end, decimals) for end in ends), key=_width))

    def text(self, value: float) -> str:
        return _text(value, self.decimals)

    def tells(self, values: Floats, scale: Scale) -> Bools:
        """The values that are worth printing: not NaN, and neither zero nor solver's noise."""
        if self.decimals is not None:
            return np.abs(values) >= 0.5 * 10.0**-self.decimals
        least = 0.005 * max(-scale.low, scale.high) / max(scale.stretch / 100, 1)
        return np.abs(values) >= (scale.low if scale.logarithmic else least)

    def type_size(self, room: float, most: float) -> int:
        """The largest size up to ``most`` at which all fit in ``room`` pixels. 0 if too small."""
        size = int(min(max(most, SMALLEST_TYPE + 1), room / _width(self.widest)))
        return size if size >= SMALLEST_TYPE else 0


def print_numbers(
    painter: QPainter,
    texts: Iterable[str],
    centres: Iterable[tuple[float, float]],
    ink: str,
    size: int,
) -> None:
    """As cached sprites on pixels, which is several times quicker, and as text in vector files."""
    if on_pixels(painter):
        density = painter.deviceTransform().m11()
        for text, (x, y) in zip(texts, centres, strict=True):
            sprite, left, top = _sprite(text, ink, size, density)
            painter.drawPixmap(QPointF(x + left, y + top), sprite)
        return
    painter.setFont(font(size))
    painter.setPen(QColor(ink))
    for text, (x, y) in zip(texts, centres, strict=True):
        label(painter, x, y, text, Qt.AlignmentFlag.AlignHCenter)


@lru_cache(maxsize=2048)
def _sprite(text: str, ink: str, size: int, density: float) -> tuple[QPixmap, float, float]:
    """With the offset of its corner from its centre."""
    pixels = math.ceil((_width(text) * size + 2) * density), math.ceil(1.3 * size * density)
    sprite = QPixmap(*pixels)
    sprite.setDevicePixelRatio(density)
    sprite.fill(Qt.GlobalColor.transparent)
    area = QRectF(QPointF(), sprite.deviceIndependentSize())
    with QPainter(sprite) as painter:
        painter.setFont(font(size))
        painter.setPen(QColor(ink))
        label(painter, area.center().x(), area.center().y(), text, Qt.AlignmentFlag.AlignHCenter)
    return sprite, -area.width() / 2, -area.height() / 2


@lru_cache(maxsize=8192)
def _text(value: float, decimals: int | None) -> str:
    if decimals is None:
        digit, _, power = f"{abs(value):.0e}".partition("e")
        text = f"{digit}e{int(power)}" if value else "0"
    else:
        text = f"{abs(value):.{decimals}f}"
        text = text[1:] if text.startswith("0.") else text
    return "−" + text if value < 0 and text.strip("0.") else text


@lru_cache(maxsize=8192)
def _width(text: str) -> float:
    """In units of the type size."""
    return QFontMetricsF(font(100)).horizontalAdvance(text) / 100


def legible(size: float, scale: float, crowded: bool = True) -> bool:
    """Whether a room could read it, when presenting. Beside other marks it must earn its place."""
    return scale == 1 or size >= SMALL_TYPE * scale * (1 if crowded else 0.75)
