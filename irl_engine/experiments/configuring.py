"""Every setting by name, for flags and sweeps."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from irl_engine.experiments.experiment import METHOD_SPEC, Experiment
from irl_engine.experiments.observing import (
    demonstrator,
    sample_demonstrations,
    with_demonstrations,
)
from irl_engine.experts.observation import Observation, Sampling
from irl_engine.methods import METHODS
from irl_engine.support.errors import InputError
from irl_engine.support.settings import SharedSpec, Spec
from irl_engine.worlds.continuous import MountainCar
from irl_engine.worlds.grid import GridWorld
from irl_engine.worlds.terrain import REWARD_SPEC


class _TerrainReward(Spec):
    """Text such as mud=-0.3. Which names there are depends on the world."""

    def checked(self, name: str, value: Any) -> str:
        self.split(value)
        return str(value)

    @staticmethod
    def split(text: Any) -> list[tuple[str, float]]:
        pairs = [each.rpartition("=") for each in str(text).split(";")]
        if not all(name for name, _, _ in pairs):
            raise InputError(f"terrain must be written like mud=-0.3, not {text!r:.40}")
        return [(k.strip(), REWARD_SPEC.parsed(f"the reward of {k}", v)) for k, _, v in pairs]


WORLD_SPECS = MountainCar.specs() | GridWorld.specs()
_TERRAIN = _TerrainReward("", "Terrain", "A terrain's reward, as in mud=-0.3; join several with ;")


def setting_groups() -> dict[str, dict[str, Spec]]:
    """Every setting under its short name. A method's is taken to be the chosen method's."""
    groups = {
        "world": WORLD_SPECS | {"terrain": _TERRAIN},
        "expert": Observation.all_specs() | Sampling.specs(),
    }
    owners: dict[str, dict[str, Spec]] = {}
    for method in METHODS.values():
        for name, spec in method.specs().items():
            if not any(name in group for group in groups.values()):
                owners.setdefault(name, {})[method.name] = spec
    of_methods = {name: _shared(specs) for name, specs in owners.items()}
    return groups | {"method": {"method": METHOD_SPEC} | of_methods}


def qualified_specs() -> dict[str, Spec]:
    """The methods' settings under their full names, such as ``maxent.iterations``."""
    return {
        f"{method.name}.{name}": spec
        for method in METHODS.values()
        for name, spec in method.specs().items()
    }


def all_specs() -> dict[str, Spec]:
    short = {name: spec for group in setting_groups().values() for name, spec in group.items()}
    return short | qualified_specs()


def other_methods_settings(method: str) -> set[str]:
    """The names that mean nothing while ``method`` is chosen."""
    own = {"method", *METHODS[method].specs(), *(f"{method}.{k}" for k in METHODS[method].specs())}
    return {*setting_groups()["method"], *qualified_specs()} - own


def configure(experiment: Experiment, settings: Mapping[str, Any]) -> Experiment:
    """Apply settings. With ``episodes`` or ``length``, its demonstrations are sampled afresh."""
    experiment = _before_sampling(experiment, settings)
    if not (sampling := {name: settings[name] for name in Sampling.specs() if name in settings}):
        return experiment
    bare = replace(experiment, demonstrations=())
    return with_demonstrations(bare, sample_demonstrations(bare, Sampling(**sampling)))


def check_effect(runs: Iterable[tuple[Experiment, Mapping[str, Any]]]) -> None:
    """Refuse a setting that applies in none of the runs, whose results it would mislabel."""
    # These are harmless where they do nothing, or are checked when they are applied.
    given, applied = (
        set[str](),
        {"seed", "learn", "terrain", "destinations", "subjects", *Sampling.specs()},
    )
    for experiment, settings in runs:
        given |= settings.keys()
        if not given <= applied:
            changed = _before_sampling(experiment, settings)
            applied |= changed.applicable_settings().keys()
            applied |= {f"{changed.method.name}.{name}" for name in changed.method.applicable()}
    if idle := sorted(given - applied):
        raise InputError(f"{idle[0]} has no effect with this expert, dynamics, method or basis")


def _before_sampling(experiment: Experiment, settings: Mapping[str, Any]) -> Experiment:
    others = {name: settings[name] for name in settings if name not in Sampling.specs()}
    for name, reward in _TERRAIN.split(others.pop("terrain")) if "terrain" in others else ():
        if not isinstance(world := experiment.world, GridWorld):
            raise InputError("a continuous world has no terrain")
        experiment = replace(experiment, world=world.with_terrain(name, reward=reward))
    changed = experiment.with_settings(**others)
    return demonstrator(changed) if settings.keys() & Sampling.specs() else changed


def _shared(specs: Mapping[str, Spec]) -> Spec:
    first, *others = specs.values()
    shared = SharedSpec(**vars(first), others=tuple(others))
    return replace(shared, help=f"{first.help} ({', '.join(specs)})")
