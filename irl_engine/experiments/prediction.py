"""Predicting moves, and scoring that on episodes which the fit has not seen."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from irl_engine.core.scores import Scores
from irl_engine.experiments.outcome import Forward, Outcome
from irl_engine.experts.demonstrations import Demonstration, find_faults, to_trajectories
from irl_engine.experts.habits import Moves
from irl_engine.methods.maxent.method import MaxEnt
from irl_engine.support.arrays import Floats, normalised_rows
from irl_engine.support.errors import InputError
from irl_engine.support.progress import Progress

_EVERY = 3
"""One subject or episode in so many is held out."""
_PSEUDO_COUNTS = 2


class Split(NamedTuple):
    training: tuple[Demonstration, ...]
    held_out: tuple[Demonstration, ...]
    description: str


def split(forward: Forward) -> Split | None:
    """Every third subject, or with fewer than three every third episode. None if too few."""
    experiment = forward.experiment
    usable = [
        each
        for number, each in enumerate(experiment.demonstrations)
        if number not in forward.faults
        and experiment.observation.expert.heeds(each)
        and len(each) > 1
    ]
    subjects: dict[tuple[str, str], int] = {}
    units = [subjects.setdefault((each.source, each.subject), len(subjects)) for each in usable]
    count, noun = len(subjects), "subjects"
    if count < _EVERY or not all(each.subject for each in usable):
        units, count, noun = list(range(len(usable))), len(usable), "episodes"
    if count < _EVERY:
        return None
    training, held_out = (
        tuple(
            each for each, unit in zip(usable, units, strict=True) if (unit % _EVERY == 2) == side
        )
        for side in (False, True)
    )
    return Split(training, held_out, f"{count // _EVERY:,} of {count:,} {noun}")


def action_chances(outcome: Outcome, demonstration: Demonstration) -> Floats:
    """(steps − 1)×A: the chance that ``outcome`` gives each action, along ``demonstration``.

    Row t uses only what came before action t, and the destination if each episode has its own.
    """
    for fault in find_faults(outcome.experiment.world, outcome.mdp, [demonstration]).values():
        raise InputError(f"step {fault.step}: {fault.cause}")
    return outcome.walker.chances(_moves(outcome, [demonstration]).situations)


def held_out_scores(
    scores: Scores, trained: Outcome, held_out: Sequence[Demonstration], progress: Progress
) -> Scores:
    """``scores`` with the log losses on ``held_out``, of which ``trained`` has seen nothing."""
    moves, counts = _moves(trained, held_out), trained.evidence.counts

    def loss(chances: Floats) -> float:
        return float(-np.log((chances * moves.explains).sum(axis=1)).mean())

    situations, at_random = moves.situations, _at_random(trained)
    scores = replace(
        scores,
        log_loss=loss(trained.walker.chances(situations)),
        counting_loss=loss(normalised_rows(counts + _PSEUDO_COUNTS * at_random)[situations.states]),
        chance_loss=loss(at_random[situations.states]),
    )
    if trained.walker.has_destinations:
        uniform = MaxEnt().uniform_walker(trained.evidence, progress)
        scores = replace(scores, uniform_cost_loss=loss(uniform.chances(situations)))
    return scores


def _moves(forward: Forward, demonstrations: Sequence[Demonstration]) -> Moves:
    episodes = to_trajectories(forward.experiment.world, forward.mdp, demonstrations)
    return Moves.of(episodes, forward.mdp, forward.features)


def _at_random(forward: Forward) -> Floats:
    """S×A: any move that is open, and walls as often as the demonstrations walk into them."""
    allowed, counts = forward.mdp.allowed, forward.evidence.counts
    if not forward.features.steps:
        return normalised_rows(allowed)
    blocked = forward.features.blocked & allowed
    rate = (counts[blocked].sum() + 0.5) / (counts.sum() + 1)
    into_walls, others = (
        each / np.maximum(each.sum(axis=1, keepdims=True), 1)
        for each in (blocked, allowed & ~blocked)
    )
    return normalised_rows(rate * into_walls + (1 - rate) * others)
