"""Algorithm 1's scores and sparsity as λ goes from 0 to beyond λ₀."""

from dataclasses import dataclass, field, replace

import numpy as np

from irl_engine.core.scores import Scores
from irl_engine.experiments.experiment import Experiment
from irl_engine.experiments.running import judge, run_forward
from irl_engine.methods.linear.method import Linear
from irl_engine.support.arrays import Floats
from irl_engine.support.memo import Memo
from irl_engine.support.progress import Progress, Step, relabelled, silent

_SHARES = (1.15, 1.0, 0.995, 0.98, *np.linspace(0.95, 0, 20))


@dataclass(frozen=True)
class PathPoint:
    lam: float
    scores: Scores
    nonzero_cells: int
    reward: Floats | None = field(default=None, compare=False)


@dataclass(frozen=True)
class LambdaPath:
    """Algorithm 1's results at several values of λ."""

    critical_lambda: float
    points: tuple[PathPoint, ...] = ()
    """In rising order of λ."""

    @property
    def complete(self) -> bool:
        return not self.critical_lambda or len(self.points) == len(_SHARES)


def lambda_path(
    experiment: Experiment,
    memo: Memo | None = None,
    progress: Progress = silent,
    rewards: bool = False,
) -> LambdaPath:
    """The scores of the paper's program for the expert of ``experiment``, at 24 values of λ.

    With ``rewards``, each point also keeps its reward.
    """
    memo = memo or Memo()
    forward = run_forward(experiment, memo, progress)
    method = experiment.method_settings(Linear)
    programs = method.programs(forward.evidence, memo.section(method.name))
    path = LambdaPath(programs.of_the_paper.critical_lambda(progress))
    for done, share in enumerate(_SHARES if path.critical_lambda else ()):
        step = Step("Following λ", done / len(_SHARES))
        progress(replace(step, preview=path))
        inner, lam = relabelled(progress, step), float(share * path.critical_lambda)
        fit = replace(method, lam=lam).fit(programs, inner)
        scores = judge(forward, fit, 0, Memo(), inner).scores
        point = PathPoint(
            lam, scores, int(np.count_nonzero(fit.reward)), fit.reward if rewards else None
        )
        path = replace(path, points=(point, *path.points))
    return path
