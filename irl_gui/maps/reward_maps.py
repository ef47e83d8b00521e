"""Pictures of rewards: true, learnt, their difference, and how sure the method is."""

from dataclasses import replace

import numpy as np

from irl_engine.analysis.derived import reward_difference
from irl_engine.analysis.footsteps import footsteps
from irl_engine.experiments.experiment import Experiment
from irl_engine.experiments.outcome import Forward, Outcome
from irl_engine.methods.base import Ability
from irl_engine.methods.sparse.method import Sparse
from irl_engine.support.arrays import Bools, Floats
from irl_engine.worlds.base import World
from irl_engine.worlds.grid import GridWorld
from irl_gui.maps.badges import Badge
from irl_gui.maps.picture import Picture
from irl_gui.maps.scales import Scale, learnt_scale, painted_scale
from irl_gui.maps.state_maps import arrows_of, badges_of, empty_picture, state_picture

_KNOWN_WITHIN = 0.1
"""Of the largest reward. A smaller deviation would hardly change a cell's colour."""


def true_reward(experiment: Experiment, idle: Bools | None) -> Picture:
    world, observation = experiment.world, experiment.observation
    steps = footsteps(experiment.demonstrations, world.shape) if observation.uses_episodes else None
    rewards = world.state_rewards()
    picture = state_picture(
        world,
        rewards,
        _true_scale(world, rewards),
        arrows=experiment.arrows if observation.expert.uses_arrows else None,
        badges={} if idle is None else {Badge.IDLE: idle},
        footsteps=steps,
    )
    if experiment.challenge:
        return replace(picture, title="Your guess, the expert's moves")
    unknown = not observation.expert.follows_reward and not rewards.any()
    return replace(picture, title="Behaviour") if unknown else picture


def _true_scale(world: World, rewards: Floats) -> Scale:
    if isinstance(world, GridWorld):
        return painted_scale(rewards, world.step_reward)
    return learnt_scale(rewards, stretch=0)


def learnt_picture(forward: Forward, reward: Floats) -> Picture:
    """A map of a reward learnt in ``forward``'s world, coloured to match the true one."""
    world = forward.experiment.world
    stretch = _true_scale(world, forward.reward).stretch if forward.has_truth else None
    return state_picture(world, reward, learnt_scale(reward, stretch))


def fitted_reward(outcome: Outcome) -> Picture:
    """The recovered reward, with a mark where the method admits that it knows nothing."""
    fit = outcome.fit
    picture = learnt_picture(outcome, fit.reward)
    if fit.uncertainty is None:
        return picture
    sizes = np.abs(fit.reward - (picture.scale.centre or 0))
    unknown = fit.uncertainty > np.maximum(sizes, _KNOWN_WITHIN * sizes.max())
    return replace(picture, badges=badges_of(outcome, Badge.UNKNOWN, unknown))


def recovered_reward(outcome: Outcome, draw: Floats | None = None) -> Picture:
    fit, experiment = outcome.fit, outcome.experiment
    picture = fitted_reward(outcome)
    if draw is not None:
        return replace(
            state_picture(experiment.world, draw, picture.scale), title="A reward that fits"
        )
    if experiment.challenge:
        return _guess_at_work(outcome)
    if kept := experiment.kept_reward:
        return replace(picture, title="Your guess" if kept.guessed else "Kept reward")
    if not fit.degenerate:
        badges = badges_of(outcome, Badge.CONTRADICTS, outcome.contradictions)
        return replace(picture, badges={**picture.badges, **badges})
    too_sparse = (
        bool(fit.figures()["critical_lambda"]) and experiment.settings().get("lam") is not None
    )
    remedy = ("Use automatic λ", "lam", None) if too_sparse else None
    return replace(picture, message=_first_step(outcome) or fit.message, remedy=remedy)


def _guess_at_work(outcome: Outcome) -> Picture:
    world, reward = outcome.experiment.world, outcome.reward
    picture = state_picture(world, reward, _true_scale(world, reward))
    picture = replace(picture, title="Your guess, its own moves")
    if outcome.fit.degenerate:
        return replace(picture, note="with no reward, any move is as good as another")
    arrows = arrows_of(outcome, outcome.recovered_plan.optimal_actions)
    badges = badges_of(outcome, Badge.DEPARTS, outcome.departures)
    return replace(picture, arrows=arrows, badges=badges)


def _first_step(forward: Forward) -> str:
    """What to do about a world that has nothing in it yet."""
    expert = forward.experiment.observation.expert
    given = forward.reward if expert.follows_reward else forward.evidence.counts
    return "" if given.any() else f"There is nothing to recover yet. {expert.first_step}."


def difference(outcome: Outcome) -> Picture:
    return state_picture(outcome.experiment.world, reward_difference(outcome), Scale(-1, 1, 0))


def uncertainty(outcome: Outcome) -> Picture:
    experiment, spread = outcome.experiment, outcome.fit.uncertainty
    if spread is not None:
        return state_picture(experiment.world, spread, Scale.between(0, spread.max()))
    if Ability.UNCERTAINTY in experiment.method.abilities:
        return empty_picture(experiment.world, outcome.fit.message)
    obstacle = experiment.with_settings(method=Sparse.name).obstacle()
    message = f"Only the {Sparse.title} method says how sure it is. {obstacle or ''}"
    remedy = None if obstacle else (f"Use {Sparse.title}", "method", Sparse.name)
    return empty_picture(experiment.world, message, remedy=remedy)
