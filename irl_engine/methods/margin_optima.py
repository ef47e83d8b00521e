"""Algorithm 1's optima for one expert and R_max = 1, each by the cheapest way that is exact."""

from contextlib import suppress
from functools import cached_property

import numpy as np

from irl_engine.core.lp import FEASIBILITY
from irl_engine.core.margins import Margins
from irl_engine.methods.base import NOISE, without_noise
from irl_engine.methods.margin_program import MarginProgram, Scales
from irl_engine.methods.shortlist import Shortlist, Solution
from irl_engine.methods.single_cell import SingleCell, single_cell_optimum
from irl_engine.support.arrays import Floats
from irl_engine.support.errors import SolverError, TooLarge
from irl_engine.support.progress import Progress, silent

MAX_STATES = 70_000
_NEAR_CRITICAL = 0.9


class MarginOptima:
    """It keeps what λ₀ has taught it, for the next λ."""

    def __init__(self, margins: Margins, soft: bool) -> None:
        self.margins = margins
        self.soft = soft
        self.known_critical_lambda: float | None = None if margins.rival_states.size else 0.0
        self._critical: Solution | None = None

    def critical_lambda(self, progress: Progress = silent) -> float:
        """λ₀ = max Σ min margin, subject to ‖R‖₁ ≤ 1."""
        if self.known_critical_lambda is None:
            if self._single:
                best = self._single.margin_sum
            else:
                self._critical = self._optimum(None, progress)
                best = self._critical.objective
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
            best = self._optimum(lam, progress)
            reward, objective = self.margins.bellman @ best.values, best.objective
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

    @cached_property
    def _undominated(self) -> Shortlist:
        return Shortlist.undominated(self.margins)

    def _optimum(self, lam: float | None, progress: Progress) -> Solution:
        """For λ, or with None for λ₀."""
        margins = self.margins
        if (size := margins.bellman.shape[0]) > MAX_STATES:
            raise TooLarge(
                f"Algorithm 1 would take many minutes on these {size:,} states, and is limited to "
                f"{MAX_STATES:,} unless one cell explains the expert: use Algorithm 2"
            )
        program = MarginProgram(
            margins, self.soft, lam, Scales.suiting(lam, self.known_critical_lambda)
        )
        for shortlist in self._shortlists(lam):
            # Too short a list can leave the program unbounded.
            with suppress(SolverError):
                found = program.solve(shortlist, progress)
                if shortlist.suffices(margins, found):
                    return found
        return program.solve(Shortlist.whole(margins), progress)

    def _shortlists(self, lam: float | None) -> list[Shortlist]:
        """The shortest first. They rest on margins that cannot be negative."""
        if self.soft:
            return []
        safe, critical = self._undominated, self._critical
        if lam is None or critical is None or lam < _NEAR_CRITICAL * critical.objective:
            return [safe]
        return [safe.near(self.margins, critical, lam), safe]
