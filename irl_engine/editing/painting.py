"""Putting ink on cells."""

from dataclasses import dataclass, replace
from enum import Enum

import numpy as np

from irl_engine.editing.canvas import Canvas
from irl_engine.editing.shapes import Region, connected, path
from irl_engine.experiments.experiment import Experiment
from irl_engine.support.arrays import Bools
from irl_engine.worlds.actions import MOVES
from irl_engine.worlds.base import Cell, Tile


class Material(Enum):
    REWARD = "reward"
    WALL = "wall"
    TERMINAL = "terminal"
    START = "start"
    ARROW = "arrow"


@dataclass(frozen=True)
class Ink:
    material: Material = Material.REWARD
    value: float = 1.0
    """What a reward or a terminal pays."""
    action: int = 0
    """Where an arrow points."""


def paint(experiment: Experiment, cells: Bools, ink: Ink) -> Experiment:
    canvas = Canvas.of(experiment)
    layout, rewards = canvas.layout, canvas.rewards
    match ink.material:
        case Material.ARROW:
            free = cells & (layout != Tile.WALL)
            return replace(experiment, arrows=np.where(free, 1 << ink.action, canvas.arrows))
        case Material.REWARD:
            layout = np.where(cells & (layout == Tile.WALL), np.uint8(Tile.FLOOR), layout)
        case _:
            layout = np.where(cells, np.uint8(Tile[ink.material.name]), layout)
    if ink.material is not Material.START:
        rewards = np.where(cells, 0 if ink.material is Material.WALL else ink.value, rewards)
    return replace(canvas, layout=layout, rewards=rewards).onto(experiment)


def erase(experiment: Experiment, cells: Bools, arrows_only: bool = False) -> Experiment:
    canvas = Canvas.of(experiment)
    arrows = np.where(cells, np.uint8(0), canvas.arrows)
    if arrows_only:
        return replace(experiment, arrows=arrows)
    layout = np.where(cells, np.uint8(Tile.FLOOR), canvas.layout)
    return Canvas(layout, np.where(cells, 0, canvas.rewards), arrows).onto(experiment)


def paint_route(experiment: Experiment, first: Cell, last: Cell) -> Experiment:
    """Arrows that lead from ``first`` to ``last``."""
    cells, arrows = path(first, last), experiment.arrows.copy()
    directions = [move[1:] for move in MOVES]
    for cell, step in zip(cells[:-1].tolist(), np.diff(cells, axis=0).tolist(), strict=True):
        if experiment.world.tiles[tuple(cell)] != Tile.WALL:
            arrows[tuple(cell)] = 1 << directions.index(tuple(step))
    return replace(experiment, arrows=arrows)


def patch(experiment: Experiment, cell: Cell, ink: Ink) -> Bools:
    """What a flood fill covers: the adjoining cells that look like ``cell``."""
    canvas = Canvas.of(experiment)
    content = canvas.arrows if ink.material is Material.ARROW else canvas.rewards
    return connected((canvas.layout == canvas.layout[cell]) & (content == content[cell]), cell)


def pick(experiment: Experiment, cell: Cell, current: Ink) -> Ink:
    """The ink that would paint ``cell`` again."""
    canvas = Canvas.of(experiment)
    tile, value, arrows = Tile(canvas.layout[cell]), canvas.rewards[cell], int(canvas.arrows[cell])
    if current.material is Material.ARROW and arrows:
        return replace(current, action=arrows.bit_length() - 1)
    if tile in (Tile.WALL, Tile.START):
        return replace(current, material=Material[tile.name])
    material = Material.TERMINAL if tile is Tile.TERMINAL else Material.REWARD
    return replace(current, material=material, value=float(value))


def turn_arrow(experiment: Experiment, cell: Cell) -> Experiment:
    """Give ``cell`` the action after its present one, so that clicks cycle through them."""
    action = int(experiment.arrows[cell]).bit_length() % len(experiment.world.actions)
    cells = Region(*cell, 1, 1).mask(experiment.world.shape)
    return paint(experiment, cells, Ink(Material.ARROW, action=action))
