"""Learning from terrain, and on Objectworld and Binaryworld: ``python -m benchmarks.terrain``."""

import argparse

import numpy as np
from threadpoolctl import threadpool_limits

import irl_engine as irl
from benchmarks.terrain_worlds import terrain_world
from irl_engine.experiments.configuring import configure

FIRST_SEED = 10_000
EXPERTS = ("optimal", "epsilon", "boltzmann")
LEARNERS = {
    "max causal entropy, per cell": {"method": "maxent", "learn": "cells"},
    "max causal entropy": {"method": "maxent"},
    "Sparse Bayesian": {"method": "sparse"},
    "Algorithm 2": {"method": "basis", "basis": "terrain"},
    "Algorithm 3": {"method": "trajectory", "basis": "terrain"},
}


def on_terrain(world, expert, settings):
    """The correlation away from the goals, the regret, and the seconds."""
    sampling = {"expert": expert, "episodes": 20, "length": 40}
    if expert == "boltzmann":
        plan = irl.value_iteration(world.mdp(), world.state_rewards())
        sampling["temperature"] = -0.3 * float(np.median(plan.advantages[~plan.optimal_actions]))
    outcome = irl.run(configure(irl.Experiment(world), sampling | settings))
    away = world.from_grid(world.rewards) <= 0
    correlation = np.corrcoef(outcome.fit.reward[away], outcome.reward[away])[0, 1]
    return correlation, 1 - outcome.scores.return_kept, outcome.seconds


def on_standard_world(pattern, seed, learn):
    """The value lost there and on a newly drawn world, and the seconds."""
    first, second = (
        irl.Experiment(irl.Generator(32, 32, pattern, seed=s).world()) for s in (seed, seed + 500)
    )
    outcome = irl.run(
        configure(first, {"episodes": 128, "length": 9, "method": "maxent", "learn": learn})
    )
    carried = irl.run(irl.keep_reward(outcome, second))
    return outcome.scores.return_lost, carried.scores.return_lost, outcome.seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--worlds", type=int, default=10)
    seeds = range(FIRST_SEED, FIRST_SEED + parser.parse_args().worlds)
    print(f"| learner | {' | '.join(EXPERTS)} | median seconds |\n" + "|---" * 5 + "|")
    for name, settings in LEARNERS.items():
        trials = np.array(
            [[on_terrain(terrain_world(s), e, settings) for s in seeds] for e in EXPERTS]
        )
        cells = (f"{correlation:.2f} ({regret:.3f})" for correlation, regret, _ in trials.mean(1))
        print(f"| {name} | {' | '.join(cells)} | {np.median(trials[..., 2]):.2f} |", flush=True)
    print("\n| world | learn | value lost | on a new world | seconds |\n" + "|---" * 5 + "|")
    for pattern in ("objectworld", "binaryworld"):
        for learn in ("cells", "network"):
            lost, new, seconds = np.mean([on_standard_world(pattern, s, learn) for s in seeds], 0)
            print(f"| {pattern} | {learn} | {lost:.2f} | {new:.2f} | {seconds:.1f} |", flush=True)


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
