"""Algorithm 1's linear program, for R_max = 1.

With V as the variable and R = (I − γP_π)V, no inverse is formed and the program is sparse.
The variables are V, p ≥ max(2R, 0), so that p − R ≥ |R|, and, for each state with several rivals,
t ≤ each of its margins.
"""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from scipy import sparse

from irl_engine.core.lp import LinearProgram, maximise
from irl_engine.core.margins import Margins
from irl_engine.methods.shortlist import Shortlist, Solution
from irl_engine.support.arrays import Floats
from irl_engine.support.progress import Progress

SOFT_PENALTY = 2.0
"""With soft constraints, a negative margin counts this many times."""


def penalised(margins: Floats) -> Floats:
    return np.minimum(margins, SOFT_PENALTY * margins)


class Scales(NamedTuple):
    """They change the solver's path to the optimum, and not the optimum.

    Clarabel starts with each row's slack and price near 1, and needs up to twice the iterations
    if they end far from it.
    """

    reward: float
    gain: float
    floors: float
    sizes: float
    bounds: float

    @classmethod
    def suiting(cls, lam: float | None, critical_lambda: float | None) -> Self:
        if lam is None:
            return cls(reward=0.03, gain=6, floors=3, sizes=1.2, bounds=0.3)
        if critical_lambda and lam > 0.7 * critical_lambda:
            return cls(reward=0.002, gain=2, floors=1, sizes=1, bounds=0.04)
        return cls(reward=0.005, gain=1, floors=1, sizes=0.5, bounds=1)


@dataclass(frozen=True, eq=False)
class MarginProgram:
    margins: Margins
    soft: bool
    lam: float | None
    """None asks for λ₀, and the reward of unit size that sets it."""
    scales: Scales

    def solve(self, shortlist: Shortlist, progress: Progress) -> Solution:
        margins, size = self.margins, self.margins.bellman.shape[0]
        stage = "Finding λ₀" if self.lam is None else "Recovering the reward"
        x, prices = maximise(self._program(shortlist), stage, progress)
        values = x[:size]
        # The solver's own objective gains from each row's rounding, which adds up over many rows.
        least, spent = margins.least(values), np.abs(margins.bellman @ values).sum()
        earned = (penalised(least) if self.soft else least).sum()
        # The budget is spent in full unless λ₀ = 0.
        objective = earned / max(spent, 0.5) if self.lam is None else earned - self.lam * spent
        above, below = self.scales.gain * self.scales.sizes * prices[-2 * size :].reshape(2, size)
        return Solution(values, float(objective), above - below)

    def _program(self, shortlist: Shortlist) -> LinearProgram:
        margins, scales = self.margins, self.scales
        size, owners = margins.bellman.shape[0], margins.owners
        # A lone rival's margin is its state's least, and needs no variable.
        several = self.soft | (np.bincount(owners, shortlist.rivals) > 1)
        lone, shared = (shortlist.rivals & kind[owners] for kind in (~several, several))
        variables = sparse.eye_array(2 * size + several.sum(), format="csr")
        values, p, t = variables[:size], variables[size : 2 * size], variables[2 * size :]
        rewards, gaps = margins.bellman @ values, margins.rivals @ values
        by_state = np.argsort(np.append(np.flatnonzero(several), owners[lone]))
        least, sizes = sparse.vstack([t, gaps[lone]], format="csr")[by_state], p - rewards
        total = sizes.sum(axis=0)
        ties = (margins.ties[:0] if self.soft else margins.ties) @ values
        budget = sparse.csr_array(total[None]) if self.lam is None else sizes[shortlist.bounded]
        blocks = [
            ties,
            scales.bounds * budget,
            least[owners[shared]] - gaps[shared],
            least[owners] - SOFT_PENALTY * gaps
            if self.soft
            else scales.floors * -least[shortlist.floors],
            scales.sizes * (2 * rewards - p),
            scales.sizes * -p,
        ]
        rows = sparse.vstack(blocks, format="csr")
        limits = np.zeros(rows.shape[0])
        limits[ties.shape[0] :][: budget.shape[0]] = scales.bounds
        gain = least.sum(axis=0) - (self.lam or 0) * total
        return LinearProgram(gain / scales.gain, rows, limits, ties.shape[0], scales.reward)
