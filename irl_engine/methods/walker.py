"""A model of what a walker will do next: preferences from the reward, plus habits and lapses."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from irl_engine.core.features import Features
from irl_engine.core.planning import Plan
from irl_engine.experts.habits import Moves, Situations
from irl_engine.support.arrays import Bools, Floats, Ints, normalised_rows

LEAST_LAPSE = 0.002
"""No move is ever called impossible."""
HABIT_PRECISION = 0.1
"""A weak prior, which only keeps a habit that is never broken finite."""


def chances_of(logits: Floats, allowed: Bools) -> Floats:
    """The softmax of each row's allowed entries."""
    masked = np.where(allowed, logits, -np.inf)
    return normalised_rows(np.exp(masked - masked.max(axis=1, keepdims=True)))


@dataclass(frozen=True, eq=False)
class Walker(ABC):
    """Predicts the next move, from the reward and from habits."""

    features: Features
    allowed: Bools
    habits: Mapping[str, float]
    """What each adds to the log-odds of an action that follows it."""
    lapse: float
    """The share of actions that are taken at random."""

    @property
    def has_destinations(self) -> bool:
        return False

    @abstractmethod
    def preferences(self, states: Ints, destinations: Ints) -> Floats:
        """n×A: the log-odds of each action, before habits."""

    def chances(self, situations: Situations, preferences: Floats | None = None) -> Floats:
        """n×A. The ``preferences`` of these situations may be given, if they are known."""
        states, logits = situations.states, preferences
        if logits is None:
            logits = self.preferences(states, situations.destinations)
        allowed = self.allowed[states]
        for name, follows in situations.habits(self.features).items():
            logits = logits + self.habits.get(name, 0) * follows
        deliberate = chances_of(logits, allowed)
        return (1 - self.lapse) * deliberate + self.lapse * normalised_rows(allowed)


@dataclass(frozen=True, eq=False)
class StateWalker(Walker):
    """Its preferences depend on the state alone."""

    logits: Floats
    """S×A."""

    def preferences(self, states: Ints, destinations: Ints) -> Floats:
        return self.logits[states]

    @classmethod
    def following(cls, plan: Plan, allowed: Bools, features: Features, moves: Moves) -> Self:
        """For a method with no model of mistakes: how closely ``moves`` follow its ``plan``."""
        best = plan.optimal_actions
        losses = np.where(allowed & ~best, -plan.advantages, 0)
        # Far from a goal all losses are tiny, so each is taken as a share of its state's largest.
        cues = np.stack([best, -losses / np.maximum(losses.max(axis=1, keepdims=True), 1e-300)])
        walker = cls(features, allowed, {}, LEAST_LAPSE, np.where(best, 3.0, 0.0))
        if not len(moves):
            return walker
        situations, counts = moves.counted()
        states, habits = situations.states, situations.habits(features)
        weights = _logit_weights(
            np.stack([*cues[:, states], *habits.values()]), counts, allowed[states]
        )
        return replace(
            walker,
            logits=np.tensordot(weights[:2], cues, 1),
            habits=dict(zip(habits, weights[2:].tolist(), strict=True)),
        )


def _logit_weights(cues: Floats, counts: Floats, allowed: Bools) -> Floats:
    """A multinomial logit on k×C×A ``cues``, by damped Newton steps."""
    weights, totals = np.zeros(len(cues)), counts.sum(axis=1, keepdims=True)
    for _ in range(100):
        policy = chances_of(np.tensordot(weights, cues, 1), allowed)
        centred = (cues - (cues * policy).sum(axis=2, keepdims=True)).reshape(len(cues), -1)
        curvature = (centred * (policy * totals).ravel()) @ centred.T
        gradient = centred @ counts.ravel() - HABIT_PRECISION * weights
        step = np.linalg.solve(curvature + HABIT_PRECISION * np.eye(len(cues)), gradient)
        weights += step / max(np.abs(step).max(), 1)
        if np.abs(step).max() < 1e-6:
            break
    return weights
