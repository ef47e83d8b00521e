"""A reward for each state: a step reward that all share, and a Gaussian prior around it."""

import numpy as np

from irl_engine.core.mdp import MDP
from irl_engine.methods.maxent.newton import Newton, Optimum, Prior
from irl_engine.support.arrays import Floats

# The priors were chosen for the least regret on the recovery benchmark's tuning seeds.
TERMINAL_DEVIATION = 100.0
"""A terminal must outbid a whole future of other rewards, and from far away."""
_STEP_DEVIATION = 0.1
_LEAST_DEVIATION, _MOST_DEVIATION = 1 / 16, 2.0
"""A wider prior takes a noisy expert's mistakes for preferences."""
_PRIZE_PRECISION = 4.0
"""Prizes get half the deviation of costs. A false one would keep an agent pacing for ever."""
FLATTEST = 1e-9
"""The least precision, which keeps the unseen states' rewards defined."""


def step_feature(mdp: MDP) -> Floats:
    """S×1: 1 wherever the episode goes on."""
    return np.where(mdp.terminal, 0.0, 1.0)[:, None]


def fit_per_state(newton: Newton, precision: float | None) -> Optimum:
    """For 1/σ² = ``precision``. None doubles or halves σ from 1 while the evidence rises."""
    mdp = newton.mdp
    if precision is not None:
        return newton.optimum(_prior(mdp, precision))
    best, best_deviation = newton.optimum(_prior(mdp, 1)), 1.0
    for factor in (2, 0.5):
        while _LEAST_DEVIATION <= (deviation := best_deviation * factor) <= _MOST_DEVIATION:
            other = newton.optimum(_prior(mdp, deviation**-2), best.estimate.variables)
            if other.log_evidence <= best.log_evidence:
                break
            best, best_deviation = other, deviation
        if best_deviation != 1:
            break
    return best


def _prior(mdp: MDP, precision: float) -> Prior:
    cells = np.where(mdp.terminal, min(precision, TERMINAL_DEVIATION**-2), precision)
    prizes = np.where(mdp.terminal, 1.0, _PRIZE_PRECISION)
    return Prior(np.maximum(cells, FLATTEST), prizes, np.array([_STEP_DEVIATION**-2]))
