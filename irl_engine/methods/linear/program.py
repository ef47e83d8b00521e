"""Algorithm 1 as linear programs for the solver.

The variable is V and not R = (I − γP_π)V, so no inverse is formed and every row is sparse. Two more
sets of variables remove the absolute value and the minimum:

    p(s) ≥ max(2R(s), 0)     so that size(s) = p(s) − R(s) ≥ |R(s)|
    t(s) ≤ margin(s, a)      so that t(s) ≤ the state's least margin

    at a given λ:  maximise  Σ t − λ Σ price · size    subject to  size ≤ 1
    for λ₀:        maximise  Σ t                       subject to  Σ price · size ≤ 1

Both are subject to the blocks of ``_Blocks``. The second gives λ₀ because the objective scales with
R: some reward pays for itself exactly when one of unit norm earns more than λ.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from irl_engine.core.lp import LinearProgram, maximise
from irl_engine.methods.linear.problem import SOFT_PENALTY, Problem, Solution
from irl_engine.methods.linear.shortlist import Shortlist
from irl_engine.support.arrays import Floats, Sparse
from irl_engine.support.progress import Progress


class Scales(NamedTuple):
    """Factors on the variables, the objective and three blocks. They leave the optimum alone.

    Clarabel starts with each row's slack and dual price near 1, and needs up to twice the
    iterations if they end far from it. The values below gave the fewest iterations on the
    benchmark's ``spots`` worlds of tuning seeds. After changing one, check the accuracy at 160×160.
    """

    variables: float
    objective: float
    floors: float
    sizes: float
    bounds: float


_FOR_CRITICAL = Scales(variables=0.03, objective=6, floors=3, sizes=1.2, bounds=0.3)
_FOR_SPARSE = Scales(variables=0.002, objective=2, floors=1, sizes=1, bounds=0.04)
_FOR_DENSE = Scales(variables=0.005, objective=1, floors=1, sizes=0.5, bounds=1)
_SPARSE_FROM = 0.7
"""The share of λ₀ from which optima have few non-zero cells."""


def solve_at(
    problem: Problem,
    lam: float,
    critical_lambda: float | None,
    shortlist: Shortlist,
    progress: Progress,
) -> Solution:
    """The optimum at ``lam``. ``critical_lambda``, if it is known, only helps the solver."""
    few_cells = critical_lambda and lam > _SPARSE_FROM * critical_lambda
    blocks = _Blocks(problem, shortlist, _FOR_SPARSE if few_cells else _FOR_DENSE)
    values, break_even = blocks.maximise(
        blocks.margin_sum - lam * blocks.norm,
        blocks.sizes[shortlist.bounded],
        "Recovering the reward",
        progress,
    )
    # The solver's own objective gains from each row's rounding, which adds up over many rows.
    objective = problem.margin_sum(values) - lam * problem.norm(problem.margins.bellman @ values)
    return Solution(values, objective, break_even)


def solve_critical(problem: Problem, shortlist: Shortlist, progress: Progress) -> Solution:
    """The reward of unit norm with the widest margins. Its objective is λ₀."""
    blocks = _Blocks(problem, shortlist, _FOR_CRITICAL)
    budget = sparse.csr_array(blocks.norm[None])
    values, break_even = blocks.maximise(blocks.margin_sum, budget, "Finding λ₀", progress)
    # The budget is spent in full unless λ₀ = 0.
    spent = max(problem.norm(problem.margins.bellman @ values), 0.5)
    return Solution(values, problem.margin_sum(values) / spent, break_even)


class _Blocks:
    """What the two programs share. Every expression is rows over the variables (V, p, t)."""

    def __init__(self, problem: Problem, shortlist: Shortlist, scales: Scales) -> None:
        margins, group = problem.margins, problem.margins.groups
        size, n_values = margins.bellman.shape
        self._problem, self._scales = problem, scales

        # A lone rival's margin is its state's least, and a state that is not counted needs none.
        has_t = problem.soft | (problem.counted & (np.bincount(group, shortlist.rivals) > 1))
        direct, through_t = (shortlist.rivals & kind[group] for kind in (~has_t, has_t))
        variables = sparse.eye_array(n_values + size + has_t.sum(), format="csr")
        values, p, t = (
            variables[part]
            for part in np.s_[:n_values, n_values : n_values + size, n_values + size :]
        )
        rewards, margin = margins.bellman @ values, margins.rivals @ values
        least = sparse.vstack([t, margin[direct]], format="csr")
        state_of_least = np.append(np.flatnonzero(has_t), group[direct])
        own_t = t[(np.cumsum(has_t) - 1)[group[through_t]]]

        self.sizes: Sparse = p - rewards
        self.norm: Floats = problem.prices @ self.sizes
        if problem.soft:
            # t ≤ margin (0 in a state that is not counted), and t ≤ 2 · margin.
            self.margin_sum: Floats = least.sum(axis=0)
            self._ties = margin[:0]
            self._least_is_least = own_t - margin.multiply(problem.counted[group, None])
            self._expert_is_best = own_t - SOFT_PENALTY * margin
        else:
            # t ≤ margin, and 0 ≤ t.
            self.margin_sum = problem.counted[state_of_least] @ least
            self._ties = margins.ties @ values
            self._least_is_least = own_t - margin[through_t]
            self._expert_is_best = scales.floors * -least[shortlist.floors[state_of_least]]
        if problem.bonus is not None:
            self.margin_sum = self.margin_sum + problem.bonus @ values
        # 2R ≤ p, and 0 ≤ p.
        self._size_is_absolute = scales.sizes * sparse.vstack([2 * rewards - p, -p], format="csr")

    def maximise(
        self, objective: Floats, at_most_one: Sparse, stage: str, progress: Progress
    ) -> tuple[Floats, Floats]:
        """The optimal V, and each state's break-even λ."""
        scales, (size, n_values) = self._scales, self._problem.margins.bellman.shape
        at_most_zero = [self._least_is_least, self._expert_is_best, self._size_is_absolute]
        rows = sparse.vstack([self._ties, scales.bounds * at_most_one, *at_most_zero], format="csr")
        n_ties, limits = self._ties.shape[0], np.zeros(rows.shape[0])
        limits[n_ties : n_ties + at_most_one.shape[0]] = scales.bounds
        program = LinearProgram(
            objective / scales.objective, rows, limits, n_ties, scales.variables
        )
        x, duals = maximise(program, stage, progress)
        above, below = scales.objective * scales.sizes * duals[-2 * size :].reshape(2, size)
        return x[:n_values], np.abs(above - below) / self._problem.prices
