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


GOAL = Law((0.92, 0.85, 0.25), (0.08, 0.3, 1.2))
PIT = Law((0.88, -0.7, 0.4), (0.12, -0.15, 1.2))
AREA = Law((0.84, -0.5, 0.6), (0.12, -0.08, 1.1), (0.04, 0.05, 1.3))
TERMINAL = Law((0.65, 0.85, 0.25), (0.2, -0.85, 0.4), (0.075, 0.05, 1.5), (0.075, -0.05, 1.5))
STEP = Law((0.5, -0.02, 0.7), (0.3, -0.001, 1.5), (0.2, 0.001, 1.5))
TERRAIN = Law((0.7, -0.1, 1.3), (0.3, 0.02, 1.3))
