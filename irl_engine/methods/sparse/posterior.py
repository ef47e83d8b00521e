"""What the chains' draws say: a mean reward, its doubt, and the same for each terrain."""

from dataclasses import replace

import numpy as np

from irl_engine.methods.base import Fit
from irl_engine.methods.models import Weights
from irl_engine.methods.sparse.chains import Chains
from irl_engine.support.arrays import Floats

_FEW_CHAINS = 1.3
"""Widens each deviation, as Student's t does for a prediction from eight independent draws."""
_FLAT = 0.3
"""A draw that is flatter than this share of the usual one is not magnified any further."""
_INDIFFERENT = 0.7
"""The behaviour says nothing of a terrain if it would accept this share of the prior's weights."""
_CROWDED, _HOPELESS, _MOST_SKETCH = 0.06, 0.16, 0.8
"""Patches per state seen. Painted tuning worlds stay near the first, and noise needs the second."""
_FEW_STATES = 100
"""Fewer count as this many, since the prior alone expects several patches."""
UNLIKE_A_PAINTING = "This behaviour needs very many patches, so the reward is a rough guess."


class Draws:
    """Collects the chains' paintings. ``terrains`` are the names that the weights will carry."""

    def __init__(self, terrains: tuple[str, ...] = ()) -> None:
        self._terrains = terrains
        self._rewards: list[Floats] = []
        self._weights: list[list[float]] = []
        self._indifference: list[list[float]] = []
        self._crowding: list[float] = []

    def add(self, chains: Chains) -> None:
        paintings, count = chains.paintings, chains.paintings[0].prior.n_terrains
        # Where no episode ends, a constant changes nothing, so it must not count as doubt.
        usual = np.median(chains.rewards[:, chains.choices.states], axis=1, keepdims=True)
        self._rewards += list(chains.rewards - usual * (paintings[0].prior.endless and not count))
        self._weights += [painting.levels[:count] for painting in paintings]
        self._indifference.append([chains.indifference(level) for level in range(count)])
        seen = max(len(chains.choices.states), _FEW_STATES)
        self._crowding += [len(each.patches) / seen for each in paintings]

    def fit(self) -> Fit:
        """Scaled so that the mean's largest size is 1."""
        rewards, weights = np.array(self._rewards), np.array(self._weights)
        # Behaviour says nothing of the scale either.
        sizes = rewards.std(axis=1, keepdims=True)
        sizes = np.maximum(sizes, _FLAT * np.median(sizes) + 1e-6)
        sizes *= np.abs((rewards / sizes).mean(axis=0)).max() or 1
        rewards, weights = rewards / sizes, weights / sizes
        function = None
        if weights.size:
            unknown = np.mean(self._indifference, axis=0) > _INDIFFERENT
            deviations = np.where(unknown, np.inf, _FEW_CHAINS * weights.std(axis=0))
            function = Weights(weights.mean(axis=0), deviations, terrains=self._terrains)
        mean, deviation = rewards.mean(axis=0), _FEW_CHAINS * rewards.std(axis=0)
        return Fit(mean, function=function, uncertainty=deviation, draws=rewards)

    def hedged(self, sketch: Floats) -> Fit:
        """The fit, leaning on ``sketch`` as far as the patches are too many to be believed."""
        fit, patches = self.fit(), np.mean(self._crowding)
        share = min((patches - _CROWDED) / (_HOPELESS - _CROWDED), _MOST_SKETCH)
        if share <= 0 or fit.function or not np.ptp(sketch):
            return fit
        blend = (1 - share) * fit.reward + share * sketch * fit.reward.std() / sketch.std()
        return replace(moved(fit, blend), message=UNLIKE_A_PAINTING * bool(share > 0.5))


def moved(fit: Fit, reward: Floats) -> Fit:
    """With another reward. No draw vouches for the change, so all of it counts as doubt."""
    assert fit.uncertainty is not None
    return replace(fit, reward=reward, uncertainty=np.hypot(fit.uncertainty, reward - fit.reward))
