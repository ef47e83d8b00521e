"""The most probable reward with one number per state, found without planning.

The policy is a softmax of the values V, and the reward follows from them in one backup. So V is the
variable, together with a step reward c that all non-terminal states share:

    minimise  −Σ n(s, a) log π(a|s)  +  Σ_s (R(s) − c)² / 2σ²  +  c² / 2σ_c²

σ is halved where R(s) > c. Terminals have no share in c, and a wide prior of their own. Every term
is local, so a Gauss–Newton step is one sparse solve. σ is the one under which the decisions are
likeliest, by Laplace's method.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy import sparse

from irl_engine.core.mdp import MDP, factorised
from irl_engine.methods.maxent.likelihood import soft_backup
from irl_engine.support.arrays import Floats, Sparse

# The priors were chosen for the least regret on the recovery benchmark's tuning seeds.
_TERMINAL_DEVIATION = 100.0
"""A terminal must outbid a whole future of other rewards, and from far away."""
_STEP_DEVIATION = 0.1
_LEAST_DEVIATION, _MOST_DEVIATION = 1 / 16, 2.0
"""A wider prior takes a noisy expert's mistakes for preferences."""
_PRIZE_PRECISION = 4.0
"""Prizes get half the deviation of costs. A false one would keep an agent pacing for ever."""
_FLATTEST = 1e-9
"""The least precision, which keeps the unseen states' rewards defined."""
_SETTLED = 1e-6
"""A step that promises fewer nats per decision is not taken."""


class Estimate(NamedTuple):
    variables: Floats
    """V, and then c."""
    reward: Floats
    residuals: Floats
    """R − c, or R in a terminal."""
    precisions: Floats
    """The prior's, on the side where each residual lies."""
    log_policy: Floats
    log_likelihood: float
    loss: float


class Optimum(NamedTuple):
    estimate: Estimate
    log_evidence: float
    converged: bool


class PerStateFit:
    """For S×A ``counts``. ``report`` is given each iterate."""

    def __init__(
        self, mdp: MDP, counts: Floats, iterations: int, report: Callable[[Estimate], None]
    ) -> None:
        self._mdp, self._counts, self._visits = mdp, counts.T, counts.sum(axis=1)
        self._iterations, self._report = iterations, report
        self._ongoing = 1.0 * ~mdp.terminal

    def with_chosen_prior(self) -> Optimum:
        """Double or halve σ from 1, for as long as the evidence rises."""
        best, best_deviation = self.with_precision(1), 1.0
        for factor in (2, 0.5):
            while _LEAST_DEVIATION <= (deviation := best_deviation * factor) <= _MOST_DEVIATION:
                other = self.with_precision(deviation**-2, best.estimate.variables)
                if other.log_evidence <= best.log_evidence:
                    break
                best, best_deviation = other, deviation
            if best_deviation != 1:
                break
        return best

    def with_precision(self, precision: float, start: Floats | None = None) -> Optimum:
        """The optimum for 1/σ² = ``precision``."""
        mdp = self._mdp
        precisions = np.where(mdp.terminal, min(precision, _TERMINAL_DEVIATION**-2), precision)
        precisions = np.maximum(precisions, _FLATTEST)
        now = self._estimate(np.zeros(mdp.n_states + 1) if start is None else start, precisions)
        for done in range(self._iterations + 1):
            gradient, curvature, bellman = self._derivatives(now)
            factors = factorised(curvature)
            step = -factors.solve(gradient)
            converged = -gradient @ step <= _SETTLED * self._visits.sum()
            if converged or done == self._iterations:
                break
            now = self._line_search(now, step, gradient @ step, precisions)
            self._report(now)
        # The determinant of I − γP_π changes the variable from V back to R.
        curved, stretched = (
            np.log(np.abs(each.U.diagonal())).sum() for each in (factors, factorised(bellman))
        )
        log_evidence = np.log(precisions).sum() / 2 - now.loss - curved / 2 + stretched
        return Optimum(now, float(log_evidence), bool(converged))

    def _estimate(self, variables: Floats, precisions: Floats) -> Estimate:
        values, step_reward = variables[:-1], variables[-1]
        future, log_policy = soft_backup(self._mdp, values)
        reward = values - future
        residuals = reward - step_reward * self._ongoing
        log_likelihood = float((self._counts * log_policy).sum())
        precisions = precisions * np.where(residuals * self._ongoing > 0, _PRIZE_PRECISION, 1)
        prior = precisions @ residuals**2 + (step_reward / _STEP_DEVIATION) ** 2
        loss = float(prior / 2 - log_likelihood)
        return Estimate(variables, reward, residuals, precisions, log_policy, log_likelihood, loss)

    def _derivatives(self, at: Estimate) -> tuple[Floats, Sparse, Sparse]:
        """The loss's gradient and Gauss–Newton curvature, and the derivative of R by V."""
        mdp, policy, precisions = self._mdp, np.exp(at.log_policy), at.precisions
        expected_counts, followed = policy * self._visits, mdp.under(policy.T)
        bellman = sparse.eye_array(mdp.n_states, format="csr") - mdp.gamma * followed
        jacobian = sparse.hstack([bellman, -self._ongoing[:, None]], format="csr")
        gradient = (precisions * at.residuals) @ jacobian
        gradient[:-1] += mdp.gamma * (expected_counts - self._counts).ravel() @ mdp.stacked
        gradient[-1] += at.variables[-1] / _STEP_DEVIATION**2
        # The covariance of the transition rows under the policy, in the states that were seen.
        information = _gram(mdp.stacked, expected_counts.ravel()) - _gram(followed, self._visits)
        curvature = sparse.block_diag([mdp.gamma**2 * information, [[_STEP_DEVIATION**-2]]])
        return gradient, sparse.csr_array(curvature + _gram(jacobian, precisions)), bellman

    def _line_search(
        self, now: Estimate, step: Floats, slope: float, precisions: Floats
    ) -> Estimate:
        """Halve the step until it gains a little of what it promises (Armijo's rule)."""
        for share in 0.5 ** np.arange(40):
            trial = self._estimate(now.variables + share * step, precisions)
            if trial.loss <= now.loss + 1e-4 * share * slope:
                return trial
        return now


def _gram(rows: Sparse, weights: Floats) -> Sparse:
    """rowsᵀ · diag(weights) · rows."""
    used = np.flatnonzero(weights)
    return rows[used].T @ rows[used].multiply(weights[used, None])
