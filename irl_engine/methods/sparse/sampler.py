"""The schedule by which the chains warm up, and then draw from the posterior.

They begin with a goal wherever the expert comes to rest, and with a forgiving likelihood that is
sharpened by degrees. Meanwhile a chain that lags far behind is restarted from a better one.
The constants were set on the tuning worlds of ``benchmarks/painted_worlds.py``.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from irl_engine.core.mdp import MDP, PolicySolver
from irl_engine.core.planning import value_iteration
from irl_engine.methods.sparse import amounts
from irl_engine.methods.sparse.chains import Chains
from irl_engine.methods.sparse.likelihood import Choices
from irl_engine.methods.sparse.painting import Painting
from irl_engine.methods.sparse.prior import Prior
from irl_engine.methods.sparse.shapes import Shape
from irl_engine.support.arrays import Floats

CHAINS = 8
_STEPS = 6000
_STEPS_PER_ROUND = 90
_PLANS_PER_ROUND = 3
_WARM_UP = 0.5
_FIRST_POWER = 0.3
_LAG = 8.0
_SURPRISE_PER_PATCH = 3.0
_CULLS = 10
_FIRST_GOALS = 4
_LARGE, _FEWEST_STEPS = 1000, 0.5


@dataclass(frozen=True)
class Noise:
    """Bounds on ε, the temperature and the blur. The lower ones fall as the chains warm up."""

    first: tuple[float, float, float]
    least: tuple[float, float, float]
    most: tuple[float, float, float]

    def bounds(self, heat: float) -> tuple[Floats, Floats]:
        least = np.power(self.first, heat) * np.power(self.least, 1 - heat)
        return least[:, None], np.array(self.most)[:, None]


UNKNOWN = Noise((1e-3, 1e-7, 0.003), (1e-3, 1e-7, 0.003), (0.9, 3, 3))
OPTIMAL = Noise((0.02, 1e-14, 0.15), (1e-4, 1e-14, 0.01), (0.9, 1e-12, 3))
"""Even an optimal expert is allowed some noise, which stands for what the paintings miss."""


class Round(NamedTuple):
    """The chains, after one more round of steps."""

    chains: Chains
    done: float
    """The share of all the rounds."""
    warm: bool
    """Their paintings are now draws from the posterior."""


def rounds(
    mdp: MDP, prior: Prior, counts: Floats, optimal: bool, seed: int, steps: int | None = None
) -> Iterator[Round]:
    """Run ``CHAINS`` chains on the decisions in ``counts`` (S×A), for ``steps`` steps each.

    ``optimal`` says that they are an optimal expert's, in every state.
    """
    noise = OPTIMAL if optimal else UNKNOWN
    first = _first_painting(mdp, prior, counts)
    policy = counts.argmax(axis=1) if optimal else value_iteration(mdp, first.reward()).policy
    start = np.tile([[0.1], [0.001], [0.1]], CHAINS).clip(*noise.bounds(1))
    chains = Chains(mdp, Choices(mdp, counts), first, policy, start, seed)
    yield Round(chains, 0, False)
    total = (steps or _steps(mdp.n_states)) // _STEPS_PER_ROUND
    warm_up = int(_WARM_UP * total)
    for done in range(1, total + 1):
        heat = max(1 - done / warm_up, 0)
        chains.power = 1 if optimal else _FIRST_POWER**heat
        chains.infer_noise(*noise.bounds(heat))
        chains.rescale(*noise.bounds(heat))
        chains.attend()
        for _ in range(_PLANS_PER_ROUND):
            walk = chains.walk if optimal else chains.walk_and_plan
            walk(_STEPS_PER_ROUND // _PLANS_PER_ROUND)
        if done <= warm_up and done % max(warm_up // _CULLS, 1) == 0:
            _restart_laggard(chains, done)
        yield Round(chains, done / total, done > warm_up)


def _steps(n_states: int) -> int:
    return min(900 + 50 * n_states, int(_STEPS * min(max(_LARGE / n_states, _FEWEST_STEPS), 1)))


def _restart_laggard(chains: Chains, turn: int) -> None:
    patches = np.array([len(painting.patches) for painting in chains.paintings])
    merits = chains.fits - _SURPRISE_PER_PATCH * patches
    if np.ptp(merits) > _LAG:
        ranking = np.argsort(-merits)
        chains.replace(ranking[-1], ranking[turn % (len(ranking) // 2)])


def _first_painting(mdp: MDP, prior: Prior, counts: Floats) -> Painting:
    """Goals at the peaks of the expert's visits, and pits in the terminals that it shuns."""
    seen, policy = counts.any(axis=1), mdp.policy(counts)
    visits = PolicySolver(mdp.bellman_matrix(policy)).visits(seen.astype(float))
    beside = mdp.predecessors + mdp.predecessors.T
    highest = (((beside @ beside) > 0) * visits).max(axis=1).toarray()
    rests = np.flatnonzero(seen & (visits >= highest) & (visits * (1 - mdp.gamma) > 1))
    rests = rests[np.argsort(-visits[rests])][: _FIRST_GOALS * (not mdp.terminal.any())]
    goals = [prior.patch(Shape((prior.sites[state],)), amounts.GOAL.typical) for state in rests]

    sought = (policy - mdp.policy(np.zeros_like(counts))).T.ravel() @ mdp.stacked
    levels = [
        level.law.typical * (1 if sought[level.states].sum() > 0 else -1)
        if level.law is amounts.TERMINAL
        else level.law.typical / 4
        for level in prior.levels
    ]
    return Painting(prior, [goal for goal in goals if goal], levels)
