"""Two standard worlds whose reward is a non-linear function of the terrain around each cell.

Objectworld is from Levine, Popović and Koltun (2011), and Binaryworld from Wulfmeier, Ondrúška and
Posner (2015). The terrains pay nothing themselves: the reward is painted.
"""

from dataclasses import replace

import numpy as np

from irl_engine.support.arrays import Bytes, Floats
from irl_engine.worlds.grid import GridWorld
from irl_engine.worlds.terrain import BARE, Terrain

_BLUE, _RED = "#2b6fd6", "#d9462b"
OBJECTS = (
    Terrain("a", "blue, blue inside", 0, _BLUE, "dots"),
    Terrain("b", "blue, red inside", 0, _BLUE, "rings"),
    Terrain("c", "red, blue inside", 0, _RED, "crosses"),
    Terrain("d", "red, red inside", 0, _RED, "zigzag"),
)
_COLOURS = (Terrain("b", "blue", 0, _BLUE, "dots"), Terrain("r", "red", 0, _RED, "stripes"))
_OBJECT_SHARE = 0.05


def objectworld(shape: tuple[int, int], rng: np.random.Generator) -> GridWorld:
    """Within 3 of a blue object, +5 if a red one is within 2, and otherwise −10."""
    objects = rng.choice([each.code for each in OBJECTS], shape)
    ground = np.where(rng.random(shape) < _OBJECT_SHARE, objects, BARE).astype(np.uint8)
    to_blue, to_red = distances(ground, "ab"), distances(ground, "cd")
    return _world(np.where(to_red <= 2, 5.0, -10.0) * (to_blue <= 3), OBJECTS, ground)


def binaryworld(shape: tuple[int, int], rng: np.random.Generator) -> GridWorld:
    """+1 where exactly four cells of the 3×3 block are blue, and −1 where exactly five are."""
    ground = rng.choice([each.code for each in _COLOURS], shape).astype(np.uint8)
    blocks = np.lib.stride_tricks.sliding_window_view(np.pad(ground == ord("b"), 1), (3, 3))
    blue = blocks.sum(axis=(2, 3))
    return _world(np.select([blue == 4, blue == 5], [1.0, -1.0]), _COLOURS, ground)


def distances(ground: Bytes, symbols: str) -> Floats:
    """From each cell to the nearest of some terrains."""
    from scipy import ndimage  # Importing it up front would slow every start.

    others = ~np.isin(ground, list(symbols.encode()))
    return np.full(ground.shape, np.inf) if others.all() else ndimage.distance_transform_edt(others)


def _world(rewards: Floats, terrains: tuple[Terrain, ...], ground: Bytes) -> GridWorld:
    # Five actions, of which the intended one happens with chance 0.7.
    floor = GridWorld.blank(*ground.shape, slip=0.375, stay_action=True, gamma=0.9)
    return replace(floor, rewards=rewards + 0.0, terrains=terrains, terrain_map=ground)
