"""Whether a recovered reward explains the expert: as a share, cell by cell, and in words."""

import numpy as np

from irl_engine.core.lp import FEASIBILITY
from irl_engine.core.margins import Margins
from irl_engine.core.planning import Plan
from irl_engine.core.scores import Scores, state_visits
from irl_engine.experiments.outcome import Forward
from irl_engine.support.arrays import Bools, Floats, normalised_rows

_ENOUGH = 0.9
"""A reward fails below this share of the return, or of the choices that the true one explains."""
_ENOUGH_OF_NOISY = 0.6
"""The same for counted decisions without a true reward, some of which may be mistakes."""
_ENOUGH_ARRIVALS = 0.5
_NO_PREDICTION = "These costs do not explain the walkers: they predict no better than chance."


def explained(forward: Forward, plan: Plan) -> float | None:
    """The chance that ``plan`` repeats the expert's choice, in the states where one was seen."""
    seen = _seen(forward)
    if not (forward.evidence.shows_preference and seen.any()):
        return None
    policy = normalised_rows(plan.optimal_actions[seen])
    return float((policy * forward.evidence.choices[seen]).sum(axis=1).mean())


def contradictions(forward: Forward, reward: Floats, plan: Plan) -> Bools:
    """The states where the expert's action is not optimal under ``reward``, planned as ``plan``."""
    mdp, choices = forward.mdp, forward.evidence.choices
    accuracy = FEASIBILITY * np.abs(reward).max()
    losses = np.where(plan.optimal_actions, 0, -plan.advantages)
    losses = np.where(_seen(forward), losses.min(axis=1, where=choices, initial=np.inf), 0)
    # Margins that each miss by the solver's accuracy add up to 1 / (1 − γ) times as much.
    may_be_rounding = accuracy < losses.max() <= accuracy / (1 - mdp.gamma)
    if may_be_rounding and Margins.of(mdp, choices).violation(reward) <= accuracy:
        return np.zeros(mdp.n_states, dtype=bool)
    return losses > accuracy


def verdict(forward: Forward, plan: Plan, scores: Scores) -> str:
    """How the reward with this ``plan`` and these ``scores`` fails, if it does."""
    if scores.uniform_cost_loss is not None:
        return "" if _beats(scores, scores.chance_loss) else _NO_PREDICTION
    if _beats(scores, scores.counting_loss) and not _misses_the_ends(forward, plan):
        return ""
    failings = []
    if forward.has_truth:
        enough = _ENOUGH * (explained(forward, forward.plan) or 0)
    else:
        enough = _ENOUGH if forward.evidence.as_sets else _ENOUGH_OF_NOISY
    if scores.explained is not None and scores.explained < enough:
        failings.append(f"makes only {_percent(scores.explained)} of the expert's choices")
    if scores.return_kept is not None and scores.return_kept < _ENOUGH:
        share = f"keeps only {_percent(scores.return_kept)} of the return"
        failings.append(share if scores.return_kept >= 0.01 else "does no better than at random")
    if not forward.has_truth and _misses_the_ends(forward, plan):
        failings.append("seldom gets to where the episodes end")
    if not failings:
        return ""
    return f"This reward does not explain the expert: its agent {' and '.join(failings)}."


def _beats(scores: Scores, baseline: float | None) -> bool:
    return scores.log_loss is not None and baseline is not None and scores.log_loss < baseline


def _misses_the_ends(forward: Forward, plan: Plan) -> bool:
    """Whether, from the demonstrations' own starts, it reaches their terminals far less."""
    mdp, episodes = forward.mdp, forward.evidence.trajectories
    ends = mdp.terminal & (forward.expert_visits > 0)
    if not (episodes and ends.any()):
        return False
    start = np.bincount(episodes.states[episodes.firsts], minlength=mdp.n_states) / len(episodes)
    visits = state_visits(mdp, plan.optimal_actions, start)
    return bool(visits[ends].sum() < _ENOUGH_ARRIVALS * forward.expert_visits[ends].sum())


def _seen(forward: Forward) -> Bools:
    return forward.evidence.choices.any(axis=1) & ~forward.mdp.terminal


def _percent(share: float) -> str:
    return f"{int(100 * share)}%"
