"""The kinds of expert: one class each. A registered one has a form, flags and keys in the file."""

import re
from abc import ABC, abstractmethod
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import lru_cache
from typing import ClassVar, TypeVar

import numpy as np

from irl_engine.core.planning import Plan
from irl_engine.experts.demonstrations import Demonstration
from irl_engine.support.arrays import Bools, Floats, normalised_rows
from irl_engine.support.errors import InputError
from irl_engine.support.registry import Registry
from irl_engine.support.settings import Settings, setting


@dataclass(frozen=True, eq=False)
class Situation:
    """What an expert's behaviour may be based on."""

    plan: Plan
    """The optimal behaviour under the true reward."""
    allowed: Bools
    """S×A: the actions that are not forbidden."""
    arrows: Bools
    """S×A: the painted actions."""
    decisions: Floats
    """S×A: how often the demonstrations take each action."""
    rng: np.random.Generator
    """Seeded by the experiment."""


@dataclass(frozen=True)
class Expert(Settings, ABC):
    """A kind of behaviour. Its ``setting`` fields are shown beside its name."""

    name: ClassVar[str]
    """One lower-case word, for files and flags."""
    title: ClassVar[str]
    follows_reward: ClassVar[bool] = True
    """It acts on the true reward. Otherwise a world without rewards has no truth to score by."""
    infallible: ClassVar[bool] = False
    counted: ClassVar[bool] = True
    """Its decisions are counted one by one, rather than declared best."""
    uses_arrows: ClassVar[bool] = False
    uses_episodes: ClassVar[bool] = False
    first_step: ClassVar[str] = "Paint a reward on the true reward map"
    """What the user must do before there is anything to see."""

    @property
    def random(self) -> bool:
        """Whether what is seen of it depends on the seed."""
        return False

    def heeds(self, episode: Demonstration) -> bool:
        """Whether ``episode`` is among those that are learnt from."""
        return True

    @abstractmethod
    def policy(self, situation: Situation) -> Floats:
        """S×A: the chance of each action in this ``situation``."""

    def counts(self, situation: Situation) -> Floats:
        """S×A: what a method sees of it in this ``situation``."""
        return self.policy(situation)


@dataclass(frozen=True)
class NoisyExpert(Expert):
    """An expert who is seen to make a few decisions in every state. Give it a ``policy``."""

    looks: int = setting(
        5,
        "Looks per cell",
        "How many of a noisy expert's decisions are seen in each cell",
        low=1,
        high=1_000_000,
    )

    @property
    def random(self) -> bool:
        return True

    def counts(self, situation: Situation) -> Floats:
        return situation.rng.multinomial(self.looks, self.policy(situation)).astype(float)


@dataclass(frozen=True)
class Optimal(Expert):
    name = "optimal"
    title = "Optimal"
    infallible = True
    counted = False

    ties: str = setting(
        "all",
        "On a tie",
        "What the expert shows where several actions are equally good",
        choices={"all": "All best actions", "first": "The first", "random": "One at random"},
    )

    @property
    def random(self) -> bool:
        return self.ties == "random"

    def policy(self, situation: Situation) -> Floats:
        best = situation.plan.optimal_actions
        if self.ties == "all":
            return normalised_rows(best)
        priority = 1 + situation.rng.random(best.shape) if self.random else 1
        return np.eye(best.shape[1])[(best * priority).argmax(axis=1)]


@dataclass(frozen=True)
class EpsilonRandom(NoisyExpert):
    name = "epsilon"
    title = "ε-random"

    epsilon: float = setting(
        0.1, "Noise ε", "Chance of a random action in place of the best", step=0.01
    )

    def policy(self, situation: Situation) -> Floats:
        best, at_random = map(normalised_rows, (situation.plan.optimal_actions, situation.allowed))
        return (1 - self.epsilon) * best + self.epsilon * at_random


@dataclass(frozen=True)
class Boltzmann(NoisyExpert):
    name = "boltzmann"
    title = "Boltzmann"

    temperature: float = setting(
        0.05,
        "Temperature",
        "Actions are drawn in proportion to exp(Q / temperature)",
        low=1e-12,
        high=1e12,
        step=0.01,
    )

    def policy(self, situation: Situation) -> Floats:
        return normalised_rows(np.exp(situation.plan.advantages / self.temperature))


@dataclass(frozen=True)
class Painted(Expert):
    name = "painted"
    title = "Painted arrows"
    follows_reward = False
    counted = False
    uses_arrows = True
    first_step = "Paint some arrows"

    def policy(self, situation: Situation) -> Floats:
        return (situation.arrows & situation.allowed).astype(float)


@dataclass(frozen=True)
class Demonstrated(Expert):
    name = "demonstrations"
    title = "Demonstrations"
    follows_reward = False
    uses_episodes = True
    first_step = "Sample, record or import episodes"

    subjects: str = setting(
        "", "Subjects", "Whose episodes are used, as in 1-4, 9 or rats*.csv; empty is everyone's"
    )

    def heeds(self, episode: Demonstration) -> bool:
        return _is_listed(self.subjects, episode.subject, episode.source)

    def policy(self, situation: Situation) -> Floats:
        return normalised_rows(situation.decisions)

    def counts(self, situation: Situation) -> Floats:
        return situation.decisions


@lru_cache(maxsize=4096)
def _is_listed(listing: str, subject: str, source: str) -> bool:
    """By name, by a pattern with *, or within a range of numbers."""
    names = subject.casefold(), source.casefold()
    for item in map(str.strip, listing.casefold().split(",")):
        if (span := re.fullmatch(r"(\d+) *[-–] *(\d+)", item)) and subject.isdecimal():
            if int(span[1]) <= int(subject) <= int(span[2]):
                return True
        elif item and any(name == item or fnmatchcase(name, item) for name in names):
            return True
    return not listing


EXPERTS = Registry[Expert](Expert, Optimal, EpsilonRandom, Boltzmann, Painted, Demonstrated)
E = TypeVar("E", bound=Expert)
_TAKEN_NAMES = (
    "expert",
    "dynamics",
    "samples",
    "seed",
    "episodes",
    "length",
    "method",
    "gamma",
    "slip",
)


def register_expert(expert: type[E]) -> type[E]:
    """Add the class ``expert`` to those that can be chosen by name. Use it as a decorator."""
    others = [each for each in EXPERTS.values() if each.name != getattr(expert, "name", None)]
    for name, spec in expert.specs().items():
        if name in _TAKEN_NAMES or any(each.specs().get(name, spec) != spec for each in others):
            raise InputError(f"the setting {name!r} means something else already: rename it")
    EXPERTS.add(expert)
    return expert
