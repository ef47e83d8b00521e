"""Where a grid lies in the real world, and the floor plan that is drawn behind it."""

from dataclasses import dataclass

import numpy as np

from irl_engine.support.arrays import Bytes, ComparedByValue, Floats, frozen
from irl_engine.support.errors import InputError
from irl_engine.worlds.base import Axis

MAX_BACKDROP = 2048 * 2048


@dataclass(frozen=True, eq=False)
class Site(ComparedByValue):
    across: Axis
    """From the left edge to the right one."""
    up: Axis
    """From the bottom edge to the top one. The two axes are named x and y, in either order."""
    backdrop: Bytes | None = None
    """How dark the plan is, with the same whole number of pixels along each side of every cell."""

    def __post_init__(self) -> None:
        if {self.across.name, self.up.name} != {"x", "y"}:
            raise InputError("a site's axes must be named x and y")
        for axis in (self.across, self.up):
            if not (np.isfinite(axis[1:]).all() and axis.low != axis.high):
                raise InputError(f"a site's {axis.name} must run between two different numbers")
        if self.backdrop is not None:
            object.__setattr__(self, "backdrop", frozen(self.backdrop, np.uint8))

    def check_fits(self, shape: tuple[int, int]) -> None:
        if self.backdrop is not None:
            detail = len(self.backdrop) // shape[0]
            if not detail or self.backdrop.shape != (detail * shape[0], detail * shape[1]):
                raise InputError("the floor plan's picture does not fit the grid")

    def places(self, x: Floats, y: Floats, shape: tuple[int, int]) -> tuple[Floats, Floats]:
        """Points as fractional rows and columns. Cell (0, 0) reaches from 0 to 1."""
        across, up = self.across, self.up
        along = {"x": x, "y": y}
        return (
            (up.high - along[up.name]) / (up.high - up.low) * shape[0],
            (along[across.name] - across.low) / (across.high - across.low) * shape[1],
        )
