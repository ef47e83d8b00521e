"""How much of a painted reward each method recovers: ``python -m benchmarks.recovery``."""

import argparse
from collections.abc import Callable
from time import process_time

import numpy as np
from scipy import sparse
from threadpoolctl import threadpool_limits

from benchmarks.painted_worlds import KINDS, painted_world
from irl_engine.core.lp import LinearProgram, maximise
from irl_engine.core.margins import Margins
from irl_engine.core.mdp import MDP
from irl_engine.core.planning import value_iteration
from irl_engine.core.scores import score
from irl_engine.methods.linear.method import linear_irl
from irl_engine.methods.sparse.method import sparse_irl
from irl_engine.support.arrays import Bools, Floats
from irl_engine.worlds.grid import GridWorld

FIRST_SEED = 10_000
"""Worlds from here on are held out: tune on lower seeds only."""

Estimator = Callable[[MDP, Bools], Floats]


def least_l1(mdp: MDP, expert: Bools) -> Floats:
    """The baseline: the reward of least L1 norm with every margin at least 1."""
    margins, size = Margins.of(mdp, expert), mdp.n_states
    bound = -sparse.eye_array(size)
    rows = sparse.block_array(
        [
            [margins.ties, None],
            [-margins.rivals, None],
            [margins.bellman, bound],
            [-margins.bellman, bound],
        ],
        format="csr",
    )
    n_ties, n_rivals = margins.ties.shape[0], margins.rivals.shape[0]
    limits = np.repeat([0.0, -1.0, 0.0], [n_ties, n_rivals, 2 * size])
    program = LinearProgram(np.repeat([0.0, -1.0], size), rows, limits, n_ties)
    return margins.bellman @ maximise(program, "Least L1").x[:size]


ESTIMATORS: dict[str, Estimator] = {
    "Algorithm 1, automatic λ": lambda mdp, expert: linear_irl(mdp, expert).reward,
    "least L1 norm with every margin ≥ 1": least_l1,
    "Sparse Bayesian": lambda mdp, expert: sparse_irl(mdp, expert).reward,
}


def trial(estimator: Estimator, world: GridWorld) -> tuple[float, float, float]:
    """Correlation, agreement and seconds. An undefined score counts as 0."""
    mdp, reward = world.mdp(), world.state_rewards()
    expert = value_iteration(mdp, reward).optimal_actions
    began = process_time()
    recovered = estimator(mdp, expert)
    seconds = process_time() - began
    scores = score(mdp, reward, recovered)
    return scores.correlation or 0.0, scores.agreement or 0.0, seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--worlds", type=int, default=50, help="how many of each kind")
    parser.add_argument("--side", type=int, help="cells along each side; by default 7 to 20")
    options = parser.parse_args()
    seeds = range(FIRST_SEED, FIRST_SEED + options.worlds)
    worlds = [[painted_world(kind, seed, options.side) for seed in seeds] for kind in KINDS]
    print(f"Mean correlation (and agreement) on {options.worlds} worlds of each kind.\n")
    print(f"| method | {' | '.join(KINDS)} | median seconds |")
    print("|---" * (len(KINDS) + 2) + "|")
    for name, estimator in ESTIMATORS.items():
        with threadpool_limits(1):
            results = np.array([[trial(estimator, world) for world in kind] for kind in worlds])
        cells = [f"{mean[0]:.2f} ({mean[1]:.3f})" for mean in results.mean(axis=1)]
        print(f"| {name} | {' | '.join(cells)} | {np.median(results[..., 2]):.2f} |", flush=True)


if __name__ == "__main__":
    main()
