"""What Algorithm 1 maximises, for R_max = 1 (Ng and Russell, 2000, section 3.3).

    maximise    Σ_{s counted} min_a margin(s, a)  −  λ Σ_s price(s) |R(s)|
    subject to  margin(s, a) ≥ 0 for each rival,  margin(s, a) = 0 for each tie,  |R(s)| ≤ 1

In the paper every state is counted and every price is 1. Only the automatic mode changes them.
Soft constraints drop the conditions on margins, and count a negative least margin double.
"""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from irl_engine.core.margins import Margins
from irl_engine.support.arrays import Bools, Floats

SOFT_PENALTY = 2.0
"""How many times a negative margin counts. It is the paper's choice for Algorithm 2."""


@dataclass(frozen=True, eq=False)
class Problem:
    margins: Margins
    soft: bool
    prices: Floats
    """Per state."""
    counted: Bools
    """Per state that has rivals."""
    bonus: Floats | None = None
    """In a part of a world, bonus · V stands for the margins of the rest."""

    @classmethod
    def of_the_paper(cls, margins: Margins, soft: bool) -> Self:
        everywhere = np.ones(len(margins.states), dtype=bool)
        return cls(margins, soft, np.ones(margins.n_states), everywhere)

    def margin_sum(self, values: Floats) -> float:
        """The objective's first term."""
        least = self.margins.least(values)
        earned = least * self.counted
        total = (np.minimum(earned, SOFT_PENALTY * least) if self.soft else earned).sum()
        return float(total if self.bonus is None else total + self.bonus @ values)

    def norm(self, reward: Floats) -> float:
        """What λ multiplies."""
        return float(self.prices @ np.abs(reward))


class Solution(NamedTuple):
    values: Floats
    objective: float
    break_even: Floats
    """Per state: the λ at which a little reward there would just pay for itself (a dual price)."""
