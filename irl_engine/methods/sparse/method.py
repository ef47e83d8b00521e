"""The most plausible reward for a world that a person painted.

The prior says that a reward is a few patches, cells or rectangles, of comparable value. The
likelihood is 1 where the expert is optimal and 0 elsewhere. The answer is the posterior mean:
the rewards that explain the expert form a cone, so their mean explains it too, and lies in the
middle of what is possible where a linear program picks a corner.

``search`` finds the sets of patches that matter, ``posterior`` averages over them
and their amplitudes, and ``repair`` mends whatever they leave unexplained.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from irl_engine.core.margins import Margins, action_mask
from irl_engine.core.mdp import MDP
from irl_engine.experts.evidence import Evidence
from irl_engine.methods.base import (
    NEVER_STRICT,
    NOTHING_TO_RECOVER,
    Ability,
    Fit,
    Method,
    without_noise,
)
from irl_engine.methods.sparse.conditions import Conditions
from irl_engine.methods.sparse.posterior import posterior
from irl_engine.methods.sparse.repair import repaired
from irl_engine.methods.sparse.search import Painting, Search
from irl_engine.support.arrays import Floats
from irl_engine.support.errors import InputError
from irl_engine.support.memo import Memo
from irl_engine.support.progress import Progress, Step, silent

MAX_STATES = 100 * 100
_PAINTINGS_AVERAGED = 24
_SOME_TIES = "In some cells the expert's action is only as good as another, not strictly best."


@dataclass(frozen=True)
class Sparse(Method):
    name = "sparse"
    title = "Sparse Bayesian"
    summary = "The average of the simple paintings, a few spots and patches, that fit the expert."
    abilities = Ability.UNCERTAINTY | Ability.RANDOM

    def obstacle(self, n_states: int, exact: bool) -> InputError | None:
        if not exact:
            return InputError(
                f"{self.title} needs an optimal expert seen in every cell, and known dynamics: "
                "use Algorithm 1 or Max causal entropy."
            )
        return self.size_obstacle(n_states, MAX_STATES)

    def recover(self, evidence: Evidence, memo: Memo, progress: Progress) -> Fit:
        return sparse_irl(evidence.mdp, evidence.choices, seed=evidence.seed, progress=progress)


def sparse_irl(mdp: MDP, expert: ArrayLike, *, seed: int = 0, progress: Progress = silent) -> Fit:
    """Recover a reward from one action per state or an S×A mask of all optimal actions."""
    chosen = action_mask(mdp, expert)
    seen = chosen.any(axis=1) | mdp.terminal
    if obstacle := Sparse().obstacle(mdp.n_states, bool(seen.all())):
        raise obstacle
    margins = Margins.of(mdp, chosen)
    if not margins.rival_states.size:
        return _nothing(mdp, NOTHING_TO_RECOVER)
    if mdp.gamma == 0:
        return _nothing(mdp, NEVER_STRICT)
    conditions, rng = Conditions(mdp, margins), np.random.default_rng(seed)
    paintings = _search(conditions, rng, progress)
    mean, deviation = posterior(
        conditions, paintings, rng, lambda done: progress(Step("Averaging", done))
    )
    mean = without_noise(mean)
    reward, ties_left = repaired(mean, margins, progress)
    if ties_left == len(margins.rival_states):
        return _nothing(mdp, NEVER_STRICT)
    # No sample vouches for a repair, so all of it counts as doubt.
    uncertainty = np.hypot(deviation, reward - mean) / np.abs(reward).max()
    return Fit(
        _unit(reward),
        message=_SOME_TIES if ties_left else "",
        uncertainty=np.minimum(uncertainty, 1),
    )


def _search(conditions: Conditions, rng: np.random.Generator, progress: Progress) -> list[Painting]:
    search = Search(conditions, rng, lambda done: progress(Step("Searching", done)))
    for painting in search.improvements():
        sketch = painting.amplitudes @ conditions.lattice.rewards(painting.patches)
        if sketch.any():
            progress(Step("Searching", search.done, preview=Fit(_unit(sketch))))
    return search.cheapest(_PAINTINGS_AVERAGED)


def _unit(reward: Floats) -> Floats:
    return reward / np.abs(reward).max()


def _nothing(mdp: MDP, message: str) -> Fit:
    return Fit(np.zeros(mdp.n_states), message=message, uncertainty=np.zeros(mdp.n_states))
