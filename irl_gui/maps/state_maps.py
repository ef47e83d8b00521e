"""What every map of states is made from."""

from typing import Any

import numpy as np

from irl_engine.experiments.outcome import Forward
from irl_engine.support.arrays import Bools, Floats
from irl_engine.worlds.actions import Arrows
from irl_engine.worlds.base import World
from irl_engine.worlds.grid import GridWorld
from irl_gui.maps.badges import Badge
from irl_gui.maps.picture import Picture
from irl_gui.maps.scales import Scale


def state_picture(world: World, values: Floats, scale: Scale, **details: Any) -> Picture:
    """A map of one value per state. ``details`` are further fields of the picture."""
    grid = world.to_grid(values)
    if isinstance(world, GridWorld) and world.terrains:
        codes = world.terrain_map.tobytes()
        if present := tuple(each for each in world.terrains if each.code in codes):
            details |= {"terrains": present, "terrain_map": world.terrain_map}
    if isinstance(world, GridWorld) and world.site:
        details["backdrop"] = world.site.backdrop
    return Picture("", world.tiles, grid, scale, world.actions, world.axes, **details)


def empty_picture(world: World, message: str, **details: Any) -> Picture:
    """Only the world's tiles, with ``message`` to say why."""
    nothing = np.full(world.n_states, np.nan)
    return state_picture(world, nothing, Scale.around(0, nothing), message=message, **details)


def without_truth(forward: Forward) -> Picture:
    """In place of a map that needs the true reward."""
    message = "There is no true reward to compare with. Paint one if you know it."
    hidden = "The true reward is hidden." if forward.experiment.challenge else ""
    return empty_picture(forward.experiment.world, hidden or message)


def arrows_of(forward: Forward, actions: Bools) -> Arrows:
    """``actions`` (S×A) as a grid of bit masks, empty in terminals."""
    bits = (actions @ (1 << np.arange(actions.shape[1]))) * ~forward.mdp.terminal
    return forward.experiment.world.to_grid(bits.astype(np.uint16), 0)


def badges_of(forward: Forward, badge: Badge, states: Bools) -> dict[Badge, Bools]:
    """``badge`` on the cells of ``states`` (S)."""
    return {badge: forward.experiment.world.to_grid(states, False)}
