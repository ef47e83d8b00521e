"""Every method on one world."""

from dataclasses import dataclass, replace

from irl_engine.core.scores import Scores
from irl_engine.experiments.experiment import Experiment
from irl_engine.experiments.running import run
from irl_engine.methods import METHODS
from irl_engine.support.arrays import Floats
from irl_engine.support.errors import IRLError
from irl_engine.support.memo import Memo
from irl_engine.support.progress import Progress, Step, relabelled, silent


@dataclass(frozen=True, eq=False)
class Entry:
    """One method's result, or the reason why there is none."""

    method: str
    reward: Floats | None = None
    scores: Scores | None = None
    seconds: float | None = None
    reason: str = ""
    verdict: str = ""
    """How its reward fails to explain the expert, if it does."""


def compare_methods(
    experiment: Experiment, memo: Memo | None = None, progress: Progress = silent
) -> tuple[Entry, ...]:
    """An entry per method. Each runs with its settings in ``experiment``, and is timed afresh."""
    entries: tuple[Entry, ...] = ()
    for name, method in METHODS.items():
        step = Step(method.title, len(entries) / len(METHODS))
        progress(replace(step, preview=entries))
        variant = replace(experiment, kept_reward=None).with_settings(method=name)
        try:
            outcome = run(variant, progress=relabelled(progress, step))
            entries += (
                Entry(
                    name, outcome.fit.reward, outcome.scores, outcome.seconds, "", outcome.verdict
                ),
            )
        except IRLError as error:
            entries += (Entry(name, reason=str(error)),)
    return entries
