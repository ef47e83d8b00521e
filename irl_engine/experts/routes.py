"""Short legal ways between nearby cells, for filling in a track."""

import heapq
import math

import numpy as np

from irl_engine.worlds.base import Cell, Tile
from irl_engine.worlds.grid import GridWorld

Route = tuple[tuple[int, Cell], ...]
"""Each action, and the cell that it reaches."""
_WALL, _TERMINAL = int(Tile.WALL), int(Tile.TERMINAL)
_REACH = 1.2
"""A point in a wall is moved to a free cell whose centre is no further away."""
_DETOUR, _LEAST_DETOUR = 1.6, 2.5
"""A way is too long beyond so many times the straight one, plus so many cells."""


class Router:
    def __init__(self, world: GridWorld) -> None:
        self._shape = world.shape
        # Padded lists, since they are read one cell at a time.
        self._tiles = np.pad(world.tiles, (0, 2), constant_values=Tile.WALL).tolist()
        self._actions = {each.step: n for n, each in enumerate(world.actions) if any(each.step)}
        self._routes: dict[tuple[Cell, Cell], Route] = {}

    def cell_of(self, row: float, column: float) -> Cell:
        return min(int(row), self._shape[0] - 1), min(int(column), self._shape[1] - 1)

    def is_free(self, cell: Cell) -> bool:
        return self._tiles[cell[0]][cell[1]] != _WALL

    def is_terminal(self, cell: Cell) -> bool:
        return self._tiles[cell[0]][cell[1]] == _TERMINAL

    def beside(self, row: float, column: float, coming_from: Cell | None) -> Cell | None:
        """The nearest free cell to a point in a wall, on the side that the walker comes from."""
        top, left = self.cell_of(row, column)
        around = ((top + down, left + right) for down in (-1, 0, 1) for right in (-1, 0, 1))
        centre = row - 0.5, column - 0.5
        near = sorted((math.dist(cell, centre), cell) for cell in around if self.is_free(cell))
        ways = [
            (distance + len(route) / 3, cell)
            for distance, cell in near
            if coming_from and ((route := self.route(coming_from, cell)) or cell == coming_from)
        ]
        if ways:
            return min(ways)[1]
        return near[0][1] if near and near[0][0] <= _REACH else None

    def route(self, start: Cell, end: Cell) -> Route:
        """Empty if there is none, between these free cells, without a long detour."""
        (row, column), (to_row, to_column) = start, end
        action = self._actions.get((to_row - row, to_column - column))
        if action is not None and _WALL not in (
            self._tiles[to_row][column],
            self._tiles[row][to_column],
        ):
            return ((action, end),)
        if (start, end) not in self._routes:
            self._routes[start, end] = self._search(start, end)
        return self._routes[start, end]

    def _search(self, start: Cell, end: Cell) -> Route:
        """A*, which of equal ways prefers the one closest to the straight line."""
        span = math.dist(start, end)
        longest, reached = _DETOUR * span + _LEAST_DETOUR, set()
        waiting: list[tuple[float, float, Cell, Route]] = [(span, 0, start, ())]
        while waiting:
            _, length, cell, route = heapq.heappop(waiting)
            if cell == end:
                return route
            if cell in reached or self.is_terminal(cell):
                continue
            reached.add(cell)
            row, column = cell
            for (down, right), action in self._actions.items():
                after = row + down, column + right
                if all(map(self.is_free, (after, (row + down, column), (row, column + right)))):
                    left = math.dist(after, end)
                    astray = 1e-3 * (math.dist(start, after) + left - span)
                    further = length + math.hypot(down, right) + astray
                    if further + left <= longest:
                        heapq.heappush(
                            waiting, (further + left, further, after, (*route, (action, after)))
                        )
        return ()
