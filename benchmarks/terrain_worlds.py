"""Seeded worlds of grass, mud and road: the workload of the terrain benchmark."""

import numpy as np
from scipy import ndimage

from irl_engine.worlds.base import Tile
from irl_engine.worlds.grid import GridWorld
from irl_engine.worlds.terrain import BARE, Terrain

VARIANTS = ("plain", "hazards", "open-ended")


def terrain_world(seed: int, variant: str = "plain", side: int = 20) -> GridWorld:
    """Patches of grass and mud, winding roads, and up to three terminal goals.

    ``hazards`` adds two pits that no terrain marks. In ``open-ended``, goals do not end episodes.
    """
    rng = np.random.default_rng([seed, 14])
    shape, scale = (side, side), side / 20
    layout, rewards = np.full(shape, Tile.FLOOR), np.zeros(shape)
    ground = np.full(shape, BARE)
    for symbol in "gm":
        noise = ndimage.gaussian_filter(rng.normal(size=shape), rng.uniform(1.2, 2))
        ground[noise > np.quantile(noise, rng.uniform(0.82, 0.9))] = ord(symbol)
    for _ in range(round(2 * scale)):
        place, heading = rng.uniform(0, shape), rng.uniform(0, 2 * np.pi)
        for _ in range(side + 5):
            ground[tuple(place.astype(int))] = ord("r")
            heading += rng.normal(0, 0.3)
            place = (place + np.array([np.sin(heading), np.cos(heading)])) % side
    for _ in range(round(rng.integers(1, 4) * scale**2)):
        (row, column), (height, width) = rng.integers(shape), rng.permutation([1, 5])
        layout[row : row + height, column : column + width] = Tile.WALL
    free = rng.permutation(np.flatnonzero(layout != Tile.WALL))
    goals, pits = free[: rng.integers(1, 4)], free[3:5]
    rewards.flat[goals] = np.append(1, rng.uniform(0.6, 1, len(goals) - 1)).round(2)
    if variant == "open-ended":
        rewards /= 4
    else:
        layout.flat[goals] = Tile.TERMINAL
    if variant == "hazards":
        rewards.flat[pits] = -1
    ground[(layout == Tile.WALL) | (rewards != 0)] = BARE
    terrains = (
        Terrain("g", "grass", round(-rng.uniform(0.02, 0.06), 3)),
        Terrain("m", "mud", round(-rng.uniform(0.12, 0.3), 2)),
        Terrain("r", "road", 0.015),
    )
    slip = rng.choice([0.1, 0.2, 0.3])
    return GridWorld(
        layout, rewards, slip, step_reward=-0.02, gamma=0.95, terrains=terrains, terrain_map=ground
    )
