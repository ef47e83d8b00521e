"""Every setting by name, for flags and sweeps."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from irl_engine.experiments.experiment import METHOD_SPEC, Experiment
from irl_engine.experiments.observing import sample_demonstrations, with_demonstrations
from irl_engine.experts.observation import Observation, Sampling
from irl_engine.methods import METHODS
from irl_engine.support.errors import InputError
from irl_engine.support.settings import Spec
from irl_engine.worlds.continuous import MountainCar
from irl_engine.worlds.grid import GridWorld

METHOD_SETTINGS = {name: spec for each in METHODS.values() for name, spec in each.specs().items()}
SETTING_GROUPS: dict[str, dict[str, Spec]] = {
    "world": MountainCar.specs() | GridWorld.specs(),
    "expert": Observation.specs() | Sampling.specs(),
    "method": {"method": METHOD_SPEC} | METHOD_SETTINGS,
}
ALL_SETTINGS = {name: spec for group in SETTING_GROUPS.values() for name, spec in group.items()}


def configure(experiment: Experiment, settings: Mapping[str, Any]) -> Experiment:
    """Apply settings. With ``episodes`` or ``length``, its demonstrations are sampled afresh."""
    experiment = _before_sampling(experiment, settings)
    if not (sampling := {name: settings[name] for name in Sampling.specs() if name in settings}):
        return experiment
    bare = replace(experiment, demonstrations=())
    return with_demonstrations(bare, sample_demonstrations(bare, Sampling(**sampling)))


def check_effect(runs: Iterable[tuple[Experiment, Mapping[str, Any]]]) -> None:
    """Refuse a setting that applies in none of the runs, whose results it would mislabel."""
    # The seed also drives sampling and some methods.
    given, applied = set[str](), {"method", "seed", *Sampling.specs()}
    for experiment, settings in runs:
        given |= settings.keys()
        if not given <= applied:
            changed = _before_sampling(experiment, settings)
            for part in (changed.world, changed.observation, changed.method):
                applied |= {name for name, spec in part.specs().items() if spec.applies(part)}
    if idle := sorted(given - applied):
        raise InputError(f"{idle[0]} has no effect with this expert, dynamics or basis")


def _before_sampling(experiment: Experiment, settings: Mapping[str, Any]) -> Experiment:
    return experiment.with_settings(
        **{k: settings[k] for k in settings if k not in Sampling.specs()}
    )
