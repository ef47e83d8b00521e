"""All that an inverse method is given. There is no reward in it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from irl_engine.core.features import Features
from irl_engine.core.mdp import MDP
from irl_engine.core.scores import state_visits
from irl_engine.experts.habits import Moves
from irl_engine.experts.trajectories import Trajectories
from irl_engine.support.arrays import Bools, ComparedByValue, Floats


@dataclass(frozen=True, eq=False)
class Evidence(ComparedByValue):
    """What a method knows of the world and the expert."""

    mdp: MDP
    """The dynamics as the method knows them: true or estimated."""
    counts: Floats
    """S×A: how often each action was seen. A row of zeros is a state never seen."""
    start: Floats
    """S: where episodes begin."""
    exact: bool
    """The actions are known to be optimal in ``mdp``, in every state."""
    as_sets: bool
    """Each state's actions were declared equally good, rather than counted."""
    trajectories: Trajectories | None = None
    """The episodes behind ``counts``, if the expert is demonstrations."""
    untried: Bools | None = None
    """S×A: the pairs about which estimated dynamics know nothing."""
    seed: int = 0
    features: Features | None = None
    """Where the states lie, and on which terrain."""

    @cached_property
    def choices(self) -> Bools:
        """S×A: the expert's actions. Of counted ones, the most frequent stands for the state."""
        seen = self.counts > 0
        if self.as_sets:
            return seen
        return seen & (self.counts.argmax(axis=1)[:, None] == np.arange(self.mdp.n_actions))

    @cached_property
    def moves(self) -> Moves | None:
        """The demonstrated decisions, each with its heading and destination."""
        if self.trajectories is None or self.features is None:
            return None
        return Moves.of(self.trajectories, self.mdp, self.features)

    @property
    def shows_preference(self) -> bool:
        """Somewhere, one action was seen more than another."""
        return shows_preference(self.mdp, self.counts)

    def description(self) -> str:
        """What was seen, as a sentence."""
        ongoing = ~self.mdp.terminal
        where = f"{self.counts[ongoing].any(axis=1).sum():,} of {ongoing.sum():,} cells"
        if self.as_sets:
            return f"The expert's actions are given in {where}."
        episodes = f", from {len(self.trajectories):,} episodes" if self.trajectories else ""
        return f"{self.counts[ongoing].sum():,.0f} decisions were seen in {where}{episodes}."

    def visits(self, mdp: MDP) -> Floats:
        """The expert's discounted visits: as demonstrated, or else as expected in ``mdp``."""
        if self.trajectories is not None:
            return self.trajectories.visits(mdp).astype(float)
        return (
            self._own_visits[:, 0]
            if mdp is self.mdp
            else state_visits(mdp, self.counts, self.start)
        )

    def arrivals(self) -> Floats:
        """S: how many episodes, one begun in each state, end or settle there (discounted)."""
        # An episode arrives in a terminal once, but in any other goal at every step.
        return self._own_visits[:, 1] * np.where(self.mdp.terminal, 1, 1 - self.mdp.gamma)

    @cached_property
    def _own_visits(self) -> Floats:
        """From the start, and from everywhere. One factorisation gives both."""
        starts = np.column_stack([self.start, ~self.mdp.terminal])
        return state_visits(self.mdp, self.counts, starts)


def shows_preference(mdp: MDP, counts: Floats) -> bool:
    return bool(((counts < counts.max(axis=1, keepdims=True)) & mdp.allowed).any())
