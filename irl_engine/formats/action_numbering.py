"""Telling FrozenLake's action numbers from ours, since a file does not say which it uses."""

from collections.abc import Callable

import numpy as np

from irl_engine.core.mdp import MDP
from irl_engine.experts.demonstrations import Demonstration, find_faults
from irl_engine.experts.trajectories import NO_ACTION
from irl_engine.support.errors import InputError
from irl_engine.worlds.actions import MOVES
from irl_engine.worlds.base import World
from irl_engine.worlds.grid import GridWorld

_OURS = "ours (0 up, 1 right, 2 down, 3 left)"
_LAKES = "gymnasium's FrozenLake (0 left, 1 down, 2 right, 3 up)"
_REMEDY = "write the actions as up, right, down and left"

Episodes = tuple[Demonstration, ...]


def in_our_numbering(
    episodes: Episodes, world: World, mdp: MDP, numbers_states: bool, notify: Callable[[str], None]
) -> Episodes:
    """A file of rows and columns may be one that we saved, so if it fits it is never changed."""
    actions = np.concatenate([each.actions for each in episodes])
    if not isinstance(world, GridWorld) or not NO_ACTION <= actions.min() <= actions.max() <= 3:
        return episodes
    is_lake = world.slip_model == "sideways" and abs(world.slip - 2 / 3) < 0.01
    ours_fit = not find_faults(world, mdp, episodes)
    if ours_fit and not (is_lake or numbers_states):
        return episodes
    renumbered = tuple(map(from_frozen_lake, episodes))
    if find_faults(world, mdp, renumbered):
        return episodes
    if not (is_lake or numbers_states):
        raise InputError(f"the actions fit the numbering of {_LAKES}, but not {_OURS}; {_REMEDY}")
    if not ours_fit:
        notify(f"The actions were read in the numbering of {_LAKES}, as only that fits the moves.")
        return renumbered
    our_slips = _slips(episodes)
    lakes_lead = our_slips - _slips(renumbered)
    if numbers_states and (lakes_lead > 0 or (is_lake and lakes_lead == 0)):
        notify(f"The actions were read in the numbering of {_LAKES}. If it is {_OURS}, {_REMEDY}.")
        return renumbered
    # On ice, a slip is as likely as the intended move, so having fewer of them proves little.
    if lakes_lead >= 0 or (is_lake and our_slips):
        notify(f"The numbering of actions was taken as {_OURS}. If it is {_LAKES}, {_REMEDY}.")
    return episodes


def from_frozen_lake(episode: Demonstration) -> Demonstration:
    # FrozenLake's order is the reverse of ours.
    actions = np.where(episode.actions == NO_ACTION, NO_ACTION, 3 - episode.actions)
    return episode.with_steps(episode.cells, actions)


def _slips(episodes: Episodes) -> int:
    """How many steps did not go where their action points."""
    offsets = np.array([move.step for move in MOVES])
    total = 0
    for each in episodes:
        taken = each.actions[:-1]
        as_intended = (np.diff(each.cells, axis=0) == offsets[taken]).all(axis=1)
        total += int((~as_intended & (taken != NO_ACTION)).sum())
    return total
