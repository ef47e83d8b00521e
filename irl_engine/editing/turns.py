"""Flips and rotations."""

from enum import Enum, auto
from typing import Any

import numpy as np
from numpy.typing import NDArray

from irl_engine.editing.shapes import Region
from irl_engine.support.arrays import Ints
from irl_engine.worlds.actions import ACTION_NUMBERS, GRID_ACTIONS, Arrows
from irl_engine.worlds.base import Axis
from irl_engine.worlds.site import Site


class Turn(Enum):
    """A symmetry of the grid."""

    FLIP_HORIZONTALLY = auto()
    FLIP_VERTICALLY = auto()
    ROTATE_RIGHT = auto()
    ROTATE_LEFT = auto()

    def grid(self, grid: NDArray[Any]) -> NDArray[Any]:
        rows, columns = self._reversals
        return (grid.T if self._transposes else grid)[:: -1 if rows else 1, :: -1 if columns else 1]

    def cells(self, cells: Ints, shape: tuple[int, int]) -> Ints:
        order = slice(None, None, -1 if self._transposes else 1)
        moved = cells[:, order]
        return np.where(self._reversals, np.array(shape[order]) - 1 - moved, moved)

    def region(self, region: Region) -> Region:
        """Where a region lies once it is turned about its top left corner."""
        return (
            region._replace(rows=region.columns, columns=region.rows)
            if self._transposes
            else region
        )

    def site(self, site: Site) -> Site:
        """Its axes turn with the grid, so that every cell keeps its coordinates."""
        across, up = site.across, site.up
        if self._transposes:
            across, up = _reversed(up), _reversed(across)
        rows, columns = self._reversals
        return Site(
            _reversed(across) if columns else across,
            _reversed(up) if rows else up,
            None if site.backdrop is None else self.grid(site.backdrop),
        )

    def actions(self, actions: Ints) -> Ints:
        known = (actions >= 0) & (actions < len(GRID_ACTIONS))
        return np.where(known, np.take(self._turned_actions, actions, mode="clip"), actions)

    def arrows(self, arrows: Arrows) -> Arrows:
        """Each arrow turned where it stands."""
        turned = np.zeros_like(arrows)
        for action, becomes in enumerate(self._turned_actions):
            turned |= (arrows >> action & 1) << becomes
        return turned

    @property
    def _turned_actions(self) -> list[int]:
        """Each action's step is a cell of a 3×3 block, seen from its middle."""
        steps = self.cells(np.array([each.step for each in GRID_ACTIONS]) + 1, (3, 3)) - 1
        return [ACTION_NUMBERS[down, right] for down, right in steps.tolist()]

    @property
    def _transposes(self) -> bool:
        return self in (Turn.ROTATE_RIGHT, Turn.ROTATE_LEFT)

    @property
    def _reversals(self) -> tuple[bool, bool]:
        rows = self in (Turn.FLIP_VERTICALLY, Turn.ROTATE_LEFT)
        return rows, not rows


def _reversed(axis: Axis) -> Axis:
    return Axis(axis.name, axis.high, axis.low)
