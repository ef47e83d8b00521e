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
    """How good a recovered reward is. A score that is undefined is None."""

    correlation: float | None = None
    """Pearson, between the true and the recovered rewards."""
    agreement: float | None = None
    """Share of non-terminal states where every recovered-optimal action is truly optimal."""
    return_lost: float | None = None
    """True value given up from the start distribution by following the recovered reward."""
    return_kept: float | None = None
    """The share of the return that it keeps: 0 is acting at random, and 1 is optimal."""
    explained: float | None = None
    """Chance that the recovered policy repeats an observed decision. Needs no true reward."""
    log_loss: float | None = None
    """Nats per move of held-out episodes, where there is no true reward. Lower is better."""
    counting_loss: float | None = None
    """The same, for counting each cell's actions."""
    chance_loss: float | None = None
    """The same, for a random move."""
    uniform_cost_loss: float | None = None
    """The same, for walkers with destinations on a map that costs the same everywhere."""

    def readable(self) -> dict[str, str]:
        """Each score's label, and its value as text."""
        # Rounding down keeps one wrong cell in thousands from reading as 100%.
        agreement, kept, explained = (
            None if share is None else np.floor(share * 1000 + 1e-9) / 1000
            for share in (self.agreement, self.return_kept, self.explained)
        )
        texts = {
            "Correlation": (self.correlation, ".3f"),
            "Agreement": (agreement, ".1%"),
            "Return kept": (kept, ".1%"),
            "Explained": (explained, ".1%"),
        }
        losses = {
            "Log loss": self.log_loss,
            "Counting": self.counting_loss,
            "Uniform cost": self.uniform_cost_loss,
            "Chance": self.chance_loss,
        }
        texts |= {label: (loss, ".3f") for label, loss in losses.items() if loss is not None}
        return {
            label: "–" if value is None else format(value, style).replace("-", "−")
            for label, (value, style) in texts.items()
        }


def score(
    mdp: MDP, true_reward: ArrayLike, recovered_reward: ArrayLike, start: ArrayLike | None = None
) -> Scores:
    """How well ``recovered_reward`` stands in for ``true_reward``. Each is S or S×A.

    ``start`` is S probabilities. By default, episodes start anywhere non-terminal.
    """
    reward, guess = mdp.checked_reward(true_reward), mdp.checked_reward(recovered_reward)
    first = normalised_rows(~mdp.terminal[None])[0] if start is None else mdp.checked_start(start)
    recovered = plan_recovered(mdp, guess)
    visits = state_visits(mdp, recovered.optimal_actions, first)
    truth = Truth(mdp, reward, value_iteration(mdp, reward), random_visits(mdp, first))
    return truth.scores(guess, recovered, visits)


def plan_recovered(mdp: MDP, reward: Floats, progress: Progress = silent) -> Plan:
    return value_iteration(mdp, reward, tie_tolerance=RECOVERED_TIE_TOLERANCE, progress=progress)


def state_visits(mdp: MDP, choices: Bools | Floats, start: Floats) -> Floats:
    """Discounted visits when actions are drawn in proportion to ``choices`` (S×A)."""
    return PolicySolver(mdp.bellman_matrix(mdp.policy(choices))).visits(start)


def random_visits(mdp: MDP, start: Floats) -> Floats:
    """Discounted visits when acting at random."""
    return state_visits(mdp, mdp.allowed, start)


@dataclass(frozen=True, eq=False)
class Truth:
    """What a recovered reward is scored against."""

    mdp: MDP
    reward: Floats
    plan: Plan
    random_visits: Floats

    def scores(self, guess: Floats, recovered: Plan, visits: Floats) -> Scores:
        """For the reward ``guess``, whose plan is ``recovered`` and makes these ``visits``."""
        allowed, rewards = self.mdp.allowed, (self.reward, guess)
        if self.reward.ndim == 2 or guess.ndim == 2:
            true, other = ((each.reshape(len(each), -1) * allowed)[allowed] for each in rewards)
            rewards = true, other
        likeness = correlation(*rewards)
        if (self.plan.optimal_actions == allowed).all():
            # Where nothing can be done wrong, a perfect score would be no achievement.
            return Scores(likeness)
        wrong = departures(self.plan, recovered)[~self.mdp.terminal]
        harmless = self.plan.within(RECOVERED_TIE_TOLERANCE) | ~allowed
        # Summing each visit's regret avoids subtracting two nearly equal returns.
        regret = np.where(harmless, 0, -self.plan.advantages)
        lost = float(visits @ (normalised_rows(recovered.optimal_actions) * regret).sum(axis=1))
        at_stake = float(self.random_visits @ (regret.sum(axis=1) / allowed.sum(axis=1)))
        kept = 1 - lost / at_stake if at_stake > 0 else None
        return Scores(likeness, 1 - float(wrong.mean()), lost, kept)


def departures(truth: Plan, recovered: Plan) -> Bools:
    """The states where the recovered reward allows an action that the true one does not."""
    return np.any(recovered.optimal_actions & ~truth.within(RECOVERED_TIE_TOLERANCE), axis=1)


def correlation(first: Floats, second: Floats) -> float | None:
    if np.ptp(first) == 0 or np.ptp(second) == 0:
        return None
    return float(np.corrcoef(first / np.abs(first).max(), second / np.abs(second).max())[0, 1])
