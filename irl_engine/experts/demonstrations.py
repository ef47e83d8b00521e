"""Episodes in terms of cells. They outlive edits to the world, even those they no longer fit."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from irl_engine.core.mdp import MDP
from irl_engine.experts.trajectories import NO_ACTION, Trajectories, impossible_steps
from irl_engine.support.arrays import ComparedByValue, Ints, frozen
from irl_engine.support.errors import InputError
from irl_engine.worlds.base import World

MAX_STEPS = 1_000_000
MAX_EPISODES = 100_000


@dataclass(frozen=True, eq=False)
class Demonstration(ComparedByValue):
    """One episode on a grid. Two are equal if their steps are."""

    steps: Ints
    """n×3: row, column and the action taken there, or −1."""
    source: str = field(default="", compare=False)
    """The name of the expert that it was sampled from, "recorded", or a file's name."""
    subject: str = field(default="", compare=False)
    """Who walked it, if that is known."""

    def __post_init__(self) -> None:
        steps = np.asarray(self.steps)
        if steps.ndim != 2 or steps.shape[1] != 3 or not len(steps) or steps.dtype.kind not in "iu":
            raise InputError("a demonstration is one or more [row, column, action] whole numbers")
        object.__setattr__(self, "steps", frozen(steps, np.intp))
        if not (isinstance(self.source, str) and isinstance(self.subject, str)):
            raise InputError("a demonstration's source and subject must be text")

    def with_steps(self, cells: Ints, actions: Ints) -> "Demonstration":
        return replace(self, steps=np.column_stack([cells, actions]))

    def __len__(self) -> int:
        return len(self.steps)

    @property
    def cells(self) -> Ints:
        return self.steps[:, :2]

    @property
    def actions(self) -> Ints:
        return self.steps[:, 2]


class Fault(NamedTuple):
    """The first step at which a demonstration could not have happened in a world."""

    step: int
    cause: str


def check_amount(episodes: int, steps: int) -> None:
    if episodes > MAX_EPISODES or steps > MAX_STEPS:
        raise InputError(
            f"{episodes:,} demonstrations with {steps:,} steps are too many; "
            f"the limit is {MAX_EPISODES:,} with {MAX_STEPS:,}"
        )


def to_trajectories(
    world: World, mdp: MDP, demonstrations: Sequence[Demonstration]
) -> Trajectories:
    """``demonstrations`` in the states of ``world`` and its ``mdp``. A wall becomes state −1."""
    steps = _all_steps(demonstrations)
    states = world.states_at(steps[:, :2])
    lengths = np.array([len(each) for each in demonstrations], dtype=np.intp)
    return Trajectories(states, steps[:, 2], lengths, ~mdp.terminal[states[lengths.cumsum() - 1]])


def from_trajectories(
    world: World, trajectories: Trajectories, source: str
) -> tuple[Demonstration, ...]:
    steps = np.column_stack([world.cells[trajectories.states], trajectories.actions])
    return tuple(Demonstration(each, source) for each in np.split(steps, trajectories.firsts[1:]))


def find_faults(
    world: World, mdp: MDP, demonstrations: Sequence[Demonstration]
) -> dict[int, Fault]:
    """The demonstrations that do not fit the world, by their position in the list."""
    run = to_trajectories(world, mdp, demonstrations)
    states, places = run.states, np.flatnonzero(impossible_steps(mdp, run))
    episodes, firsts = np.unique(run.firsts.searchsorted(places, "right") - 1, return_index=True)
    faults = {}
    steps = run.steps[places[firsts]].tolist()
    for episode, step, place in zip(episodes.tolist(), steps, places[firsts], strict=True):
        ended = step > 0 and mdp.terminal[states[place - 1]]
        cause = _cause(world, demonstrations[episode], step, states[place] >= 0, ended)
        faults[episode] = Fault(step, cause)
    return faults


def _cause(world: World, episode: Demonstration, step: int, is_state: bool, ended: bool) -> str:
    row, column, action = episode.steps[step].tolist()
    if not is_state:
        inside = 0 <= row < world.shape[0] and 0 <= column < world.shape[1]
        return f"({row}, {column}) is {'a wall' if inside else 'outside the grid'}"
    if not NO_ACTION <= action < len(world.actions):
        return f"this world has no action {action}"
    if action != NO_ACTION and world.actions[action] not in world.allowed_actions:
        return f"this world does not allow '{world.actions[action].name}'"
    *before, taken = episode.steps[step - 1].tolist()
    if ended:
        return f"it goes on after the terminal at {tuple(before)}"
    means = (
        "no action leads" if taken == NO_ACTION else f"'{world.actions[taken].name}' never leads"
    )
    return f"{means} from {tuple(before)} to ({row}, {column})"


def _all_steps(demonstrations: Sequence[Demonstration]) -> Ints:
    return np.concatenate([np.empty((0, 3), np.intp), *(each.steps for each in demonstrations)])
