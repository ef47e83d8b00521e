"""Max causal entropy's settings and its public function."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from irl_engine.core.mdp import MDP
from irl_engine.experts.evidence import Evidence
from irl_engine.experts.trajectories import Trajectories, action_weights, check_trajectories
from irl_engine.methods.base import NOTHING_TO_RECOVER, Fit, Method
from irl_engine.methods.features import checked_features
from irl_engine.methods.maxent.likelihood import Likelihood
from irl_engine.methods.maxent.per_state import Estimate, PerStateFit
from irl_engine.methods.models import Weights
from irl_engine.support.arrays import Floats
from irl_engine.support.errors import InputError
from irl_engine.support.memo import Memo
from irl_engine.support.progress import Progress, Step, relabelled, silent
from irl_engine.support.settings import setting

MAX_STATES = 70_000
_STAGE = "Maximising the likelihood"
_DECLARED = 20.0
"""An action that is declared best, and not merely seen, counts as this many decisions."""
_WEIGHT_SHRINKAGE = 0.1
"""The automatic prior on features' weights: a deviation of about 3."""


@dataclass(frozen=True)
class MaxEnt(Method):
    name = "maxent"
    title = "Max causal entropy"
    summary = "The reward under which a soft-optimal agent would most likely act as observed."
    history_label = "Log-likelihood per decision"

    shrinkage: float | None = setting(
        None,
        "Shrinkage",
        "Pulls each cell's reward towards the usual one, as 1/σ²; automatic follows the data",
        high=1e6,
    )
    iterations: int = setting(
        200, "Iterations", "The most steps that the method takes", low=1, high=100_000, step=50
    )

    def obstacle(self, n_states: int, exact: bool) -> InputError | None:
        return self.size_obstacle(n_states, MAX_STATES)

    def account(self, evidence: Evidence, fit: Fit) -> dict[str, str]:
        at_random = np.mean(1 / evidence.mdp.allowed.sum(axis=1))
        likelihood = np.exp(fit.history[-1]) if fit.history else at_random
        return super().account(evidence, fit) | {
            "The model": "The agent takes each action with a chance in proportion to exp Q. It "
            "prefers good actions and is otherwise as random as it can be, so a mistake is "
            "unlikely but never a contradiction.",
            "The fit": f"In {len(fit.history):,} steps, the reward was moved to make the seen "
            "decisions likelier, while a Gaussian prior held it back. The agent now gives a "
            f"typical one the chance {likelihood:.0%}, where guessing gives {at_random:.0%}.",
        }

    def recover(self, evidence: Evidence, memo: Memo, progress: Progress) -> Fit:
        counts = np.where(evidence.choices, _DECLARED, 0.0) if evidence.as_sets else evidence.counts
        return self.fit(evidence.mdp, counts, None, progress)

    def fit(self, mdp: MDP, counts: Floats, features: Any, progress: Progress) -> Fit:
        counts = counts * ~mdp.terminal[:, None]
        if not np.ptp(counts, axis=1).any():
            return Fit(np.zeros(mdp.n_states), None, NOTHING_TO_RECOVER)
        if features is None:
            return self._fit_per_state(mdp, counts, progress)
        return self._fit_weights(mdp, counts, checked_features(mdp, features), progress)

    def _fit_per_state(self, mdp: MDP, counts: Floats, progress: Progress) -> Fit:
        history: list[float] = []

        def fit_at(estimate: Estimate, message: str = "") -> Fit:
            return Fit(estimate.reward, -estimate.loss, message, history=tuple(history))

        def report(estimate: Estimate) -> None:
            history.append(estimate.log_likelihood / counts.sum())
            progress(Step(_STAGE, preview=fit_at(estimate)))

        fitting = PerStateFit(mdp, counts, self.iterations, report)
        if self.shrinkage is None:
            best = fitting.with_chosen_prior()
        else:
            best = fitting.with_precision(self.shrinkage)
        return fit_at(best.estimate, self._remark(best.estimate.reward, best.converged))

    def _fit_weights(self, mdp: MDP, counts: Floats, features: Any, progress: Progress) -> Fit:
        from scipy.optimize import minimize  # Importing it up front would slow every start.

        shrinkage = _WEIGHT_SHRINKAGE if self.shrinkage is None else self.shrinkage
        likelihood, history = Likelihood(mdp, counts), list[float]()

        def loss(weights: Floats) -> tuple[float, Floats]:
            value, gradient = likelihood(features @ weights, relabelled(progress, Step(_STAGE)))
            pull = shrinkage * weights
            return float(pull @ weights) / 2 - value, pull - gradient @ features

        def fit_at(point: Any, message: str = "") -> Fit:
            reward = features @ point.x
            return Fit(reward, -point.fun, message, Weights(point.x), history=tuple(history))

        def report(intermediate_result: Any) -> None:
            weights = intermediate_result.x
            log_likelihood = shrinkage * weights @ weights / 2 - intermediate_result.fun
            history.append(log_likelihood / counts.sum())
            progress(Step(_STAGE, preview=fit_at(intermediate_result)))

        result = minimize(
            loss,
            np.zeros(features.shape[1]),
            jac=True,
            method="L-BFGS-B",
            callback=report,
            options={"maxiter": self.iterations, "ftol": 1e-9 if shrinkage else 1e-14},
        )
        return fit_at(result, self._remark(result.x, result.success))

    def _remark(self, found: Floats, converged: bool) -> str:
        if not found.any():
            return NOTHING_TO_RECOVER
        unsettled = f"The likelihood had not settled within {self.iterations:,} iterations."
        return "" if converged else unsettled


def maxent_irl(
    mdp: MDP,
    expert: Trajectories | ArrayLike,
    features: Any = None,
    *,
    progress: Progress = silent,
    **settings: Any,
) -> Fit:
    """``expert`` is trajectories, one action per state, an S×A mask, or S×A counts of decisions.

    Without ``features`` (S×d) each state has its own reward. ``settings``: shrinkage, iterations.
    """
    if isinstance(expert, Trajectories):
        check_trajectories(mdp, expert)
        counts = expert.decisions(mdp)
    else:
        declared = np.ndim(expert) == 1 or np.asarray(expert).dtype == bool
        counts = action_weights(mdp, expert) * (_DECLARED if declared else 1)
    return MaxEnt(**settings).fit(mdp, counts, features, progress)
