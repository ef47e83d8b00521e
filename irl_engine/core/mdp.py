"""A Markov decision process without a reward, so that no inverse method can see the answer."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from scipy.sparse.linalg import splu

from irl_engine.support.arrays import Bools, Floats, Ints, Sparse, frozen, normalised_rows
from irl_engine.support.errors import InputError

ROW_SUM_TOLERANCE = 1e-6
"""A row this close to 1 is meant to be 1. Single-precision input misses by about 1e-7."""
_MAX_VALUE = 1e300


class MDP:
    """S states, A actions and a discount.

    ``transitions`` holds one S×S matrix per action, dense or sparse. A row may sum to less than
    1: the rest ends the episode, so a row of zeros is a way out. ``gamma`` is at least 0 and less
    than 1. ``coordinates`` (S×k) places the states, for the methods that use geometry.
    ``allowed`` (S×A) is false where an action is forbidden; its row and reward are then ignored.
    """

    def __init__(
        self,
        transitions: Iterable[Any],
        gamma: float,
        coordinates: ArrayLike | None = None,
        allowed: ArrayLike | None = None,
    ) -> None:
        if not 0 <= gamma < 1:
            raise InputError(f"gamma must be at least 0 and less than 1, not {gamma}")
        self.gamma = float(gamma)
        self.stacked: Sparse = _stack(transitions)
        """(A·S)×S: row a·S + s is P(· | s, a)."""
        self.n_states: int = self.stacked.shape[1]
        self.n_actions: int = self.stacked.shape[0] // self.n_states
        self.allowed: Bools = _checked_mask(allowed, (self.n_states, self.n_actions))
        """S×A."""
        if not self.allowed.all():
            rows = self._stand_ins().T * self.n_states + np.arange(self.n_states)
            self.stacked = self.stacked[rows.ravel()]
        self.ending: Floats = self._checked_ending().reshape(self.n_actions, self.n_states)
        """A×S: the chance that the episode ends after an action."""
        self.coordinates: Floats | None = None
        if coordinates is not None:
            points = np.asarray(coordinates, dtype=float)
            if points.ndim == 0 or len(points) != self.n_states or not np.isfinite(points).all():
                raise InputError(f"coordinates need one finite row per state ({self.n_states})")
            self.coordinates = frozen(points.reshape(self.n_states, -1), float)

    def __repr__(self) -> str:
        return f"MDP({self.n_states} states, {self.n_actions} actions, gamma={self.gamma})"

    @property
    def transitions(self) -> list[Sparse]:
        """One S×S matrix per action. A forbidden action has the row of an allowed one."""
        size = self.n_states
        return [self.stacked[a * size : (a + 1) * size] for a in range(self.n_actions)]

    @cached_property
    def terminal(self) -> Bools:
        """The states in which every action ends the episode."""
        return np.all(self.ending == 1, axis=0)

    @cached_property
    def predecessors(self) -> Sparse:
        """S×S: row s' holds each state's chance of moving to s' by a random action."""
        first, *others = self.transitions
        return sum(others, first).T.tocsr() / self.n_actions

    @cached_property
    def most_successors(self) -> int:
        """The largest number of states that one action can lead to."""
        return int(np.diff(self.stacked.indptr).max())

    def expected(self, values: Floats) -> Floats:
        """A×S: the mean of ``values`` over the next state."""
        return (self.stacked @ values).reshape(self.n_actions, self.n_states)

    def rows(self, states: Ints, actions: Ints) -> Sparse:
        """The transition row of each (state, action) pair."""
        return self.stacked[actions * self.n_states + states]

    def under(self, policy: Ints | Floats) -> Sparse:
        """P_π, for one action per state or S×A probabilities."""
        if policy.ndim == 1:
            return self.rows(np.arange(self.n_states), policy.astype(np.intp))
        states, actions = np.nonzero(policy)
        mixture = sparse.csr_array(
            (policy[states, actions], (states, actions * self.n_states + states)),
            shape=(self.n_states, self.stacked.shape[0]),
        )
        return mixture @ self.stacked

    def bellman_matrix(self, policy: Ints | Floats) -> Sparse:
        """I − γP_π, which turns the policy's values into rewards."""
        return sparse.eye_array(self.n_states, format="csr") - self.gamma * self.under(policy)

    def policy(self, weights: Floats | Bools) -> Floats:
        """S×A chances in proportion to ``weights``. A state without any acts at random."""
        usable = weights * self.allowed
        return normalised_rows(np.where(usable.any(axis=1, keepdims=True), usable, self.allowed))

    def checked_reward(self, reward: ArrayLike) -> Floats:
        """R(s) or R(s, a) as an array, or an error that says what is wrong with it."""
        values = np.asarray(reward, dtype=float)
        if values.shape == self.allowed.shape:
            values = np.take_along_axis(values, self._stand_ins(), axis=1)
        elif values.shape != (self.n_states,):
            raise InputError(
                f"the reward needs one number per state ({self.n_states}), or one per state and "
                f"action ({self.n_states}×{self.n_actions}), not shape {values.shape}"
            )
        if (bad := np.argwhere(~np.isfinite(values))).size:
            value = values[tuple(bad[0])]
            raise InputError(f"the reward of state {bad[0, 0]} is {value}, not finite")
        if (largest := np.abs(values).max()) > _MAX_VALUE * (1 - self.gamma):
            raise InputError(f"a reward of size {largest:g} is too large: values would overflow")
        return values

    def checked_start(self, start: ArrayLike) -> Floats:
        chances = np.asarray(start, dtype=float)
        sums_to_one = abs(chances.sum() - 1) <= ROW_SUM_TOLERANCE
        if chances.shape != (self.n_states,) or not sums_to_one or chances.min() < 0:
            raise InputError(f"start must be {self.n_states} probabilities that sum to 1")
        return chances / chances.sum()

    def _stand_ins(self) -> Ints:
        """S×A. A forbidden action copies an allowed one, so no maximum needs to leave it out."""
        first_allowed = self.allowed.argmax(axis=1)[:, None]
        return np.where(self.allowed, np.arange(self.n_actions), first_allowed)

    def _checked_ending(self) -> Floats:
        matrix = self.stacked
        if (bad := np.flatnonzero(~(np.isfinite(matrix.data) & (matrix.data >= 0)))).size:
            row = int(np.searchsorted(matrix.indptr, bad[0], side="right")) - 1
            raise InputError(
                f"{self._row_name(row)} holds {matrix.data[bad[0]]}: a probability must be "
                "finite and not negative"
            )
        totals = matrix @ np.ones(self.n_states)
        if totals[worst := int(totals.argmax())] > 1 + ROW_SUM_TOLERANCE:
            raise InputError(f"{self._row_name(worst)} sums to {totals[worst]:g}, more than 1")
        whole = totals > 1 - ROW_SUM_TOLERANCE
        if (inexact := whole & (np.abs(totals - 1) > 1e-14)).any():
            matrix.data /= np.repeat(np.where(inexact, totals, 1), np.diff(matrix.indptr))
        return np.where(whole, 0.0, 1 - totals)

    def _row_name(self, row: int) -> str:
        action, state = divmod(row, self.n_states)
        return f"the transition row of state {state}, action {action}"


class PolicySolver:
    """One factorisation of I − γP_π, for any number of value and visit computations."""

    def __init__(self, bellman_matrix: Sparse) -> None:
        self._factors = factorised(bellman_matrix)

    def values(self, rewards: Floats) -> Floats:
        """(I − γP_π)⁻¹ R, for a vector or for each column of a matrix."""
        return self._factors.solve(rewards, trans="T")

    def visits(self, start: Floats) -> Floats:
        """The expected discounted number of visits to each state."""
        return self._factors.solve(start)


def factorised(matrix: Sparse) -> Any:
    """SuperLU's factors of the transpose of an M-matrix, or of a positive definite one."""
    # Neither needs pivoting, and without it an M-matrix keeps even tiny values accurate.
    return splu(
        matrix.T,
        permc_spec="MMD_AT_PLUS_A",
        diag_pivot_thresh=0,
        relax=1,
        panel_size=1,
        options={"SymmetricMode": True},
    )


def _checked_mask(allowed: ArrayLike | None, shape: tuple[int, int]) -> Bools:
    if allowed is None:
        return frozen(np.ones(shape, dtype=bool), bool)
    mask = np.asarray(allowed)
    if mask.shape != shape or not np.isin(mask, (0, 1)).all():
        raise InputError(f"allowed must be a {shape[0]}×{shape[1]} mask of true and false")
    if not (some := mask.any(axis=1)).all():
        raise InputError(
            f"state {some.argmin()} allows no action; to end episodes there, allow one whose "
            "transition row is zero"
        )
    return frozen(mask, bool)


def _stack(transitions: Iterable[Any]) -> Sparse:
    try:
        matrices = [sparse.csr_array(matrix, dtype=float) for matrix in transitions]
    except (TypeError, ValueError) as error:
        raise InputError(f"transitions must be one S×S matrix per action: {error}") from error
    if not matrices or matrices[0].shape[0] == 0:
        raise InputError("an MDP needs at least one action and one state")
    size = matrices[0].shape[0]
    for action, matrix in enumerate(matrices):
        if matrix.shape != (size, size):
            raise InputError(
                f"the matrix of action {action} has shape {matrix.shape}, not {(size, size)}: "
                "transitions are indexed (action, state, next state)"
            )
    stacked = sparse.vstack(matrices, format="csr")
    stacked.sum_duplicates()
    stacked.eliminate_zeros()
    return stacked
