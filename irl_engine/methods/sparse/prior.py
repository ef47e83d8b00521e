"""The prior over rewards: a few patches, on top of levels that are always there.

    R = Σ amount · (the states under a patch) + Σ amount · (a level's feature)

A patch is a shape (``shapes``) with an amount (``amounts``), placed at a random state. The number
of patches of each kind is Poisson, with a rate that is itself unknown (a gamma law, summed out). So
a world that has shown spots is expected to hide more spots, and one with fields more fields.
The levels are the reward of each terminal, the reward per step, and the weight of each terrain.
"""

from math import inf, log
from random import Random
from typing import NamedTuple

import numpy as np
from scipy import sparse

from irl_engine.core.mdp import MDP
from irl_engine.methods.sparse import amounts
from irl_engine.methods.sparse.shapes import ROW, Kind, Shape, draw_shape, kind_of, log_chance, pick
from irl_engine.support.arrays import Floats, Ints

LAWS = (amounts.GOAL, amounts.PIT, amounts.AREA, amounts.AREA, amounts.AREA)
"""By ``Kind``."""
_EXPECTED = (1.6, 0.5, 1.0, 0.1, 1.0)
"""How many patches of each kind a world has, on average."""
_FIRMNESS = (4.0, 0.5, 0.5, 0.2, 0.5)
"""The gamma laws' shapes. Below 1, most worlds have none of a kind, and some have many."""
_GOALS_BESIDE_TERMINALS = 0.2
_PATCHES_BESIDE_TERRAIN = 0.2
"""Terminals usually are the goals, and terrain the costs, so fewer patches are expected."""
_MAX_SITES_PER_STATE = 16
_REMEMBERED_SHAPES = 20_000


class Patch(NamedTuple):
    shape: Shape
    amount: float
    kind: Kind
    states: Ints
    log_density: float
    """Of its shape, place and amount, given its kind, up to a constant."""


class Level(NamedTuple):
    states: Ints
    feature: Floats
    """Its value in each of ``states``."""
    law: amounts.Law


class Prior:
    """``terrain`` is S×d, and its weights are the first d levels."""

    def __init__(self, mdp: MDP, terrain: Floats) -> None:
        self.n_states, self.n_terrains = terrain.shape
        self.paintable: list[int] = np.flatnonzero(~mdp.terminal).tolist()
        sites = _sites(mdp.coordinates)
        self.has_geometry = sites is not None
        self.sites: list[int] = list(range(mdp.n_states)) if sites is None else sites.tolist()
        self._state_at = {self.sites[state]: state for state in self.paintable}
        self._footprints: dict[Shape, tuple[Ints, float]] = {}

        self.levels = [_level(column, amounts.TERRAIN) for column in terrain.T]
        # Where no episode ever ends, a reward per step changes nothing.
        self.levels += [_level((~mdp.terminal).astype(float), amounts.STEP)] * bool(
            mdp.ending.any()
        )
        self.levels += [
            Level(state, np.ones(1), amounts.TERMINAL) for state in np.argwhere(mdp.terminal)
        ]
        self._features = sparse.lil_array((len(self.levels), mdp.n_states))
        for row, level in enumerate(self.levels):
            self._features[row, level.states] = level.feature
        self._features = self._features.T.tocsr()

        expected = np.array(_EXPECTED)
        expected[Kind.GOAL] *= _GOALS_BESIDE_TERMINALS if mdp.terminal.any() else 1
        expected[Kind.PIT :] *= _PATCHES_BESIDE_TERRAIN if terrain.any() else 1
        self.kinds = list(Kind) if self.has_geometry else [Kind.GOAL, Kind.PIT]
        self.expected: list[float] = expected[self.kinds].tolist()
        self.firmness = _FIRMNESS[: len(self.kinds)]

    def log_rate(self, kind: Kind, others: int) -> float:
        """The rate of a kind that is to be expected once ``others`` of it have been seen."""
        firmness = self.firmness[kind]
        return log((firmness + others) / (firmness / self.expected[kind] + 1))

    def patch(self, shape: Shape, amount: float) -> Patch | None:
        """None if the prior rules it out."""
        if (footprint := self._footprints.get(shape)) is None:
            if len(self._footprints) > _REMEMBERED_SHAPES:
                self._footprints.clear()
            footprint = self._footprints[shape] = self._footprint(shape)
        states, log_density = footprint
        if log_density == -inf:
            return None
        kind = kind_of(shape, amount)
        return Patch(shape, amount, kind, states, log_density + LAWS[kind].log_density(amount))

    def draw_patch(self, kind: Kind, state: int, rng: Random) -> Patch | None:
        """A patch of this kind that is placed at ``state``. None in a terminal."""
        if self.sites[state] not in self._state_at:
            return None
        return self.patch(draw_shape(kind, self.sites[state], rng), LAWS[kind].draw(rng))

    def draw_place(self, patch: Patch, rng: Random) -> int:
        """The state at which ``draw_patch`` may have placed this patch."""
        sites = patch.shape.sites()
        while (site := pick(sites, rng)) not in self._state_at:
            pass
        return self._state_at[site]

    def reward(self, patches: list[Patch], levels: list[float]) -> Floats:
        reward = self._features @ np.array(levels)
        for patch in patches:
            reward[patch.states] += patch.amount
        return reward

    def _footprint(self, shape: Shape) -> tuple[Ints, float]:
        """Its states, and the log chance of the shape lying just there."""
        chance = log_chance(shape) if self.has_geometry or shape.is_spot else -inf
        sites, state_at = shape.sites() if chance > -inf else [], self._state_at
        if not (states := [state_at[site] for site in sites if site in state_at]):
            return np.empty(0, np.intp), -inf
        return np.array(list(set(states))), chance + log(len(states) / len(sites))


def _level(feature: Floats, law: amounts.Law) -> Level:
    states = np.flatnonzero(feature)
    return Level(states, feature[states], law)


def _sites(coordinates: Floats | None) -> Ints | None:
    """Each state's site, if the states fill enough of a line or a plane, one to a site."""
    if coordinates is None or coordinates.shape[1] not in (1, 2):
        return None
    cells = np.zeros((len(coordinates), 2), np.intp)
    for axis, positions in enumerate(coordinates.T):
        cells[:, axis] = np.unique(positions, return_inverse=True)[1]
    distinct = len(np.unique(cells, axis=0)) == len(cells)
    compact = np.prod(cells.max(axis=0) + 1) <= _MAX_SITES_PER_STATE * len(cells)
    return cells @ (ROW, 1) if distinct and compact else None
