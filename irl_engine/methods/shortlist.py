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
        # Under random values, only equal rows have equal margins.
        marks = margins.rivals @ np.random.default_rng(0).normal(size=margins.bellman.shape[0])
        known, rivals = np.sort(marks), np.ones(len(marks), dtype=bool)
        for offset in (1, -1, 2, -2, 3, -3):
            siblings = np.roll(margins.owners, offset) == margins.owners
            rest = marks - np.roll(marks, offset)
            is_margin = known.searchsorted(rest + _ROUNDING) > known.searchsorted(rest - _ROUNDING)
            rivals &= ~(siblings & is_margin & np.roll(rivals, offset))
        return cls.whole(margins)._replace(rivals=rivals)

    def near(self, margins: Margins, values: Floats, worth: Floats) -> Self:
        """What can bind for a slightly smaller λ than that of an optimum with these values.

        ``worth`` is what a unit of reward in each cell would earn there, as a share of λ.
        """
        sizes = np.abs(margins.bellman @ values)
        neighbours = abs(margins.bellman)
        sizeable = neighbours @ (neighbours @ (sizes > _SIZEABLE * sizes.max()))
        unsettled = neighbours @ (sizeable + (np.abs(worth) > _ALMOST_WORTH_IT)) > 0
        gaps, least = margins.rivals @ values, margins.least(values)
        reach = _CLOSE * np.maximum.reduceat(np.abs(gaps), margins.contests) + _NEGLIGIBLE
        reach[unsettled[margins.rival_states[margins.contests]]] = np.inf
        close = self.rivals & (gaps <= (least + reach)[margins.owners])
        return type(self)(close, least <= reach, unsettled)

    def suffices(self, margins: Margins, values: Floats, objective: float) -> bool:
        """Whether the optimum under this list is also that of the whole program."""
        gaps, least = margins.rivals @ values, margins.least(values)
        listed = np.minimum.reduceat(np.where(self.rivals, gaps, np.inf), margins.contests)
        unbounded = np.abs(margins.bellman @ values)[~self.bounded]
        return bool(
            (listed - least).sum() <= _NEGLIGIBLE * max(abs(objective), 1)
            and least[~self.floors].min(initial=0) >= -_NEGLIGIBLE
            and unbounded.max(initial=0) <= 1
        )
