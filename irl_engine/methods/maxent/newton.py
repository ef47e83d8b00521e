"""The most probable reward under a Gaussian prior, found without planning.

The policy is a softmax of the values V, and the reward follows from them in one backup. So V is the
variable, together with the weights w of features Φ that many states share:

    minimise  −Σ n(s, a) log π(a|s)  +  Σ_s (R(s) − Φ(s) w)² / 2σ(s)²  +  Σ_j w_j² / 2σ_j²

Every term is local, so a Gauss–Newton step is one sparse solve.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import numpy as np
from scipy import sparse

from irl_engine.core.mdp import MDP, PolicySolver, factorised
from irl_engine.methods.maxent.choices import Choices, gram
from irl_engine.methods.maxent.likelihood import soft_backup
from irl_engine.methods.walker import HABIT_PRECISION
from irl_engine.support.arrays import Floats, Sparse

_SETTLED = 1e-6
"""A step that promises fewer nats per decision is not taken."""
_MANY_STATES, _NEARLY_SETTLED = 10_000, 1e-3
"""Where a step takes most of a second, the last third of them changed no score by 0.001."""
_CORRECTIONS = 2
_LAPSE_RATES = np.array([0.001, 0.01, 0.03, 0.06, 0.1, 0.15, 0.2, 0.3, 0.5])


class Prior(NamedTuple):
    """Precisions 1/σ²."""

    cells: Floats
    """S."""
    prizes: Floats
    """S: the factor on that where the residual is positive."""
    weights: Floats
    """k."""


class Estimate(NamedTuple):
    variables: Floats
    """V, then any habits, then w."""
    reward: Floats
    weights: Floats
    residuals: Floats
    """R − Φw."""
    precisions: Floats
    """The prior's, on the side where each residual lies."""
    log_policy: Floats
    log_likelihood: float
    loss: float


class Curvature:
    """The loss's, factorised. The few dense rows are kept apart, as they would slow the rest."""

    def __init__(self, matrix: Sparse, n_sparse: int) -> None:
        self._inner = factorised(matrix[:n_sparse, :n_sparse])
        self._border = matrix[n_sparse:, :n_sparse].toarray()
        self._responses = self._inner.solve(self._border.T)
        self._schur = matrix[n_sparse:, n_sparse:].toarray() - self._border @ self._responses

    def solve(self, right: Floats) -> Floats:
        inner = self._inner.solve(right[: len(self._responses)])
        rest = np.linalg.solve(self._schur, right[len(inner) :] - self._border @ inner)
        return np.concatenate([inner - self._responses @ rest, rest])

    def log_determinant(self) -> float:
        return _log_determinant(self._inner) + float(np.linalg.slogdet(self._schur)[1])


def _log_determinant(factors: Any) -> float:
    return float(np.log(np.abs(factors.U.diagonal())).sum())


class Optimum(NamedTuple):
    estimate: Estimate
    log_evidence: float
    """How likely the decisions are under the prior, by Laplace's method."""
    converged: bool
    factors: Curvature
    """Its inverse is the covariance of the variables."""
    jacobian: Sparse
    """S×n: the derivative of the residuals by the variables."""
    lapse: float

    def covariance(self, rows: Floats) -> Floats:
        """Of the quantities rows · variables."""
        return rows @ self.factors.solve(rows.T)


@dataclass(frozen=True, eq=False)
class Newton:
    mdp: MDP
    choices: Choices
    features: Floats
    """S×k: Φ."""
    iterations: int
    report: Callable[[Estimate], None]
    """It is given each iterate."""

    def optimum(self, prior: Prior, start: Floats | None = None) -> Optimum:
        size = self.choices.design.shape[1] + len(prior.weights)
        now = self._estimate(np.zeros(size) if start is None else start, prior)
        settled = _SETTLED if self.mdp.n_states < _MANY_STATES else _NEARLY_SETTLED
        for done in range(self.iterations + 1):
            gradient, curvature, jacobian = self._derivatives(now, prior)
            factors = Curvature(curvature, self.mdp.n_states)
            step = -factors.solve(gradient)
            converged = -gradient @ step <= settled * self.choices.counts.sum()
            if converged or done == self.iterations:
                break
            now = self._line_search(now, step, float(gradient @ step), jacobian @ step, prior)
            self.report(now)
        bellman = jacobian[:, : self.mdp.n_states]
        # The determinant of I − γP_π changes the variable from V back to R.
        curved, stretched = factors.log_determinant(), _log_determinant(factorised(bellman))
        log_evidence = np.log(prior.cells).sum() / 2 - now.loss - curved / 2 + stretched
        return Optimum(
            now, float(log_evidence), bool(converged), factors, jacobian, self.choices.lapse
        )

    def with_likeliest_lapse(
        self, prior: Prior, found: Optimum | None = None
    ) -> tuple[Self, Optimum]:
        """Fit the lapse rate and the reward in turn, from any optimum ``found`` so far."""
        newton = self if found else self._with_lapse(_LAPSE_RATES[2])
        best = found or newton.optimum(prior)
        for _ in range(2):
            variables, choices = best.estimate.variables, newton.choices
            lapse = choices.likeliest_lapse(variables[: choices.design.shape[1]], _LAPSE_RATES)
            if lapse != choices.lapse:
                newton = newton._with_lapse(lapse)
                best = newton.optimum(prior, variables)
        return newton, best

    def _with_lapse(self, lapse: float) -> Self:
        return replace(self, choices=replace(self.choices, lapse=lapse))

    def _estimate(self, variables: Floats, prior: Prior) -> Estimate:
        size, in_choices = self.mdp.n_states, self.choices.design.shape[1]
        values, weights = variables[:size], variables[in_choices:]
        future, log_policy = soft_backup(self.mdp, values)
        reward = values - future
        residuals = reward - self.features @ weights
        log_likelihood = self.choices.log_likelihood(variables[:in_choices])
        precisions = prior.cells * np.where(residuals > 0, prior.prizes, 1)
        penalty = precisions @ residuals**2 + self._own_precisions(prior) @ variables**2
        loss = float(penalty / 2 - log_likelihood)
        return Estimate(
            variables, reward, weights, residuals, precisions, log_policy, log_likelihood, loss
        )

    def _own_precisions(self, prior: Prior) -> Floats:
        """On each variable itself. V has none."""
        size, in_choices = self.mdp.n_states, self.choices.design.shape[1]
        return np.append(np.repeat([0, HABIT_PRECISION], [size, in_choices - size]), prior.weights)

    def _derivatives(self, at: Estimate, prior: Prior) -> tuple[Floats, Sparse, Sparse]:
        """The loss's gradient and Gauss–Newton curvature, and the residuals' Jacobian."""
        size, in_choices, total = self.mdp.n_states, self.choices.design.shape[1], len(at.variables)
        bellman = self.mdp.bellman_matrix(np.exp(at.log_policy).T)
        habits = sparse.csr_array((size, in_choices - size))
        jacobian = sparse.hstack([bellman, habits, sparse.csr_array(-self.features)], format="csr")
        own = self._own_precisions(prior)
        gradient = (at.precisions * at.residuals) @ jacobian + own * at.variables
        of_choices, information = self.choices.derivatives(at.variables[:in_choices])
        gradient[:in_choices] += of_choices
        information.resize((total, total))
        curvature = information + gram(jacobian, at.precisions) + sparse.diags_array(own)
        return gradient, sparse.csr_array(curvature), jacobian

    def _line_search(
        self, now: Estimate, step: Floats, slope: float, drift: Floats, prior: Prior
    ) -> Estimate:
        """Halve the step until it gains a little of what it promises (Armijo's rule).

        ``drift`` is what the step was expected to do to the residuals.
        """
        for share in 0.5 ** np.arange(40):
            trial = self._estimate(now.variables + share * step, prior)
            enough = now.loss + 1e-4 * share * slope
            for _ in range(_CORRECTIONS):
                if trial.loss > enough:
                    trial = self._corrected(trial, now.residuals + share * drift, prior)
            if trial.loss <= enough:
                return trial
        return now

    def _corrected(self, trial: Estimate, residuals: Floats, prior: Prior) -> Estimate:
        """R bends with V. One step of soft policy iteration brings back the intended residuals."""
        solver = PolicySolver(self.mdp.bellman_matrix(np.exp(trial.log_policy).T))
        variables = trial.variables.copy()
        variables[: self.mdp.n_states] += solver.values(residuals - trial.residuals)
        return self._estimate(variables, prior)
