"""Everything that a user sets up, as one immutable value."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from irl_engine.experts.demonstrations import Demonstration, check_amount
from irl_engine.experts.observation import Observation
from irl_engine.experts.trajectories import NO_ACTION
from irl_engine.methods import METHODS
from irl_engine.methods.base import Method
from irl_engine.methods.linear.method import Linear
from irl_engine.support.arrays import Bools, Bytes, ComparedByValue, Floats, frozen
from irl_engine.support.errors import InputError
from irl_engine.support.settings import Spec
from irl_engine.worlds.base import World

METHOD_SPEC = Spec(
    Linear.name,
    "Method",
    "How the reward is recovered",
    choices={name: method.title for name, method in METHODS.items()},
)


@dataclass(frozen=True, eq=False)
class Experiment(ComparedByValue):
    world: World
    observation: Observation = field(default_factory=Observation)
    method: Method = field(default_factory=Linear)
    arrows: Bytes = field(default_factory=lambda: np.zeros((0, 0), np.uint8))
    """The painted policy. Bit a of a cell is set if action a is painted there."""
    demonstrations: tuple[Demonstration, ...] = ()
    kept_reward: Floats | None = None
    """Per cell. While there is one, it is tested in place of a newly recovered reward."""
    shelved: Mapping[str, Method] = field(default_factory=dict)
    """The changed settings of the methods that are not chosen."""
    extras: Mapping[str, Any] = field(default_factory=dict)
    """Keys of the world file that mean nothing to us, kept for whoever put them there."""

    def __post_init__(self) -> None:
        if not (isinstance(self.world, World) and isinstance(self.method, Method)):
            raise InputError('an Experiment takes a world; choose with_settings(method="name")')
        shape = self.world.shape
        arrows = self.arrows if np.size(self.arrows) else np.zeros(shape, np.uint8)
        object.__setattr__(self, "arrows", frozen(arrows, np.uint8))
        object.__setattr__(self, "demonstrations", tuple(self.demonstrations))
        if self.arrows.shape != shape:
            raise InputError("the painted arrows must have the world's shape")
        if self.kept_reward is not None:
            object.__setattr__(self, "kept_reward", frozen(self.kept_reward, float))
            if self.kept_reward.shape != shape or not np.isfinite(self.kept_reward).all():
                raise InputError("the kept reward must be one finite number per cell")
        check_amount(len(self.demonstrations), sum(map(len, self.demonstrations)))

    def settings(self) -> dict[str, Any]:
        parts = self.world.settings() | self.observation.settings()
        return parts | {"method": self.method.name} | self.method.settings()

    def with_settings(self, **changes: Any) -> "Experiment":
        """Change any settings by name: the world's, the observation's, ``method`` or its own."""
        chosen = self._with_method(
            METHOD_SPEC.checked("method", changes.pop("method", self.method.name))
        )
        parts: dict[str, Any] = {}
        for key in ("world", "observation", "method"):
            part = getattr(chosen, key)
            if own := {name: changes.pop(name) for name in part.specs() if name in changes}:
                parts[key] = replace(part, **own)
        if changes:
            raise InputError(
                f"{next(iter(changes))} is not a setting of this world or of {chosen.method.title}"
            )
        return replace(chosen, **parts)

    def painted_actions(self) -> Bools:
        """S×A: the painted policy."""
        bits = self.world.from_grid(self.arrows)[:, None] >> np.arange(len(self.world.actions))
        return bits & 1 == 1

    def obstacle(self) -> InputError | None:
        """Why this combination cannot work."""
        if self.kept_reward is not None:
            return None
        if self.observation.dynamics == "demonstrations" and not any(
            (each.actions[:-1] != NO_ACTION).any() for each in self.demonstrations
        ):
            return InputError("Dynamics from episodes need demonstrations with their actions.")
        return self.method.obstacle(self.world.n_states, self.observation.exact)

    def _with_method(self, name: str) -> "Experiment":
        if name == self.method.name:
            return self
        shelved = dict(self.shelved)
        if self.method != type(self.method)():
            shelved[self.method.name] = self.method
        return replace(self, method=shelved.pop(name, METHODS[name]()), shelved=shelved)
