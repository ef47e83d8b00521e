"""How each method's scores grow with the number of episodes."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from irl_engine.core.scores import Scores
from irl_engine.experiments.experiment import Experiment
from irl_engine.experiments.observing import sample_demonstrations, with_demonstrations
from irl_engine.experiments.running import run
from irl_engine.experts.observation import Sampling
from irl_engine.methods import METHODS
from irl_engine.support.arrays import Floats
from irl_engine.support.errors import InputError, IRLError
from irl_engine.support.memo import Memo
from irl_engine.support.progress import Progress, Step, relabelled, silent

EPISODES = (1, 2, 5, 10, 20, 50)


@dataclass(frozen=True)
class Trial:
    """One method's scores from some episodes, or the reason why there are none."""

    method: str
    episodes: int
    seed: int
    scores: Scores | None = None
    reason: str = ""


@dataclass(frozen=True)
class LearningCurve:
    """Scores by method, number of episodes and seed."""

    trials: tuple[Trial, ...] = ()
    complete: bool = False

    def summary(self, method: str, score: str) -> Floats:
        """n×3: each number of episodes, and the mean and the standard deviation over the seeds.

        ``score`` names a field of ``Scores``. Trials in which it is undefined are left out.
        """
        values: dict[int, list[float]] = {}
        for trial in self.trials:
            value = getattr(trial.scores or Scores(), score)
            if trial.method == method and value is not None:
                values.setdefault(trial.episodes, []).append(value)
        rows = [(count, np.mean(each), np.std(each)) for count, each in sorted(values.items())]
        return np.array(rows, dtype=float).reshape(-1, 3)


def learning_curve(
    experiment: Experiment,
    episodes: Iterable[int] = EPISODES,
    methods: Iterable[str] | None = None,
    seeds: int = 3,
    length: int = 50,
    memo: Memo | None = None,
    progress: Progress = silent,
) -> LearningCurve:
    """Run ``methods`` (by default all) on each number of ``episodes`` of at most ``length`` cells.

    Episodes are sampled afresh from the expert of ``experiment`` for each of ``seeds`` seeds.
    All methods see the same ones, and a larger number includes a smaller.
    Previews are the curve so far.
    """
    counts = sorted(set(episodes))
    names = list(METHODS if methods is None else methods)
    if not counts or counts[0] < 1 or seeds < 1:
        raise InputError("a learning curve needs at least one episode and one seed")
    variants = {
        name: replace(experiment, kept_reward=None).with_settings(method=name) for name in names
    }
    curve, total = LearningCurve(), seeds * len(counts) * len(names)
    for seed in range(experiment.observation.seed, experiment.observation.seed + seeds):
        source = replace(experiment, observation=replace(experiment.observation, seed=seed))
        sampled = sample_demonstrations(source, Sampling(counts[-1], length), memo, progress)
        for count, name in product(counts, names):
            step = Step(f"{METHODS[name].title}, {count:,} episodes", len(curve.trials) / total)
            progress(replace(step, preview=curve))
            fresh = replace(variants[name], observation=source.observation, demonstrations=())
            trial = Trial(name, count, seed)
            try:
                outcome = run(
                    with_demonstrations(fresh, sampled[:count]), None, relabelled(progress, step)
                )
                trial = replace(trial, scores=outcome.scores)
            except IRLError as error:
                trial = replace(trial, reason=str(error))
            curve = LearningCurve((*curve.trials, trial))
    return replace(curve, complete=True)
