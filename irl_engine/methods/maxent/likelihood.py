"""Soft planning, and the likelihood of the expert's decisions as a function of the reward."""

from typing import Any

import numpy as np

from irl_engine.core.mdp import MDP, PolicySolver
from irl_engine.support.arrays import Bools, Floats
from irl_engine.support.errors import SolverError
from irl_engine.support.progress import Progress, Step, silent

_NEWTON_STEPS = 500
_SETTLED = 1e-11
_NEVER = -1e100
"""Stands for log 0, which would make 0 · log 0 undefined."""


def log_softmax(logits: Floats, allowed: Bools) -> tuple[Floats, Floats]:
    """For A×n ``logits``: the log-chance of each action, and log mean_a exp in each column."""
    choices: Any = len(logits)
    if not allowed.all():
        logits, choices = np.where(allowed, logits, _NEVER), allowed.sum(axis=0)
    best = logits.max(axis=0)
    total = best + np.log(np.exp(logits - best).sum(axis=0))
    return logits - total, total - np.log(choices)


def soft_backup(mdp: MDP, values: Floats) -> tuple[Floats, Floats]:
    """V − R for an agent whose next states have these ``values``, and its A×S log-policy."""
    log_policy, future = log_softmax(mdp.gamma * mdp.expected(values), mdp.allowed.T)
    return future, log_policy


class Likelihood:
    """Σ n log π for S×A counts n. Each call starts from the last one's values."""

    def __init__(self, mdp: MDP, counts: Floats) -> None:
        self._mdp = mdp
        self._counts = counts.T
        self._visits = counts.sum(axis=1)
        self._net_inflow = mdp.gamma * (self._counts.ravel() @ mdp.stacked) - self._visits
        self._values = np.zeros(mdp.n_states)
        self._solver: PolicySolver | None = None

    def __call__(self, reward: Floats, progress: Progress = silent) -> tuple[float, Floats]:
        """The log-likelihood and its gradient."""
        log_policy, solver = self._soft_plan(reward, progress)
        gradient = self._visits + solver.visits(self._net_inflow)
        return float((self._counts * log_policy).sum()), gradient

    def _soft_plan(self, reward: Floats, progress: Progress) -> tuple[Floats, PolicySolver]:
        """Newton's method on the soft Bellman equation, which is soft policy iteration."""
        last, reusable = np.inf, True
        for _ in range(_NEWTON_STEPS):
            progress(Step("Soft planning"))
            future, log_policy = soft_backup(self._mdp, self._values)
            backed_up = reward + future
            residual = np.abs(backed_up - self._values).max()
            settled = residual <= _SETTLED * (1 + np.abs(backed_up).max())
            # An earlier policy's factorisation serves for as long as it closes in quickly.
            reusable = reusable and residual <= last
            if self._solver is None or settled or not reusable or residual > last / 2:
                self._solver = PolicySolver(self._mdp.bellman_matrix(np.exp(log_policy).T))
            if settled:
                return log_policy, self._solver
            self._values = self._values + self._solver.values(backed_up - self._values)
            last = residual
        raise SolverError("soft planning did not converge")
