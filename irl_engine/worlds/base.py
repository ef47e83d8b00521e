"""What every world offers: states laid out on a grid of cells, dynamics and a true reward."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from irl_engine.core.features import NO_TERRAIN, Features
from irl_engine.core.mdp import MDP
from irl_engine.support.arrays import Bytes, ComparedByValue, Floats, Ints
from irl_engine.support.errors import InputError
from irl_engine.support.settings import Settings, setting
from irl_engine.worlds.actions import Action
from irl_engine.worlds.terrain import Terrain

Cell = tuple[int, int]
"""(row, column), with row 0 on top."""


class Tile(IntEnum):
    """What a cell is. The values are the characters of the world file."""

    FLOOR = ord(".")
    WALL = ord("#")
    START = ord("S")
    TERMINAL = ord("T")


class Axis(NamedTuple):
    """A continuous dimension, with its values at the outer edges of the cells."""

    name: str
    low: float
    high: float

    def at(self, share: float) -> float:
        return self.low + share * (self.high - self.low)


def discount(default: float) -> Any:
    help = "Discount: what a reward is worth one step earlier"
    return setting(default, "Discount γ", help, below_high=True, step=0.01)


@dataclass(frozen=True, eq=False, kw_only=True)
class World(ComparedByValue, Settings, ABC):
    """Immutable. States are the non-wall cells in row-major order."""

    name: str = ""
    notes: str = ""
    gamma: float = discount(0.9)
    terrains: tuple[Terrain, ...] = ()

    def __post_init__(self) -> None:
        super().__post_init__()
        for key in ("name", "notes"):
            if not isinstance(getattr(self, key), str):
                raise InputError(f"{key} must be text")

    @property
    @abstractmethod
    def tiles(self) -> Bytes:
        """rows × columns of ``Tile``."""

    @property
    @abstractmethod
    def actions(self) -> tuple[Action, ...]: ...

    @property
    def allowed_actions(self) -> tuple[Action, ...]:
        return self.actions

    @abstractmethod
    def mdp(self) -> MDP:
        """The dynamics, which hold no reward."""

    @abstractmethod
    def state_rewards(self) -> Floats:
        """S: the true reward."""

    def features(self) -> Features:
        """What a method may see of the states."""
        terminal = self.from_grid(self.tiles) == Tile.TERMINAL
        return Features(self.shape, self.cells, terminal, np.full(self.n_states, NO_TERRAIN), ())

    def dynamics_key(self) -> tuple[Any, ...]:
        """Equal for two worlds only if their MDPs are."""
        return (self,)

    @property
    def axes(self) -> tuple[Axis, Axis] | None:
        """The horizontal and vertical axis, if the cells stand for places in real units."""
        return None

    @property
    def shape(self) -> tuple[int, int]:
        return self.tiles.shape[0], self.tiles.shape[1]

    @cached_property
    def n_states(self) -> int:
        return int(np.count_nonzero(self.tiles != Tile.WALL))

    @property
    def cells(self) -> Ints:
        """S×2: the cell of each state."""
        return np.argwhere(self.tiles != Tile.WALL)

    def states_at(self, cells: Any) -> Ints:
        """The state of each (row, column), or −1 in a wall or outside the grid."""
        rows, columns = np.asarray(cells, dtype=np.intp).reshape(-1, 2).T
        height, width = self.shape
        inside = (rows >= 0) & (rows < height) & (columns >= 0) & (columns < width)
        numbers = self.to_grid(np.arange(self.n_states), fill=-1)
        return np.where(inside, numbers[rows * inside, columns * inside], -1)

    def start_distribution(self) -> Floats:
        """S: uniform on the starts, or on all non-terminal states if there are none."""
        tiles = self.from_grid(self.tiles)
        options = (tiles == Tile.START, tiles != Tile.TERMINAL, tiles != Tile.WALL)
        starts = next(option for option in options if option.any())
        return starts / starts.sum()

    def to_grid(self, by_state: NDArray[Any], fill: Any = np.nan) -> NDArray[Any]:
        """Spread one value (or row of values) per state over the cells, ``fill`` in walls."""
        if self.n_states == self.tiles.size:
            return by_state.reshape(self.shape + by_state.shape[1:])
        grid = np.full(self.shape + by_state.shape[1:], fill, np.result_type(by_state, fill))
        grid[self.tiles != Tile.WALL] = by_state
        return grid

    def from_grid(self, by_cell: NDArray[Any]) -> NDArray[Any]:
        """The entries of ``by_cell`` (rows × columns) that belong to states, in their order."""
        return by_cell[self.tiles != Tile.WALL]
