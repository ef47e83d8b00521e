"""Max causal entropy's settings and its public function."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from irl_engine.core.mdp import MDP
from irl_engine.experts.evidence import Evidence, shows_preference
from irl_engine.experts.trajectories import Trajectories, action_weights, check_trajectories
from irl_engine.methods.base import NOTHING_TO_RECOVER, Fit, Method
from irl_engine.methods.features import checked_features
from irl_engine.methods.learning import chosen_form, learn_setting
from irl_engine.methods.maxent.fitting import Fitting
from irl_engine.methods.models import Network, Weights
from irl_engine.methods.walker import Walker
from irl_engine.support.arrays import Floats
from irl_engine.support.errors import InputError
from irl_engine.support.memo import Memo
from irl_engine.support.progress import Progress, silent
from irl_engine.support.settings import AUTOMATIC, setting

MAX_STATES = 70_000
_DECLARED = 20.0
"""An action that is declared best, and not merely seen, counts as this many decisions."""


@dataclass(frozen=True)
class MaxEnt(Method):
    name = "maxent"
    title = "Max causal entropy"
    summary = "The reward under which a soft-optimal agent would most likely act as observed."
    history_label = "Log-likelihood per decision"

    shrinkage: float | None = setting(
        None,
        "Shrinkage",
        "Pulls each cell's reward towards the usual one, as 1/σ²; automatic follows the data",
        high=1e6,
        applies=lambda self: self.learn != "network",
    )
    iterations: int = setting(
        200, "Iterations", "The most steps that the method takes", low=1, high=100_000, step=50
    )
    learn: str = learn_setting("cells", "terrain", "network")
    destinations: bool = setting(
        False,
        "Own destinations",
        "Every episode heads for the cell where it ends, and one map of costs is learnt for all",
    )

    @property
    def random(self) -> bool:
        return self.learn == "network"

    def obstacle(self, n_states: int, exact: bool) -> InputError | None:
        return self.size_obstacle(n_states, MAX_STATES)

    def account(self, evidence: Evidence, fit: Fit) -> dict[str, str]:
        at_random = np.mean(1 / evidence.mdp.allowed.sum(axis=1))
        likelihood = np.exp(fit.history[-1]) if fit.history else at_random
        return super().account(evidence, fit) | {
            "The model": "The agent takes each action with a chance in proportion to exp Q. It "
            "prefers good actions and is otherwise as random as it can be, so a mistake is "
            "unlikely but never a contradiction.",
            "The reward": _form_account(fit),
            "The fit": "The reward was moved to make the seen "
            "decisions likelier, while a Gaussian prior held it back. The agent now gives a "
            f"typical one the chance {likelihood:.0%}, where guessing gives {at_random:.0%}.",
        }

    def recover(self, evidence: Evidence, memo: Memo, progress: Progress) -> Fit:
        mdp, seen, form = (
            evidence.mdp,
            evidence.features,
            chosen_form(self.learn, evidence.features),
        )
        counts = np.where(evidence.choices, _DECLARED, 0.0) if evidence.as_sets else evidence.counts
        if not (fitting := self.fitting(mdp, counts, progress)):
            return _nothing(mdp)
        fitting = replace(fitting, evidence=evidence)
        if self.destinations:
            if not (seen and seen.steps and evidence.moves):
                raise InputError("own destinations need demonstrations on a grid")
            return fitting.to_destinations(evidence.moves, seen)
        if seen is None or form == "cells":
            return fitting.per_state()
        if form == "terrain":
            return fitting.per_terrain(seen.indicators(), seen.names)
        terminals = np.flatnonzero(seen.terminal)
        return fitting.by_network(seen.surroundings(), terminals, evidence.seed, seen.names)

    def uniform_walker(self, evidence: Evidence, progress: Progress) -> Walker:
        """The baseline for own destinations: the same model, with one cost everywhere."""
        assert evidence.moves is not None
        assert evidence.features is not None
        fitting = Fitting(evidence.mdp, evidence.counts, None, self.iterations, progress)
        walker = fitting.to_destinations(evidence.moves, evidence.features, uniform=True).walker
        assert walker is not None
        return walker

    def fitting(self, mdp: MDP, counts: Floats, progress: Progress) -> Fitting | None:
        """None if the counts show no preference."""
        counts = counts * ~mdp.terminal[:, None]
        if not shows_preference(mdp, counts):
            return None
        return Fitting(mdp, counts, self.shrinkage, self.iterations, progress)


def maxent_irl(
    mdp: MDP,
    expert: Trajectories | ArrayLike,
    features: Any = None,
    *,
    seed: int = 0,
    progress: Progress = silent,
    **settings: Any,
) -> Fit:
    """Maximum causal entropy IRL. ``settings`` are ``learn``, ``shrinkage`` and ``iterations``.

    ``expert`` is trajectories, one action per state, an S×A mask, or S×A counts of decisions.
    Without ``features`` (S×d), each state has its own reward. With them, the reward is their
    weighted sum. ``learn="terrain"`` adds goals and hazards to that, and ``learn="network"`` puts
    a network in its place, whose first weights are drawn from ``seed``.
    """
    if isinstance(expert, Trajectories):
        check_trajectories(mdp, expert)
        counts = expert.decisions(mdp)
    else:
        declared = np.ndim(expert) == 1 or np.asarray(expert).dtype == bool
        counts = action_weights(mdp, expert) * (_DECLARED if declared else 1)
    method = MaxEnt(**settings)
    if method.destinations:
        raise InputError("own destinations need a world: set them on an Experiment, and run it")
    if features is None and method.learn in ("terrain", "network"):
        raise InputError(f'learn="{method.learn}" needs S×d features')
    if not (fitting := method.fitting(mdp, counts, progress)):
        return _nothing(mdp)
    if features is None or method.learn == "cells":
        return fitting.per_state()
    inputs: Any = checked_features(mdp, features)
    if method.learn == AUTOMATIC:
        return fitting.weighted_sum(inputs)
    dense = inputs.toarray() if sparse.issparse(inputs) else inputs
    if method.learn == "terrain":
        return fitting.per_terrain(dense)
    return fitting.by_network(dense, np.zeros(0, np.intp), seed)


def _form_account(fit: Fit) -> str:
    if fit.walker and fit.walker.has_destinations:
        return (
            "It is a smooth map of what a step costs. Each walker takes a softly shortest path "
            "over it, to the cell where its episode ends."
        )
    if isinstance(fit.function, Network):
        return (
            f"It is the mean of {len(fit.function.layers[0])} small networks. Each sees "
            f"{fit.function.n_inputs} numbers about a cell: its terrain, the distance to each "
            "terrain, and how much of each lies nearby. Terminals have a reward of their own too."
        )
    if isinstance(fit.function, Weights):
        return (
            f"Each of the {fit.function.n_inputs} terrains has one weight, and all cells share a "
            "step reward. Terminals have a reward of their own, and another cell gets one only if "
            "that makes the decisions far likelier."
        )
    return f"Each of the {len(fit.reward):,} cells has its own, around a shared step reward."


def _nothing(mdp: MDP) -> Fit:
    return Fit(np.zeros(mdp.n_states), None, NOTHING_TO_RECOVER)
