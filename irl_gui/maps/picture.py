"""What one map shows, apart from where and how it is drawn."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from irl_engine.analysis.footsteps import Footsteps
from irl_engine.support.arrays import Bools, Bytes, Floats
from irl_engine.worlds.actions import Action, Arrows
from irl_engine.worlds.base import Axis, Tile
from irl_engine.worlds.terrain import Terrain
from irl_gui.maps import colours
from irl_gui.maps.badges import Badge
from irl_gui.maps.numbers import Format
from irl_gui.maps.scales import Scale

Remedy = tuple[str, str, object]
"""A button for a message: its text, and the setting and value that it chooses."""


@dataclass(frozen=True, eq=False)
class Picture:
    title: str
    tiles: Bytes
    values: Floats
    """rows × columns. NaN where there is nothing to show."""
    scale: Scale
    actions: tuple[Action, ...] = ()
    axes: tuple[Axis, Axis] | None = None
    arrows: Arrows | None = None
    """Bit a of a cell is set if action a is drawn there."""
    wedges: Floats | None = None
    """rows × columns × actions: a value for each action, drawn as a wedge."""
    badges: Mapping[Badge, Bools] = field(default_factory=dict)
    legends: Mapping[Badge, str] = field(default_factory=dict)
    """In place of the badges' usual ones."""
    footsteps: Footsteps | None = None
    terrains: tuple[Terrain, ...] = ()
    """Those that occur in ``terrain_map``."""
    terrain_map: Bytes | None = None
    """rows × columns: the code of each cell's terrain. None if no cell has any."""
    backdrop: Bytes | None = None
    """The darkness of a floor plan, with several pixels to a cell."""
    numbered: bool = True
    """Values are printed in the cells, where they fit."""
    note: str = ""
    """A remark for the key."""
    message: str = ""
    """Why the map is empty."""
    remedy: Remedy | None = None

    @cached_property
    def empty(self) -> bool:
        return bool(np.isnan(self.values).all())

    @cached_property
    def format(self) -> Format:
        """Of every number in the cells."""
        return Format.of(self.values if self.wedges is None else self.wedges, self.scale)

    @cached_property
    def levels(self) -> Bytes:
        """rows × columns: each cell's place in the colour table."""
        levels = colours.levels_of(self.scale.shares(self.values))
        levels[self.tiles == Tile.WALL] = colours.WALL
        return levels
