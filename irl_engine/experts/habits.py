"""What real walkers do whatever the reward: they keep going, seldom turn back, and avoid walls."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from irl_engine.core.features import Features
from irl_engine.core.mdp import MDP
from irl_engine.experts.trajectories import ENDED, NO_ACTION, Trajectories, move_chances
from irl_engine.support.arrays import Bools, Floats, Ints, normalised_rows

NO_HEADING = -1
MEMORY = 8
_CLEAR = 4.0
"""Standard deviations. An expert without habits all but never reaches it."""


@dataclass(frozen=True, eq=False)
class Situations:
    """What n walkers know, each as it is about to choose."""

    states: Ints
    headings: Ints
    """The action whose step it last made, or ``NO_HEADING``."""
    turns: Ints
    """The side to which it last turned: 1, −1, or 0 if it has not."""
    earlier_choices: Ints
    """The step by which it last left this state, or ``NO_HEADING``."""
    returns: Ints
    """Bit a is set if action a leads to one of its last ``MEMORY`` cells."""
    destinations: Ints
    """The state in which its episode ends."""

    @classmethod
    def along(cls, states: Ints, lengths: Ints, features: Features) -> Self:
        """At each step of some episodes, which are laid end to end."""
        places, firsts = np.arange(len(states)), np.repeat(lengths.cumsum() - lengths, lengths)
        begins = places == firsts

        def carried(values: Ints, nothing: int) -> Ints:
            """Each value lasts until the next, within its episode."""
            values = np.where(begins, nothing, values)
            return values[np.maximum.accumulate(places * (begins | (values != nothing)))]

        left_by = _directions(features, states, np.roll(states, -1))
        headings = carried(np.roll(left_by, 1), NO_HEADING)
        turns = carried(np.roll(_sides(features)[headings, left_by], 1), 0)
        order = np.lexsort((states, firsts))
        again = (np.diff(states[order]) == 0) & (np.diff(firsts[order]) == 0)
        earlier = np.full(len(states), NO_HEADING)
        earlier[order[1:][again]] = left_by[order[:-1][again]]
        returns = np.zeros(len(states), dtype=np.intp)
        for ago in range(1, MEMORY + 1):
            way = _directions(features, states, np.roll(states, ago))
            returns |= ((way != NO_HEADING) & (places - ago >= firsts)) << way.clip(0)
        ends = np.repeat(states[lengths.cumsum() - 1], lengths)
        return cls(states, headings, turns, earlier, returns, ends)

    @classmethod
    def at_ends(cls, paths: Ints, features: Features) -> Self:
        """At the last step of n×t ``paths``. Only their last stretch is remembered."""
        recent = paths[:, -2 * MEMORY :]
        along = cls.along(recent.ravel(), np.full(len(recent), recent.shape[1]), features)
        return along[recent.shape[1] - 1 :: recent.shape[1]]

    def __len__(self) -> int:
        return len(self.states)

    def __getitem__(self, chosen: Any) -> Self:
        return type(self)(*(each[chosen] for each in vars(self).values()))

    def habits(self, features: Features) -> dict[str, Bools]:
        """For each habit, n×A: the actions that would follow it."""
        if not features.steps:
            return {}
        steps, actions = np.array(features.steps), np.arange(len(features.steps))
        lengths = np.linalg.norm(steps, axis=1)
        cosines = steps @ steps.T / np.maximum(np.outer(lengths, lengths), 1)
        # The last row is for NO_HEADING.
        cosines = np.vstack([cosines, np.zeros(len(steps))])[self.headings]
        habits = {
            "walking into a wall": features.blocked[self.states],
            "going straight": cosines > 0.99,
            "turning back": cosines < -0.5,
            "turning the same way": _sides(features)[self.headings, :-1] * self.turns[:, None] > 0,
            "retracing its steps": self.returns[:, None] >> actions & 1 == 1,
            "repeating a choice": self.earlier_choices[:, None] == actions,
        }
        if lengths.max() > 1:
            habits["veering"] = (cosines > 0.5) & (cosines < 0.99)
            habits["moving diagonally"] = np.broadcast_to(lengths > 1, cosines.shape)
        return habits


@dataclass(frozen=True, eq=False)
class Moves:
    """Decisions, each in its situation."""

    situations: Situations
    explains: Floats
    """n×A: 1 for the action taken. If that is not known, how well each explains the move."""

    @classmethod
    def of(cls, episodes: Trajectories, mdp: MDP, features: Features) -> Self:
        states, successors = episodes.states, episodes.successors
        made = successors != ENDED
        explains = (episodes.actions[:, None] == np.arange(mdp.n_actions)).astype(float)
        if (missing := made & (episodes.actions == NO_ACTION)).any():
            chances = move_chances(mdp, states[missing], successors[missing])
            explains[missing] = chances / np.maximum(chances.max(axis=1, keepdims=True), 1e-300)
        return cls(Situations.along(states, episodes.lengths, features)[made], explains[made])

    def __len__(self) -> int:
        return len(self.explains)

    def counted(self, by_destination: bool = False) -> tuple[Situations, Floats]:
        """The C distinct situations, and the C×A counts in them."""
        *keys, destinations = vars(self.situations).values()
        keys += [destinations] * by_destination
        codes = np.ravel_multi_index([key + 1 for key in keys], [key.max() + 2 for key in keys])
        _, firsts, groups = np.unique(codes, return_index=True, return_inverse=True)
        shares = self.explains / np.maximum(self.explains.sum(axis=1, keepdims=True), 1)
        return self.situations[firsts], _summed(shares, groups)


def shows_habits(moves: Moves, features: Features) -> bool:
    """Whether, within a state, the choice depends on the heading (a Mantel–Haenszel test).

    For an expert who only follows a policy it does not, and habits would just blur its reward.
    """
    if not (features.steps and len(moves)):
        return False
    situations, counts = moves.counted()
    states, totals = situations.states, counts.sum(axis=1, keepdims=True)
    usual, habits = normalised_rows(_summed(counts, states))[states], situations.habits(features)
    for follows in (habits["going straight"], habits["turning back"]):
        chance = (usual * follows).sum(axis=1, keepdims=True)
        excess = (counts * follows).sum() - (totals * chance).sum()
        if abs(excess) > _CLEAR * np.sqrt((totals * chance * (1 - chance)).sum() + 1):
            return True
    return False


def _directions(features: Features, states: Ints, others: Ints) -> Ints:
    """The action whose step leads from each state to the other one, or ``NO_HEADING``."""
    if not features.steps:
        return np.full(len(states), NO_HEADING)
    matches = features.arrivals[states] == others[:, None]
    return np.where(matches.any(axis=1) & (states != others), matches.argmax(axis=1), NO_HEADING)


def _sides(features: Features) -> Ints:
    """(A + 1)×(A + 1): to which side one step turns from another. The last is ``NO_HEADING``."""
    down, right = np.array([*features.steps, (0, 0)]).T
    return np.sign(np.outer(down, right) - np.outer(right, down))


def _summed(rows: Floats, groups: Ints) -> Floats:
    return np.column_stack([np.bincount(groups, column) for column in rows.T]).astype(float)
