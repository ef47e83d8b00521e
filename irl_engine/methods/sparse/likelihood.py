"""How likely the expert's choices are, for several rewards at once.

With chance ε the expert acts at random. Otherwise it draws an action in proportion to exp(Q / T):

    T(s) = temperature + blur · (max Q(s, ·) − min Q(s, ·)).

That covers an optimal expert (all three near 0), an ε-random one and a Boltzmann one. The blur
makes choices as telling far from a goal, where the Q differ little, as they are beside it.

Where the expert is known to be optimal, the true likelihood is 0 or 1, on which no chain could
move. It is softened, with 1 / (1 + x) in place of exp(−x) for an action that loses by x · T. That
long tail still tells a narrow miss from a wide one when T is small enough to judge near ties.
"""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from irl_engine.core.mdp import MDP
from irl_engine.support.arrays import Floats

EPSILON, TEMPERATURE, BLUR = range(3)
"""The rows of a 3×K array of noise."""
Singles = NDArray[np.float32]
_LEAST_EXPONENT = -30.0
"""Far below any ε, and it keeps single precision away from its slow, tiny numbers."""


class Choices:
    """The decisions in ``counts`` (S×A), which are made in n ``states``.

    ``taken`` numbers the seen pairs in an A×n array. ``counts``, ``owners`` (their places in
    ``states``) and ``at_random`` (their chances in a lapse) have an entry for each.
    """

    def __init__(self, mdp: MDP, counts: Floats, optimal: bool) -> None:
        self.optimal = optimal
        self.states = np.flatnonzero(counts.any(axis=1) & ~mdp.terminal)
        seen, allowed = counts[self.states].T, mdp.allowed[self.states].T
        self._shape = seen.shape
        # Differences from one action keep their digits in single precision, where the Q would not.
        usual = mdp.rows(self.states, seen.argmax(axis=0))
        by_action = [matrix[self.states] - usual for matrix in mdp.transitions]
        self._gaps = mdp.gamma * sparse.vstack(by_action, format="csr")
        self.taken = np.flatnonzero(seen)
        self.counts = seen.ravel()[self.taken]
        self.owners = self.taken % len(self.states)
        self.allowed = None if allowed.all() else allowed[..., None]
        self.at_random = 1 / allowed.sum(axis=0)[self.owners, None]

    def advantages(self, values: Floats) -> Singles:
        """A×n×K, for K×S ``values``: each action's Q less that of the state's usual action."""
        return (self._gaps @ values.T).astype(np.float32).reshape(*self._shape, -1)


class Likelihood:
    """The likelihood of ``choices`` for K rewards, each with its own column of ``noise`` (3×K)."""

    def __init__(self, choices: Choices, noise: Floats) -> None:
        self._choices, self.noise = choices, noise
        # Numpy is slow to broadcast along a short last axis, so these are spelt out.
        every_state = np.ones((len(choices.states), 1), np.float32)
        epsilon, temperature, blur = noise.astype(np.float32)
        self._temperature, self._blur = every_state * temperature, every_state * blur
        self._lapse = (choices.at_random * epsilon).astype(np.float32)
        self._care = np.ones_like(self._lapse) - epsilon

    def __call__(self, advantages: Singles) -> Floats:
        """K log-likelihoods."""
        return self._choices.counts @ self._log_chances(advantages)

    def surprises(self, advantages: Singles) -> Floats:
        """n×K: by how many nats each state's decisions are less likely than a toss-up."""
        surprises = np.zeros(advantages.shape[1:])
        np.add.at(surprises, self._choices.owners, (-1 - self._log_chances(advantages)).clip(0))
        return surprises

    def _log_chances(self, advantages: Singles) -> Singles:
        best = advantages.max(axis=0)
        weights = advantages - best
        spread = best - advantages.min(axis=0)
        weights /= self._temperature + self._blur * spread
        if self._choices.optimal:
            weights = 1 / (1 - weights)
        else:
            np.exp(np.maximum(weights, _LEAST_EXPONENT, out=weights), out=weights)
        if self._choices.allowed is not None:
            weights *= self._choices.allowed
        weights /= weights.sum(axis=0)
        chances = weights.reshape(-1, weights.shape[-1]).take(self._choices.taken, axis=0)
        return np.log(self._care * chances + self._lapse)
