"""The optima of one problem, each by the cheapest way that is exact."""

from collections.abc import Callable
from contextlib import suppress
from functools import cached_property

import numpy as np

from irl_engine.core.lp import FEASIBILITY
from irl_engine.methods.base import NOISE, without_noise
from irl_engine.methods.linear.near_field import is_nearly_optimal
from irl_engine.methods.linear.problem import Problem, Solution
from irl_engine.methods.linear.program import solve_at, solve_critical
from irl_engine.methods.linear.shortlist import Shortlist
from irl_engine.methods.linear.single_cell import SingleCell, single_cell
from irl_engine.support.arrays import Floats
from irl_engine.support.errors import SolverError, TooLarge
from irl_engine.support.progress import Progress, silent

MAX_STATES = 70_000
"""A little over 256×256, where one program takes about half a minute."""
_NEAR_CRITICAL = 0.9
"""The share of λ₀ from which its optimum is a good guide to the constraints that bind."""


class Optima:
    """It keeps what λ₀ has taught it, for the next λ."""

    def __init__(self, problem: Problem) -> None:
        self.problem, self._margins = problem, problem.margins
        self.known_critical_lambda: float | None = None if problem.counted.any() else 0.0
        self._critical: Solution | None = None
        self._below_critical: dict[float, tuple[Floats, float, float]] = {}

    def critical_lambda(self, progress: Progress = silent) -> float:
        """λ₀, from which upwards the optimum is R = 0."""
        if self.known_critical_lambda is None:
            if self._single:
                best = self._single.critical_lambda
            else:
                self._critical = self._on_shortlists(
                    lambda shortlist: solve_critical(self.problem, shortlist, progress)
                )
                best = self._critical.objective
            earns = best * self.problem.prices.max() > NOISE
            self.known_critical_lambda = best if earns else 0.0
        return self.known_critical_lambda

    def critical_reward(self, progress: Progress = silent) -> Floats:
        """The last reward to remain optimal as λ rises to λ₀."""
        if not self.critical_lambda(progress):
            return np.zeros(self._margins.n_states)
        if self._single:
            return self._single.reward
        assert self._critical is not None
        reward = self._margins.bellman @ self._critical.values
        return self._cleaned(reward / np.abs(reward).max())

    def solve(self, lam: float, progress: Progress = silent) -> tuple[Floats, float]:
        """The optimal reward and objective."""
        nothing, critical = (np.zeros(self._margins.n_states), 0.0), self.known_critical_lambda
        if critical is not None and lam >= critical:
            return nothing
        if self._single and lam >= self._single.least_lambda:
            reward = self._single.reward
            objective = (self._single.critical_lambda - lam) * self.problem.norm(reward)
        else:
            best = self._on_shortlists(
                lambda shortlist: solve_at(self.problem, lam, critical, shortlist, progress), lam
            )
            reward, objective = self._margins.bellman @ best.values, best.objective
        return nothing if objective < NOISE else (self._cleaned(reward), objective)

    def below_critical(self, share: float, progress: Progress) -> tuple[Floats, float, float]:
        """The reward and objective at ``share`` of λ₀, and λ₀. On a large world, nearly so."""
        if share not in self._below_critical:
            self._below_critical[share] = self._nearly(share, progress) or self._exactly(
                share, progress
            )
        return self._below_critical[share]

    def _exactly(self, share: float, progress: Progress) -> tuple[Floats, float, float]:
        critical = self.critical_lambda(progress)
        return *self.solve(share * critical, progress), critical

    def _nearly(self, share: float, progress: Progress) -> tuple[Floats, float, float] | None:
        if self.problem.soft or not self.problem.counted.any():
            return None
        cell = self._feasible_cell
        if not cell or cell.least_lambda <= share * cell.critical_lambda:
            return None
        # Beyond the limit there is no optimum to compare with, and this reward explains the expert.
        too_large = self._margins.n_states > MAX_STATES
        if not (too_large or is_nearly_optimal(self.problem, cell, share, progress)):
            return None
        objective = (1 - share) * cell.critical_lambda * self.problem.norm(cell.reward)
        return cell.reward, objective, cell.critical_lambda

    def _cleaned(self, reward: Floats) -> Floats:
        """Far from a goal, a reward as faint as noise can be what keeps a constraint."""
        for noise in (NOISE, NOISE / 10, NOISE / 100):
            cleaned = without_noise(reward, noise)
            if self.problem.soft or self._margins.violation(cleaned) <= FEASIBILITY:
                return cleaned
        raise SolverError("the recovered reward does not make the expert optimal")

    @cached_property
    def _feasible_cell(self) -> SingleCell | None:
        return single_cell(self.problem)

    @property
    def _single(self) -> SingleCell | None:
        return self._feasible_cell if self._feasible_cell and self._feasible_cell.proved else None

    @cached_property
    def _undominated(self) -> Shortlist:
        return Shortlist.undominated(self._margins)

    def _on_shortlists(
        self, solve: Callable[[Shortlist], Solution], lam: float | None = None
    ) -> Solution:
        """The first answer, under ever longer lists of constraints, that meets them all."""
        if (size := self._margins.n_states) > MAX_STATES:
            raise TooLarge(
                f"Algorithm 1 would take many minutes on these {size:,} states, and is limited to "
                f"{MAX_STATES:,} unless one cell explains the expert: use Algorithm 2"
            )
        for shortlist in self._shortlists(lam):
            # Too short a list can leave the program unbounded.
            with suppress(SolverError):
                found = solve(shortlist)
                if shortlist.suffices(self._margins, found):
                    return found
        return solve(Shortlist.whole(self._margins))

    def _shortlists(self, lam: float | None) -> list[Shortlist]:
        """The shortest first. They rest on margins that cannot be negative."""
        if self.problem.soft:
            return []
        safe, critical = self._undominated, self._critical
        if lam is None or critical is None or lam < _NEAR_CRITICAL * critical.objective:
            return [safe]
        return [safe.near(self._margins, critical, lam), safe]
