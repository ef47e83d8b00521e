"""Deep maximum entropy IRL (Wulfmeier, Ondrúška and Posner, 2015): a network gives the reward.

The likelihood's gradient by the reward is passed back through the layers, and L-BFGS follows it.
Features enter by rank, which spreads out the short distances that matter and tames the long ones.
A penalty on each feature's weights as a group switches off those that explain nothing.
"""

from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from irl_engine.core.mdp import MDP
from irl_engine.methods.maxent.likelihood import Likelihood
from irl_engine.methods.maxent.per_state import TERMINAL_DEVIATION
from irl_engine.methods.models import Network, activations
from irl_engine.support.arrays import Floats, Ints
from irl_engine.support.progress import Progress

# Chosen on the tuning seeds of Objectworld and Binaryworld, for the least loss on a new world.
MEMBERS = 4
_UNITS = (24, 16)
_DECAYS = (0.1, 0.3, 0.03)
"""The precision of the Gaussian prior on each layer's weights."""
_GROUP_PENALTY = 4.0
_KNOTS = 33
_OUTPUT_SCALE, _TERMINAL_SCALE = 3.0, 10.0
"""The optimiser works in these units, so that all its variables are of a like size."""


class Trained(NamedTuple):
    network: Network
    reward: Floats
    """The network's, plus what the free states have of their own."""
    log_likelihood: float


def train(
    mdp: MDP,
    counts: Floats,
    features: Floats,
    free: Ints,
    iterations: int,
    seed: int,
    report: Callable[[Trained], None],
    progress: Progress,
) -> Trained:
    """The mean of several networks. ``report`` is given the mean so far, after each."""
    untrained, members = _ranking(features), []
    inputs, likelihood = untrained.ranked(features), Likelihood(mdp, counts)
    for rng in np.random.default_rng(seed).spawn(MEMBERS):
        members.append(_Member(likelihood, inputs, free, progress).trained(iterations, rng))
        *layers, own = map(np.stack, zip(*members, strict=True))
        network = replace(untrained, layers=tuple(layers))
        reward = network(features)
        reward[free] += own.mean(axis=0)
        report(trained := Trained(network, reward, likelihood(reward, progress)[0]))
    return trained


def _ranking(features: Floats) -> Network:
    knots = np.quantile(features, np.linspace(0, 1, _KNOTS), axis=0, method="nearest").T
    ranks = np.zeros_like(knots)
    for column, own_knots, own_ranks in zip(np.sort(features.T), knots, ranks, strict=True):
        own_ranks += column.searchsorted(own_knots) + column.searchsorted(own_knots, "right")
        seen = np.interp(column, own_knots, own_ranks)
        own_ranks[:] = (own_ranks - seen.mean()) / (seen.std() or 1)
    return Network(knots, ranks, ())


class _Member:
    """One network. Its parameters are its layers, and then the rewards of the free states."""

    def __init__(
        self, likelihood: Likelihood, inputs: Floats, free: Ints, progress: Progress
    ) -> None:
        self._likelihood, self._inputs, self._free, self._progress = (
            likelihood,
            inputs,
            free,
            progress,
        )
        self._shapes = [(a + 1, b) for a, b in pairwise((inputs.shape[1], *_UNITS, 1))]

    def trained(self, iterations: int, rng: np.random.Generator) -> list[Floats]:
        from scipy.optimize import minimize  # Importing it up front would slow every start.

        first, second, last = (rng.normal(size=shape) for shape in self._shapes)
        first[:-1] /= np.sqrt(len(first) - 1)
        start = [first / 2, second / np.sqrt(len(second)), last / 100, np.zeros(len(self._free))]
        options = {"maxiter": iterations, "maxcor": 30}
        flat = np.concatenate(start, axis=None)
        return self._unpacked(
            minimize(self._loss, flat, jac=True, method="L-BFGS-B", options=options).x
        )

    def _unpacked(self, flat: Floats) -> list[Floats]:
        *pieces, own = np.split(flat, np.cumsum([a * b for a, b in self._shapes]))
        *hidden, last = map(np.reshape, pieces, self._shapes)
        return [*hidden, _OUTPUT_SCALE * last, _TERMINAL_SCALE * own]

    def _loss(self, flat: Floats) -> tuple[float, Floats]:
        *layers, own = self._unpacked(flat)
        *inputs, output = activations(layers, self._inputs)
        reward = output[:, 0]
        reward[self._free] += own
        log_likelihood, by_reward = self._likelihood(reward, self._progress)
        loss = own @ own / (2 * TERMINAL_DEVIATION**2) - log_likelihood
        gradients: list[Any] = [own / TERMINAL_DEVIATION**2 - by_reward[self._free]]
        by_sums = -by_reward[:, None]
        for layer, below, decay in zip(layers[::-1], inputs[::-1], _DECAYS[::-1], strict=True):
            weights = layer[:-1]
            loss += decay * np.sum(weights**2) / 2
            gradients.insert(0, np.vstack([below.T @ by_sums + decay * weights, by_sums.sum(0)]))
            by_sums = (by_sums @ weights.T) * (1 - below**2)
        # The small constant rounds off the corner at zero, which L-BFGS could not turn.
        sizes = np.sqrt(np.sum(layers[0][:-1] ** 2, axis=1, keepdims=True) + 0.01)
        gradients[0][:-1] += _GROUP_PENALTY * layers[0][:-1] / sizes
        gradients[-2] *= _OUTPUT_SCALE
        gradients[-1] *= _TERMINAL_SCALE
        return float(loss + _GROUP_PENALTY * sizes.sum()), np.concatenate(gradients, axis=None)
