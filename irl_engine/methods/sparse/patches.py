"""What people paint, and how surprising each stroke is.

A reward is a sum of a few patches, each with its own amplitude. A patch is a single cell, a
rectangle of cells, or a cost on every step. Its surprise is −log of its prior probability.
"""

from collections.abc import Iterable, Iterator, Sequence
from math import log
from typing import NamedTuple

import numpy as np

from irl_engine.core.mdp import MDP
from irl_engine.support.arrays import Floats, Ints

_SIDES = (1, 2, 3, 4, 6, 9)
"""The sides of newly proposed rectangles. Nudging their edges reaches every other size."""
_ONE_EDGE = np.eye(4, dtype=int)
_SHIFTS = np.array([(1, 1, 0, 0), (0, 0, 1, 1), (1, 1, 1, 1), (1, 1, -1, -1)])
_NUDGES = np.vstack([_ONE_EDGE, -_ONE_EDGE, _SHIFTS, -_SHIFTS])
_MAX_SITES_PER_STATE = 16
_EXPECTED_SURPRISE = 1.0
_RECTANGLE_SURPRISE = 1.5
_SURPRISE_PER_LOG_AREA = 0.7
_REWARDING_RECTANGLE_SURPRISE = 1.5


class Patch(NamedTuple):
    """Rows ``top:bottom`` and columns ``left:right`` of the lattice."""

    top: int
    bottom: int
    left: int
    right: int

    @property
    def area(self) -> int:
        return (self.bottom - self.top) * (self.right - self.left)

    def distance(self, other: "Patch") -> int:
        """1 for patches that touch, and less where they overlap."""
        rows = max(self.top - other.bottom, other.top - self.bottom)
        columns = max(self.left - other.right, other.left - self.right)
        return max(rows, columns) + 1

    def joined(self, other: "Patch") -> "Patch":
        return Patch(
            min(self.top, other.top),
            max(self.bottom, other.bottom),
            min(self.left, other.left),
            max(self.right, other.right),
        )


STEP_COST = Patch(-9, -9, -9, -9)
"""The one patch that lies off the lattice: −(1 − γ) in every non-terminal state."""


class Lattice:
    """The states laid out on a lattice. Where they form none, every patch is a single cell."""

    def __init__(self, mdp: MDP) -> None:
        self._mdp = mdp
        sites = _sites(mdp.coordinates)
        self._has_geometry = sites is not None
        in_a_line = np.column_stack([np.arange(mdp.n_states), np.zeros(mdp.n_states, np.intp)])
        self._sites = in_a_line if sites is None else sites
        self._grid = np.full(self._sites.max(axis=0) + 1, -1)
        self._grid[tuple(self._sites.T)] = np.arange(mdp.n_states)
        self.has_step_cost = bool(mdp.terminal.sum() > 1 and not mdp.ending[:, ~mdp.terminal].any())
        """With fewer terminals, behaviour cannot tell a step cost from a terminal's reward."""

    def cell(self, state: int) -> Patch:
        row, column = self._sites[state].tolist()
        return Patch(row, row + 1, column, column + 1)

    def states(self, patch: Patch) -> Ints:
        covered = self._grid[patch.top : patch.bottom, patch.left : patch.right]
        return covered[covered >= 0]

    def rewards(self, patches: Sequence[Patch]) -> Floats:
        """k×S: each patch at amplitude 1."""
        rewards = np.zeros((len(patches), self._mdp.n_states))
        for reward, patch in zip(rewards, patches, strict=True):
            if patch == STEP_COST:
                reward[~self._mdp.terminal] = self._mdp.gamma - 1
            else:
                reward[self.states(patch)] = 1
        return rewards

    def surprise(self, patch: Patch, rewarding: bool = False) -> float:
        """Terminals are expected to pay, and a wide area is more often a hazard than a prize."""
        anywhere = log(self._mdp.n_states)
        if patch.area > 1:
            shape = _RECTANGLE_SURPRISE + _SURPRISE_PER_LOG_AREA * log(patch.area)
            return anywhere + shape + _REWARDING_RECTANGLE_SURPRISE * rewarding
        if patch == STEP_COST or self._mdp.terminal[self._grid[patch.top, patch.left]]:
            return _EXPECTED_SURPRISE
        return anywhere

    def trimmed(self, patches: Iterable[Patch]) -> list[Patch]:
        """The smallest patches over the same states, so that each set of states has one name."""
        tight = []
        for patch in patches:
            if min(patch) >= 0 and (states := self.states(patch)).size:
                rows, columns = self._sites[states].T.tolist()
                tight.append(Patch(min(rows), max(rows) + 1, min(columns), max(columns) + 1))
        return list(dict.fromkeys(tight))

    def nudged(self, patch: Patch) -> list[Patch]:
        """The patch moved by one cell, or with one edge moved."""
        moved = (_NUDGES + patch).tolist() if self._has_geometry else []
        return self.trimmed(map(Patch._make, moved))

    def mergeable(self, first: Patch, second: Patch) -> bool:
        return self._has_geometry and first != second and first.distance(second) <= 2

    def rectangle_sums(self, fields: Floats) -> Iterator[tuple[int, int, Floats]]:
        """For each height and width, the sums of S×n ``fields`` over every such rectangle."""
        if not self._has_geometry:
            return
        rows, columns = self._grid.shape
        table = np.zeros((rows + 1, columns + 1, fields.shape[1]))
        table[tuple(self._sites.T + 1)] = fields
        table = table.cumsum(axis=0).cumsum(axis=1)
        for height in _SIDES:
            bands = table[height:] - table[:-height]
            for width in _SIDES:
                if height <= rows and width <= columns and height * width > 1:
                    yield height, width, bands[:, width:] - bands[:, :-width]


def _sites(coordinates: Floats | None) -> Ints | None:
    """Each state's (row, column), if the states fill enough of a line or a plane, one to a site."""
    if coordinates is None or coordinates.shape[1] not in (1, 2):
        return None
    sites = np.zeros((len(coordinates), 2), np.intp)
    for axis, positions in enumerate(coordinates.T):
        sites[:, axis] = np.unique(positions, return_inverse=True)[1]
    distinct = len(np.unique(sites, axis=0)) == len(sites)
    compact = np.prod(sites.max(axis=0) + 1) <= _MAX_SITES_PER_STATE * len(sites)
    return sites if distinct and compact else None
