"""What Algorithm 1 solves when the user sets no λ.

The paper advises a λ just below λ₀. On its own that fails in two ways, and each has its cure.

A terminal pays once, and any other cell at every step. At one price for both, a field of costs can
be cheaper than the goal. So the terminals that the expert heads for cost λ, and every other cell
costs λ / (1 − γ).

Near λ₀ the program keeps only its one most profitable reward, which may explain a dead end and
leave the rest of the world tied. So further rounds count only the margins of the states that are
still unexplained, and add their reward. The feasible rewards form a cone, so the sum is feasible.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from irl_engine.core.margins import Margins
from irl_engine.core.mdp import MDP
from irl_engine.methods.linear.optima import Optima
from irl_engine.methods.linear.problem import Problem
from irl_engine.support.arrays import Bools, Floats
from irl_engine.support.errors import SolverError
from irl_engine.support.progress import Progress

# All were chosen on the recovery benchmark's tuning seeds.
AUTOMATIC_SHARE = 0.95
"""λ, as a share of λ₀."""
_DESTINATION = 0.2
"""A terminal with this share of the busiest state's arrivals is a goal. Cheap pits mislead."""
_TOLERATED = 0.07
"""The share of states that may stay unexplained. Fewer costs rounds, and sparsity."""
_MOST_ROUNDS = 4
_STALLED = 0.7
"""A round that leaves this share of its states unexplained is fitting noise, and is the last."""
_SIZE, _DOUBTFUL_SIZE = 0.5, 0.25
"""A round's largest reward, and the same where it may only be explaining the expert's mistakes."""
_TIED = 1e-5
"""A margin below this share of the values around it may be the solver's noise."""
_TIED_EXACTLY = 1e-12
"""A reward in one cell has no such noise, and far from it many true margins are tiny."""


class Round(NamedTuple):
    """One further solve."""

    unexplained: int
    """The states whose margins it counted."""
    reward: Floats
    """What it added."""


def automatic_problem(mdp: MDP, margins: Margins, soft: bool) -> Problem:
    """The first round. Unless the expert heads for a terminal, it is the paper's program."""
    arrivals = margins.arrivals(np.where(mdp.terminal, 0.0, 1.0))
    goals = mdp.terminal & (arrivals >= _DESTINATION * arrivals.max())
    prices = np.where(goals, 1 - mdp.gamma, 1)
    return replace(Problem.of_the_paper(margins, soft), prices=prices / prices.min())


def further_rounds(problem: Problem, reward: Floats, progress: Progress) -> tuple[Round, ...]:
    """What must be added to the first round's ``reward`` to explain the expert."""
    rounds: list[Round] = []
    unexplained, indifferent = _unexplained(problem.margins, reward)
    while len(rounds) < _MOST_ROUNDS and (unexplained.mean() > _TOLERATED or indifferent):
        try:
            addition = Optima(replace(problem, counted=unexplained)).critical_reward(progress)
        except SolverError:
            # The reward so far is a checked optimum, and the scores say what it leaves out.
            break
        addition = addition * (_DOUBTFUL_SIZE if problem.soft and not indifferent else _SIZE)
        left, indifferent = _unexplained(problem.margins, reward + addition)
        if left.sum() >= unexplained.sum():
            break
        rounds.append(Round(int(unexplained.sum()), addition))
        if left.sum() > _STALLED * unexplained.sum() and not indifferent:
            break
        reward, unexplained = reward + addition, left
    return tuple(rounds)


def _unexplained(margins: Margins, reward: Floats) -> tuple[Bools, bool]:
    """The states where a rival ties or wins, and whether in any of them all actions tie."""
    values = margins.solver.values(reward)
    tolerance = _TIED_EXACTLY if np.count_nonzero(reward) == 1 else _TIED
    noise = tolerance * margins.by_state(np.maximum, abs(margins.rivals) @ np.abs(values))
    widest = margins.by_state(np.maximum, np.abs(margins.rivals @ values))
    return margins.least(values) <= noise, bool((widest <= noise).any())
