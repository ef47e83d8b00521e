"""Maps as figures: PNG, SVG and PDF files, and images for the clipboard and the gallery."""

import math
import os
from collections.abc import Sequence

from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import (
    QColor,
    QImage,
    QPageSize,
    QPaintDevice,
    QPainter,
    QPdfWriter,
)
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QApplication

from irl_engine.analysis.destinations import destinations
from irl_engine.analysis.leeway import idle_cells_of
from irl_engine.analysis.shaping import shape
from irl_engine.experiments.outcome import Outcome
from irl_engine.formats.files import PathLike, checked_extension, write_atomically
from irl_engine.support.errors import InputError
from irl_gui.maps.drawing import Drawing
from irl_gui.maps.frame import Frame, padding
from irl_gui.maps.key import key_lines
from irl_gui.maps.layers import LAYERS, PAINTABLE, Scene, shows_destinations, shows_shaping
from irl_gui.maps.lettering import label, set_type
from irl_gui.maps.picture import Picture
from irl_gui.model.view_state import DEFAULT_LAYERS, ViewState
from irl_gui.theme import LIGHT, Theme

_UNITS_PER_INCH = 96
_PNG_DENSITY = 3.125
"""300 dots per inch."""
_TITLE = 24
_NARROWEST = 210
"""Of a panel's cells, so that the longest title and line of the key fit."""


def save_figure(outcome: Outcome, path: PathLike, maps: Sequence[str] | None = None) -> None:
    """Write some maps of an outcome to a .png, .svg or .pdf file. It needs no screen."""
    maps = maps or DEFAULT_LAYERS
    if set(maps) - LAYERS.keys():
        raise InputError(f"maps must be one or more of {', '.join(LAYERS)}")
    if QApplication.instance() is None:
        platform = "minimal:enable_fonts" if os.name == "nt" else "offscreen"
        QApplication(["irl-workbench", "-platform", platform])
    if not isinstance(QApplication.instance(), QApplication):
        raise InputError("a program that starts Qt itself needs a QApplication to draw figures")
    idle = idle_cells_of(outcome) if PAINTABLE in maps and outcome.has_truth else None
    ends = destinations(outcome) if shows_destinations(maps, outcome) else None
    shaped = shape(outcome.experiment, ViewState.shaping) if shows_shaping(maps) else None
    scene = Scene(outcome.experiment, outcome, outcome, idle=idle, destinations=ends, shaped=shaped)
    Figure([LAYERS[name].picture(scene) for name in maps]).save(path)


class Figure:
    """Pictures side by side, always on white."""

    def __init__(self, pictures: Sequence[Picture]) -> None:
        for picture in pictures:
            if picture.empty:
                raise InputError(f"the {picture.title} map is empty. {picture.message}")
        self._pictures = pictures
        self._columns = 2 if len(pictures) == 4 else min(len(pictures), 3)
        rows, columns = pictures[0].tiles.shape
        left, _, right, _ = padding(pictures[0])
        cell = min((420 if len(pictures) == 1 else 310) / max(rows, columns), 60)
        width = max(columns * cell, _NARROWEST) + left + right
        self._key_lines = max(key_lines(picture, width) for picture in pictures)
        _, top, _, bottom = padding(pictures[0], self._key_lines)
        self._panel = QSizeF(width, max(rows * cell, 56) + top + bottom + _TITLE)
        lines = math.ceil(len(pictures) / self._columns)
        self._size = QSizeF(
            self._panel.width() * self._columns, self._panel.height() * lines
        ).toSize()

    def image(self) -> QImage:
        image = QImage(self._size * _PNG_DENSITY, QImage.Format.Format_RGB32)
        image.fill(Qt.GlobalColor.white)
        self._draw(image, _PNG_DENSITY)
        dots_per_metre = round(_UNITS_PER_INCH * _PNG_DENSITY / 0.0254)
        image.setDotsPerMeterX(dots_per_metre)
        image.setDotsPerMeterY(dots_per_metre)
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
        svg.setSize(self._size)
        svg.setViewBox(QRectF(0, 0, self._size.width(), self._size.height()))
        svg.setTitle(", ".join(picture.title for picture in self._pictures))
        svg.setDescription("Made with IRL Workbench")
        self._draw(svg)

    def _pdf(self, buffer: QBuffer) -> None:
        pdf = QPdfWriter(buffer)
        pdf.setResolution(_UNITS_PER_INCH)
        inches = QSizeF(self._size) / _UNITS_PER_INCH
        pdf.setPageSize(
            QPageSize(inches, QPageSize.Unit.Inch, "", QPageSize.SizeMatchPolicy.ExactMatch)
        )
        pdf.setPageMargins(QMarginsF())
        pdf.setCreator("IRL Workbench")
        self._draw(pdf)

    def _draw(self, device: QPaintDevice, density: float | None = None) -> None:
        drawing = Drawing()
        with QPainter(device) as painter:
            painter.scale(density or 1, density or 1)
            painter.fillRect(0, 0, self._size.width(), self._size.height(), Qt.GlobalColor.white)
            width, height = self._panel.width(), self._panel.height()
            for number, picture in enumerate(self._pictures):
                line, column = divmod(number, self._columns)
                bounds = QRectF(column * width, line * height + _TITLE, width, height - _TITLE)
                frame = Frame.fit(bounds, picture, density=density, key_lines=self._key_lines)
                drawing.draw(painter, picture, frame, LIGHT)
                set_type(painter, 13, bold=True)
                painter.setPen(QColor(LIGHT.text))
                left = bounds.left() + padding(picture)[0]
                label(painter, left, bounds.top() - 8, picture.title, Qt.AlignmentFlag.AlignLeft)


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
