"""Linear programs on Clarabel. Nothing else in the project talks to the solver."""

import math
from collections.abc import Generator
from dataclasses import dataclass
from typing import Any, NamedTuple

import clarabel
import numpy as np
from scipy import sparse

from irl_engine.support.arrays import Floats, Sparse
from irl_engine.support.errors import SolverError
from irl_engine.support.progress import Progress, Step, silent

FEASIBILITY = 1e-6
"""No accepted answer breaks a constraint by more. Callers scale their problems to size 1."""
_GAP_PER_ROW = 1e-12
_NEAR_MISS = 5


@dataclass(frozen=True, eq=False)
class LinearProgram:
    """Maximise gain·x subject to rows·x ≤ limits, the first ``equalities`` rows with equality."""

    gain: Floats
    rows: Sparse
    limits: Floats
    equalities: int = 0
    unit: float | None = None
    """A typical size of x, if the rows are already scaled to suit it."""

    def violation(self, x: Floats) -> float:
        excess = self.rows @ x - self.limits
        excess[: self.equalities] = np.abs(excess[: self.equalities])
        return float(excess.max(initial=0))


class Optimum(NamedTuple):
    x: Floats
    prices: Floats
    """What one more unit of each row's limit would gain."""


def maximise(program: LinearProgram, stage: str, progress: Progress = silent) -> Optimum:
    """The optimum, checked against the constraints."""
    # Iterative refinement is slow and seldom needed, so it is the second attempt.
    for careful in (False, True):
        optimum, status = _solve(program, careful, stage, progress)
        if status in ("Solved", "AlmostSolved") and program.violation(optimum.x) <= FEASIBILITY:
            return optimum
    raise SolverError(f"the linear program could not be solved accurately (Clarabel: {status})")


def _solve(
    program: LinearProgram, careful: bool, stage: str, progress: Progress
) -> tuple[Optimum, str]:
    progress(Step(stage, 0))
    settings = clarabel.DefaultSettings()
    settings.verbose = False
    # The automatic choice is several times slower on large grids.
    settings.direct_solve_method = "qdldl"
    settings.iterative_refinement_enable = careful
    height, width = program.rows.shape
    # The gap is a sum over the rows. A small one keeps noise from deciding the recovered ties.
    gap = settings.tol_gap_rel = min(max(_GAP_PER_ROW * height, 1e-10), 1e-7)
    # Clarabel stops when either gap is small enough.
    settings.tol_gap_abs = gap
    if not careful:
        # Large programs can stall a hair short of the tolerances, which is no reason to start over.
        settings.reduced_tol_feas = settings.reduced_tol_gap_abs = _NEAR_MISS * settings.tol_feas
        settings.reduced_tol_gap_rel = _NEAR_MISS * gap
    settings.max_iter = 500
    settings.equilibrate_enable = careful or program.unit is None
    unit = program.unit or 1
    solver = clarabel.DefaultSolver(
        sparse.csc_array((width, width)),
        -program.gain,
        sparse.csc_array(program.rows),
        program.limits / unit,
        [
            clarabel.ZeroConeT(program.equalities),
            clarabel.NonnegativeConeT(height - program.equalities),
        ],
        settings,
    )
    raised: list[BaseException] = []
    watcher = _watcher(stage, gap, progress, raised)
    next(watcher)
    solver.set_termination_callback(watcher.send)
    solution = solver.solve()
    if raised:
        raise raised[0]
    return Optimum(unit * np.array(solution.x), np.array(solution.z)), str(solution.status)


def _watcher(
    stage: str, gap: float, progress: Progress, raised: list[BaseException]
) -> Generator[bool, Any, None]:
    """Is sent each iteration's figures, and answers whether to stop.

    Clarabel swallows exceptions, so they are carried across it in ``raised``. Python delivers a
    waiting Ctrl+C as its code is entered: a function would get it before its ``try``, but a
    generator resumes inside one.
    """
    try:
        while True:
            info = yield False
            residual = max(info.gap_rel, info.res_primal, gap)
            progress(Step(stage, max(math.log(residual, gap), 0)))
    except (Exception, KeyboardInterrupt, SystemExit) as error:
        raised.append(error)
        yield True
