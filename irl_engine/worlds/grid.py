"""The gridworld that users paint."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from scipy import sparse

from irl_engine.core.features import NO_TERRAIN, Features
from irl_engine.core.mdp import MDP
from irl_engine.support.arrays import Bytes, Floats, frozen, normalised_rows
from irl_engine.support.errors import InputError
from irl_engine.support.settings import setting
from irl_engine.worlds.actions import GRID_ACTIONS, MOVES, STAY, Action
from irl_engine.worlds.base import Axis, Tile, World
from irl_engine.worlds.site import Site
from irl_engine.worlds.terrain import (
    BARE,
    MAX_REWARD,
    Terrain,
    checked_palette,
    named,
    terrain_from_rows,
)

MAX_CELLS = 1024 * 1024
MAX_SIDE = 8192
SIZE_LIMIT = f"1024×1024 cells in all, and {MAX_SIDE:,} along a side"
TILE_SYMBOLS = {chr(tile): tile for tile in Tile}


def check_shape(rows: int, columns: int) -> None:
    if rows < 1 or columns < 1:
        raise InputError("the grid has no cells")
    if max(rows, columns) > MAX_SIDE or rows * columns > MAX_CELLS:
        raise InputError(f"the grid is {rows}×{columns}; the limit is {SIZE_LIMIT}")


@dataclass(frozen=True, eq=False)
class GridWorld(World):
    """``layout`` holds a ``Tile`` per cell and ``rewards`` the value painted there.

    ``terrain_map`` holds the code of one of the ``terrains`` per cell. The other parameters are
    the settings of the model. ``from_rows`` and ``blank`` are easier ways to make one.
    """

    layout: Bytes
    rewards: Floats
    slip: float = setting(0.3, "Slip", "Chance that an action is replaced by another", step=0.01)
    slip_model: str = setting(
        "uniform",
        "Slips to",
        "What replaces the action: any action, the intended one included, or a perpendicular move",
        choices={"uniform": "Any action", "sideways": "Either side"},
    )
    step_reward: float = setting(
        0.0,
        "Step reward",
        "Added to every cell that is not terminal",
        low=-MAX_REWARD,
        high=MAX_REWARD,
        step=0.01,
    )
    stay_action: bool = setting(False, "May stay in place", "Adds a fifth action that stays put")
    diagonals: bool = setting(
        False, "Diagonal moves", "Adds four diagonal moves, which take √2 steps on average"
    )
    site: Site | None = None
    """Where the grid lies in the real world, if it does."""
    terrain_map: Bytes = field(default_factory=lambda: np.zeros((0, 0), np.uint8))

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "layout", frozen(self.layout, np.uint8))
        object.__setattr__(self, "rewards", frozen(self.rewards, float))
        if self.layout.ndim != 2 or self.rewards.shape != self.layout.shape:
            raise InputError("layout and rewards must be grids of the same shape")
        check_shape(*self.shape)
        if self.layout.tobytes().translate(None, bytes(Tile)):
            raise InputError("the layout holds something that is not a Tile")
        self._check_terrain()
        if self.site:
            self.site.check_fits(self.shape)
        if self.n_states == 0:
            raise InputError("the world has only walls: it needs at least one free cell")
        for wrong, cause in (
            (
                ~(np.abs(self.rewards) <= MAX_REWARD),
                f"is not a finite number within ±{MAX_REWARD:g}",
            ),
            ((self.rewards != 0) & (self.layout == Tile.WALL), "lies in a wall"),
        ):
            if wrong.any():
                row, column = np.argwhere(wrong)[0]
                value = self.rewards[row, column]
                raise InputError(f"the reward {value:g} at ({row}, {column}) {cause}")

    def _check_terrain(self) -> None:
        codes = self.terrain_map if np.size(self.terrain_map) else np.full(self.shape, BARE)
        object.__setattr__(self, "terrain_map", frozen(codes, np.uint8))
        object.__setattr__(self, "terrains", checked_palette(self.terrains))
        if self.terrain_map.shape != self.shape:
            raise InputError("terrain_map and layout must be grids of the same shape")
        known = bytes([BARE, *(each.code for each in self.terrains)])
        if self.terrain_map.tobytes().translate(None, known):
            raise InputError("terrain_map holds something that is not a terrain's symbol")

    @classmethod
    def blank(cls, rows: int, columns: int, **settings: Any) -> "GridWorld":
        """Plain floor of ``rows`` × ``columns`` cells, with the model's ``settings``."""
        check_shape(rows, columns)
        return cls(np.full((rows, columns), Tile.FLOOR), np.zeros((rows, columns)), **settings)

    @classmethod
    def from_rows(
        cls,
        layout: Sequence[str],
        rewards: Iterable[Sequence[float]] = (),
        terrains: Sequence[Terrain] = (),
        terrain_map: Sequence[str] = (),
        **settings: Any,
    ) -> "GridWorld":
        """As in the world file, with the model's ``settings``.

        ``layout`` is rows of ``.#ST``, ``rewards`` is (row, column, value) triples, and
        ``terrain_map`` is rows of the symbols of ``terrains``.
        """
        lines = [(f"layout row {number}", row) for number, row in enumerate(layout)]
        tiles = tiles_from_text(lines, TILE_SYMBOLS)
        if terrain_map and len(terrain_map) != len(tiles):
            raise InputError(f"terrain_map has {len(terrain_map)} rows, not {len(tiles)}")
        codes = terrain_from_rows(terrain_map, checked_palette(terrains), tiles.shape[1])
        painted = grid_from_triples(rewards, tiles.shape)
        return cls(tiles, painted, terrains=tuple(terrains), terrain_map=codes, **settings)

    @property
    def tiles(self) -> Bytes:
        return self.layout

    @property
    def actions(self) -> tuple[Action, ...]:
        return GRID_ACTIONS if self.diagonals else (*MOVES, STAY) if self.stay_action else MOVES

    @property
    def allowed_actions(self) -> tuple[Action, ...]:
        """Beside diagonals, staying keeps its number even where it is forbidden."""
        return tuple(each for each in self.actions if self.stay_action or each != STAY)

    @property
    def axes(self) -> tuple[Axis, Axis] | None:
        return (self.site.across, self.site.up) if self.site else None

    def dynamics_key(self) -> tuple[Any, ...]:
        walls, terminals = self.layout == Tile.WALL, self.layout == Tile.TERMINAL
        return walls, terminals, self.slip, self.slip_model, self.allowed_actions, self.gamma

    def state_rewards(self) -> Floats:
        rewards = self.rewards + self.step_reward * (self.layout != Tile.TERMINAL)
        for terrain in self.terrains:
            rewards[self.terrain_map == terrain.code] += terrain.reward
        return self.from_grid(rewards)

    def with_terrain(self, name: str, /, **changes: Any) -> "GridWorld":
        """With ``changes`` to the reward, colour, pattern or name of the terrain ``name``."""
        if not (old := named(self.terrains, name)):
            known = ", ".join(repr(each.name) for each in self.terrains) or "none"
            raise InputError(f"there is no terrain {name!r:.60}; this world has {known}")
        palette = tuple(replace(old, **changes) if each is old else each for each in self.terrains)
        return replace(self, terrains=palette)

    def features(self) -> Features:
        numbers = np.full(256, NO_TERRAIN)
        numbers[[each.code for each in self.terrains]] = range(len(self.terrains))
        names = tuple(each.name for each in self.terrains)
        terrain, steps = (
            numbers[self.from_grid(self.terrain_map)],
            tuple(a.step for a in self.actions),
        )
        return replace(super().features(), terrain=terrain, names=names, steps=steps)

    def mdp(self) -> MDP:
        size, features, chances = self.n_states, self.features(), self._slip_table()
        ongoing, arrivals = ~features.terminal, features.arrivals
        if self.diagonals:
            # One more outcome: the walker is still on its way.
            on_the_way = np.all(features.steps, axis=1) * (1 - _diagonal_pace(self.gamma))
            chances = np.column_stack([chances * (1 - on_the_way), chances @ on_the_way])
            arrivals = np.column_stack([arrivals, np.arange(size)])
        targets = arrivals[ongoing].astype(np.int32).ravel()
        row_starts = np.append(0, np.cumsum(ongoing) * chances.shape[1]).astype(np.int32)
        matrices = [
            sparse.csr_array((np.tile(row, ongoing.sum()), targets, row_starts), (size, size))
            for row in chances
        ]
        allowed = np.tile([each in self.allowed_actions for each in self.actions], (size, 1))
        return MDP(matrices, self.gamma, features.cells, allowed)

    def _slip_table(self) -> Floats:
        """A×A: the chance that each intended action turns into each actual one."""
        intended, steps = np.eye(len(self.actions)), np.array([a.step for a in self.actions])
        slips = np.tile([each in self.allowed_actions for each in self.actions], (len(steps), 1))
        if self.slip_model == "sideways":
            moves = np.any(steps, axis=1)
            slips = np.where(moves[:, None], (steps @ steps.T == 0) & moves, intended)
        return (1 - self.slip) * intended + self.slip * normalised_rows(slips)


def _diagonal_pace(gamma: float) -> float:
    """The chance per step of completing a diagonal, at which its discount is exactly γ^√2.

    That makes its cost exact too, with rewards that stay on states (uniformisation).
    """
    gamma = max(gamma, 0.01)
    return float(gamma ** (np.sqrt(2) - 1) * (1 - gamma) / (1 - gamma ** np.sqrt(2)))


def tiles_from_text(lines: Sequence[tuple[str, str]], symbols: dict[str, Tile]) -> Bytes:
    """Tiles from (where, text) rows of one character per cell, in either letter case."""
    check_shape(len(lines), len(lines[0][1]) if lines else 0)
    width = len(lines[0][1])
    table = {ord(case): tile for key, tile in symbols.items() for case in (key, key.lower())}
    known = set(map(chr, table))
    for where, text in lines:
        if not known.issuperset(text):
            stranger = next(symbol for symbol in text if symbol not in known)
            raise InputError(f"{where}: {stranger!r} is not a cell; use {' '.join(symbols)}")
        if len(text) != width:
            raise InputError(f"{where} has {len(text)} cells, but {lines[0][0]} has {width}")
    codes = "".join(text for _, text in lines).translate(table).encode()
    return np.frombuffer(codes, np.uint8).reshape(len(lines), width)


def grid_from_triples(triples: Iterable[Sequence[float]], shape: tuple[int, ...]) -> Floats:
    values: dict[tuple[int, int], float] = {}
    for triple in triples:
        try:
            row, column, value = triple
            cell, value = (int(row), int(column)), value + 0.0
            if cell != (row, column):
                raise ValueError
        except (TypeError, ValueError, OverflowError):
            raise InputError(f"a reward must be [row, column, value], not {triple!r:.60}") from None
        if not (0 <= row < shape[0] and 0 <= column < shape[1]):
            raise InputError(f"the reward at {cell} is outside the {shape[0]}×{shape[1]} grid")
        if cell in values and values[cell] != value:
            raise InputError(f"cell {cell} has two rewards, {values[cell]:g} and {value:g}")
        values[cell] = value
    grid = np.zeros(shape)
    if values:
        grid[tuple(np.array(list(values)).T)] = list(values.values())
    return grid
