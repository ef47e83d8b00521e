"""Turns an experiment's expert into evidence, and samples demonstrations from it."""

from dataclasses import replace

import numpy as np

from irl_engine.core.mdp import MDP
from irl_engine.core.planning import Plan, value_iteration
from irl_engine.experiments.experiment import Experiment
from irl_engine.experts.demonstrations import (
    Demonstration,
    Fault,
    check_amount,
    find_faults,
    from_trajectories,
    to_trajectories,
)
from irl_engine.experts.estimation import Estimate, estimate_by_sampling, estimate_from_trajectories
from irl_engine.experts.evidence import Evidence
from irl_engine.experts.observation import NOISY, Sampling
from irl_engine.experts.simulation import sample_trajectories
from irl_engine.experts.trajectories import Trajectories
from irl_engine.support.arrays import Floats
from irl_engine.support.errors import InputError
from irl_engine.support.memo import Memo
from irl_engine.support.progress import Progress, silent


def observe(
    experiment: Experiment, mdp: MDP, plan: Plan, memo: Memo
) -> tuple[Evidence, dict[int, Fault]]:
    """The evidence, and the demonstrations that had to be left out of it."""
    observation = experiment.observation
    episodes, faults = memo.recall(
        "episodes", (mdp, experiment.demonstrations), lambda: _usable_episodes(experiment, mdp)
    )
    estimate = _estimate(experiment, mdp, episodes, memo)
    known = estimate.mdp if estimate else mdp
    demonstrated = observation.expert == "demonstrations"
    if demonstrated:
        counts = memo.recall("decisions", (known, episodes), lambda: episodes.decisions(known))
    elif observation.expert in NOISY:
        rng = np.random.default_rng(observation.seed)
        counts = rng.multinomial(observation.looks, observation.policy(plan)).astype(float)
    else:
        counts = _policy(experiment, plan)
    evidence = Evidence(
        known,
        counts,
        experiment.world.start_distribution(),
        exact=observation.exact,
        as_sets=observation.expert in ("optimal", "painted"),
        trajectories=episodes if demonstrated else None,
        untried=estimate.untried if estimate else None,
        seed=observation.seed,
    )
    return evidence, faults


def sample_demonstrations(
    experiment: Experiment,
    sampling: Sampling,
    memo: Memo | None = None,
    progress: Progress = silent,
) -> tuple[Demonstration, ...]:
    """New episodes of the experiment's expert. The optimal one stands in for demonstrations."""
    world = experiment.world
    check_amount(sampling.episodes, sampling.episodes * sampling.length)
    if experiment.observation.expert == "painted" and not experiment.arrows.any():
        raise InputError("there are no painted arrows to sample from")
    mdp = (memo or Memo()).recall("mdp", world.dynamics_key(), world.mdp)
    policy = _policy(experiment, value_iteration(mdp, world.state_rewards(), progress=progress))
    # Counting the existing episodes in makes a second batch differ from the first.
    rng = np.random.default_rng([experiment.observation.seed, len(experiment.demonstrations)])
    start = world.start_distribution()
    return from_trajectories(
        world,
        sample_trajectories(mdp, policy, start, sampling.episodes, sampling.length, rng, progress),
    )


def with_demonstrations(experiment: Experiment, more: tuple[Demonstration, ...]) -> Experiment:
    """Add demonstrations, and learn from them."""
    extended = replace(experiment, demonstrations=experiment.demonstrations + more)
    return extended.with_settings(expert="demonstrations")


def _policy(experiment: Experiment, plan: Plan) -> Floats:
    if experiment.observation.expert == "painted":
        return experiment.painted_actions().astype(float)
    return experiment.observation.policy(plan)


def _usable_episodes(experiment: Experiment, mdp: MDP) -> tuple[Trajectories, dict[int, Fault]]:
    world, demonstrations = experiment.world, experiment.demonstrations
    faults = find_faults(world, mdp, demonstrations)
    usable = [each for number, each in enumerate(demonstrations) if number not in faults]
    return to_trajectories(world, mdp, usable), faults


def _estimate(
    experiment: Experiment, mdp: MDP, episodes: Trajectories, memo: Memo
) -> Estimate | None:
    observation = experiment.observation
    if observation.dynamics == "sampled":
        inputs = (mdp, observation.samples, observation.seed)
        return memo.recall("estimate", inputs, lambda: estimate_by_sampling(*inputs))
    if observation.dynamics == "demonstrations":
        return memo.recall(
            "estimate", (mdp, episodes), lambda: estimate_from_trajectories(mdp, episodes)
        )
    return None
