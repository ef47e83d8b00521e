"""A sheet of white paper with a caption, as a PNG, SVG or PDF file."""

import math
import os
from abc import ABC, abstractmethod
from typing import NamedTuple

from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, QRectF, QSizeF, Qt
from PySide6.QtGui import (
    QColor,
    QFontMetricsF,
    QImage,
    QPageSize,
    QPaintDevice,
    QPainter,
    QPdfWriter,
)
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QApplication

from irl_engine.formats.files import PathLike, checked_extension, write_atomically
from irl_engine.support.errors import InputError
from irl_gui.maps.lettering import SMALL_TYPE, font
from irl_gui.model.figure_style import FigureStyle
from irl_gui.theme import LIGHT

EXTENSIONS = (".pdf", ".svg", ".png")
_UNITS_PER_INCH = 96
_MARGIN = 8


class Format(NamedTuple):
    """A figure is laid out in units, in which small type is 11 high, and printed ``zoom`` times."""

    width: float | None
    height: float | None
    zoom: float
    dots_per_inch: int = 300


# The widths are those of ICML's two-column page. Small type comes to 6.2, 6.6 and 13.2 points.
FORMATS = {
    "natural": Format(None, None, 1),
    "column": Format(416, None, 0.75),
    "page": Format(810, None, 0.8),
    "slide": Format(800, 450, 1.6, dots_per_inch=144),
}


def start_qt() -> None:
    """Figures need Qt's fonts, but no screen."""
    if QApplication.instance() is None:
        platform = "minimal:enable_fonts" if os.name == "nt" else "offscreen"
        QApplication(["irl-workbench", "-platform", platform])
    if not isinstance(QApplication.instance(), QApplication):
        raise InputError("a program that starts Qt itself needs a QApplication to draw figures")


class Paper(ABC):
    """Subclasses draw in ``body``, which has the size that they wish for unless the style says."""

    def __init__(self, title: str, style: FigureStyle, caption: str, wished: QSizeF) -> None:
        self.title, self.format = title, FORMATS[style.size]
        # A control character would make an SVG file invalid.
        self._caption = "".join(each if each.isprintable() else " " for each in caption)
        width = self.format.width or math.ceil(wished.width())
        foot = self.caption_height(caption, width)
        self._size = QSizeF(width, self.format.height or math.ceil(wished.height() + foot))
        self.body = QRectF(0, 0, width, self._size.height() - foot)

    @staticmethod
    def caption_height(caption: str, width: float) -> float:
        room, metrics = QRectF(0, 0, width - 2 * _MARGIN, 0), QFontMetricsF(font(SMALL_TYPE))
        text = metrics.boundingRect(room, Qt.TextFlag.TextWordWrap, caption)
        return text.height() + _MARGIN if caption else 0

    @property
    def inches(self) -> QSizeF:
        return self._size * (self.format.zoom / _UNITS_PER_INCH)

    @abstractmethod
    def paint(self, painter: QPainter, density: float | None) -> None:
        """``density`` is pixels per unit, or None in a vector file."""

    def image(self, dots_per_inch: float | None = None) -> QImage:
        dots = dots_per_inch or self.format.dots_per_inch
        image = QImage((self.inches * dots).toSize(), QImage.Format.Format_RGB32)
        image.fill(Qt.GlobalColor.white)
        self._draw(image, density := self.format.zoom * dots / _UNITS_PER_INCH, density)
        image.setDotsPerMeterX(round(dots / 0.0254))
        image.setDotsPerMeterY(round(dots / 0.0254))
        return image

    def save(self, path: PathLike) -> None:
        writers = {".png": self._png, ".svg": self._svg, ".pdf": self._pdf}
        extension = checked_extension(path, "a figure", writers)
        buffer = QBuffer()
        buffer.open(QIODevice.OpenModeFlag.WriteOnly)
        writers[extension](buffer)
        write_atomically(path, bytes(buffer.data().data()))

    def _png(self, buffer: QBuffer) -> None:
        self.image().save(buffer, "PNG")  # type: ignore[call-overload]

    def _svg(self, buffer: QBuffer) -> None:
        svg = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
        svg.setOutputDevice(buffer)
        svg.setResolution(_UNITS_PER_INCH)
        svg.setSize((self.inches * _UNITS_PER_INCH).toSize())
        svg.setViewBox(QRectF(0, 0, self._size.width(), self._size.height()))
        svg.setTitle(self.title)
        svg.setDescription("Made with IRL Workbench")
        self._draw(svg, 1)

    def _pdf(self, buffer: QBuffer) -> None:
        pdf = QPdfWriter(buffer)
        pdf.setResolution(_UNITS_PER_INCH)
        exactly = QPageSize.SizeMatchPolicy.ExactMatch
        pdf.setPageSize(QPageSize(self.inches, QPageSize.Unit.Inch, "", exactly))
        pdf.setPageMargins(QMarginsF())
        pdf.setCreator("IRL Workbench")
        self._draw(pdf, self.format.zoom)

    def _draw(self, device: QPaintDevice, scale: float, density: float | None = None) -> None:
        width, height = self._size.width(), self._size.height()
        with QPainter(device) as painter:
            painter.scale(scale, scale)
            painter.fillRect(QRectF(0, 0, width, height), Qt.GlobalColor.white)
            self.paint(painter, density)
            painter.setFont(font(SMALL_TYPE))
            painter.setPen(QColor(LIGHT.text))
            foot = QRectF(_MARGIN, self.body.bottom() + 2, width - 2 * _MARGIN, height)
            painter.drawText(foot, Qt.TextFlag.TextWordWrap, self._caption)
