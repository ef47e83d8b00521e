"""The two continuous worlds of Ng and Russell's paper, discretised on a grid of cells."""

from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np
from scipy import sparse

from irl_engine.core.mdp import MDP
from irl_engine.support.arrays import Bytes, Floats, Sparse, frozen
from irl_engine.support.settings import setting
from irl_engine.worlds.actions import MOVES, Action
from irl_engine.worlds.base import Axis, Tile, World, discount


@dataclass(frozen=True, eq=False, kw_only=True)
class ContinuousWorld(World):
    kind: ClassVar[str]
    side: ClassVar[int]

    @cached_property
    def tiles(self) -> Bytes:
        return frozen(np.full((self.side, self.side), Tile.FLOOR), np.uint8)


@dataclass(frozen=True, eq=False, kw_only=True)
class MountainCar(ContinuousWorld):
    """v ← clip(v + 0.001a − 0.0025 cos 3x), x ← x + v. Reaching x = 0.5 ends the episode."""

    kind = "mountain-car"
    side = 120
    positions: ClassVar[Floats] = np.linspace(-1.2, 0.5, side)
    velocities: ClassVar[Floats] = np.linspace(0.07, -0.07, side)

    gamma: float = discount(0.99)
    task: str = setting(
        "parking",
        "Reward",
        "1 for parking between −0.72 and −0.32, or −1 for every step before the hilltop",
        choices={"parking": "Park at the bottom", "hilltop": "Reach the hilltop"},
    )

    @property
    def actions(self) -> tuple[Action, ...]:
        return Action("reverse", 0, -1), Action("coast", 0, 0), Action("forward", 0, 1)

    @property
    def axes(self) -> tuple[Axis, Axis]:
        half_x, half_v = 1.7 / (self.side - 1) / 2, 0.14 / (self.side - 1) / 2
        return (
            Axis("position", -1.2 - half_x, 0.5 + half_x),
            Axis("velocity", -0.07 - half_v, 0.07 + half_v),
        )

    def state_rewards(self) -> Floats:
        x = np.tile(self.positions, self.side)
        if self.task == "hilltop":
            return np.full(len(x), -1.0)
        return ((x >= -0.72) & (x <= -0.32)).astype(float)

    def mdp(self) -> MDP:
        return MDP([self._transitions(push) for push in (-1, 0, 1)], self.gamma, self.cells)

    def _transitions(self, push: int) -> Sparse:
        """Bilinear: rounding to the nearest cell would swallow the engine's weak push."""
        x, v = np.tile(self.positions, self.side), np.repeat(self.velocities, self.side)
        v = np.clip(v + 0.001 * push - 0.0025 * np.cos(3 * x), -0.07, 0.07)
        x = x + v
        v[x <= -1.2] = 0
        last = self.side - 1
        row, column = (0.07 - v) / 0.14 * last, np.clip((x + 1.2) / 1.7, 0, 1) * last
        top, left = (np.minimum(place.astype(int), last - 1) for place in (row, column))
        rows, columns = top[:, None] + [0, 0, 1, 1], left[:, None] + [0, 1, 0, 1]
        shares = (1 - np.abs(rows - row[:, None])) * (1 - np.abs(columns - column[:, None]))
        shares = np.maximum(shares, 0) * (x < 0.5)[:, None]
        entries = (shares.ravel(), (rows * self.side + columns).ravel(), 4 * np.arange(len(x) + 1))
        return sparse.csr_array(entries, shape=(len(x), len(x)))


@dataclass(frozen=True, eq=False, kw_only=True)
class UnitSquare(ContinuousWorld):
    """Moves of 0.2 plus uniform noise in ±0.1, clipped to the square. [0.8, 1]² pays 1."""

    kind = "unit-square"
    side = 50

    @property
    def actions(self) -> tuple[Action, ...]:
        return MOVES

    @property
    def axes(self) -> tuple[Axis, Axis]:
        return Axis("x", 0, 1), Axis("y", 0, 1)

    def state_rewards(self) -> Floats:
        paying = (np.arange(self.side) + 0.5) / self.side >= 0.8
        return np.outer(paying[::-1], paying).ravel().astype(float)

    def mdp(self) -> MDP:
        matrices = [sparse.kron(self._drift(move.down), self._drift(move.right)) for move in MOVES]
        return MDP(matrices, self.gamma, self.cells)

    def _drift(self, direction: int) -> Sparse:
        """Along one axis: the chance of landing in each cell, from each cell's centre."""
        aims = np.arange(self.side) + 0.5 + direction * self.side / 5
        borders = np.concatenate([[-np.inf], np.arange(1, self.side), [np.inf]])
        below = np.clip((borders - aims[:, None]) / (self.side / 5) + 0.5, 0, 1)
        return sparse.csr_array(np.diff(below, axis=1))


CONTINUOUS_WORLDS = {world.kind: world for world in (MountainCar, UnitSquare)}
