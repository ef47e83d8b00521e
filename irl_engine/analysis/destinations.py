"""Where behaviour ends up. Unlike discounted visits, this does not fade with distance."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from irl_engine.core.mdp import MDP, PolicySolver
from irl_engine.experiments.outcome import Outcome
from irl_engine.support.arrays import Bools, Floats
from irl_engine.support.memo import Memo
from irl_engine.support.progress import Progress, silent

_PATIENCE = 1 - 1e-9
"""A discount that outlasts a random walk over the largest grid, and keeps I − γP invertible."""


class Destinations(NamedTuple):
    """For each state, the share of episodes that end there."""

    expert: Floats
    recovered: Floats


def destinations(
    outcome: Outcome, memo: Memo | None = None, progress: Progress = silent
) -> Destinations:
    """Where the expert and the recovered policy of ``outcome`` end up, from the start cells.

    A demonstration ends at its last cell. ``memo`` and ``progress`` are those of any worker's job.
    """
    mdp, evidence = outcome.mdp, outcome.evidence
    if (episodes := evidence.trajectories) is None:
        expert = ending_chances(mdp, evidence.counts, evidence.start)
    else:
        last = episodes.states[episodes.lengths.cumsum() - 1]
        expert = np.bincount(last, minlength=mdp.n_states) / max(len(last), 1)
    best = outcome.recovered_plan.optimal_actions
    return Destinations(expert, ending_chances(mdp, best, evidence.start))


def ending_chances(mdp: MDP, choices: Bools | Floats, start: Floats) -> Floats:
    """S: the chance that an episode from ``start`` (S) ends in each state.

    Actions are drawn in proportion to ``choices`` (S×A). An episode that never ends is spread over
    the states as its time is in the long run.
    """
    policy = mdp.policy(choices)
    matrix = sparse.eye_array(mdp.n_states, format="csr") - _PATIENCE * mdp.under(policy)
    # A row's sum is the chance of going no further from that state.
    return PolicySolver(matrix).visits(start) * matrix.sum(axis=1)
