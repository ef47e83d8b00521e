"""Every setting by name, for flags and sweeps."""

from collections.abc import Mapping
from typing import Any

from irl_engine.experiments.experiment import METHOD_SPEC, Experiment
from irl_engine.experiments.observing import sample_demonstrations, with_demonstrations
from irl_engine.experts.observation import Observation, Sampling
from irl_engine.methods import METHODS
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
    """Apply settings. With ``episodes`` or ``length``, add sampled demonstrations too."""
    changes = dict(settings)
    sampling = {name: changes.pop(name) for name in Sampling.specs() if name in changes}
    experiment = experiment.with_settings(**changes)
    if not sampling:
        return experiment
    return with_demonstrations(experiment, sample_demonstrations(experiment, Sampling(**sampling)))
