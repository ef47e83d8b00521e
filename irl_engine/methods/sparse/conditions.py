"""The expert's choices as linear conditions on the amplitudes of a few patches.

Margins are linear in the reward, so patches with amplitudes w have margins Cw, where column j of
C is the response to patch j. Far from a patch its response shrinks as γ^distance, yet the sign is
as telling there as nearby. So each row is divided by its own size, giving A, and the misfit is

    min_w ‖max(target − Aw, 0)‖² + ridge · ‖w‖²,

a support vector machine. A rival's target is 1, and a tie is two opposite rows with target 0.
The misfit is near 0 when some w explains the expert, and otherwise about the number of choices
that none can.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.linalg.lapack import dposv

from irl_engine.core.margins import Margins
from irl_engine.core.mdp import MDP
from irl_engine.methods.sparse.patches import STEP_COST, Lattice, Patch
from irl_engine.support.arrays import Floats

RIDGE = 3e-4
_RIVAL_RESOLUTION = 1e-10
_TIE_RESOLUTION = 1e-4
"""Responses below these shares of the values around a state count as zero."""
_REMEMBERED_NUMBERS = 6_000_000
_MAX_NEWTON_STEPS = 30
_LONGEST_STEP = 4.0


@dataclass(frozen=True, eq=False)
class System:
    """M conditions on k amplitudes."""

    rows: Floats
    """M×k: the matrix A."""
    targets: Floats
    sizes: Floats
    """What each row was divided by."""

    def shortfalls(self, amplitudes: Floats) -> Floats:
        return np.maximum(self.targets - self.rows @ amplitudes, 0)

    def solve(self, start: Floats, give_up_above: float) -> tuple[Floats, float]:
        """The best amplitudes and their misfit, by Newton's method on the rows that fall short."""
        amplitudes, gaps = start, self.targets - self.rows @ start
        ridge = RIDGE * np.eye(len(start))
        for _ in range(_MAX_NEWTON_STEPS if start.size else 0):
            short = (gaps > 0).nonzero()[0]
            rows = self.rows.T.take(short, axis=1)
            goal = dposv(rows @ rows.T + ridge, rows @ self.targets[short])[1]
            gaps_at_goal = self.targets - self.rows @ goal
            if _misfit(gaps_at_goal[short], goal) > give_up_above:
                break
            if ((gaps_at_goal > 0) == (gaps > 0)).all():
                return goal, _misfit(gaps_at_goal, goal)
            direction, closing = goal - amplitudes, gaps - gaps_at_goal
            step = _best_step(gaps, closing, amplitudes, direction)
            amplitudes, gaps = amplitudes + step * direction, gaps - step * closing
        return amplitudes, _misfit(gaps, amplitudes)


class Conditions:
    """Builds the ``System`` of any set of patches. The rivals' rows come first."""

    def __init__(self, mdp: MDP, margins: Margins) -> None:
        self.mdp = mdp
        self.lattice = Lattice(mdp)
        self.solver = margins.solver
        self.n_rivals = len(margins.rival_states)
        self._rival_states = margins.rival_states
        self._gaps = sparse.vstack([margins.rivals, margins.ties, -margins.ties], format="csr")
        is_rival = np.arange(self._gaps.shape[0]) < self.n_rivals
        resolution = np.where(is_rival, _RIVAL_RESOLUTION, _TIE_RESOLUTION)
        self._blur = sparse.diags_array(resolution) @ abs(self._gaps)
        self._targets = is_rival.astype(float)
        self._recent: dict[Patch, tuple[Floats, Floats]] = {}

    def on(self, patches: Sequence[Patch]) -> System:
        columns = np.empty((len(patches), len(self._targets)))
        sizes = np.full(len(self._targets), 1e-290)
        for column, patch in zip(columns, patches, strict=True):
            column[:], size = self._response(patch)
            sizes += size
        columns /= sizes
        shows_ties = len(self._targets) > self.n_rivals
        return System(columns.T, self._targets if shows_ties else self._lenient(columns), sizes)

    def cell_responses(self, mixtures: Floats) -> Floats:
        """S×n: how each cell's reward moves each of the M×n ``mixtures`` of unscaled rows."""
        return self.solver.visits(self._gaps.T @ mixtures)

    def _response(self, patch: Patch) -> tuple[Floats, Floats]:
        """The patch's column of C, and what it adds to the size of each row."""
        response = self._recent.pop(patch) if patch in self._recent else self._respond(patch)
        self._recent[patch] = response
        if len(self._recent) * len(self._targets) > _REMEMBERED_NUMBERS:
            del self._recent[next(iter(self._recent))]
        return response

    def _respond(self, patch: Patch) -> tuple[Floats, Floats]:
        # A step cost acts as a prize in every terminal, and that form keeps its digits far away.
        reward = self.mdp.terminal if patch == STEP_COST else self.lattice.rewards([patch])[0]
        values = self.solver.values(reward.astype(float))
        response = self._gaps @ values
        return response, np.abs(response) + self._blur @ values

    def _lenient(self, columns: Floats) -> Floats:
        """An expert that shows no ties may be hiding some: a rival may tie if another loses."""
        felt = np.abs(columns).sum(axis=0) > 0.5
        decided = np.bincount(self._rival_states, felt) > 0
        return 1.0 * (felt | ~decided[self._rival_states])


def _misfit(gaps: Floats, amplitudes: Floats) -> float:
    shortfalls = np.maximum(gaps, 0)
    return float(shortfalls @ shortfalls + RIDGE * (amplitudes @ amplitudes))


def _best_step(gaps: Floats, closing: Floats, amplitudes: Floats, direction: Floats) -> float:
    """An exact line search: the misfit is quadratic between the steps at which gaps change sign."""
    short = gaps > 0
    active = closing * short
    descent = active @ gaps - RIDGE * (amplitudes @ direction)
    curvature = active @ closing + RIDGE * (direction @ direction)
    crossing = (short != (gaps > _LONGEST_STEP * closing)).nonzero()[0]
    kinks = gaps[crossing] / closing[crossing]
    order = kinks.argsort()
    kinks, rates = kinks[order], closing[crossing[order]]
    bends = -rates * np.abs(rates)
    slopes = (curvature + bends.cumsum()) * kinks - descent - (bends * kinks).cumsum()
    passed = slopes.searchsorted(0)
    curvature += bends[:passed].sum()
    descent += bends[:passed] @ kinks[:passed]
    return min(float(descent / curvature), _LONGEST_STEP) if curvature > 0 else 0.0
