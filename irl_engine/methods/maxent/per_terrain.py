"""A weight for each terrain, a reward for each terminal, and as few other cells as will do.

The other cells are held close to their terrain's weight. Those that pull away hardest are tried in
turn, and one is set free if that raises the evidence by more than the best of so many would by
chance. That finds the goals and hazards that no terrain marks.
"""

import numpy as np

from irl_engine.methods.maxent.newton import Newton, Optimum, Prior
from irl_engine.methods.maxent.per_state import FLATTEST, TERMINAL_DEVIATION
from irl_engine.support.arrays import Floats

# Chosen on the terrain benchmark's tuning seeds. Rewards are in units of the expert's temperature,
# so a careful expert needs wide priors.
_STEP_DEVIATION, _TERRAIN_DEVIATION, _ODD_DEVIATION, _HELD_DEVIATION = 5.0, 30.0, 30.0, 0.05
_MOST_ODD_CELLS = 12
_SHORTLIST = 24
_UNINFORMED = 0.7
"""A weight that keeps this share of its prior deviation has not been learnt."""


def fit_per_terrain(newton: Newton, precision: float | None) -> Optimum:
    """``newton.features`` are the step feature and then each terrain's indicator.

    ``precision`` is that with which cells are held, if the user has set it.
    """
    mdp = newton.mdp
    holding = _HELD_DEVIATION**-2 if precision is None else max(precision, FLATTEST)
    weights = np.repeat([_STEP_DEVIATION, _TERRAIN_DEVIATION], [1, newton.features.shape[1] - 1])
    cells = np.where(mdp.terminal, TERMINAL_DEVIATION**-2, holding)
    prior = Prior(cells, np.ones(mdp.n_states), weights**-2)
    newton, best = newton.with_likeliest_lapse(prior)
    for _ in range(_MOST_ODD_CELLS):
        for state in _suspects(best, prior):
            freed = prior._replace(cells=prior.cells.copy())
            freed.cells[state] = _ODD_DEVIATION**-2
            trial = newton.optimum(freed, best.estimate.variables)
            if trial.log_evidence > best.log_evidence + np.log(mdp.n_states):
                prior = freed
                newton, best = newton.with_likeliest_lapse(prior, trial)
                break
        else:
            break
    return best


def terrain_deviations(optimum: Optimum) -> Floats:
    """Of each terrain's weight. Infinite where the behaviour says nothing about it."""
    size, count = len(optimum.estimate.variables), len(optimum.estimate.weights) - 1
    deviations = np.sqrt(np.diag(optimum.covariance(np.eye(count, size, size - count))))
    # A terrain that is always avoided keeps a wide deviation, but its weight has moved.
    moved = np.abs(optimum.estimate.weights[1:]) > deviations / 2
    return np.where(moved | (deviations < _UNINFORMED * _TERRAIN_DEVIATION), deviations, np.inf)


def _suspects(optimum: Optimum, prior: Prior) -> list[int]:
    """The likeliest goal and the likeliest hazard, by their standardised residuals."""
    residuals, suspects = optimum.estimate.residuals * (prior.cells > _ODD_DEVIATION**-2), {}
    for side in (residuals, -residuals):
        states = np.argsort(-side)[: min(_SHORTLIST, np.count_nonzero(side > 0))]
        if states.size:
            variances = np.diag(optimum.covariance(optimum.jacobian[states].toarray()))
            scores = residuals[states] ** 2 / np.maximum(1 / prior.cells[states] - variances, 1e-12)
            suspects[int(states[scores.argmax()])] = scores.max()
    return sorted(suspects, key=lambda state: -suspects[state])
