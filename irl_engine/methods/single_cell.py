"""Algorithm 1's optimum without a linear program, where it is a single cell.

Try R = 1 where the expert spends most time. Each state's least margin is at most that of the rival
which is closest under this R, so Σ min margin ≤ w·R for every reward, where w sums those rivals'
responses to each cell. This R meets the bound. So if it is feasible, it is optimal for every λ
that is below its own w and above all other |w|: the dual certificate of the linear program.
"""

from typing import NamedTuple

import numpy as np

from irl_engine.core.margins import Margins
from irl_engine.support.arrays import Floats

_ROUNDING = 1e-9


class SingleCell(NamedTuple):
    reward: Floats
    margin_sum: float
    """It is also λ₀."""
    least_lambda: float
    """From here up to λ₀, the reward is optimal."""


def single_cell_optimum(margins: Margins) -> SingleCell | None:
    solver, size = margins.solver, margins.bellman.shape[0]
    # Where the episode ends, a row of I − γP_π sums to 1 and not to 1 − γ. That makes up for
    # the single visit to a terminal.
    cell = np.argmax(solver.visits(np.ones(size)) * margins.bellman.sum(axis=1))
    reward = (np.arange(size) == cell).astype(float)
    if margins.violation(reward) > _ROUNDING:
        return None
    values = solver.values(reward)
    gaps, least = margins.rivals @ values, margins.least(values)
    closest = gaps - least[margins.owners] <= _ROUNDING * np.abs(gaps)
    shares = closest / np.bincount(margins.owners, closest)[margins.owners]
    worth = np.abs(solver.visits(shares @ margins.rivals))
    single = SingleCell(reward, float(least.sum()), float(np.delete(worth, cell).max(initial=0)))
    return single if single.least_lambda <= single.margin_sum else None
