"""How much each kind of mark pays, where a typical goal pays about 1.

Each law has a narrow part for what people usually paint, set on the tuning worlds of
``benchmarks/painted_worlds.py``, and a wide part so that nothing is ruled out.
"""

from bisect import bisect
from itertools import accumulate
from math import exp, inf, log, pi, sqrt
from random import Random


class Law:
    """A mixture of log-normal sizes. Each part is (share, signed median, deviation of the log)."""

    def __init__(self, *parts: tuple[float, float, float]) -> None:
        self._parts = parts
        self.typical = parts[0][1]
        self._bounds = list(accumulate(share for share, _, _ in parts))[:-1]
        self._by_sign = [
            [
                (share / (spread * sqrt(2 * pi)), log(abs(median)), 0.5 / spread**2)
                for share, median, spread in parts
                if (median > 0) == positive
            ]
            for positive in (False, True)
        ]

    def draw(self, rng: Random) -> float:
        _, median, spread = self._parts[bisect(self._bounds, rng.random())]
        return median * exp(rng.gauss(0, spread))

    def log_density(self, amount: float) -> float:
        """Per unit of log |amount|, so that scaling an amount is a symmetric move."""
        size, density = log(abs(amount)), 0.0
        for peak, centre, sharpness in self._by_sign[amount > 0]:
            density += peak * exp(-sharpness * (size - centre) ** 2)
        return log(density) if density else -inf


NEXT_TO_NOTHING = 1e-9
"""Stands for the exact zero that most worlds pay per step: far from a goal, little is a lot."""
GOAL = Law((0.92, 0.85, 0.25), (0.08, 0.3, 1.2))
PIT = Law((0.88, -0.7, 0.4), (0.12, -0.15, 1.2))
AREA = Law((0.84, -0.5, 0.6), (0.12, -0.08, 1.1), (0.04, 0.05, 1.3))
FIELD = Law((0.8, -0.06, 0.9), (0.08, -0.4, 0.6), (0.12, 0.01, 1.0))
HILL = Law((0.6, 0.7, 0.4), (0.4, -0.6, 0.5))
TERMINAL = Law(
    (0.6, 0.85, 0.25),
    (0.2, -0.85, 0.4),
    (0.05, 0.1, 1.5),
    (0.05, -0.1, 1.5),
    (0.1, -NEXT_TO_NOTHING, 1),
)
HOLES = Law((0.25, -0.85, 0.4), (0.05, -0.1, 1.5), (0.7, -NEXT_TO_NOTHING, 1))
"""What many shunned terminals, such as a cliff or the holes in a lake, all pay."""
ODD_HOLE = Law((0.96, -NEXT_TO_NOTHING, 1), (0.02, 0.7, 0.8), (0.02, -0.7, 0.8))
"""What one of them pays besides."""
STEP = Law((0.5, -0.02, 0.7), (0.1, -0.001, 2), (0.1, 0.001, 2), (0.3, -NEXT_TO_NOTHING, 1))
TERRAIN = Law((0.7, -0.1, 1.3), (0.3, 0.02, 1.3))
