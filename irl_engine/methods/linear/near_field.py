"""A proof, from a small program near the goal, that one cell is all but optimal on a large world.

Far from the goal, hold each state to the rival that is closest under the single-cell reward, and
drop its constraints. That can only raise the optimum. The far margins then sum to a linear function
of R, whose weights are the responses w. Where |w| < λ · price no far reward pays, and what is left
depends only on the values near the goal. So a small program gives an upper bound.
"""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from irl_engine.core.margins import Margins
from irl_engine.methods.linear.problem import Problem
from irl_engine.methods.linear.program import solve_at
from irl_engine.methods.linear.shortlist import Shortlist
from irl_engine.methods.linear.single_cell import SingleCell
from irl_engine.support.arrays import Bools
from irl_engine.support.errors import SolverError
from irl_engine.support.progress import Progress

TOLERANCE = 0.002
"""Of the objective."""
_SIZES = (400, 1600)
_LEAST_SAVING = 5
"""A part is tried only if the whole has so many times its states."""


def is_nearly_optimal(
    problem: Problem, single: SingleCell, share: float, progress: Progress
) -> bool:
    """Whether ``single`` is within the tolerance of the optimum, at ``share`` of its own λ₀."""
    lam = share * single.critical_lambda
    objective = (single.critical_lambda - lam) * problem.norm(single.reward)
    for part in _parts(problem, single, share):
        with suppress(SolverError):
            bound = solve_at(part, lam, None, Shortlist.whole(part.margins), progress).objective
            if objective >= (1 - TOLERANCE) * bound:
                return True
    return False


def _parts(problem: Problem, single: SingleCell, share: float) -> Iterator[Problem]:
    """Ever larger parts."""
    by_nearness = np.argsort(-single.values)
    may_pay = np.abs(single.responses) >= share * single.critical_lambda * problem.prices
    neighbours = abs(problem.margins.bellman)
    for size in _SIZES:
        near = neighbours @ (neighbours @ may_pay) > 0
        near[by_nearness[:size]] = True
        near |= may_pay
        if _LEAST_SAVING * near.sum() <= len(near):
            yield _part(problem, single, near)


def _part(problem: Problem, single: SingleCell, near: Bools) -> Problem:
    whole = problem.margins
    own, tied = near[whole.rival_states], near[whole.tie_states]
    rows = whole.bellman[near], whole.rivals[own], whole.ties[tied]
    # The near states and their successors.
    used = np.unique(np.concatenate([each.indices for each in rows]))
    bellman, rivals, ties = (each[:, used] for each in rows)
    # All margins sum to w · R, so the far ones sum to that less the near ones.
    bonus = single.responses[near] @ bellman - single.shares[own] @ rivals
    places = np.cumsum(near) - 1
    margins = Margins(
        bellman,
        *(rivals, places[whole.rival_states[own]], whole.rival_actions[own]),
        *(ties, places[whole.tie_states[tied]], whole.tie_actions[tied]),
    )
    return Problem(margins, False, problem.prices[near], problem.counted[near[whole.states]], bonus)
