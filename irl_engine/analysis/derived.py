"""Quantities that maps and the inspector show, derived from an outcome."""

import numpy as np

from irl_engine.core.mdp import MDP
from irl_engine.core.planning import Plan
from irl_engine.experiments.outcome import Forward, Outcome
from irl_engine.support.arrays import Floats


def expert_margins(forward: Forward, plan: Plan, states: slice = slice(None)) -> Floats:
    """By how much the expert's best action beats the best other one under ``plan``'s values.

    NaN where the expert was not seen, or has no other action.
    """
    chosen, advantages = forward.evidence.choices[states], plan.advantages[states]
    allowed = forward.mdp.allowed[states]
    contested = chosen.any(axis=1) & (~chosen & allowed).any(axis=1) & ~forward.mdp.terminal[states]
    own = np.where(chosen, advantages, -np.inf).max(axis=1)
    rival = np.where(chosen, -np.inf, advantages).max(axis=1)
    return np.where(contested, own - rival, np.nan) / (forward.mdp.gamma or 1)


def successors(mdp: MDP, state: int, action: int) -> list[tuple[float, tuple[int, int]]]:
    """The chance of each (down, right) step on a world's grid, likeliest first."""
    assert mdp.coordinates is not None
    row = mdp.rows(np.array([state]), np.array([action]))
    steps = (mdp.coordinates[row.indices] - mdp.coordinates[state]).astype(int).tolist()
    return sorted(zip(row.data.tolist(), map(tuple, steps), strict=True), reverse=True)


def mean_step(mdp: MDP, state: int, action: int) -> tuple[float, float]:
    moves = successors(mdp, state, action)
    down, right = (sum(chance * step[axis] for chance, step in moves) for axis in (0, 1))
    return down, right


def reward_difference(outcome: Outcome) -> Floats:
    """Recovered minus true, each scaled to a largest size of 1."""
    return scaled_difference(outcome.fit.reward, outcome.reward)


def scaled_difference(first: Floats, second: Floats) -> Floats:
    first, second = (reward / (np.abs(reward).max() or 1) for reward in (first, second))
    # Rounding keeps a perfect recovery from showing its last digits as a picture.
    return np.round(first - second, 6)
