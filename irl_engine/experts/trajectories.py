"""Episodes in terms of states, and seeded, vectorised simulation."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from irl_engine.core.margins import action_mask
from irl_engine.core.mdp import MDP
from irl_engine.support.arrays import Bools, ComparedByValue, Floats, Ints, Sparse, normalised_rows
from irl_engine.support.errors import InputError
from irl_engine.support.progress import Progress, Step, silent

NO_ACTION = -1
ENDED = -1


@dataclass(frozen=True, eq=False)
class Trajectories(ComparedByValue):
    """Episodes laid end to end."""

    states: Ints
    actions: Ints
    """The action taken in each state, or ``NO_ACTION`` where it is unknown."""
    lengths: Ints
    truncated: Bools
    """Per episode: it was cut off before it ended."""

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

    def decisions(self, mdp: MDP, discount: float = 1.0) -> Floats:
        """S×A counts. A missing action is shared among those that explain the move."""
        shares = (self.actions[:, None] == np.arange(mdp.n_actions)).astype(float)
        successors = self.successors
        if (missing := (self.actions == NO_ACTION) & (successors != ENDED)).any():
            chances = move_chances(mdp, self.states[missing], successors[missing])
            shares[missing] = normalised_rows(chances) * chances.any(axis=1, keepdims=True)
        weights = discount**self.steps * ~mdp.terminal[self.states]
        columns = [np.bincount(self.states, weights * share, mdp.n_states) for share in shares.T]
        return np.column_stack(columns).astype(float)


def check_trajectories(mdp: MDP, trajectories: Trajectories) -> None:
    if not isinstance(trajectories, Trajectories):
        raise InputError("episodes must be Trajectories: to_trajectories converts demonstrations")
    if not np.isin(trajectories.states, np.arange(mdp.n_states)).all():
        raise InputError(f"trajectories must stay within states 0 to {mdp.n_states - 1}")


def move_chances(mdp: MDP, states: Ints, successors: Ints) -> Floats:
    """n×A: the chance of each move under each action."""
    if not states.size:
        return np.zeros((0, mdp.n_actions))
    rows = np.arange(mdp.n_actions) * mdp.n_states + states[:, None]
    return mdp.stacked[rows.ravel(), np.repeat(successors, mdp.n_actions)].reshape(rows.shape)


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
        luck = rng.random(len(rows))
        drawn = np.searchsorted(
            self._cumulative, self._cumulative[matrix.indptr[rows]] + luck, "right"
        )
        entries = np.minimum(drawn, matrix.indptr[rows + 1]) - 1
        ended = luck >= 1 - self.mdp.ending[actions, states]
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
        owners, all_states, all_actions = map(np.concatenate, zip(*visited, strict=True))
        order = np.argsort(owners, kind="stable")
        return Trajectories(all_states[order], all_actions[order], np.bincount(owners), truncated)


def action_weights(mdp: MDP, expert: ArrayLike) -> Floats:
    """S×A weights from one action per state, a mask, probabilities or counts."""
    given = np.asarray(expert)
    if given.shape != (mdp.n_states, mdp.n_actions):
        return action_mask(mdp, given).astype(float)
    if not (np.isfinite(given) & (given >= 0)).all():
        raise InputError("action weights must be finite and not negative")
    return given.astype(float)


def sample_trajectories(
    mdp: MDP,
    policy: ArrayLike,
    start: ArrayLike,
    episodes: int,
    horizon: int,
    seed: int | np.random.Generator = 0,
    progress: Progress = silent,
) -> Trajectories:
    """Episodes of at most ``horizon`` states each, beginning in the distribution ``start``."""
    if episodes < 1 or horizon < 1:
        raise InputError("episodes and horizon must be at least 1")
    rng = np.random.default_rng(seed)
    starts = rng.choice(mdp.n_states, episodes, p=mdp.checked_start(start))
    chances = normalised_rows(action_weights(mdp, policy))
    return Simulator(mdp).roll_out(chances, starts, horizon, rng, progress)
