"""Our speed beside that of peers, at equal accuracy: ``python -m benchmarks.speed``."""

import argparse
from collections.abc import Callable
from functools import partial
from time import perf_counter
from typing import TypeVar

import numpy as np
from scipy import sparse
from threadpoolctl import threadpool_limits

import irl_engine as irl
from benchmarks import peers
from benchmarks.painted_worlds import painted_world
from irl_engine.core.margins import Margins
from irl_engine.support.arrays import Ints

FIRST_SEED = 10_000
T = TypeVar("T")
Seconds = tuple[float, float]
"""Ours and the peer's."""


def timed(work: Callable[[], T]) -> tuple[float, T]:
    """The best of three runs, or one run if it takes seconds."""
    times: list[float] = []
    while len(times) < 3 and sum(times) < 2:
        began, result = perf_counter(), work()
        times.append(perf_counter() - began)
    return min(times), result


def workload(side: int, seed: int, gamma: float = 0.95) -> irl.GridWorld:
    return painted_world("spots", seed, side, gamma=gamma, slip=0.3, slip_model="uniform")


def _expert(world: irl.GridWorld) -> tuple[irl.MDP, Ints]:
    mdp = world.mdp()
    return mdp, irl.value_iteration(mdp, world.state_rewards()).policy


def _check(mdp: irl.MDP, policy: Ints, ours: irl.Fit, theirs: peers.Answer) -> None:
    broken = Margins.of(mdp, policy).violation(ours.reward)
    apart = abs(ours.objective / theirs.objective - 1)
    if broken > 1e-6 or apart > 1e-5:
        print(
            f"Unequal accuracy: objectives {apart:.1e} apart, a constraint broken by {broken:.1e}"
        )


def fixed_lambda(peer: Callable[..., peers.Answer], side: int, seed: int) -> Seconds:
    mdp, policy = _expert(workload(side, seed))
    ours, fit = timed(lambda: irl.linear_irl(mdp, policy, 1))
    theirs, answer = timed(lambda: peer(mdp, policy, 1))
    _check(mdp, policy, fit, answer)
    return ours, theirs


def planning(side: int, seed: int) -> Seconds:
    from quantecon.markov import DiscreteDP

    world = workload(side, seed, gamma=0.99)
    mdp, reward = world.mdp(), world.state_rewards()
    # A fresh MDP for each run, so that nothing cached on it helps.
    copies = [world.mdp() for _ in range(3)]
    ours, plan = timed(lambda: irl.value_iteration(copies.pop(), reward))
    states, actions = np.indices((mdp.n_states + 1, mdp.n_actions)).reshape(2, -1)
    rows = sparse.vstack(irl.transitions_with_sink(mdp), format="csr")
    pairs = sparse.csr_matrix(rows[actions * (mdp.n_states + 1) + states])
    peer = DiscreteDP(np.append(reward, 0)[states], pairs, mdp.gamma, states, actions)
    accurate = []
    for method in ("vi", "mpi", "pi"):
        peer.solve(method, max_iter=1)  # Compiles it.
        most = 60 if method == "pi" else 100_000
        seconds, result = timed(partial(peer.solve, method, epsilon=1e-6, max_iter=most))
        if np.abs(result.v[:-1] - plan.values).max() < 1e-6:
            accurate.append(seconds)
    return ours, min(accurate)


def stroke(side: int, seed: int) -> Seconds:
    from benchmarks.window import stroke_to_screen

    return stroke_to_screen(workload(side, seed))


ROWS: list[tuple[str, str, Callable[[int, int], Seconds], tuple[int, ...]]] = [
    ("Algorithm 1", "the dense LP on HiGHS", partial(fixed_lambda, peers.dense_on_highs), (32,)),
    ("Algorithm 1", "the sparse LP on HiGHS", partial(fixed_lambda, peers.sparse_on_highs), (64,)),
    ("planning", "QuantEcon's fastest method", planning, (100, 256)),
    ("stroke to screen", "the engine alone", stroke, (20, 50)),
]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="?", default="", help="run the rows that contain this text")
    parser.add_argument("--worlds", type=int, default=8)
    options = parser.parse_args()
    print("| what | beside | ours | theirs | theirs ÷ ours (range) |\n|---|---|---|---|---|")
    for what, beside, measure, sides in ROWS:
        for side in sides if options.only in what + beside else ():
            with threadpool_limits(1):
                times = np.array([measure(side, FIRST_SEED + n) for n in range(options.worlds)])
            (ours, theirs), ratios = times.mean(axis=0), times[:, 1] / times[:, 0]
            print(
                f"| {what}, {side}×{side} | {beside} | {ours:.3g} s | {theirs:.3g} s "
                f"| {theirs / ours:.3g}× ({ratios.min():.3g} to {ratios.max():.3g}) |",
                flush=True,
            )


if __name__ == "__main__":
    main()
