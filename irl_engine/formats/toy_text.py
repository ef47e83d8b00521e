"""An MDP from a gymnasium toy-text environment, without importing gymnasium."""

from typing import Any

import numpy as np
from scipy import sparse

from irl_engine.core.mdp import MDP
from irl_engine.support.errors import InputError


def mdp_from_gymnasium(env: Any, gamma: float) -> MDP:
    """The dynamics of ``env.unwrapped.P``, with the environment's own states and actions.

    A state that is only ever entered with ``terminated`` set becomes a terminal. Any other
    terminating move simply ends the episode. Rewards on transitions are not imported.
    """
    inner = getattr(env, "unwrapped", env)
    if not hasattr(inner, "P"):
        raise InputError("the environment has no transition table P, so it is not a toy-text one")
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
    states, actions, successors, ends = moves[:, :4].astype(np.intp).T
    entering = states != successors
    terminal = np.isin(np.arange(size), successors[ends == 1])
    # A terminal's own rows do not count: CliffWalking's goal does not absorb in P.
    terminal[successors[(ends == 0) & entering & ~terminal[states]]] = False
    kept = ~terminal[states] & ((ends == 0) | terminal[successors])
    matrices = [
        sparse.csr_array((moves[own, 4], (states[own], successors[own])), shape=(size, size))
        for own in (kept & (actions == action) for action in range(n_actions))
    ]
    shape = getattr(inner, "shape", None) or np.shape(getattr(inner, "desc", ()))
    on_grid = len(shape) == 2 and shape[0] * shape[1] == size
    return MDP(matrices, gamma, np.argwhere(np.ones(shape)) if on_grid else None)
