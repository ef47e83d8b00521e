"""The actions of a grid. Everything that names, draws or turns one takes it from here."""

from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray


class Action(NamedTuple):
    name: str
    down: int
    right: int

    @property
    def step(self) -> tuple[int, int]:
        """The change of (row, column) that it aims for."""
        return self.down, self.right

    @property
    def symbol(self) -> str:
        return ("↖↑↗", "←•→", "↙↓↘")[self.down + 1][self.right + 1]

    @property
    def letter(self) -> str:
        """Its name in a world file. A diagonal has its digit on a numeric keypad."""
        return ("7U9", "LSR", "1D3")[self.down + 1][self.right + 1]


MOVES = (Action("up", -1, 0), Action("right", 0, 1), Action("down", 1, 0), Action("left", 0, -1))
STAY = Action("stay", 0, 0)
DIAGONALS = (
    Action("up-right", -1, 1),
    Action("down-right", 1, 1),
    Action("down-left", 1, -1),
    Action("up-left", -1, -1),
)
GRID_ACTIONS = (*MOVES, STAY, *DIAGONALS)
"""An action's place here is its number in every world, file and demonstration."""
ACTION_NUMBERS = {action.step: number for number, action in enumerate(GRID_ACTIONS)}
"""By (down, right)."""

Arrows: TypeAlias = NDArray[np.uint16]
"""Sets of actions: bit a is set if action a is among them."""
