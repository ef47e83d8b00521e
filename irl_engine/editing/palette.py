"""Adding, changing and removing a world's terrains."""

from dataclasses import replace
from typing import Any

from irl_engine.editing.canvas import Canvas, grid_world
from irl_engine.experiments.experiment import Experiment
from irl_engine.worlds.terrain import BARE, Terrain, free_symbol


def add_terrain(experiment: Experiment, name: str, **details: Any) -> Experiment:
    world = grid_world(experiment)
    terrain = Terrain(free_symbol(name, world.terrains), name, **details)
    return replace(experiment, world=replace(world, terrains=(*world.terrains, terrain)))


def change_terrain(experiment: Experiment, terrain: Terrain, **changes: Any) -> Experiment:
    """A kept reward knows terrains by name, so it follows a change of name."""
    kept, name = experiment.kept_reward, changes.get("name", terrain.name)
    if kept and kept.function:
        old = terrain.name.casefold()
        names = tuple(name if each.casefold() == old else each for each in kept.function.terrains)
        kept = replace(kept, function=replace(kept.function, terrains=names))
    world = grid_world(experiment).with_terrain(terrain.name, **changes)
    return replace(experiment, world=world, kept_reward=kept)


def remove_terrain(experiment: Experiment, terrain: Terrain) -> Experiment:
    canvas = Canvas.of(experiment)
    others = tuple(each for each in canvas.terrains if each.code != terrain.code)
    bare = canvas.filled(canvas.terrain_map == terrain.code, terrain_map=BARE)
    return replace(bare, terrains=others).onto(experiment)
