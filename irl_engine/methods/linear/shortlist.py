"""The constraints of Algorithm 1 that are worth handing to the solver.

Leaving constraints out can only raise the optimum. So an answer that meets them anyway is the
optimum of the whole program.
"""

from typing import NamedTuple, Self

import numpy as np

from irl_engine.core.margins import Margins
from irl_engine.methods.linear.problem import Solution
from irl_engine.support.arrays import Bools

# These three only decide how often a list proves too short and the program is solved again. They
# were set so that about one of the benchmark's tuning worlds in 25 needs that.
_CLOSE = 0.5
"""Margins within this share of their state's widest could become its least, or fall to zero."""
_ALMOST_PAYS = 0.95
"""A cell whose break-even λ is above this share of λ could become non-zero."""
_SIZEABLE = 0.01
"""Cells beside a reward of this share of the largest could reach the bound."""

_ROUNDING = 1e-14
"""Some dozens of units in the last place of a sum of a few terms of size 1."""
_NEGLIGIBLE = 1e-7
"""A tenth of the accuracy that answers are checked to."""


class Shortlist(NamedTuple):
    rivals: Bools
    floors: Bools
    """Of the states that have rivals, those whose least margin must be kept from going negative."""
    bounded: Bools
    """The cells that must be kept to |R| ≤ 1."""

    @classmethod
    def whole(cls, margins: Margins) -> Self:
        counts = len(margins.rival_states), len(margins.states), margins.n_states
        return cls(*(np.ones(count, dtype=bool) for count in counts))

    @classmethod
    def undominated(cls, margins: Margins) -> Self:
        """A margin that is the sum of a sibling's and of any other margin cannot be the least.

        Under uniform slip that is true of most steps backwards.
        """
        shortlist, states = cls.whole(margins), margins.rival_states
        # Under random values, only equal rows have equal margins.
        marks = margins.rivals @ np.random.default_rng(0).normal(size=margins.rivals.shape[1])
        known = np.append(np.sort(marks), np.inf)
        for offset in (1, 2, 3):
            earlier = np.flatnonzero(states[:-offset] == states[offset:])
            for rows, siblings in ((earlier, earlier + offset), (earlier + offset, earlier)):
                rest = marks[rows] - marks[siblings]
                is_margin = known[known.searchsorted(rest - _ROUNDING)] <= rest + _ROUNDING
                shortlist.rivals[rows[is_margin & shortlist.rivals[siblings]]] = False
        return shortlist

    def near(self, margins: Margins, critical: Solution, lam: float) -> Self:
        """What can bind at a λ just below λ₀, judging by the optimum there."""
        values = critical.values / np.abs(margins.bellman @ critical.values).max()
        neighbours = abs(margins.bellman)
        sizeable = neighbours @ (neighbours @ (np.abs(margins.bellman @ values) > _SIZEABLE))
        unsettled = neighbours @ (sizeable + (critical.break_even > _ALMOST_PAYS * lam)) > 0
        margin, least = margins.rivals @ values, margins.least(values)
        reach = _CLOSE * margins.by_state(np.maximum, np.abs(margin)) + _NEGLIGIBLE
        reach[unsettled[margins.states]] = np.inf
        close = margin <= (least + reach)[margins.groups]
        return type(self)(self.rivals & close, least <= reach, unsettled)

    def suffices(self, margins: Margins, found: Solution) -> bool:
        """Whether the optimum under this list is also that of the whole program."""
        margin, least = margins.rivals @ found.values, margins.least(found.values)
        listed = margins.by_state(np.minimum, np.where(self.rivals, margin, np.inf))
        unbounded = np.abs(margins.bellman @ found.values)[~self.bounded]
        return bool(
            (listed - least).sum() <= _NEGLIGIBLE * max(abs(found.objective), 1)
            and least[~self.floors].min(initial=0) >= -_NEGLIGIBLE
            and unbounded.max(initial=0) <= 1
        )
