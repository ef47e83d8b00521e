"""Whether a log's state numbers count the walls, since a file does not say."""

from collections.abc import Callable

import numpy as np

from irl_engine.experts.demonstrations import Demonstration
from irl_engine.support.arrays import Ints
from irl_engine.support.errors import InputError
from irl_engine.worlds.base import World

Episodes = tuple[Demonstration, ...]
Notify = Callable[[str], None]


def in_either_numbering(
    world: World, read: Callable[[Ints, Notify], Episodes], notify: Notify
) -> Episodes:
    """``read`` takes the cell of each number, and refuses episodes that do not fit the world."""
    if world.n_states == world.tiles.size:
        return read(world.cells, notify)
    readings, refusals = [], []
    for numbered in (world.cells, np.argwhere(np.ones(world.shape))):
        remarks: list[str] = []
        try:
            readings.append((read(numbered, remarks.append), remarks))
        except InputError as error:
            refusals.append(error)
    if not readings:
        raise refusals[0]
    (episodes, remarks), other = readings[0], readings[-1][0]
    if episodes != other:
        raise InputError(
            "state numbers may or may not count this world's walls; give 'row' and 'col' columns"
        )
    for remark in remarks:
        notify(remark)
    return episodes
