"""The constraints of Algorithm 1 that are worth handing to the solver.

Leaving constraints out can only raise the optimum. So an answer that meets them anyway is the
optimum of the whole program.
"""

from typing import NamedTuple, Self

import numpy as np

from irl_engine.core.margins import Margins
from irl_engine.support.arrays import Bools, Floats

_CLOSE = 0.5
"""Margins within this share of their state's widest could become its least, or fall to zero."""
_ALMOST_WORTH_IT = 0.95
_SIZEABLE = 0.01
_ROUNDING = 1e-14
_NEGLIGIBLE = 1e-7


class Solution(NamedTuple):
    values: Floats
    objective: float
    worth: Floats
    """What a unit of reward in each cell would add to the margins."""


class Shortlist(NamedTuple):
    rivals: Bools
    floors: Bools
    """The contests whose least margin must be kept from going negative."""
    bounded: Bools
    """The cells that must be kept to |R| ≤ 1."""

    @classmethod
    def whole(cls, margins: Margins) -> Self:
        counts = len(margins.owners), len(margins.contests), margins.bellman.shape[0]
        return cls(*(np.ones(count, dtype=bool) for count in counts))

    @classmethod
    def undominated(cls, margins: Margins) -> Self:
        """A margin that is the sum of a sibling's and of any other margin cannot be the least.

        Under uniform slip that is true of most steps backwards.
        """
        shortlist, owners = cls.whole(margins), margins.owners
        # Under random values, only equal rows have equal margins.
        marks = margins.rivals @ np.random.default_rng(0).normal(size=len(shortlist.bounded))
        known = np.append(np.sort(marks), np.inf)
        for offset in (1, 2, 3):
            earlier = np.flatnonzero(owners[:-offset] == owners[offset:])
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
        unsettled = neighbours @ (sizeable + (np.abs(critical.worth) > _ALMOST_WORTH_IT * lam)) > 0
        gaps, least = margins.rivals @ values, margins.least(values)
        reach = _CLOSE * np.maximum.reduceat(np.abs(gaps), margins.contests) + _NEGLIGIBLE
        reach[unsettled[margins.rival_states[margins.contests]]] = np.inf
        close = gaps <= (least + reach)[margins.owners]
        return type(self)(self.rivals & close, least <= reach, unsettled)

    def suffices(self, margins: Margins, found: Solution) -> bool:
        """Whether the optimum under this list is also that of the whole program."""
        gaps, least = margins.rivals @ found.values, margins.least(found.values)
        listed = np.minimum.reduceat(np.where(self.rivals, gaps, np.inf), margins.contests)
        unbounded = np.abs(margins.bellman @ found.values)[~self.bounded]
        return bool(
            (listed - least).sum() <= _NEGLIGIBLE * max(abs(found.objective), 1)
            and least[~self.floors].min(initial=0) >= -_NEGLIGIBLE
            and unbounded.max(initial=0) <= 1
        )
