"""Episodes in terms of states."""

from collections.abc import Iterable
from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from irl_engine.core.margins import action_mask, check_allowed
from irl_engine.core.mdp import MDP
from irl_engine.experts.episode_arrays import NO_ACTION as NO_ACTION
from irl_engine.experts.episode_arrays import episode_arrays, laid_end_to_end, step_name
from irl_engine.support.arrays import Bools, ComparedByValue, Floats, Ints, normalised_rows
from irl_engine.support.errors import InputError

ENDED = -1


class EstimatedMDP(MDP):
    """Counted from samples, so a move to which it gives no chance may still have happened."""


@dataclass(frozen=True, eq=False)
class Trajectories(ComparedByValue):
    """Episodes laid end to end."""

    states: Ints
    actions: Ints
    """The action taken in each state, or ``NO_ACTION`` where it is unknown.

    It may be given without an entry for the last state of each episode.
    """
    lengths: Ints
    """Per episode: its number of states."""
    truncated: Bools
    """Per episode: it was cut off before it ended."""

    def __post_init__(self) -> None:
        arrays = episode_arrays(self.states, self.actions, self.lengths, self.truncated)
        for field, array in zip(fields(self), arrays, strict=True):
            object.__setattr__(self, field.name, array)

    @classmethod
    def from_episodes(
        cls,
        mdp: MDP,
        states: Iterable[Iterable[int]],
        actions: Iterable[Iterable[int | None]] | None = None,
        truncated: Any = None,
    ) -> "Trajectories":
        """From a list of states per episode, and a list of as many actions or of one fewer.

        By default, an episode counts as truncated unless it ends in a terminal of ``mdp``.
        """
        all_states, all_actions, lengths = laid_end_to_end(states, actions)
        run = cls(all_states, all_actions, lengths, np.zeros(len(lengths), dtype=bool))
        check_ranges(mdp, run)
        if truncated is None:
            truncated = ~mdp.terminal[run.states[run.lengths.cumsum() - 1]]
        return replace(run, truncated=truncated)

    def __len__(self) -> int:
        return len(self.lengths)

    @property
    def firsts(self) -> Ints:
        """Where each episode begins in ``states``."""
        return np.cumsum(self.lengths) - self.lengths

    @property
    def steps(self) -> Ints:
        return np.arange(len(self.states)) - np.repeat(self.firsts, self.lengths)

    @property
    def successors(self) -> Ints:
        """The state after each step, or ``ENDED`` after an episode's last."""
        following = np.roll(self.states, -1)
        following[np.cumsum(self.lengths) - 1] = ENDED
        return following

    def visits(self, mdp: MDP) -> Floats:
        """Discounted visits to each state, per episode."""
        return np.bincount(self.states, mdp.gamma**self.steps, mdp.n_states) / max(len(self), 1)

    def decisions(self, mdp: MDP) -> Floats:
        """S×A counts. A missing action is shared among those that explain the move."""
        shares = (self.actions[:, None] == np.arange(mdp.n_actions)).astype(float)
        successors = self.successors
        if (missing := (self.actions == NO_ACTION) & (successors != ENDED)).any():
            chances = move_chances(mdp, self.states[missing], successors[missing])
            shares[missing] = normalised_rows(chances) * chances.any(axis=1, keepdims=True)
        weights = ~mdp.terminal[self.states]
        columns = [np.bincount(self.states, weights * share, mdp.n_states) for share in shares.T]
        return np.column_stack(columns).astype(float)


def check_trajectories(mdp: MDP, trajectories: Trajectories) -> None:
    """Refuse the first step that could not have happened in ``mdp``."""
    check_ranges(mdp, trajectories)
    if isinstance(mdp, EstimatedMDP) or not (wrong := impossible_steps(mdp, trajectories)).any():
        return
    place = int(wrong.argmax())
    before, state = trajectories.states[[place - 1, place]]
    taken, taking = trajectories.actions[[place - 1, place]]
    means = "no action leads" if taken == NO_ACTION else f"action {taken} never leads"
    cause = f"{means} from state {before} to state {state}"
    if mdp.terminal[before]:
        cause = f"it goes on after the terminal state {before}"
    if taking != NO_ACTION and not mdp.allowed[state, taking]:
        cause = f"action {taking} is forbidden in state {state}"
    raise InputError(f"{step_name(trajectories.lengths, place)}: {cause}")


def check_ranges(mdp: MDP, trajectories: Trajectories) -> None:
    """Refuse a state or an action that ``mdp`` does not have."""
    if not isinstance(trajectories, Trajectories):
        raise InputError(
            "episodes must be Trajectories: Trajectories.from_episodes converts lists, "
            "and to_trajectories converts demonstrations"
        )
    for name, values, lowest, count in (
        ("state", trajectories.states, 0, mdp.n_states),
        ("action", trajectories.actions, NO_ACTION, mdp.n_actions),
    ):
        if (outside := (values < lowest) | (values >= count)).any():
            place = int(outside.argmax())
            raise InputError(
                f"{step_name(trajectories.lengths, place)}: there is no {name} {values[place]}, "
                f"only {name}s 0 to {count - 1}"
            )


def impossible_steps(mdp: MDP, trajectories: Trajectories) -> Bools:
    """The steps with a state or action that cannot be, or that the one before rules out."""
    states, actions = trajectories.states, trajectories.actions
    wrong = (states < 0) | (actions < NO_ACTION) | (actions >= mdp.n_actions)
    taking = np.flatnonzero(~wrong & (actions != NO_ACTION))
    wrong[taking] = ~mdp.allowed[states[taking], actions[taking]]
    moved = np.flatnonzero((trajectories.steps > 0) & (states >= 0) & np.roll(~wrong, 1))
    chances = move_chances(mdp, states[moved - 1], states[moved])
    taken = actions[moved - 1]
    of_taken = chances[np.arange(len(moved)), taken]
    wrong[moved[np.where(taken == NO_ACTION, chances.sum(axis=1), of_taken) == 0]] = True
    return wrong


def move_chances(mdp: MDP, states: Ints, successors: Ints) -> Floats:
    """n×A: the chance of each move under each action."""
    if not states.size:
        return np.zeros((0, mdp.n_actions))
    rows = np.arange(mdp.n_actions) * mdp.n_states + states[:, None]
    chances = mdp.stacked[rows.ravel(), np.repeat(successors, mdp.n_actions)].reshape(rows.shape)
    return chances * mdp.allowed[states]


def action_weights(mdp: MDP, expert: ArrayLike) -> Floats:
    """S×A weights from one action per state, a mask, probabilities or counts."""
    given = np.asarray(expert)
    if given.shape != (mdp.n_states, mdp.n_actions):
        return action_mask(mdp, given).astype(float)
    if not (np.isfinite(given) & (given >= 0)).all():
        raise InputError("action weights must be finite and not negative")
    check_allowed(mdp, given > 0)
    return given.astype(float)
