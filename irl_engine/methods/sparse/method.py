"""The posterior over rewards, for a world that a person painted.

``prior`` says what people paint, and ``likelihood`` how an expert of unknown noise acts.
``sampler`` runs Markov ``chains`` over paintings from their ``beginnings``, and ``posterior`` sums
up their draws. For an optimal expert, ``repair`` then mends whatever the mean leaves unexplained.
"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from irl_engine.core.margins import Margins, check_allowed
from irl_engine.core.mdp import MDP
from irl_engine.experts.evidence import Evidence
from irl_engine.experts.trajectories import Trajectories, action_weights, check_trajectories
from irl_engine.methods.base import NEVER_STRICT, NOTHING_TO_RECOVER, Ability, Fit, Method
from irl_engine.methods.features import checked_features
from irl_engine.methods.learning import chosen_form, learn_setting
from irl_engine.methods.maxent.method import maxent_irl
from irl_engine.methods.sparse.beginnings import first_paintings, levelled, shunned_terminals
from irl_engine.methods.sparse.chains import Chains
from irl_engine.methods.sparse.posterior import Draws, moved
from irl_engine.methods.sparse.prior import Prior
from irl_engine.methods.sparse.repair import repaired
from irl_engine.methods.sparse.sampler import rounds, steps_for
from irl_engine.support.arrays import Floats
from irl_engine.support.errors import InputError
from irl_engine.support.memo import Memo
from irl_engine.support.progress import Progress, Step, silent

MAX_STATES = 100 * 100
_DECLARED = 3.0
"""An action that is declared best, and not merely seen, counts as this many decisions."""
_MOST_PER_STATE = 8.0
"""More decisions in one state count as this many: they teach little, and would trap the chains."""
_SOME_TIES = "In some cells the expert's action is only as good as another, not strictly best."


@dataclass(frozen=True)
class Sparse(Method):
    name = "sparse"
    title = "Sparse Bayesian"
    summary = "The average of the paintings, a few spots, strokes and patches, that fit the expert."
    abilities = Ability.UNCERTAINTY | Ability.RANDOM

    learn: str = learn_setting("cells", "terrain")

    def obstacle(self, n_states: int, exact: bool) -> InputError | None:
        return self.size_obstacle(n_states, MAX_STATES)

    def account(self, evidence: Evidence, fit: Fit) -> dict[str, str]:
        told = super().account(evidence, fit) | {
            "The model": "A reward is a few spots, brush strokes and rectangles. How many there "
            "are, how large they are and how noisy the expert is are all inferred with them."
        }
        if fit.draws is not None:
            told["The fit"] = (
                "Patches were added, erased and reshaped at random, and each change was kept by "
                f"how well it explains the expert. The reward is the mean of {len(fit.draws):,} "
                "paintings drawn in that way, and its uncertainty is how much they differ."
            )
        return told

    def recover(self, evidence: Evidence, memo: Memo, progress: Progress) -> Fit:
        seen = evidence.features
        if chosen_form(self.learn, seen) == "cells" or seen is None:
            return _fit(evidence, None, (), progress)
        return _fit(evidence, seen.indicators(), seen.names, progress)


def sparse_irl(
    mdp: MDP,
    expert: Trajectories | ArrayLike,
    features: Any = None,
    *,
    seed: int = 0,
    progress: Progress = silent,
) -> Fit:
    """The posterior's mean ``reward``, its ``uncertainty`` and n×S ``draws``, on one scale.

    ``expert`` is trajectories, one action per state, an S×A mask, or S×A counts of decisions.
    Actions or a mask that cover every state are taken to be optimal; otherwise noise is inferred.
    ``features`` (S×d) marks terrains with 0 and 1. Each gets one of ``fit.weights``, and one of
    ``fit.function.deviations``, which is infinite if the behaviour says nothing about it.
    The chains follow ``seed``.
    """
    if obstacle := Sparse().obstacle(mdp.n_states, False):
        raise obstacle
    if isinstance(expert, Trajectories):
        check_trajectories(mdp, expert)
        counts, declared = expert.decisions(mdp), False
    else:
        counts = action_weights(mdp, expert)
        check_allowed(mdp, counts > 0)
        everywhere = np.isin(counts, (0, 1)).all() and (counts.any(axis=1) | mdp.terminal).all()
        declared = np.ndim(expert) == 1 or np.asarray(expert).dtype == bool or bool(everywhere)
    exact = declared and bool((counts.any(axis=1) | mdp.terminal).all())
    terrain = None if features is None else sparse.csr_array(checked_features(mdp, features))
    start = np.full(mdp.n_states, 1 / mdp.n_states)
    evidence = Evidence(mdp, counts, start, exact, declared, seed=seed)
    return _fit(evidence, None if terrain is None else terrain.toarray(), (), progress)


def _fit(
    evidence: Evidence, terrain: Floats | None, names: tuple[str, ...], progress: Progress
) -> Fit:
    mdp, counts = evidence.mdp, _weighed(evidence) * ~evidence.mdp.terminal[:, None]
    if not _shows_preference(mdp, counts):
        return _nothing(mdp, NOTHING_TO_RECOVER)
    if mdp.gamma == 0:
        return _nothing(mdp, NEVER_STRICT)
    sketch = _sketch(evidence, terrain, progress)
    columns = np.zeros((mdp.n_states, 0)) if terrain is None else terrain
    prior = Prior(mdp, columns, shunned_terminals(mdp, counts))
    firsts = first_paintings(mdp, prior, counts, sketch, evidence.exact or terrain is not None)
    chains, draws = Chains(mdp, counts, evidence.exact, firsts, evidence.seed), Draws(names)
    for done, warm in rounds(chains, steps_for(mdp.n_states)):
        shown = draws if warm else Draws(names)
        shown.add(chains)
        stage = "Drawing paintings" if warm else "Searching"
        progress(Step(stage, done, preview=replace(shown.fit(), draws=None)))
    fit = draws.hedged(sketch)
    return _explaining(fit, evidence, progress) if evidence.exact else fit


def _sketch(evidence: Evidence, terrain: Floats | None, progress: Progress) -> Floats:
    """The reward under a Gaussian prior: quick, blurred, and never far wrong."""
    seen = evidence.choices if evidence.as_sets else evidence.counts

    def show(step: Step) -> None:
        preview = step.preview and Fit(levelled(evidence.mdp, step.preview.reward))
        progress(Step("Sketching", preview=preview))

    learn = "cells" if terrain is None else "terrain"
    fit = maxent_irl(evidence.mdp, seen, terrain, learn=learn, progress=show)
    return levelled(evidence.mdp, fit.reward)


def _weighed(evidence: Evidence) -> Floats:
    if evidence.as_sets:
        return np.where(evidence.choices, 1.0 if evidence.exact else _DECLARED, 0.0)
    totals = evidence.counts.sum(axis=1, keepdims=True)
    return evidence.counts / np.maximum(totals / _MOST_PER_STATE, 1)


def _shows_preference(mdp: MDP, counts: Floats) -> bool:
    """Somewhere, an action was seen more often than another that has a different effect."""
    favourites = (counts == counts.max(axis=1, keepdims=True)) & (counts > 0)
    return bool(Margins.of(mdp, favourites).rival_states.size)


def _explaining(fit: Fit, evidence: Evidence, progress: Progress) -> Fit:
    """The fit, changed by as little as makes the expert's actions strictly best."""
    margins = Margins.of(evidence.mdp, evidence.choices)
    reward, ties_left = repaired(fit.reward, margins, progress)
    if ties_left == len(margins.rival_states):
        return _nothing(evidence.mdp, NEVER_STRICT)
    return replace(moved(fit, reward), message=_SOME_TIES if ties_left else fit.message)


def _nothing(mdp: MDP, message: str) -> Fit:
    return Fit(np.zeros(mdp.n_states), message=message, uncertainty=np.ones(mdp.n_states))
