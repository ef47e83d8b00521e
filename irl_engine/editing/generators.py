"""Seeded worlds to start from. A layout of walls has a goal that can be reached from its start."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from irl_engine.editing.arranging import Size
from irl_engine.editing.feature_worlds import binaryworld, objectworld
from irl_engine.support.arrays import Bools
from irl_engine.support.settings import setting
from irl_engine.worlds.base import Tile
from irl_engine.worlds.grid import GridWorld


@dataclass(frozen=True)
class Generator(Size):
    """A ``pattern`` of ``rows`` × ``columns`` cells from a ``seed``. ``world()`` makes it.

    ``room`` is the side of each room, and ``density`` the share of walls among obstacles.
    """

    pattern: str = setting(
        "maze",
        "Pattern",
        "The kind of layout",
        choices={
            "maze": "Maze",
            "rooms": "Rooms",
            "obstacles": "Random obstacles",
            "objectworld": "Objectworld",
            "binaryworld": "Binaryworld",
        },
    )
    room: int = setting(
        4,
        "Room size",
        "Cells along each side of a room",
        low=2,
        high=128,
        applies=lambda self: self.pattern == "rooms",
    )
    density: float = setting(
        0.2,
        "Density",
        "The share of cells that are walls",
        high=0.6,
        applies=lambda self: self.pattern == "obstacles",
    )
    seed: int = setting(0, "Seed", "The same seed gives the same layout", high=2**31 - 1)

    def world(self) -> GridWorld:
        from scipy.ndimage import label  # Importing it up front would slow every start.

        rng = np.random.default_rng(self.seed)
        name = f"{self.specs()['pattern'].choices[self.pattern]} {self.seed}"
        if whole := {"objectworld": objectworld, "binaryworld": binaryworld}.get(self.pattern):
            return replace(whole((self.rows, self.columns), rng), name=name)
        build = {"maze": self._maze, "rooms": self._rooms, "obstacles": self._obstacles}
        free = build[self.pattern](rng)
        free[0, 0] |= not free.any()
        patches, _ = label(free)
        largest = np.flatnonzero(patches == np.bincount(patches[free]).argmax())
        layout, rewards = np.where(free, Tile.FLOOR, Tile.WALL), np.zeros(free.shape)
        layout.flat[largest[0]] = Tile.START
        layout.flat[largest[-1]], rewards.flat[largest[-1]] = Tile.TERMINAL, 1
        return GridWorld(layout, rewards, name=name, slip=0.1, gamma=0.95)

    def _maze(self, rng: np.random.Generator) -> Bools:
        """A random spanning tree over every second cell."""
        # Before SciPy 1.17.1, the spanning tree takes only 32-bit indices.
        cells = np.arange(self.rows * self.columns, dtype=np.int32).reshape(self.rows, self.columns)
        nodes = cells[::2, ::2]
        firsts = np.append(nodes[:-1], nodes[:, :-1])
        seconds = np.append(nodes[1:], nodes[:, 1:])
        weights = 1 + rng.random(len(firsts))
        graph = sparse.csr_array((weights, (firsts, seconds)), shape=(cells.size, cells.size))
        tree = csgraph.minimum_spanning_tree(graph).tocoo()
        return np.isin(cells, np.append(nodes, (tree.row + tree.col) // 2))

    def _rooms(self, rng: np.random.Generator) -> Bools:
        """A lattice of rooms, with a door between each pair of neighbours."""
        free = np.ones((self.rows, self.columns), dtype=bool)
        pitch = self.room + 1
        for view in (free, free.T):
            view[self.room : -1 : pitch] = False
        for view in (free, free.T):
            walls = np.arange(self.room, view.shape[0] - 1, pitch)[:, None]
            firsts = np.arange(0, view.shape[1], pitch)
            widths = np.minimum(self.room, view.shape[1] - firsts)
            view[walls, firsts + rng.integers(widths, size=(len(walls), len(firsts)))] = True
        return free

    def _obstacles(self, rng: np.random.Generator) -> Bools:
        return rng.random((self.rows, self.columns)) >= self.density
