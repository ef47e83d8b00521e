"""The settings that say who the expert is, and what is known of the dynamics."""

from dataclasses import dataclass

import numpy as np

from irl_engine.core.planning import Plan
from irl_engine.experts.demonstrations import MAX_EPISODES
from irl_engine.support.arrays import Floats, normalised_rows
from irl_engine.support.settings import Settings, setting

NOISY = ("epsilon", "boltzmann")
PLANNING = ("optimal", *NOISY)
"""The experts who follow the world's own reward."""


@dataclass(frozen=True)
class Observation(Settings):
    expert: str = setting(
        "optimal",
        "Behaviour",
        "Where the observed actions come from",
        choices={
            "optimal": "Optimal",
            "epsilon": "ε-random",
            "boltzmann": "Boltzmann",
            "painted": "Painted arrows",
            "demonstrations": "Demonstrations",
        },
    )
    ties: str = setting(
        "all",
        "On a tie",
        "What the expert shows where several actions are equally good",
        choices={"all": "All best actions", "first": "The first", "random": "One at random"},
        applies=lambda self: self.expert == "optimal",
    )
    epsilon: float = setting(
        0.1,
        "Noise ε",
        "Chance of a random action in place of the best",
        step=0.01,
        applies=lambda self: self.expert == "epsilon",
    )
    temperature: float = setting(
        0.05,
        "Temperature",
        "Actions are drawn in proportion to exp(Q / temperature)",
        low=1e-12,
        high=1e12,
        step=0.01,
        applies=lambda self: self.expert == "boltzmann",
    )
    looks: int = setting(
        5,
        "Looks per cell",
        "How many of a noisy expert's decisions are seen in each cell",
        low=1,
        high=1_000_000,
        applies=lambda self: self.expert in NOISY,
    )
    dynamics: str = setting(
        "known",
        "Dynamics",
        "What the method knows of the transitions; scores always use the true ones",
        choices={"known": "Known", "sampled": "Sampled", "demonstrations": "From episodes"},
    )
    samples: int = setting(
        20,
        "Samples",
        "Tries of each action in each cell",
        low=1,
        high=1_000_000,
        step=5,
        applies=lambda self: self.dynamics == "sampled",
    )
    seed: int = setting(
        0,
        "Seed",
        "Seeds everything that is drawn at random",
        high=2**31 - 1,
        applies=lambda self: (
            self.expert in NOISY or self.ties == "random" or self.dynamics == "sampled"
        ),
    )

    @property
    def exact(self) -> bool:
        """Every action seen is optimal under the dynamics that the method is given."""
        return self.expert == "optimal" and self.dynamics == "known"

    @property
    def uses_episodes(self) -> bool:
        return "demonstrations" in (self.expert, self.dynamics)

    def policy(self, plan: Plan) -> Floats:
        """S×A: how an expert who knows the true reward behaves."""
        best = plan.optimal_actions
        if self.expert == "boltzmann":
            return normalised_rows(np.exp(plan.advantages / self.temperature))
        if self.expert == "epsilon":
            return (1 - self.epsilon) * normalised_rows(best) + self.epsilon / best.shape[1]
        if self.ties == "all":
            return normalised_rows(best)
        luck = np.random.default_rng(self.seed).random(best.shape) if self.ties == "random" else 0
        return np.eye(best.shape[1])[(best * (1 + luck)).argmax(axis=1)]


@dataclass(frozen=True)
class Sampling(Settings):
    episodes: int = setting(
        20,
        "Episodes",
        "How many demonstrations to sample from the expert",
        low=1,
        high=MAX_EPISODES,
        step=5,
    )
    length: int = setting(
        50,
        "Length",
        "An episode is cut off after visiting this many cells",
        low=2,
        high=100_000,
        step=10,
    )
