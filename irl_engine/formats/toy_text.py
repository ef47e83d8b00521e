"""To and from gymnasium, which is imported only to make an environment."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from scipy.sparse import csgraph

from irl_engine.core.mdp import MDP
from irl_engine.experiments.experiment import Experiment
from irl_engine.formats.world_file import format_experiment
from irl_engine.support.arrays import Bools, Floats, Ints
from irl_engine.support.errors import InputError
from irl_engine.worlds.base import World


def mdp_from_gymnasium(env: Any, gamma: float) -> MDP:
    """The dynamics in the table P of the toy-text ``env``, with its own states and actions.

    A step that ends the episode leads to a terminal state. If other episodes pass through that
    state, it leads to a terminal copy instead, numbered after the environment's own states.
    ``gamma`` is the discount, which gymnasium leaves open.
    """
    inner = getattr(env, "unwrapped", env)
    if not hasattr(inner, "P"):
        raise InputError("the environment has no transition table P, so it is not a toy-text one")
    if getattr(inner, "fickle_passenger", False):
        raise InputError(
            "the fickle passenger's change of destination is not in the transition table P; "
            "make the environment with fickle_passenger=False"
        )
    size, n_actions = len(inner.P), len(inner.P[0])
    moves = np.array(
        [
            (state, action, successor, terminated, chance)
            for state in range(size)
            for action in range(n_actions)
            for chance, successor, _, terminated in inner.P[state][action]
            if chance > 0
        ]
    )
    states, actions, successors = moves[:, :3].astype(np.intp).T
    ends = moves[:, 3] == 1
    final = np.isin(np.arange(size), successors[ends])
    starts = np.asarray(getattr(inner, "initial_state_distrib", ~final)) > 0
    # Only what an episode can reach counts: Taxi's P also drives on after the delivery.
    ongoing = _reachable(starts, states[~ends], successors[~ends])
    copied = np.flatnonzero(final & ongoing)
    redirected = ends & ongoing[successors]
    successors[redirected] = size + copied.searchsorted(successors[redirected])
    kept, total = (ongoing | ~final)[states], size + len(copied)
    matrices = [
        sparse.csr_array((moves[own, 4], (states[own], successors[own])), shape=(total, total))
        for own in (kept & (actions == action) for action in range(n_actions))
    ]
    shape = getattr(inner, "shape", None) or np.shape(getattr(inner, "desc", ()))
    if len(shape) != 2 or shape[0] * shape[1] != size:
        return MDP(matrices, gamma)
    cells = np.argwhere(np.ones(shape))
    return MDP(matrices, gamma, np.vstack([cells, cells[copied]]))


def rewards_from_gymnasium(env: Any) -> Floats:
    """S×A: the expected reward of each action of ``env``, in the states of its MDP."""
    mdp, table = mdp_from_gymnasium(env, gamma=0), getattr(env, "unwrapped", env).P
    rewards = np.zeros((mdp.n_states, mdp.n_actions))
    for state, action in np.ndindex(len(table), mdp.n_actions):
        rewards[state, action] = sum(move[0] * move[2] for move in table[state][action])
    # Gymnasium pays on the way into a terminal, and nothing after that.
    return np.where(mdp.terminal[:, None], 0.0, rewards)


def to_gymnasium(
    world: World, reward: ArrayLike | None = None, render_mode: str | None = None
) -> Any:
    """``world`` as an environment whose observations are states, with no time limit.

    A step pays the ``reward`` (S) of the state that it enters, which by default is the true one.
    ``render_mode`` may be "ansi".
    """
    try:
        from irl_engine.formats.grid_environment import GridEnvironment
    except ImportError:
        raise InputError('this needs the gymnasium extra: pip install ".[gymnasium]"') from None
    paid = world.state_rewards() if reward is None else world.mdp().checked_reward(reward)
    if paid.ndim != 1:
        raise InputError("the environment's reward must be one number per state")
    return GridEnvironment(format_experiment(Experiment(world)), paid.tolist(), render_mode)


def _reachable(starts: Bools, states: Ints, successors: Ints) -> Bools:
    graph = sparse.csr_array(
        (np.ones(len(states)), (states.astype(np.int32), successors.astype(np.int32))),
        shape=(len(starts), len(starts)),
    )
    return np.isfinite(csgraph.dijkstra(graph, indices=np.flatnonzero(starts), min_only=True))
