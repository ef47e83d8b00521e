"""Algorithm 1's linear program, for R_max = 1.

With V as the variable and R = (I − γP_π)V, no inverse is formed and the program is sparse.
The variables are V, u ≥ |R| and, for each state with rivals, t ≤ each of its margins.
"""

from functools import cached_property

import numpy as np
from scipy import sparse

from irl_engine.core.lp import FEASIBILITY, LinearProgram, maximise
from irl_engine.core.margins import Margins
from irl_engine.methods.base import NOISE, without_noise
from irl_engine.methods.single_cell import SingleCell, single_cell_optimum
from irl_engine.support.arrays import Floats
from irl_engine.support.errors import SolverError, TooLarge
from irl_engine.support.progress import Progress, silent

SOFT_PENALTY = 2.0
"""With soft constraints, a negative margin counts this many times."""
MAX_STATES = 70_000

# Clarabel starts from slacks near 1, and needs up to twice the iterations if they end far from it.
# These scales change the path to the optimum, and not the optimum.
_TYPICAL_REWARD = 0.005
_SIZE_ROWS = 0.5
_RARELY_MET_BOUNDS = 0.05
_NEAR_CRITICAL = 0.7


class MarginProgram:
    """One expert's program, which can be solved for many λ."""

    def __init__(self, margins: Margins, soft: bool) -> None:
        self.margins = margins
        self.soft = soft
        self.known_critical_lambda: float | None = None if margins.rival_states.size else 0.0

    def critical_lambda(self, progress: Progress = silent) -> float:
        """λ₀ = max Σ min margin, subject to ‖R‖₁ ≤ 1."""
        if self.known_critical_lambda is None:
            best = self._single.margin_sum if self._single else self._optimum(None, progress)[1]
            self.known_critical_lambda = best if best > NOISE else 0.0
        return self.known_critical_lambda

    def solve(self, lam: float, progress: Progress = silent) -> tuple[Floats, float]:
        """The optimal reward and objective."""
        nothing = np.zeros(self.margins.bellman.shape[0]), 0.0
        if self.known_critical_lambda is not None and lam >= self.known_critical_lambda:
            return nothing
        if self._single and lam >= self._single.least_lambda:
            reward, objective = self._single.reward, self._single.margin_sum - lam
        else:
            reward, objective = self._optimum(lam, progress)
        return nothing if objective < NOISE else (self._cleaned(reward), objective)

    def _cleaned(self, reward: Floats) -> Floats:
        """Far from a goal, a reward as faint as noise can be what keeps a constraint."""
        for noise in (NOISE, NOISE / 10, NOISE / 100):
            cleaned = without_noise(reward, noise)
            if self.soft or self.margins.violation(cleaned) <= FEASIBILITY:
                return cleaned
        raise SolverError("the recovered reward does not make the expert optimal")

    @cached_property
    def _single(self) -> SingleCell | None:
        return single_cell_optimum(self.margins)

    def _optimum(self, lam: float | None, progress: Progress) -> tuple[Floats, float]:
        """For λ, or with None for λ₀."""
        if (size := self.margins.bellman.shape[0]) > MAX_STATES:
            raise TooLarge(
                f"Algorithm 1 would take many minutes on these {size:,} states, and is limited to "
                f"{MAX_STATES:,} unless one cell explains the expert: use Algorithm 2"
            )
        program = self._program(lam)
        x = maximise(program, "Finding λ₀" if lam is None else "Recovering the reward", progress)
        return self.margins.bellman @ x[:size], float(program.gain @ x)

    def _program(self, lam: float | None) -> LinearProgram:
        margins = self.margins
        size, contests = margins.bellman.shape[0], margins.owners[-1] + 1
        each_state, each_contest = (sparse.eye_array(n, format="csr") for n in (size, contests))
        owner = each_contest[margins.owners]
        ties = margins.ties[:0] if self.soft else margins.ties
        rewards, sizes = _SIZE_ROWS * margins.bellman, _SIZE_ROWS * each_state
        budget = sparse.csr_array(np.ones((1, size))) if lam is None else each_state
        few_cells = lam is None or lam > _NEAR_CRITICAL * (self.known_critical_lambda or np.inf)
        bound = _RARELY_MET_BOUNDS if few_cells else 1
        blocks = [
            [ties, None, None],
            [-margins.rivals, None, owner],
            [-SOFT_PENALTY * margins.rivals, None, owner]
            if self.soft
            else [None, None, -each_contest],
            [rewards, -sizes, None],
            [-rewards, -sizes, None],
            [None, bound * budget, None],
        ]
        rows = sparse.block_array(blocks, format="csr")
        limits = np.zeros(rows.shape[0])
        limits[-budget.shape[0] :] = bound
        gain = np.repeat([0.0, -(lam or 0), 1], [size, size, contests])
        return LinearProgram(gain, rows, limits, ties.shape[0], _TYPICAL_REWARD)
