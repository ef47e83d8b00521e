"""Seeded simulation of many episodes at once."""

import numpy as np
from numpy.typing import ArrayLike

from irl_engine.core.mdp import MDP
from irl_engine.experts.trajectories import ENDED, NO_ACTION, Trajectories, action_weights
from irl_engine.support.arrays import Floats, Ints, Sparse
from irl_engine.support.errors import InputError
from irl_engine.support.progress import Progress, Step, silent


class Simulator:
    """Draws next states, for many episodes at once."""

    def __init__(self, mdp: MDP) -> None:
        self.mdp = mdp
        self._cumulative = np.append(0, np.cumsum(mdp.stacked.data))

    def step(self, states: Ints, actions: Ints, rng: np.random.Generator) -> Ints:
        """The next state of each pair, or ``ENDED``."""
        matrix: Sparse = self.mdp.stacked
        if not matrix.nnz:
            return np.full(len(states), ENDED)
        rows = actions * self.mdp.n_states + states
        uniform = rng.random(len(rows))
        drawn = np.searchsorted(
            self._cumulative, self._cumulative[matrix.indptr[rows]] + uniform, "right"
        )
        entries = np.minimum(drawn, matrix.indptr[rows + 1]) - 1
        ended = uniform >= 1 - self.mdp.ending[actions, states]
        return np.where(ended, ENDED, matrix.indices[entries]).astype(np.intp)

    def roll_out(
        self,
        policy: Floats,
        starts: Ints,
        horizons: Ints | int,
        rng: np.random.Generator,
        progress: Progress = silent,
    ) -> Trajectories:
        """One episode from each start under S×A probabilities, of at most ``horizons`` states."""
        limits = np.broadcast_to(horizons, starts.shape)
        thresholds = np.cumsum(policy, axis=1)[:, :-1]
        episodes, states = np.arange(len(starts)), starts
        truncated = np.zeros(len(starts), dtype=bool)
        visited: list[tuple[Ints, Ints, Ints]] = []
        while episodes.size:
            progress(Step("Simulating"))
            actions = (rng.random((len(states), 1)) >= thresholds[states]).sum(axis=1)
            following = self.step(states, actions, rng)
            cut = (following != ENDED) & (limits[episodes] <= len(visited) + 1)
            truncated[episodes[cut]] = True
            visited.append(
                (episodes, states, np.where(self.mdp.terminal[states], NO_ACTION, actions))
            )
            going = (following != ENDED) & ~cut
            episodes, states = episodes[going], following[going]
        episode_of, all_states, all_actions = map(np.concatenate, zip(*visited, strict=True))
        order = np.argsort(episode_of, kind="stable")
        return Trajectories(
            all_states[order], all_actions[order], np.bincount(episode_of), truncated
        )


def sample_trajectories(
    mdp: MDP,
    policy: ArrayLike,
    start: ArrayLike,
    episodes: int,
    horizon: int,
    seed: int | np.random.Generator = 0,
    progress: Progress = silent,
) -> Trajectories:
    """Simulate ``episodes`` of at most ``horizon`` states each, repeatably for one ``seed``.

    ``policy`` is one action per state, or an S×A mask or weights. ``start`` is S probabilities.
    """
    if episodes < 1 or horizon < 1:
        raise InputError("episodes and horizon must be at least 1")
    rng = np.random.default_rng(seed)
    starts = rng.choice(mdp.n_states, episodes, p=mdp.checked_start(start))
    chances = mdp.policy(action_weights(mdp, policy))
    return Simulator(mdp).roll_out(chances, starts, horizon, rng, progress)
