"""What can be seen of a world's states: where they lie and on which terrain, never what it pays."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from irl_engine.support.arrays import Bools, ComparedByValue, Floats, Ints

NO_TERRAIN = -1
_RADII = (1.5, 2, 3)
"""Of the discs in which terrain is counted: the 3×3 block, and the next two whole distances."""
SURROUNDINGS_PER_TERRAIN = 2 + len(_RADII)
_HORIZON = 8.0
"""Greater distances all count as this, which also stands for a terrain that is absent."""


@dataclass(frozen=True, eq=False)
class Features(ComparedByValue):
    """A world as a learnt reward sees it. Get one from ``world.features()``."""

    shape: tuple[int, int]
    cells: Ints
    """S×2: row and column."""
    terminal: Bools
    terrain: Ints
    """S: a place in ``names``, or ``NO_TERRAIN``."""
    names: tuple[str, ...]
    steps: tuple[tuple[int, int], ...] = ()
    """The (down, right) of each action, in a world where an action is a step to a neighbour."""

    @cached_property
    def arrivals(self) -> Ints:
        """S×A: where each step ends. Against a wall or across its corner, it goes nowhere."""
        here = np.arange(len(self.cells))
        numbers = np.full(np.add(self.shape, 2), -1)
        rows, columns = self.cells.T + 1
        numbers[rows, columns] = here
        ends = []
        for down, right in self.steps:
            end = numbers[rows + down, columns + right]
            if down and right:
                end[(numbers[rows + down, columns] < 0) | (numbers[rows, columns + right] < 0)] = -1
            ends.append(np.where(end < 0, here, end))
        return np.column_stack(ends)

    @cached_property
    def blocked(self) -> Bools:
        """S×A: the actions that walk into a wall."""
        return (self.arrivals == np.arange(len(self.cells))[:, None]) & np.any(self.steps, axis=1)

    @property
    def has_terrain(self) -> bool:
        return bool((self.terrain != NO_TERRAIN).any())

    def same_layout(self, other: "Features") -> bool:
        return (
            self.shape == other.shape
            and np.array_equal(self.cells, other.cells)
            and np.array_equal(self.terminal, other.terminal)
        )

    def indicators(self, names: Sequence[str] | None = None) -> Floats:
        """S×n: 1 where a state has each terrain. ``names`` may be another world's."""
        own = {name.casefold(): number for number, name in enumerate(self.names)}
        wanted = self.names if names is None else names
        numbers = [own.get(name.casefold(), len(own)) for name in wanted]
        return (self.terrain[:, None] == numbers).astype(float)

    def surroundings(self, names: Sequence[str] | None = None) -> Floats:
        """S×5n. For each terrain: whether it is here, its distance, and three counts nearby."""
        from scipy import ndimage  # Importing it up front would slow every start.

        place, columns = tuple(self.cells.T), []
        offsets = np.arange(-int(max(_RADII)), int(max(_RADII)) + 1)
        discs = [np.hypot(offsets[:, None], offsets) <= radius for radius in _RADII]
        for here in self.indicators(names).T:
            grid, distances = np.zeros(self.shape), np.full(len(here), _HORIZON)
            grid[place] = here
            if here.any():
                distances = np.minimum(ndimage.distance_transform_edt(grid == 0)[place], _HORIZON)
            counts = (ndimage.correlate(grid, disc, mode="constant")[place] for disc in discs)
            columns += [here, distances, *counts]
        return np.reshape(columns, (-1, len(self.cells))).T
