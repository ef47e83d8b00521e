"""What the engine is timed against. Each goes from an MDP and a policy to its answer."""

from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.optimize import linprog

from irl_engine.core.margins import Margins
from irl_engine.core.mdp import MDP
from irl_engine.support.arrays import Floats, Ints, Sparse


class Answer(NamedTuple):
    reward: Floats
    objective: float


def dense_on_highs(mdp: MDP, policy: Ints, lam: float) -> Answer:
    """The paper's program over (R, u, t), with the inverse written out."""
    margins, size = Margins.of(mdp, policy), mdp.n_states
    gaps = margins.rivals @ np.linalg.inv(margins.bellman.toarray())
    owner, eye = _owner(margins), sparse.eye_array(size)
    rows = sparse.block_array(
        [[-gaps, None, owner], [-gaps, None, None], [eye, -eye, None], [-eye, -eye, None]]
    )
    cost = np.repeat([0, lam, -1], [size, size, owner.shape[1]])
    bounds = [(-1, 1)] * size + [(None, None)] * (size + owner.shape[1])
    result = linprog(cost, rows, np.zeros(rows.shape[0]), bounds=bounds)
    return Answer(result.x[:size], -result.fun)


def sparse_on_highs(mdp: MDP, policy: Ints, lam: float) -> Answer:
    margins, size = Margins.of(mdp, policy), mdp.n_states
    cost, rows = _sparse_program(margins, lam)
    bounds = [(None, None)] * size + [(0, 1)] * size + [(0, None)] * (len(cost) - 2 * size)
    result = linprog(cost, rows, np.zeros(rows.shape[0]), bounds=bounds)
    return Answer(margins.bellman @ result.x[:size], -result.fun)


def _owner(margins: Margins) -> Sparse:
    return sparse.eye_array(margins.groups[-1] + 1, format="csr")[margins.groups]


def _sparse_program(margins: Margins, lam: float) -> tuple[Floats, Sparse]:
    """The cost and the rows over (V, u, t), without the variables' bounds."""
    size, owner = margins.bellman.shape[0], _owner(margins)
    eye = sparse.eye_array(size)
    rows = sparse.block_array(
        [
            [-margins.rivals, None, owner],
            [margins.bellman, -eye, None],
            [-margins.bellman, -eye, None],
        ]
    )
    return np.repeat([0.0, lam, -1], [size, size, owner.shape[1]]), rows
