"""The settings that say who the expert is, and what is known of the dynamics."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from irl_engine.experts.demonstrations import MAX_EPISODES
from irl_engine.experts.kinds import EXPERTS, Expert, Optimal
from irl_engine.support.settings import Settings, Spec, setting

EXPERT_SPEC = Spec(
    Optimal.name, "Behaviour", "Where the observed actions come from", choices=EXPERTS.titles
)


def expert_specs() -> dict[str, Spec]:
    """The settings of every kind of expert, those that several share last."""
    specs = [pair for kind in EXPERTS.values() for pair in kind.specs().items()]
    users = Counter(name for name, _ in specs)
    return dict(sorted(specs, key=lambda pair: users[pair[0]]))


@dataclass(frozen=True)
class Observation(Settings):
    expert: Expert = field(default_factory=Optimal)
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
        applies=lambda self: self.expert.random or self.dynamics == "sampled" or self.uses_episodes,
    )
    shelved: Mapping[str, Any] = field(default_factory=dict)
    """The changed settings of the experts that are not chosen."""

    @classmethod
    def all_specs(cls) -> dict[str, Spec]:
        return {"expert": EXPERT_SPEC} | expert_specs() | cls.specs()

    @property
    def exact(self) -> bool:
        """Every action seen is optimal under the dynamics that the method is given."""
        return self.expert.infallible and self.dynamics == "known"

    @property
    def uses_episodes(self) -> bool:
        return self.expert.uses_episodes or self.dynamics == "demonstrations"

    def settings(self) -> dict[str, Any]:
        changed = {**self.shelved, **self.expert.settings()}
        of_experts = {
            name: changed.get(name, spec.default) for name, spec in expert_specs().items()
        }
        return {"expert": self.expert.name} | of_experts | super().settings()

    def applicable(self) -> dict[str, Any]:
        return {"expert": self.expert.name} | self.expert.applicable() | super().applicable()

    def with_settings(self, **changes: Any) -> "Observation":
        specs = self.all_specs()
        values = self.settings() | {k: specs[k].checked(k, value) for k, value in changes.items()}
        kind = EXPERTS[values.pop("expert")]
        expert = kind(**{name: values.pop(name) for name in kind.specs()})
        own = {name: values.pop(name) for name in self.specs()}
        shelved = {name: value for name, value in values.items() if value != specs[name].default}
        return Observation(expert, **own, shelved=shelved)


@dataclass(frozen=True)
class Sampling(Settings):
    """How many ``episodes`` to sample, each of at most ``length`` cells."""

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
