"""Seeded worlds of the kinds that people paint: the benchmarks' workload."""

from dataclasses import replace

import numpy as np

from irl_engine.editing.generators import Generator
from irl_engine.support.arrays import Floats
from irl_engine.worlds.base import Tile
from irl_engine.worlds.grid import GridWorld

KINDS = ("spots", "regions", "freehand", "mazes", "rooms")
UNPAINTED = ("hills", "scattered", "pits", "lakes")


def painted_world(kind: str, seed: int, side: int | None = None, **settings: object) -> GridWorld:
    """One world of a kind. Without a ``side``, its size is drawn too.

    ``spots`` has goals and pits, ``regions`` goals and costly rectangles, and ``freehand`` goals
    and costly brush strokes. ``mazes`` has a goal and a terminal pit. ``rooms`` is a small room
    with a terminal goal, at γ = 0.99.
    """
    rng = np.random.default_rng([seed, KINDS.index(kind)])
    if kind == "mazes":
        world = _maze_with_pit(rng, side)
    elif kind == "rooms":
        world = _small_room(rng, side)
    else:
        world = _open_world(kind, rng, side)
    return replace(world, **settings)


def unpainted_world(kind: str, seed: int) -> GridWorld:
    """One 12×12 world of a kind that is no painting, or an 8×8 lake.

    ``hills`` has four smooth bumps, and ``scattered`` a random value in every cell. ``pits`` has a
    goal among terminals that cost 1. ``lakes`` are like FrozenLake, whose holes pay nothing.
    """
    rng = np.random.default_rng([seed, len(KINDS) + UNPAINTED.index(kind)])
    shape = (8, 8) if kind == "lakes" else (12, 12)
    layout, rewards = np.full(shape, Tile.FLOOR), np.zeros(shape)
    if kind == "scattered":
        return GridWorld(layout, rng.uniform(-1, 1, shape), slip=0.2)
    if kind == "hills":
        for sign in (1, 1, *rng.choice([-1, 1], 2)):
            offsets = np.indices(shape).T - rng.uniform(0, shape)
            bump = np.exp(-(offsets**2).sum(axis=2) / (2 * rng.uniform(1.5, 3.5) ** 2))
            rewards += sign * rng.uniform(0.4, 1) * bump
        return GridWorld(layout, rewards, slip=0.2)
    holes = rng.random(shape) < 0.13
    layout[holes], rewards[holes] = Tile.TERMINAL, -1 if kind == "pits" else 0
    layout[-1, -1], rewards[-1, -1] = Tile.TERMINAL, 1
    slip = 0.2 if kind == "pits" else 2 / 3
    return GridWorld(layout, rewards, slip=slip, slip_model="sideways", gamma=0.95)


def _open_world(kind: str, rng: np.random.Generator, side: int | None) -> GridWorld:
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
    if kind == "freehand":
        for _ in range(rng.integers(1, 5)):
            _paint_stroke(rewards, rng)
    rewards[layout == Tile.WALL] = 0
    free = rng.permutation(np.flatnonzero(layout != Tile.WALL))
    goals, pits = free[: rng.integers(1, 4)], free[3 : 3 + rng.integers(4) * (kind == "spots")]
    rewards.flat[goals] = np.append(1, rng.uniform(0.6, 1, len(goals) - 1))
    rewards.flat[pits] = -rng.uniform(0.5, 1, len(pits))
    ends = rng.random() < 0.4
    if ends:
        layout.flat[goals] = Tile.TERMINAL
    return GridWorld(
        layout,
        rewards.round(2),
        slip=rng.choice([0.1, 0.2, 0.3]),
        slip_model=str(rng.choice(["uniform", "sideways"])),
        gamma=rng.choice([0.8, 0.9, 0.95]),
        step_reward=-0.02 if ends and kind != "spots" else 0,
    )


def _paint_stroke(rewards: Floats, rng: np.random.Generator) -> None:
    """A brush of one or two cells, dragged along a gentle curve."""
    place, heading = rng.uniform(0, rewards.shape), rng.uniform(0, 2 * np.pi)
    width, cost = rng.choice([1, 1, 2]), rng.uniform(0.1, 1)
    for _ in range(rng.integers(5, 16)):
        row, column = place.astype(int)
        rewards[row : row + width, column : column + width] = -cost
        heading += rng.normal(0, 0.5)
        step = np.array([np.sin(heading), np.cos(heading)])
        place = np.clip(place + step, 0, np.subtract(rewards.shape, 1))


def _maze_with_pit(rng: np.random.Generator, side: int | None) -> GridWorld:
    rows, columns = (side, side) if side else 2 * rng.integers(4, 11, 2) + 1
    maze = Generator(int(rows), int(columns), seed=int(rng.integers(2**31))).world()
    layout, rewards = maze.layout.copy(), maze.rewards.copy()
    if rng.random() < 0.25:
        layout[layout == Tile.TERMINAL] = Tile.FLOOR
    pit = rng.choice(np.flatnonzero((layout == Tile.FLOOR) & (rewards == 0)))
    layout.flat[pit], rewards.flat[pit] = Tile.TERMINAL, -1
    slip, gamma = rng.choice([0.1, 0.2, 0.3]), rng.choice([0.9, 0.95, 0.99])
    return GridWorld(layout, rewards, slip=slip, gamma=gamma)


def _small_room(rng: np.random.Generator, side: int | None) -> GridWorld:
    shape = (side, side) if side else tuple(rng.integers(4, 10, 2))
    layout, rewards = np.full(shape, Tile.FLOOR), np.zeros(shape)
    goal = rng.integers(layout.size)
    layout.flat[goal], rewards.flat[goal] = Tile.TERMINAL, 1
    slip, slip_model = rng.choice([0.1, 0.2, 0.3]), str(rng.choice(["uniform", "sideways"]))
    return GridWorld(layout, rewards, slip=slip, slip_model=slip_model, gamma=0.99)
