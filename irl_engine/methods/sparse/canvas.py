"""The states laid out as sites, so that a shape can be turned into the states under it."""

from functools import cache
from math import inf, log
from typing import NamedTuple

import numpy as np

from irl_engine.core.mdp import MDP
from irl_engine.methods.sparse.shapes import LONGEST_SIDE, ROW, Shape, log_chance
from irl_engine.support.arrays import Floats, Ints

_MAX_SITES_PER_STATE = 16
_REMEMBERED_SHAPES = 10_000
_FEW_SITES = 16
"""Up to here, looking sites up one by one is quicker than slicing an array."""


class Footprint(NamedTuple):
    states: Ints
    profile: Floats | float
    """The share of the amount that each of ``states`` gets."""
    log_chance: float
    """Of the shape lying just there, given its kind, up to a constant."""


_NOWHERE = Footprint(np.empty(0, np.intp), 0.0, -inf)


class Canvas:
    """Terminals cannot be painted. Where the states form no lattice, only spots can."""

    def __init__(self, mdp: MDP) -> None:
        cells = _cells(mdp.coordinates)
        self.has_geometry = cells is not None
        if cells is None:
            cells = np.arange(mdp.n_states)[:, None] * (0, 1)
        self.sites: list[int] = (cells @ (ROW, 1)).tolist()
        self.paintable = np.flatnonzero(~mdp.terminal)
        self.state_at = {self.sites[state]: state for state in self.paintable.tolist()}
        self.grid = np.full(cells.max(axis=0) + 1, -1)
        """The paintable state in each row and column, or −1."""
        self.grid[tuple(cells[self.paintable].T)] = self.paintable
        self._footprints: dict[Shape, Footprint] = {}

    def footprint(self, shape: Shape) -> Footprint:
        if (footprint := self._footprints.get(shape)) is None:
            if len(self._footprints) > _REMEMBERED_SHAPES:
                self._footprints.clear()
            footprint = self._footprints[shape] = self._footprint(shape)
        return footprint

    def _footprint(self, shape: Shape) -> Footprint:
        chance = log_chance(shape) if self.has_geometry or shape.is_spot else -inf
        if chance == -inf:
            return _NOWHERE
        (corner, *rest), height, width, fades = shape
        profile: Floats | float = 1.0
        if rest or height * width <= _FEW_SITES:
            state_at = self.state_at
            hits = [state_at[site] for site in shape.sites() if site in state_at]
            states, n_hits = np.array(list(set(hits))), len(hits)
        else:
            # The corner may lie left of the first column, which would borrow from its row.
            top = (corner + 2 * LONGEST_SIDE) // ROW
            left = corner - top * ROW
            under = self.grid[
                max(top, 0) : max(top + height, 0), max(left, 0) : max(left + width, 0)
            ]
            states = under[within := under >= 0]
            n_hits = len(states)
            if fades and n_hits:
                bell = _bell(height, width)[max(-top, 0) :, max(-left, 0) :]
                profile = bell[: len(under), : under.shape[1]][within]
        if not n_hits:
            return _NOWHERE
        # A shape is placed by any one of its sites, so it is rarer where some miss the canvas.
        return Footprint(states, profile, chance + log(n_hits / (len(shape.path) * height * width)))


@cache
def _bell(height: int, width: int) -> Floats:
    """1 in the middle, and three deviations from there to each edge."""
    down, across = (6 * ((np.arange(side) + 0.5) / side - 0.5) for side in (height, width))
    return np.exp(-(down[:, None] ** 2 + across**2) / 2)


def _cells(coordinates: Floats | None) -> Ints | None:
    """Each state's row and column, if they fill enough of a line or a plane, one to a cell."""
    if coordinates is None or coordinates.shape[1] not in (1, 2):
        return None
    cells = np.zeros((len(coordinates), 2), np.intp)
    for axis, positions in enumerate(coordinates.T):
        cells[:, axis] = np.unique(positions, return_inverse=True)[1]
    distinct = len(np.unique(cells, axis=0)) == len(cells)
    compact = np.prod(cells.max(axis=0) + 1) <= _MAX_SITES_PER_STATE * len(cells)
    return cells if distinct and compact else None
