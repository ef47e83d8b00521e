"""Transitions estimated by counting, for when the dynamics are not known.

An action that was never tried gets no behaviour of its own: it copies the state's most tried
action, which makes it no rival and no better. Nothing is assumed to follow a state never left.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from irl_engine.core.mdp import MDP
from irl_engine.experts.trajectories import (
    ENDED,
    NO_ACTION,
    EstimatedMDP,
    Trajectories,
    check_ranges,
)
from irl_engine.support.arrays import Bools, Ints, Sparse
from irl_engine.support.errors import InputError


@dataclass(frozen=True, eq=False)
class Estimate:
    """Estimated dynamics."""

    mdp: MDP
    untried: Bools
    """S×A: the pairs for which there is no sample."""


def estimate_by_sampling(mdp: MDP, samples: int, seed: int = 0) -> Estimate:
    """Estimate ``mdp`` by trying every action ``samples`` times in every state, from ``seed``."""
    if samples < 1:
        raise InputError("samples must be at least 1")
    rng = np.random.default_rng(seed)
    counts = mdp.stacked.copy()
    lengths = np.diff(counts.indptr)
    rows = np.flatnonzero(lengths)
    left, mass = np.full(len(lengths), samples), np.ones(len(lengths))
    # A multinomial draw is a chain of binomial ones, so the cost does not grow with ``samples``.
    for position in range(lengths.max()):
        rows = rows[lengths[rows] > position]
        entries = counts.indptr[rows] + position
        chance = mdp.stacked.data[entries]
        drawn = rng.binomial(left[rows], chance / np.maximum(mass[rows], chance))
        counts.data[entries] = drawn
        left[rows] -= drawn
        mass[rows] -= chance
    return _from_counts(mdp, counts, np.full(len(lengths), samples))


def estimate_from_trajectories(mdp: MDP, trajectories: Trajectories) -> Estimate:
    """Estimate the dynamics from the moves in ``trajectories`` whose action is known.

    ``mdp`` lends all but its transitions.
    """
    check_ranges(mdp, trajectories)
    states, actions, successors = trajectories.states, trajectories.actions, trajectories.successors
    rows = actions * mdp.n_states + states
    moves = (actions != NO_ACTION) & (successors != ENDED)
    counts = sparse.csr_array(
        (np.ones(moves.sum()), (rows[moves], successors[moves])), shape=mdp.stacked.shape
    )
    tries = np.bincount(rows[moves], minlength=counts.shape[0])
    endings = (trajectories.lengths.cumsum() - 1)[~trajectories.truncated]
    with_action = actions[endings] != NO_ACTION
    np.add.at(tries, rows[endings[with_action]], 1)
    tries.reshape(mdp.n_actions, -1)[:, states[endings[~with_action]]] += 1
    return _from_counts(mdp, counts, tries)


def _from_counts(mdp: MDP, counts: Sparse, tries: Ints) -> Estimate:
    chances = sparse.csr_array(sparse.diags_array(1 / np.maximum(tries, 1)) @ counts)
    by_action = tries.reshape(mdp.n_actions, mdp.n_states)
    stand_ins = np.where(by_action > 0, np.arange(mdp.n_actions)[:, None], by_action.argmax(axis=0))
    matrices = [chances[actions * mdp.n_states + np.arange(mdp.n_states)] for actions in stand_ins]
    estimated = EstimatedMDP(matrices, mdp.gamma, mdp.coordinates, mdp.allowed)
    return Estimate(estimated, (by_action == 0).T & mdp.allowed)
