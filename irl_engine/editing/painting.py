"""Putting ink on cells."""

from dataclasses import dataclass, replace
from enum import Enum
from typing import Any

import numpy as np

from irl_engine.editing.canvas import LAYERS, Canvas
from irl_engine.editing.shapes import Region, connected, path
from irl_engine.experiments.experiment import Experiment
from irl_engine.support.arrays import Bools
from irl_engine.worlds.actions import ACTION_NUMBERS
from irl_engine.worlds.base import Cell, Tile
from irl_engine.worlds.terrain import BARE, STOCK_TERRAINS, Terrain, joined


class Material(Enum):
    REWARD = "reward"
    TERRAIN = "terrain"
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
    terrain: Terrain = STOCK_TERRAINS[0]
    """It joins the palette, unless that has one of its name."""


_OWN_LAYERS = {Material.ARROW: "arrows", Material.TERRAIN: "terrain_map"}
"""With these inks, erasing and filling heed only one layer."""


def paint(experiment: Experiment, cells: Bools, ink: Ink) -> Experiment:
    canvas = Canvas.of(experiment)
    walls = canvas.layout == Tile.WALL
    match ink.material:
        case Material.ARROW:
            canvas = canvas.filled(cells & ~walls, arrows=1 << ink.action)
        case Material.REWARD:
            canvas = canvas.filled(cells & walls, layout=Tile.FLOOR).filled(
                cells, rewards=ink.value
            )
        case Material.TERRAIN:
            palette, terrain = joined(canvas.terrains, ink.terrain)
            canvas = replace(canvas, terrains=palette).filled(
                cells & ~walls, terrain_map=terrain.code
            )
        case Material.WALL:
            canvas = canvas.filled(cells, layout=Tile.WALL, rewards=0, terrain_map=BARE)
        case Material.TERMINAL:
            canvas = canvas.filled(cells, layout=Tile.TERMINAL, rewards=ink.value)
        case Material.START:
            canvas = canvas.filled(cells, layout=Tile.START)
    return canvas.onto(experiment)


def erase(experiment: Experiment, cells: Bools, material: Material = Material.REWARD) -> Experiment:
    own = _OWN_LAYERS.get(material)
    blanks = {own: LAYERS[own]} if own else LAYERS
    return Canvas.of(experiment).filled(cells, **blanks).onto(experiment)


def paint_route(experiment: Experiment, first: Cell, last: Cell) -> Experiment:
    """Arrows that lead from ``first`` to ``last``."""
    cells, arrows = path(first, last), experiment.arrows.copy()
    for cell, step in zip(cells[:-1].tolist(), np.diff(cells, axis=0).tolist(), strict=True):
        if experiment.world.tiles[tuple(cell)] != Tile.WALL:
            arrows[tuple(cell)] = 1 << ACTION_NUMBERS[step[0], step[1]]
    return replace(experiment, arrows=arrows)


def patch(experiment: Experiment, cell: Cell, ink: Ink) -> Bools:
    """What a flood fill covers: the adjoining cells that look like ``cell``."""
    canvas = Canvas.of(experiment)
    own = _OWN_LAYERS.get(ink.material)
    layers: list[Any] = [getattr(canvas, own)] if own else [canvas.rewards, canvas.terrain_map]
    # Terrain lies under starts and terminals too.
    layers.append(canvas.layout == Tile.WALL if own == "terrain_map" else canvas.layout)
    return connected(np.all([layer == layer[cell] for layer in layers], axis=0), cell)


def pick(experiment: Experiment, cell: Cell, current: Ink) -> Ink:
    """The ink that would paint ``cell`` again."""
    canvas = Canvas.of(experiment)
    tile, value, arrows = Tile(canvas.layout[cell]), canvas.rewards[cell], int(canvas.arrows[cell])
    if current.material is Material.ARROW and arrows:
        return replace(current, action=arrows.bit_length() - 1)
    ground = next((each for each in canvas.terrains if each.code == canvas.terrain_map[cell]), None)
    if ground and (current.material is Material.TERRAIN or (tile is Tile.FLOOR and not value)):
        return replace(current, material=Material.TERRAIN, terrain=ground)
    if tile in (Tile.WALL, Tile.START):
        return replace(current, material=Material[tile.name])
    material = Material.TERMINAL if tile is Tile.TERMINAL else Material.REWARD
    return replace(current, material=material, value=float(value))


def turn_arrow(experiment: Experiment, cell: Cell) -> Experiment:
    """Give ``cell`` the action after its present one, so that clicks cycle through them."""
    numbers = [ACTION_NUMBERS[each.step] for each in experiment.world.allowed_actions]
    action = next((n for n in numbers if n >= int(experiment.arrows[cell]).bit_length()), 0)
    cells = Region(*cell, 1, 1).mask(experiment.world.shape)
    return paint(experiment, cells, Ink(Material.ARROW, action=action))
