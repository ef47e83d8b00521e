"""Algorithm 1's optimum without a linear program, where it is a single cell.

Try R = 1 where the expert spends most time. Each state's least margin is at most that of the rival
which is closest under this R, so Σ min margin ≤ w·R for every reward, where w sums those rivals'
responses to each cell. This R meets the bound. So if it is feasible, it is optimal for every λ that
is below its own w / price and above all other |w| / price. That is the program's dual certificate.
"""

from typing import NamedTuple

import numpy as np

from irl_engine.core.lp import FEASIBILITY
from irl_engine.methods.linear.problem import Problem
from irl_engine.support.arrays import Floats

_ROUNDING = 1e-9
"""The planner's tolerance for ties."""
_CANDIDATES = 5
"""Beside a wall, the expert can spend more time in one of a goal's neighbours than in the goal."""


class SingleCell(NamedTuple):
    """A feasible reward of 1 in one cell."""

    reward: Floats
    values: Floats
    shares: Floats
    """Per rival: 1 for its state's closest, shared among equals."""
    responses: Floats
    """Per state: w."""
    critical_lambda: float
    least_lambda: float
    """From here up to ``critical_lambda``, the reward is optimal."""

    @property
    def proved(self) -> bool:
        return self.least_lambda <= self.critical_lambda


def single_cell(problem: Problem) -> SingleCell | None:
    """None if no one cell makes the expert optimal."""
    margins, solver = problem.margins, problem.margins.solver
    start = np.bincount(margins.states, problem.counted, margins.n_states).astype(float)
    for cell in np.argsort(-margins.arrivals(start), kind="stable")[:_CANDIDATES]:
        reward = (np.arange(margins.n_states) == cell).astype(float)
        values = solver.values(reward)
        if margins.violation(reward) <= min(_ROUNDING * values.max(), FEASIBILITY):
            break
    else:
        return None
    group = margins.groups
    margin, least = margins.rivals @ values, margins.least(values)
    closest = margin - least[group] <= _ROUNDING * np.abs(margin)
    shares = closest * (problem.counted / np.bincount(group, closest))[group]
    responses = solver.visits(shares @ margins.rivals)
    return SingleCell(
        reward,
        values,
        shares,
        responses,
        float(least @ problem.counted / problem.prices[cell]),
        float(np.delete(np.abs(responses) / problem.prices, cell).max(initial=0)),
    )
