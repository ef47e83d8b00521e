"""Every method on one world."""

from dataclasses import dataclass, replace

from irl_engine.core.scores import Scores
from irl_engine.experiments.experiment import Experiment
from irl_engine.experiments.guessing import challenge_of
from irl_engine.experiments.running import run
from irl_engine.methods import METHODS
from irl_engine.support.arrays import Floats
from irl_engine.support.errors import IRLError
from irl_engine.support.memo import Memo
from irl_engine.support.progress import Progress, Step, relabelled, silent

_NO_METHODS = {"your guess": "Your guess", "kept reward": "Kept reward"}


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

    @property
    def title(self) -> str:
        return _NO_METHODS.get(self.method) or METHODS[self.method].title


def compare_methods(
    experiment: Experiment, memo: Memo | None = None, progress: Progress = silent
) -> tuple[Entry, ...]:
    """An entry per method. Each runs with its settings in ``experiment``, and is timed afresh."""
    if experiment.challenge:
        experiment = replace(challenge_of(experiment), challenge=None)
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


def compare_with_kept(
    experiment: Experiment, memo: Memo | None = None, progress: Progress = silent
) -> tuple[Entry, ...]:
    """An entry for the kept or guessed reward, if there is one, and then those of the methods."""
    first: tuple[Entry, ...] = ()
    if kept := experiment.kept_reward:
        outcome, name = run(experiment, memo), "your guess" if kept.guessed else "kept reward"
        first = (Entry(name, outcome.fit.reward, outcome.scores, verdict=outcome.verdict),)

    def report(step: Step) -> None:
        progress(step if step.preview is None else replace(step, preview=first + step.preview))

    return first + compare_methods(experiment, memo, report)
