"""Cheap approximate policy evaluation: Gauss–Seidel sweeps of V ← R + γP_πV.

Value spreads outwards from the rewards, one step per plain sweep. Updating the states in order
of their distance from the rewards carries it further. States whose distances agree modulo K form
one block, so K matrix products carry it K steps.

Where the agent lingers at a reward, the error shrinks only as γⁿ. So the states around such
rewards form one more block, the core, which is solved exactly.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import dijkstra

from irl_engine.core.mdp import MDP, PolicySolver
from irl_engine.support.arrays import Floats, Ints, Sparse

SWEEPS = 8
"""Per call of ``Sweeper.relax``. Together they cost about twice a policy improvement."""

# These affect only speed. They were timed on the speed benchmark's tuning worlds.
_BLOCK_ENTRIES = 7500
_MAX_BLOCKS = 32
_CORE_ENTRIES = 400
_CORE_RADIUS = 8
_TYPICAL_SPEED = 0.75


def reward_distances(mdp: MDP, rewards: Floats) -> Floats:
    """Steps to the best reward, where a lesser one counts as further away. 0 if out of reach."""
    size = mdp.n_states
    returns = (rewards / (1 - mdp.gamma * (1 - mdp.ending))).max(axis=0)
    sources = np.flatnonzero(returns > 0)
    if not sources.size or mdp.gamma == 0:
        return np.zeros(size)
    waits = (np.log(returns[sources]) - np.log(returns.max())) / np.log(mdp.gamma)
    back = mdp.predecessors
    # One further node leads to every source, so that a single search serves them all.
    graph = sparse.csr_array(
        (
            np.append(np.ones(back.nnz), 1 + _TYPICAL_SPEED * waits),
            np.concatenate([back.indices, sources], dtype=np.int32),
            np.concatenate([back.indptr, [back.nnz + len(sources)]], dtype=np.int32),
        ),
        shape=(size + 1, size + 1),
    )
    return np.nan_to_num(dijkstra(graph, indices=size)[:size], posinf=0)


class _Block(NamedTuple):
    """Views of some consecutive places in the sweeper's arrays."""

    steps: Sparse
    rewards: Floats
    values: Floats


class Sweeper:
    """Improves an estimate of a policy's values, under one A×S reward.

    Its arrays hold the states block by block. Each row of γP_π is padded to the MDP's longest,
    so that a change of action overwrites just that row.
    """

    def __init__(self, mdp: MDP, rewards: Floats, distances: Floats) -> None:
        self._mdp, self._action_rewards = mdp, rewards
        size, width = mdp.n_states, mdp.most_successors
        count = np.clip(size * width // _BLOCK_ENTRIES, 1, _MAX_BLOCKS)
        block_of = 1 + (distances % count).astype(np.uint8)
        block_of[_core(mdp, rewards)] = 0
        self._order = np.argsort(block_of, kind="stable")
        self._place = np.empty(size, dtype=np.int32)
        self._place[self._order] = np.arange(size)
        self._policy = np.full(size, -1)
        self._chances = np.zeros((size, width))
        self._targets = np.zeros((size, width), dtype=np.int32)
        self._rewards, self._values = np.zeros(size), np.zeros(size)
        ends = pairwise([0, *np.cumsum(np.bincount(block_of))])
        self._core, *self._blocks = (self._block(slice(*pair)) for pair in ends)
        self._core_solver: PolicySolver | None = None

    def relax(self, policy: Ints, values: Floats) -> Floats:
        """``values``, brought closer to those of ``policy``."""
        self._follow(policy)
        placed, core = self._values, self._core
        placed[:] = values.take(self._order)
        for _ in range(SWEEPS):
            if self._core_solver:
                core.values[:] = 0
                core.values[:] = self._core_solver.values(core.steps @ placed + core.rewards)
            for steps, rewards, updated in self._blocks:
                np.add(steps @ placed, rewards, out=updated)
        return placed.take(self._place)

    def _block(self, places: slice) -> _Block:
        chances, targets = self._chances[places], self._targets[places]
        steps = sparse.csr_array((len(chances), self._mdp.n_states))
        # Assigned afterwards, because the constructor would copy the views.
        steps.data, steps.indices = chances.ravel(), targets.ravel()
        steps.indptr = np.arange(0, chances.size + 1, chances.shape[1], dtype=np.int32)
        return _Block(steps, self._rewards[places], self._values[places])

    def _follow(self, policy: Ints) -> None:
        """Rewrite the rows of the states whose action has changed."""
        mdp, stacked = self._mdp, self._mdp.stacked
        changed = np.flatnonzero(policy != self._policy)
        self._policy[changed] = policy[changed]
        rows, places = policy[changed] * mdp.n_states + changed, self._place[changed]
        entries = stacked.indptr[rows] + np.arange(mdp.most_successors)[:, None]
        chances = mdp.gamma * stacked.data.take(entries, mode="clip")
        chances *= entries < stacked.indptr[rows + 1]
        targets = self._place.take(stacked.indices.take(entries, mode="clip"))
        # Solve each equation for the state's own value: bumping into walls then costs no sweeps.
        stays = targets == places
        visits = 1 / (1 - (chances * stays).sum(axis=0))
        self._chances[places] = (chances * ~stays * visits).T
        self._targets[places] = targets.T
        self._rewards[places] = self._action_rewards.take(rows) * visits
        core_size = len(self._core.values)
        if (places < core_size).any():
            within = self._core.steps[:, :core_size]
            self._core_solver = PolicySolver(sparse.eye_array(core_size, format="csr") - within)


def _core(mdp: MDP, rewards: Floats) -> Ints:
    """The states closest to the rewards that can be collected again and again."""
    heat = np.maximum(rewards.max(axis=0), 0) * ~mdp.terminal
    leads_to = mdp.predecessors.T
    for _ in range(_CORE_RADIUS if heat.any() else 0):
        heat += leads_to @ heat
    warm = np.flatnonzero(heat)
    return warm[np.argsort(-heat[warm])[: _CORE_ENTRIES // mdp.most_successors]]
