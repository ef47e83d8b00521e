"""Colour scales: how far up the colour bar a value lies, and which scale suits a map."""

import math
from dataclasses import dataclass, replace

import numpy as np

from irl_engine.support.arrays import Floats, usual_value

_LOG_RANGE = 1e-12
"""The least value on a log scale, as a share of the greatest."""
_VISIBLE = 0.1
"""The least share of the way from neutral to full colour that is easy to see."""
_LEAST_SPAN = 0.25
"""Of a shared colour bar. Across a quarter of viridis, slopes can still be read."""
_FINEST = 1e-4
"""Of the largest reward. Smaller ones are not given room, as solvers leave noise near 1e-6."""


@dataclass(frozen=True)
class Scale:
    """From ``low`` at the foot of the colour bar to ``high`` at its top. They are never equal."""

    low: float
    high: float
    centre: float | None = None
    """The value with the neutral colour, midway. None for a scale that only runs upwards."""
    logarithmic: bool = False
    stretch: float = 0
    """With a centre: colour grows as log(1 + stretch × d), where d is ±1 at the ends."""

    @classmethod
    def around(cls, centre: float, values: Floats) -> "Scale":
        """Diverging. It reaches at least as far as zero, so a flat map shows no rounding."""
        low, high = _extremes(values)
        reach = max(centre - low, high - centre, abs(centre)) or 1
        return cls(centre - reach, centre + reach, centre)

    @classmethod
    def between(cls, low: float, high: float) -> "Scale":
        size = max(-low, high)
        # Differences in the last digits are rounding, and must not be stretched into a picture.
        flat = high - low <= 1e-9 * size
        return cls(float(low), float(low + (size or 1) if flat else high))

    @classmethod
    def over(cls, values: Floats) -> "Scale":
        return cls.between(*_extremes(values))

    @classmethod
    def log(cls, low: float, high: float) -> "Scale":
        return cls(float(max(low, high * _LOG_RANGE)), float(high), logarithmic=True)

    @property
    def diverging(self) -> bool:
        return self.centre is not None

    def shares(self, values: Floats) -> Floats:
        """How far up the colour bar each value lies, from 0 to 1. It is a new array."""
        low, high = self.low, self.high
        if self.logarithmic:
            return np.log(np.maximum(values, low) / low) / np.log(high / low)
        shares = values - low
        shares /= high - low
        if self.stretch:
            # In place, since this runs at every move of the brush.
            shares -= 0.5
            sizes = np.abs(shares, dtype=np.float32)
            sizes *= 2 * self.stretch
            sizes += 1
            np.log(sizes, out=sizes)
            sizes /= 2 * math.log1p(self.stretch)
            np.copysign(sizes, shares, out=shares)
            shares += 0.5
        return shares


def painted_scale(rewards: Floats, step_reward: float) -> Scale:
    """Bare floor is neutral whatever a step costs, and the faintest paint can be seen."""
    scale = Scale.around(step_reward, rewards)
    painted = rewards[rewards != step_reward]
    painted -= step_reward
    return _showing(scale, np.abs(painted, out=painted).min()) if painted.size else scale


def learnt_scale(rewards: Floats, stretch: float | None = None) -> Scale:
    """A constant that most cells share is neutral, as a step cost is on the true map.

    ``stretch`` is that of the true map, so that the two can be compared. Where faint values are
    widespread it is only enough to show the median one, since more would magnify noise.
    """
    usual = usual_value(rewards)
    shared = 2 * np.count_nonzero(np.abs(rewards - usual) <= _VISIBLE * abs(usual)) > rewards.size
    centre = usual if shared and abs(usual) >= 0.005 * np.abs(rewards).max() else 0.0
    scale = Scale.around(centre, rewards)
    sizes = np.abs(rewards - centre)
    coloured = sizes[sizes > _FINEST * (scale.high - centre)]
    if not coloured.size:
        return scale
    if coloured.size < _VISIBLE * rewards.size:
        return replace(scale, stretch=stretch or 0)
    enough = _showing(scale, usual_value(coloured)).stretch
    return replace(scale, stretch=enough if stretch is None else min(stretch, enough))


def value_scale(values: Floats) -> Scale:
    """Far from a goal values shrink as γ^distance. If most would get one colour, it is a log."""
    low, middle = np.quantile(values, [0.02, 0.5])
    if low >= 0 and 0 < middle < 0.02 * values.max():
        return Scale.log(values[values > 0].min(), values.max())
    return Scale.over(values)


def shared_scale(first: Floats, second: Floats) -> Scale | None:
    """One scale for two maps of values, or None if it would leave one of them nearly flat."""
    both = np.concatenate([first, second])
    fades = value_scale(first).logarithmic or value_scale(second).logarithmic
    if fades and min(np.quantile(first, 0.02), np.quantile(second, 0.02)) < 0:
        return None
    scale = Scale.log(both[both > 0].min(), both.max()) if fades else Scale.over(both)
    spans = [np.ptp(scale.shares(np.array([each.min(), each.max()]))) for each in (first, second)]
    return scale if min(spans) >= _LEAST_SPAN else None


def _showing(scale: Scale, small: float) -> Scale:
    """Stretched if need be, so that a value ``small`` away from the centre has a clear colour."""
    share = float(small) / ((scale.high - scale.low) / 2)
    return scale if share >= _VISIBLE - 1e-9 else replace(scale, stretch=2 / max(share, _FINEST))


def _extremes(values: Floats) -> tuple[float, float]:
    low, high = float(np.fmin.reduce(values, None)), float(np.fmax.reduce(values, None))
    return (0, 0) if np.isnan(low) else (low, high)
