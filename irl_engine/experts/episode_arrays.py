"""Turning a caller's lists into the arrays of ``Trajectories``, or saying what is wrong."""

import itertools
import math
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from irl_engine.support.arrays import Bools, Ints
from irl_engine.support.errors import InputError

NO_ACTION = -1
_NUMBERS = (int, float, np.integer, np.floating)
_LARGEST = 2**53


def episode_arrays(
    states: Any, actions: Any, lengths: Any, truncated: Any
) -> tuple[Ints, Ints, Ints, Bools]:
    states, actions = _flat(states, "states"), _flat(actions, "actions")
    lengths, truncated = _flat(lengths, "lengths"), _flat(truncated, "truncated")
    if (episode := _first_not_whole(lengths)) is not None:
        raise InputError(f"episode {episode}: the length {lengths[episode]} is not a whole number")
    lengths = lengths.astype(np.intp)
    if (lengths < 1).any():
        raise InputError(f"episode {(lengths < 1).argmax()} has no states")
    if lengths.sum() != len(states):
        raise InputError(f"the lengths add up to {lengths.sum()}, not to the {len(states)} states")
    if len(truncated) != len(lengths) or not np.isin(truncated, (0, 1)).all():
        raise InputError(f"truncated needs True or False for each of the {len(lengths)} episodes")
    actions = _one_action_per_state(actions, lengths)
    for name, values in (("state", states), ("action", actions)):
        if (place := _first_not_whole(values)) is not None:
            raise InputError(
                f"{step_name(lengths, place)}: the {name} must be a whole number, "
                f"not {values.tolist()[place]!r:.40}"
            )
    return states.astype(np.intp), actions.astype(np.intp), lengths, truncated.astype(bool)


def laid_end_to_end(
    states: Iterable[Iterable[Any]], actions: Iterable[Iterable[Any]] | None
) -> tuple[NDArray[Any], NDArray[Any], Ints]:
    """All states, an action for each, and the lengths, from one list per episode."""
    try:
        visited = [list(each) for each in states]
        taken = (
            [[None] * len(each) for each in visited] if actions is None else [*map(list, actions)]
        )
    except TypeError:
        raise InputError("states and actions must each hold one list per episode") from None
    if len(taken) != len(visited):
        raise InputError(
            f"there are {len(visited)} episodes of states, but {len(taken)} of actions"
        )
    for episode, (own_states, own_actions) in enumerate(zip(visited, taken, strict=True)):
        if len(own_actions) == len(own_states) - 1:
            own_actions.append(None)
        if len(own_actions) != len(own_states):
            raise InputError(
                f"episode {episode} has {len(own_states)} states and {len(own_actions)} actions; "
                "it needs as many actions as states, or one fewer"
            )
    return (
        np.fromiter(itertools.chain(*visited), dtype=object),
        np.fromiter(itertools.chain(*taken), dtype=object),
        np.array([len(each) for each in visited], dtype=np.intp),
    )


def step_name(lengths: Ints, place: int) -> str:
    """The episode and step at a position in episodes that are laid end to end."""
    episode = int(lengths.cumsum().searchsorted(place, "right"))
    return f"episode {episode}, step {place - lengths[:episode].sum()}"


def _flat(values: Any, name: str) -> NDArray[Any]:
    array = values if isinstance(values, np.ndarray) else np.array(values, dtype=object)
    is_nested = array is not values and any(isinstance(each, list) for each in array.flat[:1])
    if array.ndim != 1 or is_nested:
        raise InputError(
            f"{name} must be one flat list; Trajectories.from_episodes takes a list per episode"
        )
    return array


def _one_action_per_state(actions: NDArray[Any], lengths: Ints) -> NDArray[Any]:
    if actions.dtype.kind != "i":
        known = [NO_ACTION if _is_blank(each) else each for each in actions.tolist()]
        actions = np.fromiter(known, dtype=object)
    n_states, n_moves = lengths.sum(), lengths.sum() - len(lengths)
    if len(actions) not in (n_states, n_moves):
        raise InputError(
            f"there are {len(actions)} actions, but {n_states} states in {len(lengths)} episodes "
            f"need {n_states}, or {n_moves} if each last state has none"
        )
    if len(actions) == n_states:
        return actions
    return np.insert(actions, (lengths - 1).cumsum(), NO_ACTION)


def _is_blank(value: Any) -> bool:
    return value is None or (isinstance(value, float) and math.isnan(value))


def _first_not_whole(values: NDArray[Any]) -> int | None:
    if values.dtype.kind == "i":
        return None
    for place, value in enumerate(values.tolist()):
        if not (isinstance(value, _NUMBERS) and -_LARGEST < value < _LARGEST and value % 1 == 0):
            return place
    return None
