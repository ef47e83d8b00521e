"""Algorithm 1's linear program, for R_max = 1.

With V as the variable and R = (I − γP_π)V, no inverse is formed and the program is sparse.
The variables are V, u ≥ |R| and, for each state with rivals, t ≤ each of its margins.
"""

import numpy as np
from scipy import sparse

from irl_engine.core.lp import LinearProgram, maximise
from irl_engine.core.margins import Margins
from irl_engine.methods.base import NOISE, without_noise
from irl_engine.support.arrays import Floats
from irl_engine.support.progress import Progress, silent

SOFT_PENALTY = 2.0
"""With soft constraints, a negative margin counts this many times."""


class MarginProgram:
    """One expert's program, which can be solved for many λ."""

    def __init__(self, margins: Margins, soft: bool) -> None:
        self.margins = margins
        self.soft = soft
        self.known_critical_lambda: float | None = None if margins.rival_states.size else 0.0

    def critical_lambda(self, progress: Progress = silent) -> float:
        """λ₀ = max Σ min margin, subject to ‖R‖₁ ≤ 1."""
        if self.known_critical_lambda is None:
            program = self._whole(None)
            best = float(program.gain @ maximise(program, "Finding λ₀", progress))
            self.known_critical_lambda = best if best > NOISE else 0.0
        return self.known_critical_lambda

    def solve(self, lam: float, progress: Progress = silent) -> tuple[Floats, float]:
        """The optimal reward and objective."""
        size = self.margins.bellman.shape[0]
        if self.known_critical_lambda is not None and lam >= self.known_critical_lambda:
            return np.zeros(size), 0.0
        program = self._whole(lam)
        x = maximise(program, "Recovering the reward", progress)
        objective = float(program.gain @ x)
        if objective < NOISE:
            return np.zeros(size), 0.0
        return without_noise(self.margins.bellman @ x[:size]), objective

    def _whole(self, lam: float | None) -> LinearProgram:
        """The program for λ, or with None the one for λ₀."""
        margins = self.margins
        size = margins.bellman.shape[0]
        contested, owners = np.unique(margins.rival_states, return_inverse=True)
        each_state, each_contest = sparse.eye_array(size), sparse.eye_array(len(contested))
        owner = sparse.csr_array(each_contest)[owners]
        ties = margins.ties[:0] if self.soft else margins.ties
        budget = np.ones((1, size)) if lam is None else each_state
        blocks = [
            [ties, None, None],
            [-margins.rivals, None, owner],
            [-SOFT_PENALTY * margins.rivals, None, owner]
            if self.soft
            else [None, None, -each_contest],
            [margins.bellman, -each_state, None],
            [-margins.bellman, -each_state, None],
            [None, sparse.csr_array(budget), None],
        ]
        rows = sparse.block_array(blocks, format="csr")
        limits = np.zeros(rows.shape[0])
        limits[-budget.shape[0] :] = 1
        gain = np.concatenate([np.zeros(size), np.full(size, -(lam or 0)), np.ones(len(contested))])
        return LinearProgram(gain, rows, limits, ties.shape[0])
