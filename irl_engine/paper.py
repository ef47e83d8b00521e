"""The experiments of Ng and Russell, "Algorithms for Inverse Reinforcement Learning", 2000."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from irl_engine.experiments.outcome import Outcome
from irl_engine.experiments.running import run
from irl_engine.formats.loading import load_experiment
from irl_engine.support.memo import Memo
from irl_engine.support.progress import Progress
from irl_engine.worlds.continuous import MountainCar

_NOT_GIVEN = "not given"


@dataclass(frozen=True)
class Report:
    rows: list[tuple[str, str, str]]
    """What was measured, our figure, and the paper's."""
    differences: str


def achieved_value(outcome: Outcome) -> float:
    """The true value of the recovered reward's policy."""
    return float(outcome.recovered_visits @ outcome.reward)


def gridworld(seeds: Sequence[int], progress: Progress) -> Report:
    free, sparse = (_run("paper-5x5", progress, ties="first", lam=lam) for lam in (0, 1.05))
    return Report(
        [
            ("λ₀", f"{sparse.summary().critical_lambda:.3f}", "λ = 1.05 is chosen just below it"),
            ("λ = 0", _likeness(free), "a picture: bumpy"),
            ("λ = 1.05", _likeness(sparse), "a picture: close to the truth"),
        ],
        "The paper gives only pictures. As there, the expert has one action per cell.",
    )


def corner(seeds: Sequence[int], progress: Progress) -> Report:
    fixed, automatic = (_run("corner-10x10", progress, lam=lam) for lam in (10, None))
    return Report(
        [
            ("λ₀", f"{fixed.summary().critical_lambda:.3f}", _NOT_GIVEN),
            ("λ = 10", _likeness(fixed), _NOT_GIVEN),
            (
                f"automatic λ = {automatic.summary().lambda_used:.3f}",
                _likeness(automatic),
                _NOT_GIVEN,
            ),
        ],
        "This world is not in the paper. A well-known tutorial shows a map for λ = 10, but that "
        "is above λ₀, where the optimum is zero: such a map is solver noise, rescaled.",
    )


def mountain_car(seeds: Sequence[int], progress: Progress) -> Report:
    hilltop = _runs("mountain-car-hilltop", seeds, progress)
    parking = _runs("mountain-car-parking", seeds, progress)
    x = np.tile(MountainCar.positions, MountainCar.side)
    inside, outside = np.abs(x + 0.52) < 0.1, (x < -1) | (np.abs(x - 0.1) < 0.1)
    hilltop_rewards = np.concatenate([each.fit.reward for each in hilltop])
    kept = [achieved_value(each) / each.optimal_return for each in parking]
    return Report(
        [
            ("−1 per step: reward", _span(hilltop_rewards, ".4f"), "flat at −2.5066"),
            (
                "parking: mid-interval",
                _span((e.fit.reward[inside].mean() for e in parking), "+.2f"),
                "about +2.5",
            ),
            (
                "parking: well outside",
                _span((e.fit.reward[outside].mean() for e in parking), "+.2f"),
                "about −2.5",
            ),
            (
                "parking: correlation",
                _span((e.scores.correlation for e in parking), ".2f"),
                _NOT_GIVEN,
            ),
            ("parking: optimal value kept", _span(kept, ".2%"), _NOT_GIVEN),
        ],
        f"Ranges are over {len(seeds)} seeds. The paper leaves the Gaussians' width open; "
        "ours is their spacing. Transitions are bilinear on 120×120 cells, and −1 per step uses "
        "γ = 0.999. Like the paper's, our parking reward has an artefact at the right end.",
    )


def unit_square(seeds: Sequence[int], progress: Progress) -> Report:
    outcomes = _runs("unit-square", seeds, progress)
    kept = [achieved_value(each) / each.optimal_return for each in outcomes]
    return Report(
        [
            (
                "actions that differ",
                _span((e.departures.mean() for e in outcomes), ".1%"),
                "3% to 10%",
            ),
            ("value reached", _span(map(achieved_value, outcomes), ".3f"), "about 6.65"),
            ("optimal value", _span((e.optimal_return for e in outcomes), ".3f"), "about 6.65"),
            ("optimal value kept", _span(kept, ".2%"), _NOT_GIVEN),
        ],
        f"Ranges are over {len(seeds)} seeds, for the best of 15 iterates, chosen without the "
        "true reward. Our optimum is below the paper's, and we do not know why. We simulate, as "
        "well as plan, on 50×50 cells. Our Gaussians have σ = 3/14, which the paper leaves open.",
    )


EXPERIMENTS: dict[str, Callable[[Sequence[int], Progress], Report]] = {
    "5×5 gridworld, Algorithm 1": gridworld,
    "corner-10x10, Algorithm 1": corner,
    "Mountain car, Algorithm 2": mountain_car,
    "Unit square, Algorithm 3": unit_square,
}


def _run(example: str, progress: Progress, **settings: Any) -> Outcome:
    return run(load_experiment(example).with_settings(**settings), progress=progress)


def _runs(example: str, seeds: Sequence[int], progress: Progress) -> list[Outcome]:
    experiment, memo = load_experiment(example), Memo()
    return [run(experiment.with_settings(seed=seed), memo, progress) for seed in seeds]


def _likeness(outcome: Outcome) -> str:
    if outcome.fit.degenerate:
        return "exactly zero"
    cells = np.count_nonzero(outcome.fit.reward)
    return f"correlation {outcome.scores.correlation:.3f}, non-zero cells: {cells}"


def _span(values: Iterable[Any], style: str) -> str:
    ordered = sorted(values)
    ends = (format(ordered[end], style).replace("-", "−") for end in (0, -1))
    return " to ".join(dict.fromkeys(ends))
