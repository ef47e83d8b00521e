"""The smallest change to a reward that makes the expert's actions strictly best.

Minimise ‖ΔR‖₁ + price · Σ shortfall, where every margin of R + ΔR is at least floor − shortfall,
0 ≤ shortfall ≤ floor, and the expert's ties hold. So a margin never goes negative, and stays at
zero only where no reward can lift it. As in Algorithm 1, the variable is ΔV.
"""

import numpy as np
from scipy import sparse

from irl_engine.core.lp import FEASIBILITY, LinearProgram, maximise
from irl_engine.core.margins import Margins
from irl_engine.support.arrays import Floats
from irl_engine.support.errors import SolverError
from irl_engine.support.progress import Progress

_SHORTFALL_PRICE = 100.0
_CLEAR = 1e-6
_EXACT = 1e-9
_FLOOR = 2e-5
_SOLVER_NOISE = 1e-10


def repaired(reward: Floats, margins: Margins, progress: Progress) -> tuple[Floats, int]:
    """The reward, changed only if it must be, and the number of rivals that still tie."""
    values = margins.solver.values(reward)
    around = abs(margins.rivals) @ np.abs(values)
    if (margins.rivals @ values > _CLEAR * around).all() and (
        np.abs(margins.ties @ values) <= _EXACT * (abs(margins.ties) @ np.abs(values))
    ).all():
        return reward, 0
    unit = max(np.abs(values).max(), 1)
    reward = reward + unit * _least_change(margins, values / unit, progress)
    if margins.violation(reward / unit) > FEASIBILITY:
        raise SolverError("the recovered reward does not make the expert optimal")
    gaps = margins.rivals @ margins.solver.values(reward / unit)
    return reward, int(np.sum(gaps <= FEASIBILITY))


def _least_change(margins: Margins, values: Floats, progress: Progress) -> Floats:
    """ΔR, for a reward with these ``values``."""
    n_rivals, n_states = margins.rivals.shape
    each_state, each_rival = sparse.eye_array(n_states), sparse.eye_array(n_rivals)
    rows = sparse.block_array(
        [
            [margins.ties, None, None],
            [-margins.rivals, None, -each_rival],
            [None, None, each_rival],
            [None, None, -each_rival],
            [margins.bellman, -each_state, None],
            [-margins.bellman, -each_state, None],
        ],
        format="csr",
    )
    limits = np.concatenate(
        [
            -(margins.ties @ values),
            margins.rivals @ values - _FLOOR,
            np.full(n_rivals, _FLOOR),
            np.zeros(n_rivals + 2 * n_states),
        ]
    )
    gain = -np.repeat([0, 1, _SHORTFALL_PRICE], [n_states, n_states, n_rivals])
    program = LinearProgram(gain, rows, limits, margins.ties.shape[0])
    change = margins.bellman @ maximise(program, "Checking the margins", progress).x[:n_states]
    return np.where(np.abs(change) < _SOLVER_NOISE, 0.0, change)
