"""The things that a map can show. Each turns a scene into a picture."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from irl_engine.analysis.derived import expert_margins, reward_difference
from irl_engine.analysis.destinations import Destinations
from irl_engine.analysis.footsteps import footsteps
from irl_engine.analysis.playback import Sweep
from irl_engine.core.planning import Plan
from irl_engine.experiments.experiment import Experiment
from irl_engine.experiments.outcome import Forward, Outcome
from irl_engine.methods.base import Ability
from irl_engine.methods.sparse.method import Sparse
from irl_engine.support.arrays import Bools, Floats
from irl_engine.worlds.actions import Arrows
from irl_engine.worlds.base import World
from irl_engine.worlds.grid import GridWorld
from irl_gui.maps.badges import Badge
from irl_gui.maps.picture import Picture
from irl_gui.maps.scales import Scale, learnt_scale, painted_scale, shared_scale, value_scale

_NO_TRUTH = "There is no true reward to compare with. Paint one if you know it."
_KNOWN_WITHIN = 0.1
"""Of the largest reward. A smaller deviation would hardly change a cell's colour."""
_FAINT_ARRIVALS = 0.25
"""Of the most visits. Below it, viridis is hard to tell from its darkest colour."""
_FLAGGED_SHARES = 0.01, 0.2
"""Of episodes, for a terminal and for another cell. Slips spread an agent around the latter."""


@dataclass(frozen=True, eq=False)
class Scene:
    experiment: Experiment
    forward: Forward | None = None
    outcome: Outcome | None = None
    pinned: Outcome | None = None
    idle: Bools | None = None
    sweep: Sweep | None = None
    destinations: Destinations | None = None


@dataclass(frozen=True)
class Layer:
    title: str
    draw: Callable[..., Picture]
    parts: tuple[str, ...]
    """The fields of the scene that ``draw`` takes. Without the first there is nothing to draw."""
    walker: int | None = None
    """Whose walk it shows: 0 for the expert and 1 for the recovered policy."""

    def inputs(self, scene: Scene) -> tuple[Any, ...]:
        inputs = tuple(getattr(scene, part) for part in self.parts)
        # An empty map shows the walls, which need not keep up with every move of a stroke.
        return inputs if inputs[0] is not None else (None, scene.forward or scene.experiment)

    def picture(self, scene: Scene) -> Picture:
        inputs = self.inputs(scene)
        if inputs[0] is None:
            hint = "Pin a result to see it here." if self.parts == ("pinned",) else ""
            picture = _empty(scene.experiment.world, hint)
        else:
            picture = self.draw(*inputs)
        scale = picture.scale
        title = (picture.title or self.title) + " (log)" * (
            scale.logarithmic or bool(scale.stretch)
        )
        return replace(picture, title=title)


def state_picture(world: World, values: Floats, scale: Scale, **details: Any) -> Picture:
    """A map of one value per state. ``details`` are further fields of the picture."""
    grid = world.to_grid(values)
    return Picture("", world.tiles, grid, scale, world.actions, world.axes, **details)


def learnt_picture(forward: Forward, reward: Floats) -> Picture:
    """A map of a reward learnt in ``forward``'s world, coloured to match the true one."""
    world = forward.experiment.world
    stretch = _true_scale(world, forward.reward).stretch if forward.has_truth else None
    return state_picture(world, reward, learnt_scale(reward, stretch))


def _fitted(outcome: Outcome) -> Picture:
    """The recovered reward, with a mark where the method admits that it knows nothing."""
    fit = outcome.fit
    picture = learnt_picture(outcome, fit.reward)
    if fit.uncertainty is None:
        return picture
    sizes = np.abs(fit.reward - (picture.scale.centre or 0))
    unknown = fit.uncertainty > np.maximum(sizes, _KNOWN_WITHIN * sizes.max())
    return replace(picture, badges=_badges(outcome, Badge.UNKNOWN, unknown))


def _true_scale(world: World, rewards: Floats) -> Scale:
    if isinstance(world, GridWorld):
        return painted_scale(rewards, world.step_reward)
    return learnt_scale(rewards, stretch=0)


def _empty(world: World, message: str, **details: Any) -> Picture:
    nothing = np.full(world.n_states, np.nan)
    return state_picture(world, nothing, Scale.around(0, nothing), message=message, **details)


def _arrows(forward: Forward, actions: Bools) -> Arrows:
    bits = (actions @ (1 << np.arange(actions.shape[1]))) * ~forward.mdp.terminal
    return forward.experiment.world.to_grid(bits.astype(np.uint16), 0)


def _badges(forward: Forward, badge: Badge, states: Bools) -> dict[Badge, Bools]:
    return {badge: forward.experiment.world.to_grid(states, False)}


def _true_reward(experiment: Experiment, idle: Bools | None) -> Picture:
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
    unknown = not observation.expert.follows_reward and not rewards.any()
    return replace(picture, title="Behaviour") if unknown else picture


def _recovered_reward(outcome: Outcome) -> Picture:
    fit, experiment = outcome.fit, outcome.experiment
    picture = _fitted(outcome)
    if experiment.kept_reward is not None:
        return replace(picture, title="Kept reward")
    if not fit.degenerate:
        badges = _badges(outcome, Badge.CONTRADICTS, outcome.contradictions)
        return replace(picture, badges={**picture.badges, **badges})
    too_sparse = (
        bool(fit.figures()["critical_lambda"]) and experiment.settings().get("lam") is not None
    )
    remedy = ("Use automatic λ", "lam", None) if too_sparse else None
    return replace(picture, message=_first_step(outcome) or fit.message, remedy=remedy)


def _first_step(forward: Forward) -> str:
    """What to do about a world that has nothing in it yet."""
    expert = forward.experiment.observation.expert
    given = forward.reward if expert.follows_reward else forward.evidence.counts
    return "" if given.any() else f"There is nothing to recover yet. {expert.first_step}."


def _values(
    forward: Forward, plan: Plan, actions: Bools, sweep: Sweep | None, side: int, other: Plan | None
) -> Picture:
    """``other`` is the plan on the map beside this one. They share their colours if they can."""
    world, values = forward.experiment.world, plan.values
    if sweep is None:
        shared = shared_scale(values, other.values) if other else None
        scale = shared or value_scale(values)
    else:
        # Sweeps start from zero.
        ends = [np.array([0, p.values.min(), p.values.max()]) for p in (plan, other or plan)]
        shared = shared_scale(*ends)
        scale = Scale.over(np.concatenate(ends) if shared else ends[0])
        values, actions = sweep.values[side], sweep.actions[side]
    note = "on its own colour scale" if side and other and not shared else ""
    return state_picture(world, values, scale, arrows=_arrows(forward, actions), note=note)


def _true_value(
    forward: Forward, outcome: Outcome | None, sweep: Sweep | None, ends: Destinations | None
) -> Picture:
    if not forward.has_truth:
        return replace(_expert_visits(forward, ends), title=LAYERS["expert-visits"].title)
    # Painted arrows and demonstrations are drawn on the true reward map instead.
    expert, best = forward.experiment.observation.expert, forward.plan.optimal_actions
    actions = forward.evidence.choices if expert.follows_reward else best
    other = outcome.recovered_plan if outcome and not outcome.fit.degenerate else None
    picture = _values(forward, forward.plan, actions, sweep, 0, other)
    if expert.follows_reward and not expert.infallible and sweep is None:
        picture = replace(picture, title="True value, seen actions")
    if (untried := forward.evidence.untried) is None:
        return picture
    return replace(picture, badges=_badges(forward, Badge.UNTRIED, np.any(untried, axis=1)))


def _recovered_value(outcome: Outcome, sweep: Sweep | None) -> Picture:
    plan = outcome.recovered_plan
    other = outcome.plan if outcome.has_truth and not outcome.fit.degenerate else None
    picture = _values(outcome, plan, plan.optimal_actions, sweep, 1, other)
    if sweep or outcome.fit.degenerate:
        return picture
    fallible = outcome.has_truth and not outcome.experiment.observation.expert.infallible
    legend = f"departs from the true policy ({np.count_nonzero(outcome.departures):,})"
    legends = {Badge.DEPARTS: legend} if fallible else {}
    badges = _badges(outcome, Badge.DEPARTS, outcome.departures)
    return replace(picture, badges=badges, legends=legends)


def _q_values(forward: Forward, plan: Plan) -> Picture:
    world = forward.experiment.world
    return state_picture(
        world, plan.values, value_scale(plan.q_values.ravel()), wedges=world.to_grid(plan.q_values)
    )


def _margins(forward: Forward, plan: Plan) -> Picture:
    arrows = _arrows(forward, forward.evidence.choices)
    margins = expert_margins(forward, plan)
    return state_picture(forward.experiment.world, margins, Scale.around(0, margins), arrows=arrows)


def _visits(forward: Forward, visits: Floats, actions: Bools, endings: Floats | None) -> Picture:
    world, arrows, peak = forward.experiment.world, _arrows(forward, actions), visits.max()
    # A terminal is visited once and late, so beside any loitering it would have no colour.
    arrivals = visits[forward.mdp.terminal].max(initial=0)
    faint = bool(0 < arrivals < _FAINT_ARRIVALS * peak)
    scale = Scale.log(arrivals / 100, peak) if faint else Scale.between(0, peak)
    picture = state_picture(world, visits, scale, arrows=arrows)
    if endings is None:
        return picture
    flagged = endings >= np.where(forward.mdp.terminal, *_FLAGGED_SHARES)
    largest = [state for state in np.argsort(-endings)[:2] if flagged[state]]
    named = [f"{endings[s]:.0%} at {tuple(world.cells[s].tolist())}" for s in largest]
    legend = "episodes end: " + ", ".join(named) + ", …" * int(flagged.sum() > 2)
    badges = _badges(forward, Badge.DESTINATION, flagged)
    return replace(picture, badges=badges, legends={Badge.DESTINATION: legend})


def _expert_visits(forward: Forward, ends: Destinations | None) -> Picture:
    endings = ends.expert if ends else None
    return _visits(forward, forward.expert_visits, forward.evidence.choices, endings)


def _recovered_visits(outcome: Outcome, ends: Destinations | None) -> Picture:
    best, endings = outcome.recovered_plan.optimal_actions, ends.recovered if ends else None
    return _visits(outcome, outcome.recovered_visits, best, endings)


def _difference(outcome: Outcome) -> Picture:
    return state_picture(outcome.experiment.world, reward_difference(outcome), Scale(-1, 1, 0))


def _uncertainty(outcome: Outcome) -> Picture:
    experiment, spread = outcome.experiment, outcome.fit.uncertainty
    if spread is not None:
        return state_picture(experiment.world, spread, Scale.between(0, spread.max()))
    if Ability.UNCERTAINTY in experiment.method.abilities:
        return _empty(experiment.world, outcome.fit.message)
    obstacle = experiment.with_settings(method=Sparse.name).obstacle()
    message = f"Only the {Sparse.title} method says how sure it is. {obstacle or ''}"
    remedy = None if obstacle else (f"Use {Sparse.title}", "method", Sparse.name)
    return _empty(experiment.world, message, remedy=remedy)


def _with_truth(draw: Callable[[Any], Picture]) -> Callable[[Any], Picture]:
    return lambda each: draw(each) if each.has_truth else _empty(each.experiment.world, _NO_TRUTH)


LAYERS = {
    "true-reward": Layer("True reward", _true_reward, ("experiment", "idle")),
    "recovered-reward": Layer("Recovered reward", _recovered_reward, ("outcome",)),
    "true-value": Layer(
        "True value", _true_value, ("forward", "outcome", "sweep", "destinations"), 0
    ),
    "recovered-value": Layer("Recovered value", _recovered_value, ("outcome", "sweep"), 1),
    "true-q": Layer("True Q-values", _with_truth(lambda f: _q_values(f, f.plan)), ("forward",)),
    "recovered-q": Layer(
        "Recovered Q-values", lambda o: _q_values(o, o.recovered_plan), ("outcome",)
    ),
    "true-margin": Layer("True margins", _with_truth(lambda f: _margins(f, f.plan)), ("forward",)),
    "recovered-margin": Layer(
        "Recovered margins", lambda o: _margins(o, o.recovered_plan), ("outcome",)
    ),
    "expert-visits": Layer(
        "Expert's discounted visits", _expert_visits, ("forward", "destinations"), 0
    ),
    "recovered-visits": Layer(
        "Recovered discounted visits", _recovered_visits, ("outcome", "destinations"), 1
    ),
    "difference": Layer("Recovered − true", _with_truth(_difference), ("outcome",)),
    "uncertainty": Layer("Uncertainty", _uncertainty, ("outcome",)),
    "pinned": Layer("Pinned reward", _fitted, ("pinned",)),
}
PAINTABLE = "true-reward"


def shows_destinations(layers: Iterable[str], forward: Forward | None) -> bool:
    """Whether any of these layers is a map of visits. Only then are destinations worth a solve."""
    stands_in = {"true-value"} if forward and not forward.has_truth else set()
    return bool({"expert-visits", "recovered-visits", *stands_in}.intersection(layers))
