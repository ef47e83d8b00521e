"""The weight program where it has thousands of dense rows and few weights.

    maximise Σ u   subject to   u(group) ≤ row · α,   u(group) ≤ penalty · row · α,   |α| ≤ 1

A sparse solver works through the dense rows one number at a time. Here each step of Mehrotra's
predictor–corrector method eliminates u, and what is left is one matrix product and a d×d system.
Every iterate is feasible for the program and for its dual, so their gap proves the answer.
"""

import math

import numpy as np
from scipy import sparse

from irl_engine.support.arrays import Floats, Ints
from irl_engine.support.progress import Progress, Step

_GAP = 1e-8
_MOST_STEPS = 200
_TO_BOUNDARY = 0.995


def tall_optimum(
    gaps: Floats, groups: Ints, penalty: float, progress: Progress
) -> tuple[Floats, float] | None:
    """α and the objective, for n×d ``gaps`` of size 1 in ``groups`` 0, 1, … None if it stalls."""
    program = _Program(gaps, groups, penalty)
    weights, least, duals = program.start()
    for _ in range(_MOST_STEPS):
        slacks = program.slacks(weights, least, 1)
        objective, bound = float(least.sum()), program.bound(duals)
        gap = max((bound - objective) / max(abs(objective), 1), _GAP)
        if gap <= _GAP:
            return weights, objective
        progress(Step("Fitting weights", min(max(math.log(gap, _GAP), 0), 1)))
        if not (slacks.min() > 0 < duals.min()):
            break
        try:
            newton = _Newton(program, slacks, duals)
            *_, to_slacks, to_duals = newton.direction(-slacks * duals)
            reach = _reach(slacks, to_slacks), _reach(duals, to_duals)
            now = slacks @ duals
            predicted = (slacks + reach[0] * to_slacks) @ (duals + reach[1] * to_duals)
            centre = (predicted / now) ** 3 * now / len(duals)
            target = centre - slacks * duals - to_slacks * to_duals
            to_weights, to_least, to_slacks, to_duals = newton.direction(target)
        except np.linalg.LinAlgError:
            break
        step = _TO_BOUNDARY * _reach(slacks, to_slacks)
        weights, least = weights + step * to_weights, least + step * to_least
        duals = duals + _TO_BOUNDARY * _reach(duals, to_duals) * to_duals
    return None


class _Program:
    """Its constraints are in the order: plain rows, penalised rows, upper bounds, lower bounds."""

    def __init__(self, gaps: Floats, groups: Ints, penalty: float) -> None:
        self.gaps, self.groups, self.penalty = gaps, groups, penalty
        self.members = sparse.csr_array((np.ones(len(groups)), (groups, np.arange(len(groups)))))

    def parts(self, by_constraint: Floats) -> list[Floats]:
        rows, width = self.gaps.shape
        return np.split(by_constraint, [rows, 2 * rows, 2 * rows + width])

    def start(self) -> tuple[Floats, Floats, Floats]:
        shares = 0.5 / np.bincount(self.groups)[self.groups]
        pull = (1 + self.penalty) * shares @ self.gaps
        spare = np.abs(pull).mean() + 1
        duals = np.r_[shares, shares, pull.clip(0) + spare, (-pull).clip(0) + spare]
        return np.zeros(len(pull)), -np.ones(self.members.shape[0]), duals

    def slacks(self, weights: Floats, least: Floats, limit: float) -> Floats:
        margins, own = self.gaps @ weights, least[self.groups]
        return np.r_[margins - own, self.penalty * margins - own, limit - weights, limit + weights]

    def pulls(self, duals: Floats) -> tuple[Floats, Floats]:
        """The transpose of ``slacks``."""
        plain, penalised, upper, lower = self.parts(duals)
        on_weights = (plain + self.penalty * penalised) @ self.gaps - upper + lower
        return on_weights, -(self.members @ (plain + penalised))

    def bound(self, duals: Floats) -> float:
        """No objective exceeds this, whatever rounding has done to the duals."""
        plain, penalised, _, _ = self.parts(duals)
        totals = (self.members @ (plain + penalised))[self.groups]
        return float(np.abs((plain + self.penalty * penalised) / totals @ self.gaps).sum())


class _Newton:
    def __init__(self, program: _Program, slacks: Floats, duals: Floats) -> None:
        self._program, self._slacks, self._duals = program, slacks, duals
        gaps, penalty = program.gaps, program.penalty
        plain, penalised, upper, lower = program.parts(duals / slacks)
        self._of_least = program.members @ (plain + penalised)
        self._coupling = program.members.multiply(plain + penalty * penalised).tocsr() @ gaps
        own = gaps * np.sqrt(plain + penalty**2 * penalised)[:, None]
        shared = self._coupling / np.sqrt(self._of_least)[:, None]
        self._matrix = own.T @ own - shared.T @ shared + np.diag(upper + lower)

    def direction(self, target: Floats) -> tuple[Floats, Floats, Floats, Floats]:
        """The changes to α, u, the slacks and the duals that change slack · dual by ``target``."""
        on_weights, on_least = self._program.pulls(self._duals + target / self._slacks)
        alone = (1 + on_least) / self._of_least
        to_weights = np.linalg.solve(self._matrix, on_weights + alone @ self._coupling)
        to_least = alone + self._coupling @ to_weights / self._of_least
        to_slacks = self._program.slacks(to_weights, to_least, 0)
        return to_weights, to_least, to_slacks, (target - self._duals * to_slacks) / self._slacks


def _reach(values: Floats, changes: Floats) -> float:
    """How much of ``changes``, up to all, keeps ``values`` from going negative."""
    return float(1 / max((-changes / values).max(), 1))
