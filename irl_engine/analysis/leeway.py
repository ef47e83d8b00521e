"""How far one cell's reward can move, the others fixed, while the expert stays optimal.

Changing R(s) by δ changes each margin by δ times its response to that cell, so the range is the
intersection of one half-line per condition. The conditions are the planner's own: an action ties
while its margin is within a tolerance relative to the values around it, and is worse beyond that.
"""

import numpy as np
from scipy import sparse

from irl_engine.core.margins import Margins
from irl_engine.core.mdp import MDP
from irl_engine.core.planning import Plan, without_background
from irl_engine.editing.canvas import Canvas
from irl_engine.experiments.experiment import Experiment
from irl_engine.experiments.outcome import Forward
from irl_engine.experiments.running import run_forward
from irl_engine.support.arrays import Bools, Floats, Ints
from irl_engine.support.memo import Memo
from irl_engine.support.progress import Progress, Step, silent
from irl_engine.worlds.base import Cell
from irl_engine.worlds.grid import GridWorld

_ROUNDING = 1e-14
_NEGLIGIBLE = 1e-6
"""A change below this share of the rewards is no more than the tolerance for ties allows."""
MAX_IDLE_WORK = 20_000_000
"""Painted cells × states, beyond which idle cells are not looked for."""


class Leeway:
    """Conditions of the form slack + δ · (rows · response) ≥ 0, for the response of V to a cell."""

    def __init__(self, mdp: MDP, plan: Plan, reward: Floats) -> None:
        margins, states = Margins.of(mdp, plan.optimal_actions), np.arange(mdp.n_states)
        self._solver = margins.solver
        # From the same policy as the responses: near a tie, the plan's own differ in every digit.
        rewards, _ = without_background(mdp, reward)
        own = rewards[plan.policy, states]
        values = self._solver.values(own)
        tolerance = plan.tie_tolerance * plan.scale
        tolerance_rows = plan.tie_tolerance * mdp.under(plan.policy).multiply(np.sign(values))
        rivals = (margins.rivals, margins.rival_states, margins.rival_actions)
        ties = (margins.ties, margins.tie_states, margins.tie_actions)
        rows, slacks = [], []
        # A rival stays behind by the tolerance, and a tie stays within it on either side.
        for (gaps, where, actions), side, allowance in (
            (rivals, 1, -1),
            (ties, 1, 1),
            (ties, -1, 1),
        ):
            lead = own[where] - rewards[actions, where] + mdp.gamma * (gaps @ values)
            slacks.append(side * lead + allowance * tolerance[where])
            rows.append(mdp.gamma * (side * gaps + allowance * tolerance_rows.tocsr()[where]))
        self._rows = sparse.vstack(rows, format="csr")
        self._slack = np.maximum(np.concatenate(slacks), 0)

    def changes(self, states: Ints) -> tuple[Floats, Floats]:
        """The least and the greatest change to each state's reward."""
        units = np.zeros((self._rows.shape[1], len(states)))
        units[states, np.arange(len(states))] = 1
        values = self._solver.values(units)
        response = self._rows @ values
        responds = np.abs(response) > _ROUNDING * (abs(self._rows) @ values)
        with np.errstate(over="ignore"):
            limits = -self._slack[:, None] / np.where(responds, response, 1)
        least = limits.max(axis=0, where=responds & (response > 0), initial=-np.inf)
        greatest = limits.min(axis=0, where=responds & (response < 0), initial=np.inf)
        return least, greatest


def reward_range(
    experiment: Experiment, cell: Cell, memo: Memo | None = None, progress: Progress = silent
) -> tuple[float, float] | None:
    """The least and greatest true reward of ``cell`` that changes no optimal action.

    The other rewards of ``experiment`` stay as they are. None in a wall.
    """
    (state,) = experiment.world.states_at(cell)
    if state < 0:
        return None
    forward = run_forward(experiment, memo, progress)
    least, greatest = _leeway(forward, memo).changes(np.array([state]))
    reward = forward.reward[state]
    changes = np.append(least, greatest)
    ends = reward + changes * (np.abs(changes) > _NEGLIGIBLE * np.abs(forward.reward).max())
    low, high = np.where(np.abs(ends) <= _NEGLIGIBLE * abs(reward), 0, ends).tolist()
    return low, high


def idle_cells(
    experiment: Experiment, memo: Memo | None = None, progress: Progress = silent
) -> Bools | None:
    """Per cell of ``experiment``: erasing its painted reward would change no optimal action.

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
