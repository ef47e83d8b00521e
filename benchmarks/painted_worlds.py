"""Seeded worlds of the kinds that people paint: the benchmarks' workload."""

from dataclasses import replace

import numpy as np

from irl_engine.worlds.base import Tile
from irl_engine.worlds.grid import GridWorld

KINDS = ("spots", "regions")


def painted_world(kind: str, seed: int, side: int | None = None, **settings: object) -> GridWorld:
    """``spots`` has goals and pits; ``regions`` has goals, costly patches and a step cost."""
    rng = np.random.default_rng([seed, KINDS.index(kind)])
    shape = (side, side) if side else tuple(rng.integers(7, 21, 2))
    layout, rewards = np.full(shape, Tile.FLOOR), np.zeros(shape)
    for _ in range(rng.integers(layout.size // 100, layout.size // 40 + 1)):
        row, column = rng.integers(shape)
        height, width = rng.permutation([1, rng.integers(2, 7)])
        layout[row : row + height, column : column + width] = Tile.WALL
    if kind == "regions":
        for _ in range(rng.integers(1, 5)):
            (row, column), (height, width) = rng.integers(shape), rng.integers(2, 5, 2)
            rewards[row : row + height, column : column + width] = -rng.uniform(0.1, 1)
    rewards[layout == Tile.WALL] = 0
    free = rng.permutation(np.flatnonzero(layout != Tile.WALL))
    goals, pits = free[: rng.integers(1, 4)], free[3 : 3 + rng.integers(4) * (kind == "spots")]
    rewards.flat[goals] = np.append(1, rng.uniform(0.6, 1, len(goals) - 1))
    rewards.flat[pits] = -rng.uniform(0.5, 1, len(pits))
    ends = rng.random() < 0.4
    if ends:
        layout.flat[goals] = Tile.TERMINAL
    world = GridWorld(
        layout,
        rewards.round(2),
        slip=rng.choice([0.1, 0.2, 0.3]),
        slip_model=str(rng.choice(["uniform", "sideways"])),
        gamma=rng.choice([0.8, 0.9, 0.95]),
        step_reward=-0.02 * (ends and kind == "regions"),
    )
    return replace(world, **settings)
