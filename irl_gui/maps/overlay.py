"""The marks that follow the user: hovered and current cell, selection, trails and agents."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF

from irl_engine.editing.shapes import Region, brush
from irl_engine.support.arrays import Ints
from irl_engine.worlds.base import Cell
from irl_gui.maps.frame import Frame
from irl_gui.maps.layers import LAYERS, PAINTABLE
from irl_gui.model.session import Session


def draw_overlay(painter: QPainter, frame: Frame, session: Session, layer: str) -> None:
    editor, theme = session.editor, session.appearance.theme
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    paintable = layer == PAINTABLE and editor.enabled
    demonstrations, episode = session.document.experiment.demonstrations, session.insights.episode
    if paintable and episode is not None and episode < len(demonstrations):
        draw_trail(painter, frame, demonstrations[episode].cells, theme.accent)
    if (trails := session.playback.trails) and (walker := LAYERS[layer].walker) is not None:
        draw_trail(painter, frame, trails[walker])
    if agent := session.recorder.agent:
        _agent(painter, frame, agent, "#ff8a1f")
        return
    if editor.selection and paintable:
        outline(painter, frame.rect(editor.selection), theme.accent, Qt.PenStyle.DashLine)
    elif editor.cursor:
        outline(painter, frame.rect(Region(*editor.cursor, 1, 1)), theme.accent)
    if editor.hover:
        size = editor.brush_size if paintable and editor.sized else 1
        outline(painter, frame.rect(brush(editor.hover, size)), "#141922")


def outline(
    painter: QPainter, rect: QRectF, colour: str, style: Qt.PenStyle = Qt.PenStyle.SolidLine
) -> None:
    """Over a white line, so that it shows on any colour, and never too small to find."""
    growth = max(7 - min(rect.width(), rect.height()), 2) / 2
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for pen in (QPen(QColor("white"), 3.5), QPen(QColor(colour), 2, style)):
        painter.setPen(pen)
        painter.drawRoundedRect(rect.adjusted(-growth, -growth, growth, growth), 2, 2)


def draw_trail(painter: QPainter, frame: Frame, cells: Ints, colour: str = "#ff8a1f") -> None:
    points = QPolygonF(
        [frame.point(row + 0.5, column + 0.5) for row, column in cells[-2000:].tolist()]
    )
    width = max(frame.cell * 0.11, 1.5)
    painter.setOpacity(0.75)
    for name, thickness in (("white", width + 2), (colour, width)):
        pen = QPen(QColor(name), thickness, c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin)
        painter.setPen(pen)
        painter.drawPolyline(points)
    painter.setOpacity(1)
    _agent(painter, frame, (int(cells[-1, 0]), int(cells[-1, 1])), colour)


def _agent(painter: QPainter, frame: Frame, cell: Cell, colour: str) -> None:
    centre: QPointF = frame.point(cell[0] + 0.5, cell[1] + 0.5)
    radius = max(frame.cell * 0.28, 4)
    painter.setPen(QPen(QColor("white"), 2))
    painter.setBrush(QColor(colour))
    painter.drawEllipse(centre, radius, radius)
