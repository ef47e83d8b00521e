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
from irl_engine.methods.sparse.canvas import Canvas
from irl_engine.methods.sparse.shapes import Kind, Shape, draw_shape, kind_of
from irl_engine.support.arrays import Bools, Floats, Ints

LAWS = (amounts.GOAL, amounts.PIT, amounts.AREA, amounts.FIELD, amounts.AREA, amounts.HILL)
"""By ``Kind``."""
_EXPECTED = (1.6, 0.5, 1.0, 0.2, 1.0, 0.1)
"""How many patches of each kind a world has, on average."""
_FIRMNESS = (4.0, 0.5, 0.5, 0.2, 0.5, 0.1)
"""The gamma laws' shapes. Below 1, most worlds have none of a kind, and some have many."""
_GOALS_BESIDE_TERMINALS = 0.2
_PATCHES_BESIDE_TERRAIN = 0.2
"""Terminals usually are the goals, and terrain the costs, so fewer patches are expected."""
_ROOMY = 150
"""A world with fewer states has room for fewer patches."""
_MANY_HOLES = 3


class Patch(NamedTuple):
    shape: Shape
    amount: float
    kind: Kind
    states: Ints
    profile: Floats | float
    """The share of the amount that each of ``states`` gets."""
    log_density: float
    """Of its shape, place and amount, given its kind, up to a constant."""


class Level(NamedTuple):
    states: Ints
    feature: Floats
    """Its value in each of ``states``."""
    law: amounts.Law


class Prior:
    """``terrain`` is S×d, and its weights are the first d levels.

    ``shunned`` (S) marks the terminals that the expert steers away from. Many share one level.
    """

    def __init__(self, mdp: MDP, terrain: Floats, shunned: Bools) -> None:
        self.n_states, self.n_terrains = terrain.shape
        self.canvas = Canvas(mdp)

        self.levels = [_level(column, amounts.TERRAIN) for column in terrain.T]
        # Where no episode ever ends, a reward per step changes nothing.
        self.endless = not mdp.ending.any()
        self.levels += [_level((~mdp.terminal).astype(float), amounts.STEP)] * (not self.endless)
        self.shunned = shunned
        holes = shunned & (shunned.sum() >= _MANY_HOLES)
        self.levels += [_level(holes.astype(float), amounts.HOLES)] * bool(holes.any())
        self.levels += [
            Level(state, np.ones(1), amounts.ODD_HOLE if holes[state[0]] else amounts.TERMINAL)
            for state in np.argwhere(mdp.terminal)
        ]
        self._features = sparse.lil_array((len(self.levels), mdp.n_states))
        for row, level in enumerate(self.levels):
            self._features[row, level.states] = level.feature
        self._features = self._features.T.tocsr()

        expected = np.array(_EXPECTED, dtype=float)
        expected[Kind.PIT :] *= min(np.sqrt(mdp.n_states / _ROOMY), 1)
        expected[Kind.GOAL] *= _GOALS_BESIDE_TERMINALS if mdp.terminal.any() else 1
        expected[Kind.PIT :] *= _PATCHES_BESIDE_TERRAIN if terrain.any() else 1
        self.kinds = list(Kind) if self.canvas.has_geometry else [Kind.GOAL, Kind.PIT]
        self.expected: list[float] = expected[self.kinds].tolist()
        self.firmness = _FIRMNESS[: len(self.kinds)]

    def log_rate(self, kind: Kind, others: int) -> float:
        """The rate of a kind that is to be expected once ``others`` of it have been seen."""
        firmness = self.firmness[kind]
        return log((firmness + others) / (firmness / self.expected[kind] + 1))

    def patch(self, shape: Shape, amount: float) -> Patch | None:
        """None if the prior rules it out."""
        states, profile, log_density = self.canvas.footprint(shape)
        if log_density == -inf:
            return None
        kind = kind_of(shape, amount)
        return Patch(
            shape, amount, kind, states, profile, log_density + LAWS[kind].log_density(amount)
        )

    def draw_patch(self, kind: Kind, state: int, rng: Random) -> Patch | None:
        """A patch of this kind that is placed at ``state``. None in a terminal."""
        if self.canvas.sites[state] not in self.canvas.state_at:
            return None
        return self.patch(draw_shape(kind, self.canvas.sites[state], rng), LAWS[kind].draw(rng))

    def draw_place(self, patch: Patch, rng: Random) -> int:
        """The state at which ``draw_patch`` may have placed this patch."""
        while (site := patch.shape.draw_site(rng)) not in self.canvas.state_at:
            pass
        return self.canvas.state_at[site]

    def reward(self, patches: list[Patch], levels: list[float]) -> Floats:
        reward = self._features @ np.array(levels)
        for patch in patches:
            reward[patch.states] += patch.amount * patch.profile
        return reward


def _level(feature: Floats, law: amounts.Law) -> Level:
    states = np.flatnonzero(feature)
    return Level(states, feature[states], law)
