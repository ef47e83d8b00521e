"""How much of a painted reward each method recovers: ``python -m benchmarks.recovery``."""

import argparse
from collections.abc import Callable, Iterator
from functools import partial
from time import process_time
from typing import NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

import irl_engine as irl
from benchmarks.painted_worlds import KINDS, UNPAINTED, painted_world, unpainted_world
from irl_engine.analysis.next_start import advise
from irl_engine.experts.demonstrations import from_trajectories, to_trajectories
from irl_engine.experts.simulation import Simulator
from irl_engine.methods import METHODS
from irl_engine.support.arrays import Floats

FIRST_SEED = 10_000
"""Worlds from here on are held out: tune on lower seeds only."""
LENGTH = 30
_SLACK = 0.02


class Result(NamedTuple):
    """An undefined correlation counts as 0, and an undefined regret as 1."""

    correlation: float
    agreement: float
    regret: float
    seconds: float
    coverage: float = np.nan
    variance: float = np.nan
    squared_error: float = np.nan


def measure(experiment: irl.Experiment, method: str) -> Result:
    began = process_time()
    outcome = irl.run(experiment.with_settings(method=method))
    seconds, fit, world = process_time() - began, outcome.fit, experiment.world
    truth = world.state_rewards()
    scores = irl.score(world.mdp(), truth, fit.reward)
    result = Result(
        scores.correlation or 0, scores.agreement or 0, 1 - (scores.return_kept or 0), seconds
    )
    if fit.uncertainty is None:
        return result
    errors = truth * (truth @ fit.reward) / (truth @ truth) - fit.reward
    covered = np.abs(errors) <= 2 * fit.uncertainty + _SLACK
    return result._replace(
        coverage=covered[world.from_grid(world.rewards) != 0].mean(),
        variance=np.mean(fit.uncertainty**2),
        squared_error=np.mean(errors**2),
    )


def perfect(world: irl.GridWorld, seed: int) -> Iterator[irl.Experiment]:
    yield irl.Experiment(world)


def demonstrated(world: irl.GridWorld, seed: int) -> Iterator[irl.Experiment]:
    """20 optimal, 50 ε-random and 50 Boltzmann episodes, from uniform starts."""
    mdp = world.mdp()
    plan = irl.value_iteration(mdp, world.state_rewards())
    best, start = mdp.policy(plan.optimal_actions), ~mdp.terminal / (~mdp.terminal).sum()
    temperature = 0.3 * np.median(-plan.advantages[~plan.optimal_actions])
    soft = np.exp(plan.advantages / temperature)
    for policy, count in ((best, 20), (0.9 * best + 0.1 / mdp.n_actions, 50), (soft, 50)):
        episodes = irl.sample_trajectories(mdp, policy, start, count, LENGTH, seed)
        yield irl.with_demonstrations(irl.Experiment(world), from_trajectories(world, episodes, ""))


def table(
    families: dict[str, Callable[[int], irl.GridWorld]],
    evidence: Callable[[irl.GridWorld, int], Iterator[irl.Experiment]],
    methods: list[str],
    seeds: range,
) -> None:
    print("| family | method | correlation | agreement | regret | coverage | width | seconds |")
    print("|---" * 8 + "|")
    for family, make in families.items():
        experiments = [each for seed in seeds for each in evidence(make(seed), seed)]
        for method in methods:
            results = np.array([measure(each, method) for each in experiments])
            mean, error = Result(*results.mean(axis=0)), _error(results[:, 0], len(seeds))
            width = np.sqrt(mean.variance / mean.squared_error)
            doubt = "– | –" if np.isnan(width) else f"{mean.coverage:.2f} | {width:.1f}"
            print(
                f"| {family} | {METHODS[method].title} | {mean.correlation:.2f} ± {error:.2f} "
                f"| {mean.agreement:.3f} | {mean.regret:.3f} | {doubt} | {mean.seconds:.2f} |",
                flush=True,
            )


def _error(values: Floats, worlds: int) -> float:
    """The standard error of a mean over worlds."""
    return float(values.reshape(worlds, -1).mean(axis=1).std() / np.sqrt(max(worlds - 1, 1)))


def regrets_by_start(world: irl.GridWorld, seed: int) -> list[float]:
    """With 10 episodes from chosen starts (2 at random, then 4 and 4), and 10 and 20 at random."""
    mdp, truth, rng = world.mdp(), world.state_rewards(), np.random.default_rng(seed)
    policy = mdp.policy(irl.value_iteration(mdp, truth).optimal_actions)

    def walks(starts):
        return from_trajectories(world, Simulator(mdp).roll_out(policy, starts, LENGTH, rng), "")

    def fitted(episodes):
        return irl.sparse_irl(mdp, to_trajectories(world, mdp, episodes))

    at_random = walks(rng.choice(np.flatnonzero(~mdp.terminal), 20))
    chosen = at_random[:2]
    for _ in range(2):
        if (starts := advise(mdp, fitted(chosen), 4, LENGTH).starts).size:
            chosen += walks(starts)
    fits = map(fitted, (chosen, at_random[:10], at_random))
    return [1 - irl.score(mdp, truth, fit.reward).return_kept for fit in fits]


def starts_table(families: dict[str, Callable[[int], irl.GridWorld]], seeds: range) -> None:
    regrets = [regrets_by_start(make(seed), seed) for make in families.values() for seed in seeds]
    print("| episodes | mean regret | median regret |\n|---|---|---|")
    labels = ("10, from chosen starts", "10, from random starts", "20, from random starts")
    for label, each in zip(labels, np.transpose(regrets), strict=True):
        mean = f"{each.mean():.3f} ± {_error(each, len(each)):.3f}"
        print(f"| {label} | {mean} | {np.median(each):.3f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "table", nargs="?", default="perfect", choices=["perfect", "demonstrations", "starts"]
    )
    parser.add_argument("--worlds", type=int, default=20, help="how many of each family")
    parser.add_argument("--side", type=int, help="of painted worlds; by default 7 to 20 cells")
    parser.add_argument("--families", nargs="+", default=KINDS, choices=KINDS + UNPAINTED)
    parser.add_argument("--methods", nargs="+", default=list(METHODS), choices=list(METHODS))
    options = parser.parse_args()
    seeds = range(FIRST_SEED, FIRST_SEED + options.worlds)
    families = {
        kind: partial(painted_world, kind, side=options.side)
        if kind in KINDS
        else partial(unpainted_world, kind)
        for kind in options.families
    }
    with threadpool_limits(1):
        if options.table == "starts":
            starts_table(families, seeds)
        else:
            evidence = perfect if options.table == "perfect" else demonstrated
            table(families, evidence, options.methods, seeds)


if __name__ == "__main__":
    main()
