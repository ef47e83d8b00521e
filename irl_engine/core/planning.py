"""The forward problem: V(s) = max_a R(s, a) + γ Σ P(s'|s,a) V(s').

Far from a goal, values shrink as γ^distance. So convergence and ties are judged relative to the
values around each state, after taking out the background reward that would drown them.

This is modified policy iteration. A large MDP starts from the shortest paths to its rewards and
evaluates each policy by a few cheap sweeps, which is often enough. Otherwise policies are
evaluated exactly. Either way the answer is accepted only on its Bellman residual in every state.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from irl_engine.core.gauss_seidel import SWEEPS, Sweeper, reward_distances
from irl_engine.core.mdp import MDP, PolicySolver
from irl_engine.support.arrays import Bools, Floats, Ints, usual_value
from irl_engine.support.errors import SolverError
from irl_engine.support.progress import Progress, Step, silent

TIE_TOLERANCE = 1e-9
_SETTLED = 1e-12
"""The accepted Bellman residual: small enough that it cannot decide a tie."""
_ROUNDING = 1e-14
"""An action replaces another only if it is better by more than some dozens of rounding errors."""
_CANCELLED = 0.01
"""A value that is the sum of gains and losses counts as at least this share of their size."""
_FAINTEST = np.finfo(float).tiny / _SETTLED
"""Smaller values have lost digits to underflow, and count as zero."""

# These only choose the quicker route. They were timed on the speed benchmark's tuning worlds.
_FEW_ENTRIES = 20_000
_CORRIDOR_DEPTH = 5
_SPARE_SWEEPS = 160
_FIRST_BURSTS = 6
_MAX_ROUNDS = 300
_PLANNING = Step("Planning")


@dataclass(frozen=True, eq=False)
class Plan:
    """The optimal behaviour under one reward."""

    values: Floats
    """S: the optimal V."""
    advantages: Floats
    """S×A: Q − V, or −∞ if forbidden. It stays accurate where Q and V agree in all their digits."""
    scale: Floats
    """The size of the values around each state, against which its ties are judged."""
    tie_tolerance: float = TIE_TOLERANCE

    @cached_property
    def optimal_actions(self) -> Bools:
        """S×A: every action that ties for best."""
        return self.within(self.tie_tolerance)

    def within(self, tolerance: float) -> Bools:
        return self.advantages >= -tolerance * self.scale[:, None]

    @property
    def policy(self) -> Ints:
        """The lowest-numbered optimal action of each state."""
        return self.optimal_actions.argmax(axis=1)

    @cached_property
    def q_values(self) -> Floats:
        """S×A."""
        return self.values[:, None] + self.advantages


def value_iteration(
    mdp: MDP,
    reward: ArrayLike,
    *,
    tie_tolerance: float = TIE_TOLERANCE,
    progress: Progress = silent,
) -> Plan:
    """The optimal values and actions under ``reward``, which is R(s) (S) or R(s, a) (S×A).

    Actions tie if their Q differ by less than ``tie_tolerance`` of the values around the state.
    """
    rewards, background_value = without_background(mdp, mdp.checked_reward(reward))
    search = _Search(mdp, rewards, progress)
    if mdp.stacked.nnz < _FEW_ENTRIES or not search.head_start():
        search.finish()
    values = search.values + background_value
    advantages = np.where(mdp.allowed.T, search.advantages(), -np.inf)
    return Plan(values, advantages.T, search.scale(), tie_tolerance)


def without_background(mdp: MDP, reward: Floats) -> tuple[Floats, float]:
    """An equivalent A×S reward whose usual value is 0, and the constant it takes from V."""
    usual = usual_value(reward[~mdp.terminal])
    forever = usual / (1 - mdp.gamma)
    return np.ascontiguousarray(reward.T) - usual - mdp.gamma * forever * mdp.ending, forever


class _Search:
    """A policy and an estimate of its values, improved in turn."""

    def __init__(self, mdp: MDP, rewards: Floats, progress: Progress) -> None:
        self.mdp, self.rewards, self.progress = mdp, rewards, progress
        self.states = np.arange(mdp.n_states)
        self.policy = np.zeros(mdp.n_states, dtype=np.intp)
        self.values = np.zeros(mdp.n_states)
        self._least_size: Floats | float = 0.0

    def head_start(self) -> bool:
        """Begin from the shortest paths to the rewards. True if that settles the values."""
        mdp = self.mdp
        distances = reward_distances(mdp, self.rewards)
        depth = distances.max()
        if depth == 0:
            return False
        self.policy = mdp.expected(distances).argmin(axis=0)
        # Corridors need many sweeps but factorise quickly, and one long row would pad them all.
        corridors = depth > _CORRIDOR_DEPTH * np.sqrt(mdp.n_states)
        if corridors or mdp.most_successors * mdp.n_states > 2 * mdp.stacked.nnz:
            self._evaluate()
            return self._settled()
        sweeper = Sweeper(mdp, self.rewards, distances)
        # Longer rows make the alternative, a factorisation, dearer.
        for _ in range(int(_SPARE_SWEEPS + depth + 2 * mdp.most_successors) // SWEEPS):
            self.progress(_PLANNING)
            self.values = sweeper.relax(self.policy, self.values)
            if self._settled():
                return True
        return False

    def finish(self) -> None:
        """Sweep the Bellman operator, and end each round by evaluating its policy exactly."""
        for done in range(_MAX_ROUNDS):
            # Ever longer rounds, as a border between two goals moves only one step per sweep.
            for _ in range(_FIRST_BURSTS + done):
                self.progress(_PLANNING)
                for _ in range(SWEEPS):
                    self.values = self._q().max(axis=0)
            self._improve()
            self._evaluate()
            if self._settled():
                return
        raise SolverError("value iteration did not converge")

    def advantages(self) -> Floats:
        """A×S. The state's own reward is left out, because it could drown the differences."""
        q = (
            self.rewards
            - self._chosen(self.rewards)
            + self.mdp.expected(self.mdp.gamma * self.values)
        )
        return q - q.max(axis=0)

    def scale(self) -> Floats:
        """The size of the values that the best action leads to."""
        sizes = np.maximum(np.abs(self.values), self._least_size)
        return self.mdp.gamma * self._chosen(self.mdp.expected(sizes)) + _FAINTEST

    def _settled(self) -> bool:
        """Improve the policy, and tell whether the values already obey the Bellman equation."""
        residual = np.abs(self._improve() - self.values)
        if residual.max() > 3 * _SETTLED * (np.abs(self.values).max() + _FAINTEST):
            return False
        return bool(
            (residual <= _SETTLED * (self.scale() + np.abs(self._chosen(self.rewards)))).all()
        )

    def _improve(self) -> Floats:
        """Make the policy greedy, keeping its action in a tie. Returns max_a Q."""
        q = self._q()
        best = q.max(axis=0)
        beaten = np.flatnonzero(best - self._chosen(q) > _ROUNDING * np.abs(best))
        self.policy[beaten] = q[:, beaten].argmax(axis=0)
        return best

    def _evaluate(self) -> None:
        solver = PolicySolver(self.mdp.bellman_matrix(self.policy))
        rewards = self._chosen(self.rewards)
        self.values = solver.values(rewards)
        # Where gains and losses cancel, the value is rounding error and no measure of size.
        if rewards.min() < 0 < rewards.max():
            self._least_size = _CANCELLED * solver.values(np.abs(rewards))

    def _q(self) -> Floats:
        q = self.mdp.expected(self.mdp.gamma * self.values)
        q += self.rewards
        return q

    def _chosen(self, by_action: Floats) -> Floats:
        return by_action.take(self.policy * self.mdp.n_states + self.states)
