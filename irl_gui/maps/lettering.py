"""Plain text on a painter. Sizes are in pixels, so that they mean the same on every device."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFont, QPainter

SMALL_TYPE = 11
"""For ticks and keys."""


def font(pixels: float) -> QFont:
    """The application's font at a size."""
    sized = QFont()
    sized.setPixelSize(max(round(pixels), 1))
    return sized


def set_type(painter: QPainter, pixels: float, bold: bool = False) -> None:
    sized = font(pixels)
    sized.setBold(bold)
    painter.setFont(sized)


def label(painter: QPainter, x: float, y: float, text: str, side: Qt.AlignmentFlag) -> None:
    """Text centred on ``y``, whose left end, middle or right end is at ``x``."""
    flags = int(side | Qt.AlignmentFlag.AlignVCenter) | int(Qt.TextFlag.TextDontClip)
    painter.drawText(QRectF(x, y, 0, 0), flags, text)
