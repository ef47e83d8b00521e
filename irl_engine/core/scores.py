"""How good a recovered reward is. A score that is undefined is None, never NaN."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from irl_engine.core.mdp import MDP, PolicySolver
from irl_engine.core.planning import Plan, value_iteration
from irl_engine.support.arrays import Bools, Floats, normalised_rows
from irl_engine.support.progress import Progress, silent

RECOVERED_TIE_TOLERANCE = 1e-6
"""A recovered reward is only as exact as its solver, so its ties are judged more loosely."""


@dataclass(frozen=True)
class Scores:
    correlation: float | None = None
    """Pearson, between the true and the recovered state rewards."""
    agreement: float | None = None
    """Share of non-terminal states where every recovered-optimal action is truly optimal."""
    return_lost: float | None = None
    """True value given up from the start distribution by following the recovered reward."""
    explained: float | None = None
    """Chance that the recovered policy repeats an observed decision. Needs no true reward."""

    def readable(self) -> dict[str, str]:
        """Each score's label, and its value as text."""
        # Rounding down keeps one wrong cell in thousands from reading as 100%.
        agreement, explained = (
            None if share is None else np.floor(share * 1000 + 1e-9) / 1000
            for share in (self.agreement, self.explained)
        )
        texts = {
            "Correlation": (self.correlation, ".3f"),
            "Agreement": (agreement, ".1%"),
            "Return lost": (self.return_lost, ".3g"),
            "Explained": (explained, ".1%"),
        }
        return {
            label: "–" if value is None else format(value, style)
            for label, (value, style) in texts.items()
        }


def score(
    mdp: MDP, true_reward: ArrayLike, recovered_reward: ArrayLike, start: ArrayLike | None = None
) -> Scores:
    """The three scores against a true reward. By default episodes start anywhere non-terminal."""
    reward, guess = mdp.checked_reward(true_reward), mdp.checked_reward(recovered_reward)
    first = normalised_rows(~mdp.terminal[None])[0] if start is None else mdp.checked_start(start)
    recovered = plan_recovered(mdp, guess)
    visits = state_visits(mdp, recovered.optimal_actions, first)
    return against_truth(mdp, reward, value_iteration(mdp, reward), guess, recovered, visits)


def plan_recovered(mdp: MDP, reward: Floats, progress: Progress = silent) -> Plan:
    return value_iteration(mdp, reward, tie_tolerance=RECOVERED_TIE_TOLERANCE, progress=progress)


def state_visits(mdp: MDP, choices: Bools | Floats, start: Floats) -> Floats:
    """Discounted visits when actions are drawn in proportion to ``choices`` (S×A)."""
    return PolicySolver(mdp.bellman_matrix(normalised_rows(choices))).visits(start)


def against_truth(
    mdp: MDP, reward: Floats, truth: Plan, guess: Floats, recovered: Plan, visits: Floats
) -> Scores:
    if truth.optimal_actions.all():
        # Where nothing can be done wrong, a perfect score would be no achievement.
        return Scores(correlation(reward, guess))
    wrong = departures(truth, recovered)[~mdp.terminal]
    # Summing each visit's regret avoids subtracting two nearly equal returns.
    regret = np.where(truth.within(RECOVERED_TIE_TOLERANCE), 0, -truth.advantages)
    regret_per_visit = (normalised_rows(recovered.optimal_actions) * regret).sum(axis=1)
    return Scores(
        correlation=correlation(reward, guess),
        agreement=1 - float(wrong.mean()),
        return_lost=float(visits @ regret_per_visit),
    )


def departures(truth: Plan, recovered: Plan) -> Bools:
    """The states where the recovered reward allows an action that the true one does not."""
    return np.any(recovered.optimal_actions & ~truth.within(RECOVERED_TIE_TOLERANCE), axis=1)


def correlation(first: Floats, second: Floats) -> float | None:
    if np.ptp(first) == 0 or np.ptp(second) == 0:
        return None
    return float(np.corrcoef(first / np.abs(first).max(), second / np.abs(second).max())[0, 1])
