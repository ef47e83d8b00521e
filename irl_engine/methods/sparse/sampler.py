"""The schedule by which the chains warm up, and then draw from the posterior.

They begin with a forgiving likelihood, which is sharpened by degrees. Meanwhile a chain that lags
far behind is restarted from a better one. After that nothing is adjusted, and draws are kept.
The constants were set on the tuning worlds of ``benchmarks/painted_worlds.py``.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from irl_engine.methods.sparse.chains import Chains
from irl_engine.support.arrays import Floats

_MOST_STEPS = 6000
_STEPS_PER_RUN, _RUNS_PER_ROUND = 45, 2
_WARM_UP = 0.5
_FIRST_POWER = 0.1
_RESTARTS, _LAG = 16, 8.0
_SURPRISE_PER_PATCH = 4.0
"""A chain lags by its log-likelihood, less this much for each of its patches."""

LEAST_NOISE, MOST_NOISE = np.array([[1e-3], [1e-11], [0.01]]), np.array([[0.9], [3], [3]])
"""The bounds of the log-uniform prior on ε, the temperature and the blur."""
_FIRST_NOISE = np.array([[0.1], [0.001], [0.1]])
_FIRST_SOFTNESS, _LAST_SOFTNESS = np.array([[[1e-5], [1e-13], [0.1]], [[1e-5], [1e-13], [0.001]]])
"""What stands in for the noise of an optimal expert. Its temperature only hides rounding."""


class Round(NamedTuple):
    done: float
    """The share of all the rounds."""
    warm: bool
    """The chains' paintings are now draws from the posterior."""


def steps_for(n_states: int) -> int:
    """Per chain. A small world needs few, and a large one cannot afford many."""
    return min(900 + 50 * n_states, _MOST_STEPS, max(_MOST_STEPS * 1000 // n_states, 2000))


def rounds(chains: Chains, steps: int) -> Iterator[Round]:
    """Move each of the chains about ``steps`` times, and pause after every round."""
    optimal = chains.choices.optimal
    total = steps // (_STEPS_PER_RUN * _RUNS_PER_ROUND)
    warm_up = int(_WARM_UP * total)
    chains.set_noise(_FIRST_NOISE)
    for done in range(1, total + 1):
        heat = max(1 - done / warm_up, 0)
        if optimal:
            chains.rescale(0, np.inf)
            chains.set_noise(_softness(heat))
        else:
            chains.power = _FIRST_POWER**heat
            chains.infer_noise(LEAST_NOISE, MOST_NOISE)
            chains.rescale(LEAST_NOISE[1, 0], MOST_NOISE[1, 0])
        chains.attend()
        for _ in range(_RUNS_PER_ROUND):
            (chains.walk if optimal else chains.walk_and_plan)(_STEPS_PER_RUN)
        if done <= warm_up and done % max(warm_up // _RESTARTS, 1) == 0:
            _restart_laggard(chains, done)
        yield Round(done / total, done > warm_up)


def _softness(heat: float) -> Floats:
    return _FIRST_SOFTNESS**heat * _LAST_SOFTNESS ** (1 - heat)


def _restart_laggard(chains: Chains, turn: int) -> None:
    patches = np.array([len(painting.patches) for painting in chains.paintings])
    merits = chains.fits - _SURPRISE_PER_PATCH * patches
    if np.ptp(merits) > _LAG:
        ranking = np.argsort(-merits)
        chains.restart(ranking[-1], ranking[turn % (len(ranking) // 2)])
