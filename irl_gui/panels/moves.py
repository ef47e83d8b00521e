"""Where each action leads from one cell: a small picture of its neighbourhood per action."""

import math
from typing import NamedTuple

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from irl_engine.analysis.derived import successors
from irl_engine.experiments.outcome import Forward
from irl_engine.worlds.actions import Action
from irl_gui.maps.lettering import set_type
from irl_gui.theme import LIGHT, Theme

_ACROSS = 5
"""Nine actions then take two lines, which a 768-pixel screen has room for."""
_GAP = 4
_CENTRED = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip


class Move(NamedTuple):
    name: str
    symbol: str
    chances: dict[tuple[int, int], float]
    """By (down, right). Empty if the action is forbidden."""
    untried: bool


def moves_from(forward: Forward, state: int) -> list[Move]:
    mdp, untried = forward.mdp, forward.evidence.untried
    return [
        Move(
            action.name,
            action.symbol,
            {step: p for p, step in successors(mdp, state, n) if mdp.allowed[state, n]},
            untried is not None and bool(untried[state, n]),
        )
        for n, action in enumerate(forward.experiment.world.actions)
    ]


class MovesPicture(QWidget):
    def __init__(self) -> None:
        super().__init__(visible=False)
        self.moves: list[Move] = []
        self._theme = LIGHT

    def show_moves(self, moves: list[Move], theme: Theme) -> None:
        self.moves, self._theme = moves, theme
        self.setVisible(bool(moves))
        words = "\n".join(map(_in_words, moves))
        self.setToolTip(words)
        self.setAccessibleDescription(words)
        self._fit()
        self.update()

    def tile(self, number: int) -> QRectF:
        """The square of 3×3 cells for one action."""
        across = min(max(len(self.moves), 1), _ACROSS)
        side, lettering = (self.width() + _GAP) // across - _GAP, self.fontMetrics().height()
        line, place = divmod(number, across)
        return QRectF(place * (side + _GAP), line * (side + lettering) + lettering, side, side)

    def resizeEvent(self, event: object) -> None:
        self._fit()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for number, move in enumerate(self.moves):
                self._draw(painter, move, self.tile(number).adjusted(0.5, 0.5, -0.5, -0.5))

    def _fit(self) -> None:
        self.setFixedHeight(math.ceil(self.tile(max(len(self.moves) - 1, 0)).bottom()))

    def _draw(self, painter: QPainter, move: Move, tile: QRectF) -> None:
        theme, cell, height = self._theme, tile.width() / 3, self.fontMetrics().height()
        painter.setFont(self.font())
        painter.setPen(QColor(theme.muted if move.chances else theme.faint))
        name = move.name if len(self.moves) <= _ACROSS else move.symbol
        above = QRectF(tile.x(), tile.y() - height, tile.width(), height)
        painter.drawText(above, _CENTRED, name + "?" * move.untried)
        painter.setPen(QColor(theme.border))
        painter.setBrush(QColor(theme.card if move.chances else theme.window))
        painter.drawRect(tile)
        if not move.chances:
            painter.setPen(QPen(QColor(theme.faint), 1.5))
            painter.drawLine(tile.topLeft(), tile.bottomRight())
            painter.drawLine(tile.bottomLeft(), tile.topRight())
            return
        set_type(painter, min(cell * 0.62, height * 0.75))
        middle = tile.adjusted(cell, cell, -cell, -cell)
        for (down, right), chance in move.chances.items():
            square, colour = middle.translated(right * cell, down * cell), QColor(theme.accent)
            colour.setAlphaF(0.12 + 0.88 * chance)
            painter.fillRect(square, colour)
            painter.setPen(QColor("white" if chance > 0.6 else theme.text))
            painter.drawText(square, _CENTRED, f"{100 * chance:.0f}" if chance >= 0.01 else "<1")
        painter.setPen(QColor(theme.muted))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRoundedRect(middle, 3, 3)


def _in_words(move: Move) -> str:
    chances = (f"{Action('', *step).symbol} {100 * p:.3g}%" for step, p in move.chances.items())
    return f"{move.name}: {', '.join(chances) or 'not allowed'}" + " (never tried)" * move.untried
