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
_MOST_WITH_HABITS, _PRIZES_WITH_HABITS = 0.5, 300.0
"""A habit can carry a walker past a false prize, on which an agent without it would be stuck."""
FLATTEST = 1e-9
"""The least precision, which keeps the unseen states' rewards defined."""


def step_feature(mdp: MDP) -> Floats:
    """S×1: 1 wherever the episode goes on."""
    return np.where(mdp.terminal, 0.0, 1.0)[:, None]


def fit_per_state(newton: Newton, precision: float | None) -> Optimum:
    """For 1/σ² = ``precision``. None doubles or halves σ while the evidence rises."""
    mdp, habitual = newton.mdp, bool(newton.choices.habits)
    most = _MOST_WITH_HABITS if habitual else _MOST_DEVIATION
    prizes = _PRIZES_WITH_HABITS if habitual and mdp.terminal.any() else _PRIZE_PRECISION

    def optimum(precision: float, start: Floats | None = None) -> Optimum:
        cells = np.where(mdp.terminal, min(precision, TERMINAL_DEVIATION**-2), precision)
        factors, step = np.where(mdp.terminal, 1.0, prizes), np.array([_STEP_DEVIATION**-2])
        return newton.optimum(Prior(np.maximum(cells, FLATTEST), factors, step), start)

    if precision is not None:
        return optimum(precision)
    first = min(most, 1.0)
    best, best_deviation = optimum(first**-2), first
    for factor in (2, 0.5):
        while _LEAST_DEVIATION <= (deviation := best_deviation * factor) <= most:
            other = optimum(deviation**-2, best.estimate.variables)
            if other.log_evidence <= best.log_evidence:
                break
            best, best_deviation = other, deviation
        if best_deviation != first:
            break
    return best
