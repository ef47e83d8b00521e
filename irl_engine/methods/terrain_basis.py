"""Terrain as the basis of Algorithms 2 and 3, with functions for the goals that it cannot mark."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from scipy import sparse

from irl_engine.core.features import Features
from irl_engine.experts.evidence import Evidence
from irl_engine.methods.base import Fit
from irl_engine.methods.models import Weights

_SETTLES = 0.25
"""A cell with this share of the busiest one's arrivals may be a goal."""
_MOST_SETTLED = 20


def terrain_fit(evidence: Evidence, seen: Features, fit_weights: Callable[[Any], Fit]) -> Fit:
    mdp, ongoing = evidence.mdp, ~seen.terminal
    # An episode arrives in a terminal once, but in any other goal at every step.
    per_visit = np.where(ongoing, 1 - mdp.gamma, 1)
    arrivals = evidence.visits(mdp) * per_visit
    busiest = np.argsort(-arrivals)[:_MOST_SETTLED]
    goals = np.union1d(
        np.flatnonzero(seen.terminal), busiest[arrivals[busiest] >= _SETTLES * arrivals.max()]
    )
    # Weights are bounded by 1, and a terminal must be able to outbid a whole future of steps.
    own = sparse.diags_array(np.where(ongoing, 1, 1 / (1 - mdp.gamma)), format="csc")[:, goals]
    shared = sparse.csc_array(np.column_stack([seen.indicators(), ongoing]))
    fit = fit_weights(sparse.hstack([shared, own], format="csr"))
    if fit.weights is None:
        return fit
    return replace(fit, function=Weights(fit.weights[: len(seen.names)], terrains=seen.names))
