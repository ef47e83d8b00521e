"""The paintable content of a rectangle of cells, apart from any settings."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from irl_engine.editing.shapes import Region
from irl_engine.editing.turns import Turn
from irl_engine.experiments.experiment import Experiment
from irl_engine.support.arrays import Bools, Bytes, ComparedByValue, Floats, same
from irl_engine.support.errors import InputError
from irl_engine.worlds.actions import Arrows
from irl_engine.worlds.base import Tile
from irl_engine.worlds.grid import GridWorld
from irl_engine.worlds.terrain import BARE, Terrain, joined

LAYERS: Mapping[str, np.generic] = {
    "layout": np.uint8(Tile.FLOOR),
    "rewards": np.float64(0),
    "terrain_map": np.uint8(BARE),
    "arrows": np.uint16(0),
}
"""Each layer's blank cell. A layer is a field of the canvas, and of the world or the experiment."""


@dataclass(frozen=True, eq=False)
class Canvas(ComparedByValue):
    layout: Bytes
    rewards: Floats
    terrain_map: Bytes
    arrows: Arrows
    terrains: tuple[Terrain, ...] = ()
    """What ``terrain_map`` refers to."""

    @classmethod
    def of(cls, experiment: Experiment) -> Self:
        world = grid_world(experiment)
        holders = vars(world) | vars(experiment)
        return cls(**{name: holders[name] for name in LAYERS}, terrains=world.terrains)

    @classmethod
    def blank(cls, rows: int, columns: int) -> Self:
        layers: dict[str, Any] = {k: np.full((rows, columns), blank) for k, blank in LAYERS.items()}
        return cls(**layers)

    def onto(self, experiment: Experiment, site: Any = ..., **changes: Any) -> Experiment:
        """``experiment`` with this content and other ``changes``. By default its site stays."""
        # An undo history then holds one copy of each layer that a run of edits leaves alone.
        old = vars(Canvas.of(experiment))
        new = {k: old[k] if same(old[k], layer) else layer for k, layer in vars(self).items()}
        world = grid_world(experiment)
        site = world.site if site is ... else site
        world = replace(world, site=site, **{k: new.pop(k) for k in old if hasattr(world, k)})
        return replace(experiment, world=world, **new, **changes)

    @property
    def painted(self) -> Bools:
        return np.any([getattr(self, name) != blank for name, blank in LAYERS.items()], axis=0)

    def region_at(self, top: int, left: int) -> Region:
        return Region(top, left, *self.layout.shape)

    def filled(self, cells: Bools, **values: Any) -> Self:
        """With ``cells`` set to one value in each of the named layers."""
        layers = {name: getattr(self, name).copy() for name in values}
        for name, value in values.items():
            layers[name][cells] = value
        return replace(self, **layers)

    def cleared(self, region: Region) -> Self:
        return self.filled(region.mask(self.layout.shape), **LAYERS)

    def cut_out(self, region: Region) -> Self:
        """With only the terrains that occur in it."""
        piece = self._mapped(lambda _, layer: layer[region.slices])
        used = (each for each in self.terrains if (piece.terrain_map == each.code).any())
        return replace(piece, terrains=tuple(used))

    def pasted(self, piece: "Canvas", top: int, left: int) -> Self:
        """With ``piece`` laid on top. What overhangs the edge is dropped."""
        piece = piece._in_palette(self.terrains)
        covered = self._mapped(lambda name, layer: overlaid(layer, getattr(piece, name), top, left))
        return replace(covered, terrains=piece.terrains)

    def turned(self, turn: Turn) -> Self:
        moved = self._mapped(lambda _, layer: turn.grid(layer))
        return replace(moved, arrows=turn.arrows(moved.arrows))

    def _mapped(self, change: Callable[[str, NDArray[Any]], Any]) -> Self:
        return replace(self, **{name: change(name, getattr(self, name)) for name in LAYERS})

    def _in_palette(self, palette: tuple[Terrain, ...]) -> Self:
        """Its terrains become those of the same name in ``palette``, or are added to it."""
        codes = np.arange(256, dtype=np.uint8)
        for terrain in self.terrains:
            palette, match = joined(palette, terrain)
            codes[terrain.code] = match.code
        return replace(self, terrain_map=codes[self.terrain_map], terrains=palette)


def grid_world(experiment: Experiment) -> GridWorld:
    if not isinstance(experiment.world, GridWorld):
        raise InputError("a continuous world cannot be painted")
    return experiment.world


def overlaid(below: NDArray[Any], above: NDArray[Any], top: int, left: int) -> NDArray[Any]:
    result = below.copy()
    covered = Region(top, left, *above.shape).slices
    result[covered] = above[Region(-top, -left, *below.shape).slices]
    return result
