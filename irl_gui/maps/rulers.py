"""Row and column numbers along the edges of a grid.

They are not AxisItems: laying out eight of those at each move of a pan takes a third of a frame.
"""

from PySide6.QtGui import QPainter

from irl_gui.maps.frame import Frame
from irl_gui.maps.numbers import print_numbers
from irl_gui.theme import Theme

_TYPE = 9
_SPACING = 34
"""The least distance between two numbers, in pixels."""


def draw_rulers(painter: QPainter, frame: Frame, theme: Theme) -> None:
    scale, window, region = frame.scale, frame.window, frame.visible
    steps = (1, 2, 5, 10, 20, 50, 100, 200)
    step = next((each for each in steps if each * frame.cell >= _SPACING * scale), 500)
    texts, centres = [], []
    for column in range(region.left + -region.left % step, region.left + region.columns, step):
        if window.left() <= (x := frame.point(0, column + 0.5).x()) <= window.right():
            texts.append(str(column))
            centres.append((x, window.bottom() + 8 * scale))
    for row in range(region.top + -region.top % step, region.top + region.rows, step):
        if window.top() <= (y := frame.point(row + 0.5, 0).y()) <= window.bottom():
            texts.append(str(row))
            # Digits are about 6 pixels wide, so this lines up their right ends.
            centres.append((window.left() - (3 + 3 * len(texts[-1])) * scale, y))
    print_numbers(painter, texts, centres, theme.muted, round(_TYPE * scale))
