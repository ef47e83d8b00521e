"""By how much the expert's action beats each rival: (P_π(s) − P_a(s)) V, linear in V."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from irl_engine.core.mdp import MDP, PolicySolver
from irl_engine.support.arrays import Bools, Floats, Ints, Sparse
from irl_engine.support.errors import InputError

_SAME_PROBABILITY = 1e-12


def action_mask(mdp: MDP, expert: ArrayLike) -> Bools:
    """An expert as an S×A mask. An empty row, or the action −1, means "not seen here"."""
    mask = _as_mask(mdp, expert)
    check_allowed(mdp, mask)
    return mask


def check_allowed(mdp: MDP, taken: Bools) -> None:
    if (forbidden := np.argwhere(taken & ~mdp.allowed)).size:
        state, action = forbidden[0]
        raise InputError(
            f"the expert takes action {action} in state {state}, where it is forbidden"
        )


def action_margins(mdp: MDP, expert: ArrayLike, reward: ArrayLike) -> Floats:
    """S×A: by how much the expert's action beats each other, if it goes on as it does.

    ``expert`` is one action per state or an S×A mask, and ``reward`` is S or S×A. The expert is
    optimal exactly when no margin is negative. A forbidden action's margin is infinite.
    """
    policy, given = mdp.policy(action_mask(mdp, expert)), mdp.checked_reward(reward)
    rewards = given.reshape(mdp.n_states, -1)
    values = PolicySolver(mdp.bellman_matrix(policy)).values((policy * rewards).sum(axis=1))
    q_values = rewards + mdp.gamma * mdp.expected(values).T
    return np.where(mdp.allowed, values[:, None] - q_values, np.inf)


def _as_mask(mdp: MDP, expert: ArrayLike) -> Bools:
    given = np.asarray(expert)
    if given.shape == (mdp.n_states, mdp.n_actions):
        if not np.isin(given, (0, 1)).all():
            raise InputError("an S×A expert must be a mask: only true and false, or 0 and 1")
        return given.astype(bool)
    if given.shape != (mdp.n_states,):
        raise InputError(
            f"the expert must be {mdp.n_states} actions or a {mdp.n_states}×{mdp.n_actions} mask, "
            f"not shape {given.shape}"
        )
    if (bad := np.flatnonzero(~np.isin(given, np.arange(-1, mdp.n_actions)))).size:
        raise InputError(
            f"the expert's action in state {bad[0]} is {given[bad[0]]}, "
            f"but actions are 0 to {mdp.n_actions - 1}"
        )
    return given[:, None] == np.arange(mdp.n_actions)


@dataclass(frozen=True, eq=False)
class Margins:
    """The expert's choices as linear conditions on its values V, for a reward on states."""

    bellman: Sparse
    """I − γP_π, so that R = bellman · V."""
    rivals: Sparse
    """One row per rival action, in order of state. rivals · V are the margins."""
    rival_states: Ints
    rival_actions: Ints
    ties: Sparse
    """One row per further action of the expert. ties · V must be 0."""
    tie_states: Ints
    tie_actions: Ints

    @classmethod
    def of(cls, mdp: MDP, expert: ArrayLike) -> "Margins":
        """Where the expert was not seen, it is taken to act at random."""
        chosen = action_mask(mdp, expert)
        seen = np.any(chosen, axis=1)
        lead = chosen.argmax(axis=1)
        others = np.arange(mdp.n_actions) != lead[:, None]
        states, actions = np.nonzero(others & seen[:, None] & mdp.allowed)
        gaps = mdp.rows(states, lead[states]) - mdp.rows(states, actions)
        gaps.data[np.abs(gaps.data) < _SAME_PROBABILITY] = 0
        gaps.eliminate_zeros()
        distinct = np.diff(gaps.indptr) > 0
        tied = distinct & chosen[states, actions]
        rival = distinct & ~tied & ~_copies_a_tie(gaps, states, tied, mdp.n_actions)
        policy = lead if seen.all() else mdp.policy(~others & seen[:, None])
        return cls(
            mdp.bellman_matrix(policy),
            *(gaps[rival], states[rival], actions[rival]),
            *(gaps[tied], states[tied], actions[tied]),
        )

    @cached_property
    def solver(self) -> PolicySolver:
        """Turns rewards into the expert's values."""
        return PolicySolver(self.bellman)

    @property
    def n_states(self) -> int:
        return self.bellman.shape[0]

    @cached_property
    def first_rivals(self) -> Ints:
        """The row at which each state's rivals begin."""
        return np.flatnonzero(np.diff(self.rival_states, prepend=-1))

    @cached_property
    def states(self) -> Ints:
        """The states that have rivals."""
        return self.rival_states[self.first_rivals]

    @cached_property
    def groups(self) -> Ints:
        """For each rival, its state's place in ``states``."""
        return self.states.searchsorted(self.rival_states)

    def by_state(self, reduction: np.ufunc, by_rival: Floats) -> Floats:
        """One number for each of ``states``, such as the minimum over its rivals."""
        return reduction.reduceat(by_rival, self.first_rivals)

    def least(self, values: Floats) -> Floats:
        """The smallest margin in each of ``states``."""
        return self.by_state(np.minimum, self.rivals @ values)

    def arrivals(self, start: Floats) -> Floats:
        """Per state: the discounted weight of the expert's episodes that end or settle there."""
        # A row of I − γP_π sums to 1 − γ, but to 1 in a terminal, which is visited only once.
        return self.solver.visits(start) * self.bellman.sum(axis=1)

    def violation(self, reward: Floats) -> float:
        """By how much the worst margin is negative, or the worst tie is broken."""
        values = self.solver.values(reward)
        return max(
            -(self.rivals @ values).min(initial=0), np.abs(self.ties @ values).max(initial=0)
        )


def _copies_a_tie(gaps: Sparse, states: Ints, tied: Bools, n_actions: int) -> Bools:
    """The rows equal to one of the same state's tied rows: such an action is no rival."""
    copies = np.zeros(len(states), dtype=bool)
    ties = np.flatnonzero(tied)
    for offset in range(2 - n_actions, n_actions - 1) if ties.size else ():
        others = np.clip(ties + offset, 0, len(states) - 1)
        pairs = (states[others] == states[ties]) & ~tied[others]
        distance = abs(gaps[others[pairs]] - gaps[ties[pairs]]).sum(axis=1)
        copies[others[pairs][distance < _SAME_PROBABILITY]] = True
    return copies
