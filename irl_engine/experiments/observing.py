"""Turns an experiment's expert into evidence, and samples demonstrations from it."""

from collections.abc import Iterable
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
from irl_engine.experts.kinds import EXPERTS, Demonstrated, Expert, Optimal, Situation
from irl_engine.experts.observation import Sampling
from irl_engine.experts.simulation import sample_trajectories
from irl_engine.experts.tracks import TrackImport
from irl_engine.experts.trajectories import Trajectories, action_weights
from irl_engine.support.arrays import Floats
from irl_engine.support.errors import InputError
from irl_engine.support.memo import Memo
from irl_engine.support.progress import Progress, silent
from irl_engine.worlds.base import Cell


def observe(
    experiment: Experiment, mdp: MDP, plan: Plan, memo: Memo
) -> tuple[Evidence, dict[int, Fault]]:
    """The evidence, and the demonstrations that had to be left out of it."""
    observation = experiment.observation
    heeded = [observation.expert.heeds(each) for each in experiment.demonstrations]
    if heeded and not any(heeded):
        raise InputError("no episode is from these subjects")
    episodes, faults = memo.recall(
        "episodes",
        (mdp, experiment.demonstrations, heeded),
        lambda: _usable_episodes(experiment, mdp, heeded),
    )
    estimate = _estimate(experiment, mdp, episodes, memo)
    known = estimate.mdp if estimate else mdp
    expert = observation.expert
    decisions = memo.recall("decisions", (known, episodes), lambda: episodes.decisions(known))
    evidence = Evidence(
        known,
        _checked(expert.counts(_situation(experiment, mdp, plan, decisions)), expert, mdp),
        experiment.world.start_distribution(),
        exact=observation.exact,
        as_sets=not expert.counted,
        trajectories=episodes if expert.uses_episodes else None,
        untried=estimate.untried if estimate else None,
        seed=observation.seed,
        features=experiment.world.features(),
    )
    return evidence, faults


def demonstrator(experiment: Experiment) -> Experiment:
    """With the expert whom new episodes come from: the chosen one, or else the last one sampled."""
    if not experiment.observation.expert.uses_episodes:
        return experiment
    sources = (each.source for each in reversed(experiment.demonstrations))
    sampled = (name for name in sources if name in EXPERTS and not EXPERTS[name].uses_episodes)
    return experiment.with_settings(expert=next(sampled, Optimal.name))


def sample_demonstrations(
    experiment: Experiment,
    sampling: Sampling,
    memo: Memo | None = None,
    progress: Progress = silent,
    *,
    start: Cell | None = None,
) -> tuple[Demonstration, ...]:
    """New episodes of the expert of ``experiment``, as many and as long as ``sampling`` says.

    If its expert is demonstrations, they come from whoever the last of those were sampled from,
    or else from the optimal expert. They begin in the cell ``start``, if one is given.
    """
    experiment = demonstrator(experiment)
    world, expert = experiment.world, experiment.observation.expert
    check_amount(sampling.episodes, sampling.episodes * sampling.length)
    if expert.uses_arrows and not experiment.arrows.any():
        raise InputError("there are no painted arrows to sample from")
    mdp = (memo or Memo()).recall("mdp", world.dynamics_key(), world.mdp)
    plan = value_iteration(mdp, world.state_rewards(), progress=progress)
    situation = _situation(experiment, mdp, plan, np.zeros(mdp.allowed.shape))
    policy, first = _checked(expert.policy(situation), expert, mdp), world.start_distribution()
    if start is not None:
        if (state := world.states_at(start)[0]) < 0:
            raise InputError(f"{start} is a wall or outside the grid")
        first = (np.arange(mdp.n_states) == state).astype(float)
    # Counting the existing episodes in makes a second batch differ from the first.
    rng = np.random.default_rng([experiment.observation.seed, len(experiment.demonstrations)])
    episodes = sample_trajectories(
        mdp, policy, first, sampling.episodes, sampling.length, rng, progress
    )
    return from_trajectories(world, episodes, expert.name)


def with_demonstrations(experiment: Experiment, more: Iterable[Demonstration]) -> Experiment:
    """``experiment`` with ``more`` demonstrations, and set to learn from them."""
    extended = replace(experiment, demonstrations=(*experiment.demonstrations, *more))
    return extended.with_settings(expert=Demonstrated.name)


def with_tracks(experiment: Experiment, tracks: TrackImport) -> Experiment:
    """``experiment`` with the episodes of ``tracks``, and set to learn from real walkers.

    That means max causal entropy, and a destination for each if the world has no terminal.
    """
    if not tracks.demonstrations:
        raise InputError(f"no episodes are left: {'; '.join(tracks.summary)}")
    own = not experiment.world.features().terminal.any()
    learning = with_demonstrations(experiment, tracks.demonstrations)
    return learning.with_settings(method="maxent", destinations=own)


def _situation(experiment: Experiment, mdp: MDP, plan: Plan, decisions: Floats) -> Situation:
    rng = np.random.default_rng(experiment.observation.seed)
    return Situation(plan, mdp.allowed, experiment.painted_actions(), decisions, rng)


def _checked(weights: Floats, expert: Expert, mdp: MDP) -> Floats:
    if np.shape(weights) != mdp.allowed.shape:
        raise InputError(
            f"the expert {expert.name} must give a number per state and action "
            f"{mdp.allowed.shape}, not shape {np.shape(weights)}"
        )
    return action_weights(mdp, weights)


def _usable_episodes(
    experiment: Experiment, mdp: MDP, heeded: list[bool]
) -> tuple[Trajectories, dict[int, Fault]]:
    world, demonstrations = experiment.world, experiment.demonstrations
    faults = find_faults(world, mdp, demonstrations)
    usable = [
        each
        for number, each in enumerate(demonstrations)
        if heeded[number] and number not in faults
    ]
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
