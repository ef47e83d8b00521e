"""Where to demonstrate next: the starts from which one more episode would teach most.

The posterior's draws disagree about the best action in some states. The doubt of a state is what
the recovered policy is expected to lose there, under a draw, times how often it comes there. An
episode settles the doubt of each state that it passes, so a start's gain is the doubt that an
episode from it is expected to pass.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from irl_engine.core.mdp import MDP
from irl_engine.core.planning import value_iteration
from irl_engine.core.scores import plan_recovered, state_visits
from irl_engine.experts.simulation import Simulator
from irl_engine.methods.base import Fit
from irl_engine.support.arrays import Floats, Ints, Sparse
from irl_engine.support.errors import InputError
from irl_engine.support.progress import Progress, Step, relabelled, silent

_DRAWS = 47
"""How many draws are planned for. A prime, so that even spacing meets every chain."""


class Advice(NamedTuple):
    """Where one more episode would teach most."""

    starts: Ints
    """States, best first. Each adds most to those before it."""
    gains: Floats
    """S: the share of the expected regret that an episode from each state would meet."""


def advise(
    mdp: MDP, fit: Fit, count: int = 1, length: int = 50, progress: Progress = silent
) -> Advice:
    """Up to ``count`` starts for episodes of ``length`` states, from a ``fit`` that has draws.

    There are none where the draws agree on every action.
    """
    passes, doubt = _passes_and_doubt(mdp, fit, length, progress)
    starts: list[int] = []
    first_gains = passes @ doubt
    while len(starts) < count:
        gains = passes @ doubt
        gains[starts] = 0
        if gains.max() <= 0:
            break
        starts.append(int(gains.argmax()))
        doubt = doubt * (1 - passes[[starts[-1]]].toarray()[0]).clip(0)
    return Advice(np.array(starts, dtype=np.intp), first_gains)


def _passes_and_doubt(mdp: MDP, fit: Fit, length: int, progress: Progress) -> tuple[Sparse, Floats]:
    """S×S: the chance that an episode from each start passes each state. S: the doubts."""
    if fit.draws is None:
        raise InputError("choosing starts needs draws from a posterior: use Sparse Bayesian")
    if length < 1:
        raise InputError("length must be at least 1")
    size, starts = mdp.n_states, np.flatnonzero(~mdp.terminal)
    draws = fit.draws[np.unique(np.linspace(0, len(fit.draws) - 1, _DRAWS).astype(int))]
    best = plan_recovered(mdp, fit.reward).optimal_actions
    acting, simulator, rng = mdp.policy(best), Simulator(mdp), np.random.default_rng(0)
    passes, losses = sparse.csr_array((size, size)), np.zeros(size)
    for number, draw in enumerate(draws):
        progress(step := Step("Weighing the starts", number / len(draws)))
        plan = value_iteration(mdp, draw, progress=relabelled(progress, step))
        losses -= (acting * np.where(best & ~plan.optimal_actions, plan.advantages, 0)).sum(axis=1)
        run = simulator.roll_out(mdp.policy(plan.optimal_actions), starts, length, rng)
        pairs = (np.repeat(starts, run.lengths), run.states)
        passes += sparse.csr_array((np.ones(len(run.states)), pairs), (size, size)).sign()
    doubt = losses * state_visits(mdp, best, (~mdp.terminal).astype(float))
    return passes / len(draws), doubt / (doubt.sum() or 1)
