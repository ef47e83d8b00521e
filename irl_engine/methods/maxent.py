"""Maximum causal entropy IRL (Ziebart, 2010), discounted.

The expert is modelled as soft-optimal: π(a|s) ∝ exp Q(s, a), with Q = R + γPV and
V = log mean_a exp Q. The mean, rather than the sum, gives no bonus for staying alive.

L-BFGS maximises the log-likelihood Σ w(s, a) log π(a|s). When w is the expert's discounted
occupancy, its gradient is the familiar "expert's visits minus the model's". Unlike that
difference, it stays unbiased when episodes are cut short.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from irl_engine.core.mdp import MDP, PolicySolver
from irl_engine.experts.evidence import Evidence
from irl_engine.experts.trajectories import Trajectories, action_weights, check_trajectories
from irl_engine.methods.base import NOTHING_TO_RECOVER, Fit, Method
from irl_engine.methods.features import checked_features
from irl_engine.support.arrays import Floats
from irl_engine.support.errors import InputError, SolverError
from irl_engine.support.memo import Memo
from irl_engine.support.progress import Progress, Step, relabelled, silent
from irl_engine.support.settings import setting

MAX_STATES = 70_000
_NEWTON_STEPS = 500
_SETTLED = 1e-11


@dataclass(frozen=True)
class MaxEnt(Method):
    name = "maxent"
    title = "Max causal entropy"
    summary = "The reward under which a soft-optimal agent would most likely act as observed."
    history_label = "Log-likelihood"

    shrinkage: float = setting(
        0.1, "Shrinkage", "Pulls rewards towards zero, which keeps them finite", high=1e6
    )
    iterations: int = setting(
        200, "Iterations", "The most steps that the method takes", low=1, high=100_000, step=50
    )

    def obstacle(self, n_states: int, exact: bool) -> InputError | None:
        return self.size_obstacle(n_states, MAX_STATES)

    def recover(self, evidence: Evidence, memo: Memo, progress: Progress) -> Fit:
        return self.fit(evidence.mdp, evidence.trajectories or evidence.counts, None, progress)

    def fit(self, mdp: MDP, expert: Any, features: Any, progress: Progress) -> Fit:
        from scipy.optimize import minimize  # Importing it up front would slow every start.

        if isinstance(expert, Trajectories):
            check_trajectories(mdp, expert)
            expert = expert.decisions(mdp, mdp.gamma)
        weights = action_weights(mdp, expert) * ~mdp.terminal[:, None]
        if not np.ptp(weights, axis=1).any():
            return Fit(np.zeros(mdp.n_states), None, NOTHING_TO_RECOVER)
        # One unit of weight per state seen, so that repeating the data changes nothing.
        n_seen = int(weights.any(axis=1).sum())
        likelihood = Likelihood(mdp, weights * n_seen / weights.sum())
        per_cell = features is None
        basis = sparse.eye_array(mdp.n_states) if per_cell else checked_features(mdp, features)
        history: list[float] = []

        def step(preview: Fit | None = None) -> Step:
            return Step("Maximising the likelihood", len(history) / self.iterations, preview)

        def loss(theta: Floats) -> tuple[float, Floats]:
            value, gradient = likelihood(basis @ theta, relabelled(progress, step()))
            pull = self.shrinkage * theta
            return float(pull @ theta) / 2 - value, pull - gradient @ basis

        def fit_at(point: Any, message: str = "") -> Fit:
            theta = None if per_cell else point.x
            return Fit(basis @ point.x, -point.fun, message, weights=theta, history=tuple(history))

        def record(intermediate_result: Any) -> None:
            history.append(-intermediate_result.fun / n_seen)
            progress(step(fit_at(intermediate_result)))

        result = minimize(
            loss,
            np.zeros(basis.shape[1]),
            jac=True,
            method="L-BFGS-B",
            callback=record,
            options={"maxiter": self.iterations, "ftol": 1e-7 if self.shrinkage else 1e-14},
        )
        unfinished = f"Stopped after {result.nit} iterations, before the likelihood settled."
        if not result.x.any():
            return fit_at(result, NOTHING_TO_RECOVER)
        return fit_at(result, "" if result.success else unfinished)


def maxent_irl(
    mdp: MDP,
    expert: Trajectories | ArrayLike,
    features: Any = None,
    *,
    progress: Progress = silent,
    **settings: Any,
) -> Fit:
    """``expert`` is trajectories, one action per state, or S×A weights such as counts.

    Without ``features`` (S×d) each state has its own reward. ``settings``: shrinkage, iterations.
    """
    return MaxEnt(**settings).fit(mdp, expert, features, progress)


class Likelihood:
    """Σ w log π as a function of the reward. Each call starts from the last one's values."""

    def __init__(self, mdp: MDP, weights: Floats) -> None:
        self._mdp = mdp
        self._weights = weights.T
        self._visits = weights.sum(axis=1)
        self._net_inflow = mdp.gamma * (self._weights.ravel() @ mdp.stacked) - self._visits
        self._values = np.zeros(mdp.n_states)
        self._solver: PolicySolver | None = None

    def __call__(self, reward: Floats, progress: Progress = silent) -> tuple[float, Floats]:
        """The log-likelihood and its gradient."""
        log_policy, solver = self._soft_plan(reward, progress)
        gradient = self._visits + solver.visits(self._net_inflow)
        return float((self._weights * log_policy).sum()), gradient

    def _soft_plan(self, reward: Floats, progress: Progress) -> tuple[Floats, PolicySolver]:
        """Newton's method on the soft Bellman equation, which is soft policy iteration."""
        last, reusable = np.inf, True
        for _ in range(_NEWTON_STEPS):
            progress(Step("Soft planning"))
            backed_up, log_policy = self._backup(reward)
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

    def _backup(self, reward: Floats) -> tuple[Floats, Floats]:
        """One soft Bellman backup of the values, and its A×S log-policy."""
        q = reward + self._mdp.gamma * self._mdp.expected(self._values)
        best = q.max(axis=0)
        values = best + np.log(np.exp(q - best).mean(axis=0))
        return values, q - values - np.log(len(q))
