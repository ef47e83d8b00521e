"""One policy for each chain, factorised so that the values of a reward cost one solve."""

import numpy as np
from scipy import sparse

from irl_engine.core.mdp import MDP, PolicySolver
from irl_engine.support.arrays import Floats, Ints

_SWEEPS_TO_PLAN = 11
"""Sweeps of value iteration before a policy is made greedy. They cost less than a second solve."""


class Policies:
    """K policies, each one action per state."""

    def __init__(self, mdp: MDP, actions: list[Ints]) -> None:
        self._mdp = mdp
        size = mdp.n_states
        self._rows = sparse.vstack([sparse.eye_array(size)] * mdp.n_actions, format="csr")
        self._discounted = mdp.gamma * mdp.stacked
        self._rows -= self._discounted
        self._states = np.arange(size)
        self.actions = actions
        self.solvers = [self._solver(policy) for policy in actions]

    def improve(self, rewards: Floats, values: Floats) -> None:
        """A step of modified policy iteration. ``values`` (K×S) are brought up to date in place."""
        following = self._following(self.ahead(rewards, values, _SWEEPS_TO_PLAN).T)
        for chain, policy in enumerate(following.argmax(axis=0).T):
            if (policy != self.actions[chain]).any():
                self.actions[chain], self.solvers[chain] = policy, self._solver(policy)
                values[chain] = self.solvers[chain].values(rewards[chain])

    def ahead(self, rewards: Floats, values: Floats, sweeps: int) -> Floats:
        """K×S: the values of acting as well as possible for ``sweeps`` steps first."""
        pay, ahead = rewards.T.copy(), values.T
        for _ in range(sweeps):
            ahead = self._following(ahead).max(axis=0)
            ahead += pay
        return ahead.T

    def _following(self, values: Floats) -> Floats:
        return (self._discounted @ values).reshape(self._mdp.n_actions, *values.shape)

    def _solver(self, policy: Ints) -> PolicySolver:
        return PolicySolver(self._rows[policy * self._mdp.n_states + self._states])
