"""The smallest change to a reward that makes the expert's actions strictly best.

Minimise ‖ΔR‖₁ + price · Σ shortfall, where every margin of R + ΔR is at least floor − shortfall,
0 ≤ shortfall ≤ floor, and the expert's ties hold. So a margin never goes negative, and stays at
zero only where no reward can lift it. As in Algorithm 1, the variable is ΔV.
"""

import numpy as np
from scipy import sparse

from irl_engine.arrays import Floats
from irl_engine.lp import LinearProgram, maximise
from irl_engine.margins import Margins
from irl_engine.progress import Progress

_SHORTFALL_PRICE = 100.0


def repair(margins: Margins, values: Floats, floor: float, progress: Progress) -> Floats:
    """ΔR, for a reward under which the expert has these ``values``."""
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
            margins.rivals @ values - floor,
            np.full(n_rivals, floor),
            np.zeros(n_rivals + 2 * n_states),
        ]
    )
    gain = -np.repeat([0, 1, _SHORTFALL_PRICE], [n_states, n_states, n_rivals])
    program = LinearProgram(gain, rows, limits, margins.ties.shape[0])
    return margins.bellman @ maximise(program, "Checking the margins", progress)[:n_states]
