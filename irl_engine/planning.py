"""The forward problem: V(s) = R(s) + γ max_a Σ P(s'|s,a) V(s').

Far from a goal, values shrink as γ^distance. So convergence and ties are judged relative to the
values around each state, after taking out the background reward that would drown them.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from irl_engine.arrays import Bools, Floats, Ints
from irl_engine.errors import SolverError
from irl_engine.mdp import MDP, PolicySolver
from irl_engine.progress import Progress, Step, silent

TIE_TOLERANCE = 1e-9
_SETTLED = 1e-12
_SWEEPS_PER_ROUND = 50
_MAX_ROUNDS = 2000


@dataclass(frozen=True, eq=False)
class Plan:
    """The optimal behaviour under one reward."""

    values: Floats
    advantages: Floats
    """S×A: Q − V. It stays accurate where Q and V agree in all their digits."""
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

    @property
    def q_values(self) -> Floats:
        return self.values[:, None] + self.advantages


def value_iteration(
    mdp: MDP,
    reward: ArrayLike,
    *,
    tie_tolerance: float = TIE_TOLERANCE,
    progress: Progress = silent,
) -> Plan:
    """Sweep the Bellman operator, and finish each round by evaluating its policy exactly."""
    pay, background_value = without_background(mdp, mdp.checked_reward(reward))
    states = np.arange(mdp.n_states)
    values = np.zeros(mdp.n_states)
    for _ in range(_MAX_ROUNDS):
        progress(Step("Planning"))
        for _ in range(_SWEEPS_PER_ROUND):
            q = pay + mdp.gamma * mdp.expected(values)
            values = q.max(axis=0)
        policy = q.argmax(axis=0)
        values = PolicySolver(mdp.bellman_matrix(policy)).values(pay[policy, states])
        # The state's own reward is common to all actions, so it has no say in their order.
        q = pay - pay[0] + mdp.gamma * mdp.expected(values)
        size = (np.abs(pay - pay[0]) + mdp.gamma * mdp.expected(np.abs(values))).max(axis=0)
        size += np.finfo(float).tiny / _SETTLED
        advantages = q - q.max(axis=0)
        if (advantages[policy, states] >= -_SETTLED * size).all():
            return Plan(values + background_value, advantages.T, size, tie_tolerance)
    raise SolverError("value iteration did not converge")


def without_background(mdp: MDP, reward: Floats) -> tuple[Floats, float]:
    """An equivalent A×S reward whose usual value is 0, and the constant it takes from V."""
    ongoing = reward[~mdp.terminal]
    # The lower median is a reward that really occurs, so those states become exactly 0.
    usual = float(np.quantile(ongoing, 0.5, method="lower")) if ongoing.size else 0.0
    forever = usual / (1 - mdp.gamma)
    return reward - usual - mdp.gamma * forever * mdp.ending, forever
