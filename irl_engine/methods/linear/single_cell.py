"""Algorithm 1's optimum without a linear program, where it is a single cell.

Try R = 1 where the expert spends most time. Each state's least margin is at most that of the rival
which is closest under this R, so Σ min margin ≤ w·R for every reward, where w sums those rivals'
responses to each cell. This R meets the bound. So if it is feasible, it is optimal for every λ that
is below its own w / price and above all other |w| / price. That is the program's dual certificate.
"""

from typing import NamedTuple

import numpy as np

from irl_engine.methods.linear.problem import Problem
from irl_engine.support.arrays import Floats

_ROUNDING = 1e-9
"""The planner's tolerance for ties."""


class SingleCell(NamedTuple):
    reward: Floats
    critical_lambda: float
    least_lambda: float
    """From here up to λ₀, the reward is optimal."""


def single_cell_optimum(problem: Problem) -> SingleCell | None:
    margins, solver = problem.margins, problem.margins.solver
    start = np.bincount(margins.states, problem.counted, margins.n_states).astype(float)
    cell = np.argmax(margins.arrivals(start))
    reward = (np.arange(margins.n_states) == cell).astype(float)
    if margins.violation(reward) > _ROUNDING:
        return None
    values, group = solver.values(reward), margins.groups
    margin, least = margins.rivals @ values, margins.least(values)
    closest = margin - least[group] <= _ROUNDING * np.abs(margin)
    shares = closest * (problem.counted / np.bincount(group, closest))[group]
    break_even = np.abs(solver.visits(shares @ margins.rivals)) / problem.prices
    single = SingleCell(
        reward,
        float(least @ problem.counted / problem.prices[cell]),
        float(np.delete(break_even, cell).max(initial=0)),
    )
    return single if single.least_lambda <= single.critical_lambda else None
