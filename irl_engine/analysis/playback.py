"""Things to watch: value iteration sweep by sweep, and two policies walking."""

from dataclasses import dataclass

import numpy as np

from irl_engine.core.mdp import MDP
from irl_engine.core.planning import TIE_TOLERANCE
from irl_engine.experiments.experiment import Experiment
from irl_engine.experiments.running import run
from irl_engine.experts.simulation import sample_trajectories
from irl_engine.support.arrays import Bools, Floats, Ints
from irl_engine.support.memo import Memo
from irl_engine.support.progress import Progress, Step, relabelled, silent

_MAX_SWEEPS = 2000
_FRAME_BUDGET = 4_000_000
"""Frames × states. Beyond it only every second sweep is kept, then every fourth, and so on."""
_CLOSE_ENOUGH = 1e-3


@dataclass(frozen=True, eq=False)
class Sweep:
    """The true and the recovered reward's values and greedy actions after some sweeps."""

    number: int
    values: tuple[Floats, Floats]
    actions: tuple[Bools, Bools]


def record_sweeps(
    experiment: Experiment, memo: Memo | None = None, progress: Progress = silent
) -> tuple[Sweep, ...]:
    """Textbook value iteration from V = 0, until both maps look like their limits."""
    step = Step("Recording sweeps")
    outcome = run(experiment, memo, relabelled(progress, step))
    mdp, rewards = outcome.mdp, (outcome.reward, outcome.fit.reward)
    limits = (outcome.plan.values, outcome.recovered_plan.values)
    nothing, no_actions = np.zeros(mdp.n_states), np.zeros((mdp.n_states, mdp.n_actions), bool)
    sweep = Sweep(0, (nothing, nothing), (no_actions, no_actions))
    kept, stride = [sweep], 1
    for number in range(1, _MAX_SWEEPS + 1):
        progress(step)
        true, recovered = map(_backup, (mdp, mdp), rewards, sweep.values)
        sweep = Sweep(number, (true[0], recovered[0]), (true[1], recovered[1]))
        if all(map(_settled, sweep.values, limits)) or number == _MAX_SWEEPS:
            break
        if number % stride == 0:
            kept.append(sweep)
        if len(kept) * mdp.n_states > _FRAME_BUDGET:
            kept, stride = kept[::2], stride * 2
    return (*kept, sweep)


def record_walks(
    experiment: Experiment, seed: int, memo: Memo | None = None, progress: Progress = silent
) -> tuple[Ints, Ints]:
    """The cells of the expert's walk and of the recovered policy's, with the same random draws.

    An expert who is known only by demonstrations repeats one of them.
    """
    outcome = run(experiment, memo, relabelled(progress, Step("Walking")))
    world, evidence = experiment.world, outcome.evidence
    horizon = max(40, 3 * sum(world.shape))
    start, episodes = evidence.start, evidence.trajectories
    if episodes:
        number = seed % len(episodes)
        expert = np.split(episodes.states, episodes.firsts[1:])[number]
        start = (np.arange(world.n_states) == expert[0]).astype(float)
    else:
        expert = _walk(outcome.mdp, evidence.counts, start, horizon, seed)
        # Nobody knows what it would do where it was not seen.
        unseen = ~evidence.counts[expert].any(axis=1)
        expert = expert[: unseen.argmax() + 1] if unseen.any() else expert
    best = outcome.recovered_plan.optimal_actions
    recovered = _walk(outcome.mdp, best, start, max(horizon, len(expert)), seed)
    return world.cells[expert], world.cells[recovered]


def _walk(mdp: MDP, policy: Floats | Bools, start: Floats, horizon: int, seed: int) -> Ints:
    return sample_trajectories(mdp, policy, start, 1, horizon, seed).states


def _backup(mdp: MDP, reward: Floats, values: Floats) -> tuple[Floats, Bools]:
    ahead = mdp.gamma * mdp.expected(values)
    best = ahead.max(axis=0)
    return reward + best, (ahead >= best - TIE_TOLERANCE * np.abs(best)).T & mdp.allowed


def _settled(values: Floats, limit: Floats) -> bool:
    return bool(np.abs(values - limit).max() <= _CLOSE_ENOUGH * np.abs(limit).max())
