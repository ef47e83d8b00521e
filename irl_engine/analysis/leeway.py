"""How far one cell's reward can move, the others fixed, while the expert stays optimal.

Changing R(s) by δ changes each margin by δ times its response to that cell, so the range is the
intersection of one half-line per margin. A tie has to stay a tie, which pins any cell it feels.
"""

import numpy as np

from irl_engine.core.margins import Margins
from irl_engine.core.mdp import MDP
from irl_engine.core.planning import TIE_TOLERANCE, Plan, without_background
from irl_engine.editing.canvas import Canvas
from irl_engine.experiments.experiment import Experiment
from irl_engine.experiments.outcome import Forward
from irl_engine.experiments.running import run_forward
from irl_engine.support.arrays import Bools, Floats, Ints
from irl_engine.support.memo import Memo
from irl_engine.support.progress import Progress, Step, silent
from irl_engine.worlds.base import Cell
from irl_engine.worlds.grid import GridWorld

_ROUNDED_TO_ZERO = 1e-6
MAX_IDLE_WORK = 20_000_000
"""Painted cells × states, beyond which idle cells are not looked for."""


class Leeway:
    def __init__(self, mdp: MDP, plan: Plan, reward: Floats) -> None:
        self._mdp = mdp
        self._margins = margins = Margins.of(mdp, plan.optimal_actions)
        # From the same policy as the responses: near a tie, the plan's own differ in every digit.
        pay, _ = without_background(mdp, reward)
        own = pay[plan.policy, np.arange(mdp.n_states)]
        at_once = own[margins.rival_states] - pay[margins.rival_actions, margins.rival_states]
        # With γ = 0 there are no rivals, and so nothing to divide.
        self._slack = np.maximum(
            margins.rivals @ margins.solver.values(own) + at_once / mdp.gamma, 0
        )

    def changes(self, states: Ints) -> tuple[Floats, Floats]:
        """The least and the greatest change to each state's reward."""
        units = np.zeros((self._mdp.n_states, len(states)))
        units[states, np.arange(len(states))] = 1
        values = self._margins.solver.values(units)
        rivals, ties = self._margins.rivals, self._margins.ties
        response = rivals @ values
        felt = np.abs(response) > TIE_TOLERANCE * (abs(rivals) @ values)
        with np.errstate(over="ignore"):
            limits = -self._slack[:, None] / np.where(felt, response, 1)
        least = limits.max(axis=0, where=felt & (response > 0), initial=-np.inf)
        greatest = limits.min(axis=0, where=felt & (response < 0), initial=np.inf)
        pinned = (np.abs(ties @ values) > TIE_TOLERANCE * (abs(ties) @ values)).any(axis=0)
        return np.where(pinned, 0, least), np.where(pinned, 0, greatest)


def reward_range(
    experiment: Experiment, cell: Cell, memo: Memo | None = None, progress: Progress = silent
) -> tuple[float, float] | None:
    """The true rewards of ``cell`` that keep every optimal action optimal. None in a wall."""
    (state,) = experiment.world.states_at(cell)
    if state < 0:
        return None
    forward = run_forward(experiment, memo, progress)
    least, greatest = _leeway(forward, memo).changes(np.array([state]))
    reward = forward.reward[state]
    ends = reward + np.append(least, greatest)
    low, high = np.where(np.abs(ends) <= _ROUNDED_TO_ZERO * abs(reward), 0, ends).tolist()
    return low, high


def idle_cells(
    experiment: Experiment, memo: Memo | None = None, progress: Progress = silent
) -> Bools | None:
    """Per cell: its painted reward could be erased without changing any optimal action.

    None where there are too many painted cells to try.
    """
    return idle_cells_of(run_forward(experiment, memo, progress), memo, progress)


def idle_cells_of(
    forward: Forward, memo: Memo | None = None, progress: Progress = silent
) -> Bools | None:
    """The same, for an experiment that has been planned already."""
    world = forward.experiment.world
    if not isinstance(world, GridWorld):
        return None
    painted = world.from_grid(Canvas.of(forward.experiment).rewards)
    states = np.flatnonzero(painted)
    if len(states) * world.n_states > MAX_IDLE_WORK:
        return None
    idle = np.zeros(world.n_states, dtype=bool)
    leeway = _leeway(forward, memo)
    for first in range(0, len(states), 8):
        progress(Step("Trying each painted cell", first / len(states)))
        block = states[first : first + 8]
        least, greatest = leeway.changes(block)
        # At the very end of the range a rival draws level, and that is a difference.
        erasing = -painted[block] * (1 + 1e-6)
        idle[block] = (least < erasing) & (erasing < greatest)
    return world.to_grid(idle, False)


def _leeway(forward: Forward, memo: Memo | None) -> Leeway:
    return (memo or Memo()).recall(
        "leeway", (forward.plan,), lambda: Leeway(forward.mdp, forward.plan, forward.reward)
    )
