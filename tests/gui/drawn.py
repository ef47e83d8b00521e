"""Draws pictures, and reads back their pixels and their text."""

from xml.etree import ElementTree

import numpy as np
from PySide6.QtCore import QBuffer, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QFont, QFontMetricsF, QImage, QPainter, QTransform
from PySide6.QtSvg import QSvgGenerator, QSvgRenderer

from irl_engine.worlds.base import Tile
from irl_gui.maps.drawing import Drawing
from irl_gui.maps.frame import Frame
from irl_gui.maps.key import key_lines
from irl_gui.maps.picture import Picture
from irl_gui.maps.scales import Scale
from irl_gui.theme import LIGHT

SIZE = QSize(500, 400)


def floor(values, scale=None, **details):
    values = np.array(values, float)
    tiles = np.full(values.shape, Tile.FLOOR, np.uint8)
    return Picture("", tiles, values, scale or Scale.around(0, values), **details)


def pixels_of(image):
    """height × width × 3."""
    image = image.convertToFormat(QImage.Format.Format_RGBA8888)
    return np.array(image.constBits(), int).reshape(image.height(), image.width(), 4)[..., :3]


def _paper(size):
    image = QImage(size, QImage.Format.Format_RGB32)
    image.fill(Qt.GlobalColor.white)
    return image


def svg_pixels(path, size):
    with QPainter(image := _paper(size)) as painter:
        QSvgRenderer(str(path)).render(painter)
    return pixels_of(image)


def drawn(picture, frame=None, size=SIZE):
    """The pixels of a picture, and where its cells fell."""
    lines = key_lines(picture, size.width())
    frame = frame or Frame.fit(QRectF(QPointF(), size), picture, density=1, key_lines=lines)
    with QPainter(image := _paper(size)) as painter:
        Drawing().draw(painter, picture, frame, LIGHT)
    return pixels_of(image), frame


def cell_pixels(image, frame, row, column):
    box = QRectF(frame.point(row, column), frame.point(row + 1, column + 1)).toRect()
    return image[box.top() + 1 : box.bottom() + 1, box.left() + 1 : box.right() + 1]


def placed_labels(picture, frame):
    """Each text that is drawn, with the x and y of its centre."""
    svg = QSvgGenerator()
    svg.setOutputDevice(buffer := QBuffer())
    svg.setResolution(96)
    with QPainter(svg) as painter:
        Drawing().draw(painter, picture, frame, LIGHT)
    for group in ElementTree.fromstring(bytes(buffer.data().data())).iter():
        for text in group.findall("{*}text"):
            font = QFont(text.get("font-family"))
            font.setPixelSize(round(float(text.get("font-size"))))
            metrics = QFontMetricsF(font)
            x = float(text.get("x")) + metrics.horizontalAdvance(text.text) / 2
            y = float(text.get("y")) - (metrics.ascent() - metrics.descent()) / 2
            matrix = QTransform(*map(float, group.get("transform")[7:-1].split(",")))
            yield text.text, matrix.map(QPointF(x, y)).toTuple()


def labels(picture, frame):
    """By text, the centre of its rightmost copy. The colour bar's labels are rightmost."""
    return dict(sorted(placed_labels(picture, frame), key=lambda each: each[1]))
