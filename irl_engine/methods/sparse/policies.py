"""One policy for each chain, factorised so that the values of a reward cost one solve."""

import numpy as np
from scipy import sparse

from irl_engine.core.mdp import MDP, PolicySolver
from irl_engine.support.arrays import Floats, Ints

_LOOKAHEAD = 12
"""Sweeps of value iteration before a policy is made greedy. They cost less than a second solve."""


class Policies:
    """K policies, which all begin as ``policy``."""

    def __init__(self, mdp: MDP, policy: Ints, count: int) -> None:
        self._mdp = mdp
        size = mdp.n_states
        self._rows = sparse.vstack([sparse.eye_array(size)] * mdp.n_actions, format="csr")
        self._rows -= mdp.gamma * mdp.stacked
        self._states = np.arange(size)
        self.actions = [policy] * count
        self.solvers = [self._solver(policy)] * count

    def improve(self, rewards: Floats, values: Floats) -> None:
        """A step of modified policy iteration. ``values`` (K×S) are brought up to date in place."""
        mdp, ahead, pay = self._mdp, values.T, rewards.T.copy()
        for _ in range(_LOOKAHEAD):
            following = (mdp.stacked @ ahead).reshape(mdp.n_actions, *ahead.shape)
            ahead = pay + mdp.gamma * following.max(axis=0)
        for chain, policy in enumerate(following.argmax(axis=0).T):
            if (policy != self.actions[chain]).any():
                self.actions[chain], self.solvers[chain] = policy, self._solver(policy)
                values[chain] = self.solvers[chain].values(rewards[chain])

    def _solver(self, policy: Ints) -> PolicySolver:
        return PolicySolver(self._rows[policy * self._mdp.n_states + self._states])
