"""Algorithm 1's linear program, for R_max = 1.

With V as the variable and R = (I − γP_π)V, no inverse is formed and the program is sparse.
The variables are V, p ≥ max(2R, 0), so that p − R ≥ |R|, and, for each state with several rivals,
t ≤ each of its margins.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from irl_engine.core.lp import LinearProgram, maximise
from irl_engine.core.margins import Margins
from irl_engine.methods.shortlist import Shortlist
from irl_engine.support.arrays import Floats, Sparse
from irl_engine.support.progress import Progress

SOFT_PENALTY = 2.0
"""With soft constraints, a negative margin counts this many times."""


class _Scales(NamedTuple):
    """They change the solver's path to the optimum, and not the optimum.

    Clarabel starts with each row's slack and price near 1, and needs up to twice the iterations
    if they end far from it.
    """

    reward: float
    gain: float
    floors: float
    sizes: float
    bounds: float


_CRITICAL = _Scales(reward=0.03, gain=6, floors=3, sizes=1.2, bounds=0.3)
_FEW_CELLS = _Scales(reward=0.005, gain=2, floors=1, sizes=0.5, bounds=0.04)
_MANY_CELLS = _Scales(reward=0.005, gain=1, floors=1, sizes=0.5, bounds=1)


class Solution(NamedTuple):
    values: Floats
    objective: float
    worth: Floats
    """What a unit of reward in each cell would add to the margins."""


def solve_margins(
    margins: Margins, lam: float | None, shortlist: Shortlist, soft: bool, progress: Progress
) -> Solution:
    """The optimum for λ, or with None the reward that sets λ₀."""
    size = margins.bellman.shape[0]
    scales = _CRITICAL if lam is None else _MANY_CELLS if shortlist.bounded.all() else _FEW_CELLS
    program = _program(margins, lam, shortlist, soft, scales)
    stage = "Finding λ₀" if lam is None else "Recovering the reward"
    x, prices = maximise(program, stage, progress)
    values = x[:size]
    # The solver's own objective gains from each row's rounding, which adds up over many rows.
    least, spent = margins.least(values), np.abs(margins.bellman @ values).sum()
    earned = (np.minimum(least, SOFT_PENALTY * least) if soft else least).sum()
    objective = earned / max(spent, 0.5) if lam is None else earned - lam * spent
    above, below = prices[-2 * size :].reshape(2, size)
    return Solution(values, float(objective), scales.gain * scales.sizes * (above - below))


def _program(
    margins: Margins, lam: float | None, shortlist: Shortlist, soft: bool, scales: _Scales
) -> LinearProgram:
    size, owners = margins.bellman.shape[0], margins.owners
    each_state = _eye(size)
    # A lone rival's margin is its state's least, and needs no variable.
    contested = soft | (np.bincount(owners, shortlist.rivals) > 1)
    shared, lone = (shortlist.rivals & kind[owners] for kind in (contested, ~contested))
    least = _eye(len(contested))[:, contested]
    rivals, owner = margins.rivals[shared], least[owners[shared]]
    ties = margins.ties[:0] if soft else margins.ties
    budget = sparse.csr_array(np.ones((1, size))) if lam is None else each_state[shortlist.bounded]
    rewards, sizes = margins.bellman, scales.sizes * each_state
    blocks = [
        [ties, None, None],
        [-scales.bounds * budget @ rewards, scales.bounds * budget, None],
        [-rivals, None, owner],
        [-SOFT_PENALTY * rivals, None, owner]
        if soft
        else [None, None, -scales.floors * least[shortlist.floors & contested]],
        [-scales.floors * margins.rivals[lone & shortlist.floors[owners]], None, None],
        [2 * scales.sizes * rewards, -sizes, None],
        [None, -sizes, None],
    ]
    rows = sparse.block_array(blocks, format="csr")
    limits = np.zeros(rows.shape[0])
    limits[ties.shape[0] :][: budget.shape[0]] = scales.bounds
    price = np.full(size, lam or 0)
    gain = np.r_[lone @ margins.rivals + price @ rewards, -price, np.ones(least.shape[1])]
    return LinearProgram(gain / scales.gain, rows, limits, ties.shape[0], scales.reward)


def _eye(size: int) -> Sparse:
    return sparse.eye_array(size, format="csr")
