"""The paintable content of a rectangle of cells, apart from any settings."""

from dataclasses import dataclass, replace
from enum import Enum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from irl_engine.editing.shapes import Region
from irl_engine.experiments.experiment import Experiment
from irl_engine.support.arrays import Bools, Bytes, ComparedByValue, Floats, Ints, same
from irl_engine.support.errors import InputError
from irl_engine.worlds.base import Tile
from irl_engine.worlds.grid import GridWorld


class Turn(Enum):
    """A symmetry of the grid. Its value is what becomes of up, right, down, left and stay."""

    FLIP_HORIZONTALLY = (0, 3, 2, 1, 4)
    FLIP_VERTICALLY = (2, 1, 0, 3, 4)
    ROTATE_RIGHT = (1, 2, 3, 0, 4)
    ROTATE_LEFT = (3, 0, 1, 2, 4)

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

    def actions(self, actions: Ints) -> Ints:
        known = (actions >= 0) & (actions < len(self.value))
        return np.where(known, np.take(self.value, actions, mode="clip"), actions)

    def arrows(self, arrows: Bytes) -> Bytes:
        turned = np.zeros_like(arrows)
        for action, becomes in enumerate(self.value):
            turned |= (arrows >> action & 1) << becomes
        return self.grid(turned)

    @property
    def _transposes(self) -> bool:
        return self in (Turn.ROTATE_RIGHT, Turn.ROTATE_LEFT)

    @property
    def _reversals(self) -> tuple[bool, bool]:
        rows = self in (Turn.FLIP_VERTICALLY, Turn.ROTATE_LEFT)
        return rows, not rows


@dataclass(frozen=True, eq=False)
class Canvas(ComparedByValue):
    layout: Bytes
    rewards: Floats
    arrows: Bytes

    @classmethod
    def of(cls, experiment: Experiment) -> "Canvas":
        world = grid_world(experiment)
        return cls(world.layout, world.rewards, experiment.arrows)

    @classmethod
    def blank(cls, rows: int, columns: int) -> "Canvas":
        shape = (rows, columns)
        return cls(np.full(shape, Tile.FLOOR, np.uint8), np.zeros(shape), np.zeros(shape, np.uint8))

    def onto(self, experiment: Experiment, **changes: Any) -> Experiment:
        # An undo history then holds one copy of each layer that a run of edits leaves alone.
        pairs = zip(Canvas.of(experiment)._layers, self._layers, strict=True)
        layout, rewards, arrows = (old if same(old, new) else new for old, new in pairs)
        world = replace(grid_world(experiment), layout=layout, rewards=rewards)
        return replace(experiment, world=world, arrows=arrows, **changes)

    @property
    def painted(self) -> Bools:
        return (self.layout != Tile.FLOOR) | (self.rewards != 0) | (self.arrows != 0)

    def region_at(self, top: int, left: int) -> Region:
        return Region(top, left, *self.layout.shape)

    def cut_out(self, region: Region) -> "Canvas":
        return Canvas(*(layer[region.slices] for layer in self._layers))

    def pasted(self, piece: "Canvas", top: int, left: int) -> "Canvas":
        """With ``piece`` laid on top. What overhangs the edge is dropped."""
        pairs = zip(self._layers, piece._layers, strict=True)
        return Canvas(*(overlaid(below, above, top, left) for below, above in pairs))

    def cleared(self, region: Region) -> "Canvas":
        return self.pasted(Canvas.blank(region.rows, region.columns), region.top, region.left)

    def turned(self, turn: Turn) -> "Canvas":
        return Canvas(turn.grid(self.layout), turn.grid(self.rewards), turn.arrows(self.arrows))

    @property
    def _layers(self) -> tuple[NDArray[Any], ...]:
        return self.layout, self.rewards, self.arrows


def grid_world(experiment: Experiment) -> GridWorld:
    if not isinstance(experiment.world, GridWorld):
        raise InputError("a continuous world cannot be painted")
    return experiment.world


def overlaid(below: NDArray[Any], above: NDArray[Any], top: int, left: int) -> NDArray[Any]:
    result = below.copy()
    covered = Region(top, left, *above.shape).slices
    result[covered] = above[Region(-top, -left, *below.shape).slices]
    return result
