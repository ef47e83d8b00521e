"""Everything that a user sets up, as one immutable value."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

import numpy as np

from irl_engine.experts.demonstrations import Demonstration, check_amount
from irl_engine.experts.observation import Observation
from irl_engine.experts.trajectories import NO_ACTION
from irl_engine.methods import METHODS
from irl_engine.methods.base import Method
from irl_engine.methods.linear.method import Linear
from irl_engine.methods.models import RewardModel
from irl_engine.support.arrays import Bools, ComparedByValue, frozen
from irl_engine.support.errors import InputError
from irl_engine.support.settings import AUTOMATIC, Spec
from irl_engine.worlds.actions import Arrows
from irl_engine.worlds.base import World

METHOD_SPEC = Spec(
    Linear.name,
    "Method",
    "How the reward is recovered",
    choices=METHODS.titles,
)
M = TypeVar("M", bound=Method)


@dataclass(frozen=True)
class Challenge:
    """Marks an experiment whose painted reward is somebody's guess, and not the truth."""

    truth: "Experiment | None" = None
    """The experiment that is hidden. A challenge that is handed out has none."""


@dataclass(frozen=True, eq=False)
class Experiment(ComparedByValue):
    """A ``world``, how its expert is observed, and a method. Change it with ``with_settings``."""

    world: World
    observation: Observation = field(default_factory=Observation)
    method: Method = field(default_factory=Linear)
    arrows: Arrows = field(default_factory=lambda: np.zeros((0, 0), np.uint16))
    """The painted policy. Bit a of a cell is set if action a is painted there."""
    demonstrations: tuple[Demonstration, ...] = ()
    kept_reward: RewardModel | None = None
    """While there is one, it is tested in place of a newly recovered reward."""
    shelved: Mapping[str, Method] = field(default_factory=dict)
    """The changed settings of the methods that are not chosen."""
    extras: Mapping[str, Any] = field(default_factory=dict)
    """Keys of the world file that mean nothing to us, kept for whoever put them there."""
    challenge: Challenge | None = None
    """While there is one, the painted reward is tested in place of a recovered one."""

    def __post_init__(self) -> None:
        if not (isinstance(self.world, World) and isinstance(self.method, Method)):
            raise InputError('an Experiment takes a world; choose with_settings(method="name")')
        shape = self.world.shape
        arrows = self.arrows if np.size(self.arrows) else np.zeros(shape, np.uint16)
        object.__setattr__(self, "arrows", frozen(arrows, np.uint16))
        object.__setattr__(self, "demonstrations", tuple(self.demonstrations))
        if self.arrows.shape != shape:
            raise InputError("the painted arrows must have the world's shape")
        if self.kept_reward and self.kept_reward.cells.shape != shape:
            raise InputError("the kept reward must have the world's shape")
        check_amount(len(self.demonstrations), sum(map(len, self.demonstrations)))

    def settings(self) -> dict[str, Any]:
        """Those of the world, the observation and the chosen method, by name."""
        return self._named(
            self.world.settings() | self.observation.settings(), self.method.settings()
        )

    def applicable_settings(self) -> dict[str, Any]:
        """The settings that have an effect, given all the others."""
        shared = self.world.applicable() | self.observation.applicable()
        labels = {(each.source, each.subject) for each in self.demonstrations}
        if shared.get("subjects") == "" and len(labels) < 2:
            del shared["subjects"]
        if self.method.random:
            shared["seed"] = self.observation.seed
        return self._named(shared, self.applicable_method_settings())

    def applicable_method_settings(self) -> dict[str, Any]:
        settings = self.method.applicable()
        if settings.get("learn") == AUTOMATIC and not self.world.terrains:
            del settings["learn"]
        if settings.get("destinations") is False and not self.observation.expert.uses_episodes:
            del settings["destinations"]
        return settings

    def with_settings(self, **changes: Any) -> "Experiment":
        """A copy with ``changes`` to the settings of the world, the expert or the chosen method.

        A name such as ``maxent.iterations`` reaches any method, whether it is chosen or not.
        """
        chosen = self.method.name
        if "method" in changes:
            chosen = METHOD_SPEC.checked("method", changes.pop("method"))
        world, observation = self.world, self.observation
        if own := {name: changes.pop(name) for name in world.specs() if name in changes}:
            world = replace(world, **own)
        if own := {name: changes.pop(name) for name in observation.all_specs() if name in changes}:
            observation = observation.with_settings(**own)
        methods = {**self.shelved, self.method.name: self.method}
        for key, value in changes.items():
            owner, _, name = key.rpartition(".")
            owner = METHOD_SPEC.checked(f"the method in {key}", owner) if owner else chosen
            method = methods.get(owner) or METHODS[owner]()
            if name not in method.specs():
                raise InputError(f"{key} is not a setting of this world or of {method.title}")
            methods[owner] = replace(method, **{name: value})
        method = methods.pop(chosen) if chosen in methods else METHODS[chosen]()
        shelved = {name: each for name, each in methods.items() if each != type(each)()}
        return replace(self, world=world, observation=observation, method=method, shelved=shelved)

    def method_settings(self, kind: type[M]) -> M:
        """The method of this ``kind`` as the user has set it, whether it is chosen or not."""
        methods = (self.method, *self.shelved.values())
        return next((each for each in methods if isinstance(each, kind)), None) or kind()

    def painted_actions(self) -> Bools:
        """S×A: the painted policy."""
        bits = self.world.from_grid(self.arrows)[:, None] >> np.arange(len(self.world.actions))
        return bits & 1 == 1

    def obstacle(self) -> InputError | None:
        """Why this combination cannot work, or None."""
        if self.kept_reward or self.challenge:
            return None
        if self.observation.dynamics == "demonstrations" and not any(
            (each.actions[:-1] != NO_ACTION).any() for each in self.demonstrations
        ):
            return InputError("Dynamics from episodes need demonstrations with their actions.")
        return self.method.obstacle(self.world.n_states, self.observation.exact)

    def _named(self, shared: dict[str, Any], of_method: dict[str, Any]) -> dict[str, Any]:
        taken, method = self.world.specs() | self.observation.all_specs(), self.method.name
        return (
            shared
            | {"method": method}
            | {f"{method}.{k}" if k in taken else k: value for k, value in of_method.items()}
        )
