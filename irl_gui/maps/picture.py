"""What one map shows, apart from where and how it is drawn."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum
from functools import cached_property

import numpy as np

from irl_engine.support.arrays import Bools, Bytes, Floats, Ints, usual_value
from irl_engine.worlds.actions import Action
from irl_engine.worlds.base import Axis, Tile
from irl_gui.maps import colours

_LOG_RANGE = 1e-12

Remedy = tuple[str, str, object]
"""A button for a message: its text, and the setting and value that it chooses."""


class Badge(Enum):
    """A mark on a cell. Its value is its legend."""

    DEPARTS = "departs from the expert"
    CONTRADICTS = "the expert acts against this reward"
    IDLE = "makes no difference on its own"
    UNTRIED = "has untried actions"
    DESTINATION = "episodes end here"

    @property
    def always_shown(self) -> bool:
        """It is drawn in some form however small the cells are."""
        return self in (Badge.DEPARTS, Badge.DESTINATION)


@dataclass(frozen=True, eq=False)
class Picture:
    title: str
    tiles: Bytes
    values: Floats
    """rows × columns. NaN where there is nothing to show."""
    diverging: bool = True
    """Centred on zero, rather than running from the least value to the greatest."""
    logarithmic: bool = False
    span: tuple[float, float] | None = None
    """The ends of the colour bar, if they are not to follow the values."""
    actions: tuple[Action, ...] = ()
    axes: tuple[Axis, Axis] | None = None
    arrows: Bytes | None = None
    """Bit a of a cell is set if action a is drawn there."""
    wedges: Floats | None = None
    """rows × columns × actions: a value for each action, drawn as a wedge."""
    badges: Mapping[Badge, Bools] = field(default_factory=dict)
    legends: Mapping[Badge, str] = field(default_factory=dict)
    """In place of the badges' usual ones."""
    footsteps: Ints | None = None
    """n×5: the row and column at each end of a step, and how often it was taken."""
    message: str = ""
    """Why the map is empty."""
    remedy: Remedy | None = None

    @cached_property
    def limits(self) -> tuple[float, float]:
        """The ends of the colour bar: always finite, and never equal."""
        values = self.values if self.wedges is None else self.wedges
        low, high = self.span or (np.fmin.reduce(values, None), np.fmax.reduce(values, None))
        if np.isnan(low):
            low = high = 0
        if self.logarithmic:
            least = low if self.span else values[values > 0].min()
            return float(max(least, high * _LOG_RANGE)), float(high)
        size = float(max(-low, high))
        if self.diverging:
            return -(size or 1), size or 1
        # Differences in the last digits are rounding, and must not be stretched into a picture.
        if high - low <= 1e-9 * size:
            return float(low), float(low) + (size or 1)
        return float(low), float(high)

    @cached_property
    def background(self) -> float:
        """The value of most cells, or else 0."""
        values = self.values[~np.isnan(self.values)]
        usual = usual_value(values)
        return usual if 2 * np.count_nonzero(values == usual) > len(values) else 0.0

    @cached_property
    def empty(self) -> bool:
        return bool(np.isnan(self.values).all())

    @cached_property
    def levels(self) -> Bytes:
        """rows × columns: each cell's place in the colour table."""
        levels = colours.levels_of(self.shares(self.values))
        levels[self.tiles == Tile.WALL] = colours.WALL
        return levels

    def shares(self, values: Floats) -> Floats:
        """How far up the colour bar each value lies. It is a new array."""
        low, high = self.limits
        if self.logarithmic:
            return np.log(np.maximum(values, low) / low) / np.log(high / low)
        return (values - low) / (high - low)
