"""What the chains' draws say: a mean reward, its doubt, and the same for each terrain."""

import numpy as np

from irl_engine.methods.base import Fit
from irl_engine.methods.models import Weights
from irl_engine.methods.sparse.chains import Chains
from irl_engine.methods.sparse.prior import Prior
from irl_engine.support.arrays import Bools, Floats

_INDIFFERENT = 0.7
"""The behaviour says nothing of a terrain if it would accept this share of the prior's weights."""


class Draws:
    """Collects the chains' paintings."""

    def __init__(self, prior: Prior) -> None:
        self._prior = prior
        self._rewards: list[Floats] = []
        self._weights: list[list[float]] = []
        self._indifference: list[Floats] = []

    def add(self, chains: Chains) -> None:
        terrains = range(self._prior.n_terrains)
        self._rewards += list(chains.rewards.copy())
        self._weights += [painting.levels[: len(terrains)] for painting in chains.paintings]
        self._indifference.append(np.array([chains.indifference(level) for level in terrains]))

    def fit(self) -> Fit:
        """Scaled so that the mean's largest size is 1."""
        rewards, weights = np.array(self._rewards), np.array(self._weights)
        # Behaviour says nothing of the scale, so it must not count as doubt.
        spreads = rewards.std(axis=1, keepdims=True)
        scales = np.where(spreads > 1e-9, spreads, np.inf)
        scales *= np.abs((rewards / scales).mean(axis=0)).max() or 1
        rewards, weights = rewards / scales, weights / scales
        function = None
        if self._prior.n_terrains:
            unknown: Bools = np.mean(self._indifference, axis=0) > _INDIFFERENT
            function = Weights(weights.mean(axis=0), np.where(unknown, np.inf, weights.std(axis=0)))
        mean, deviation = rewards.mean(axis=0), rewards.std(axis=0)
        return Fit(mean, function=function, uncertainty=deviation, draws=rewards)
