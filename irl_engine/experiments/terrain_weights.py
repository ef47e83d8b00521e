"""What each terrain pays, beside what was learnt about it."""

from typing import NamedTuple

import numpy as np

from irl_engine.experts.evidence import Evidence
from irl_engine.methods.base import Fit
from irl_engine.methods.models import Weights
from irl_engine.support.arrays import Floats
from irl_engine.worlds.grid import GridWorld


class TerrainWeight(NamedTuple):
    name: str
    true: float | None
    learnt: float | None
    """On the true reward's scale, if there is one. None if the behaviour says nothing about it."""
    deviation: float | None
    """None if the method gives no error bars."""


def terrain_weights(world: GridWorld, evidence: Evidence, fit: Fit) -> tuple[TerrainWeight, ...]:
    """For a method that learns no weights, the mean over a terrain's cells stands in for one."""
    features = world.features()
    learnt, deviations = _learnt(evidence, fit, features.names, features.indicators())
    truth = np.array([each.reward for each in world.terrains])
    informed = ~np.isinf(deviations)
    # Behaviour fixes a reward only up to a positive factor. Goals say least about that factor.
    plain = (world.from_grid(world.rewards) == 0) & ~features.terminal
    plain &= ~features.indicators()[:, ~informed].any(axis=1)
    sizes = [np.linalg.norm(each[plain]) for each in (world.state_rewards(), fit.reward)]
    scale = sizes[0] / sizes[1] if truth.any() and all(sizes) else 1.0
    return tuple(
        TerrainWeight(
            name,
            float(truth[n]) if truth.any() else None,
            float(scale * learnt[n]) if informed[n] else None,
            float(scale * deviations[n]) if np.isfinite(deviations[n]) else None,
        )
        for n, name in enumerate(features.names)
    )


def cost_ratio(weights: tuple[TerrainWeight, ...]) -> str:
    """The two costliest terrains compared in a sentence, if both clearly cost something."""
    costs = sorted(
        (each.learnt, each.name, each.true or 0)
        for each in weights
        if each.learnt is not None and each.learnt < -2 * (each.deviation or 0)
    )
    if len(costs) < 2:
        return ""
    (most, dearest, true_most), (less, cheaper, true_less) = costs[:2]
    truly = f" (truly {true_most / true_less:.2g})" if max(true_most, true_less) < 0 else ""
    return f"As learnt, {dearest} costs {most / less:.2g} times what {cheaper} does{truly}."


def _learnt(
    evidence: Evidence, fit: Fit, names: tuple[str, ...], indicators: Floats
) -> tuple[Floats, Floats]:
    """Weights and deviations. One that is NaN is not given, and an infinite one says nothing."""
    mdp, function = evidence.mdp, fit.function
    ongoing = indicators * ~mdp.terminal[:, None]
    within_a_step = mdp.predecessors @ evidence.counts.any(axis=1) > 0
    deviations = np.where(within_a_step @ ongoing > 0, np.nan, np.inf)
    if isinstance(function, Weights) and function.terrains:
        places = {name.casefold(): n for n, name in enumerate(function.terrains)}
        order = [places.get(name.casefold(), -1) for name in names]
        if function.deviations is not None:
            deviations = function.deviations[order]
        return function.weights[order], np.where(np.less(order, 0), np.inf, deviations)
    bare = fit.reward[~indicators.any(axis=1) & ~mdp.terminal]
    means = fit.reward @ ongoing / np.maximum(ongoing.sum(axis=0), 1)
    return means - (np.median(bare) if bare.size else 0), deviations
