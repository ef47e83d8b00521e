"""Pictures of what a reward leads to: values, Q-values, margins and visits."""

from dataclasses import replace

import numpy as np

from irl_engine.analysis.derived import expert_margins
from irl_engine.analysis.destinations import Destinations
from irl_engine.analysis.playback import Sweep
from irl_engine.core.planning import Plan
from irl_engine.experiments.outcome import Forward, Outcome
from irl_engine.support.arrays import Bools, Floats
from irl_gui.maps.badges import Badge
from irl_gui.maps.picture import Picture
from irl_gui.maps.scales import Scale, shared_scale, value_scale
from irl_gui.maps.state_maps import arrows_of, badges_of, state_picture

EXPERT_VISITS = "Expert's discounted visits"
_FAINT_ARRIVALS = 0.25
"""Of the most visits. Below it, viridis is hard to tell from its darkest colour."""
_FLAGGED_SHARES = 0.01, 0.2
"""Of episodes, for a terminal and for another cell. Slips spread an agent around the latter."""


def true_value(
    forward: Forward, outcome: Outcome | None, sweep: Sweep | None, ends: Destinations | None
) -> Picture:
    """Or the expert's visits, where there is no true reward to give values."""
    if not forward.has_truth:
        return replace(expert_visits(forward, ends), title=EXPERT_VISITS)
    # Painted arrows and demonstrations are drawn on the true reward map instead.
    expert, best = forward.experiment.observation.expert, forward.plan.optimal_actions
    actions = forward.evidence.choices if expert.follows_reward else best
    other = outcome.recovered_plan if outcome and not outcome.fit.degenerate else None
    picture = _values(forward, forward.plan, actions, sweep, 0, other)
    if expert.follows_reward and not expert.infallible and sweep is None:
        picture = replace(picture, title="True value, seen actions")
    if (untried := forward.evidence.untried) is None:
        return picture
    return replace(picture, badges=badges_of(forward, Badge.UNTRIED, np.any(untried, axis=1)))


def recovered_value(outcome: Outcome, sweep: Sweep | None) -> Picture:
    plan = outcome.recovered_plan
    other = outcome.plan if outcome.has_truth and not outcome.fit.degenerate else None
    picture = _values(outcome, plan, plan.optimal_actions, sweep, 1, other)
    if sweep or outcome.fit.degenerate:
        return picture
    fallible = outcome.has_truth and not outcome.experiment.observation.expert.infallible
    legend = f"departs from the true policy ({np.count_nonzero(outcome.departures):,})"
    legends = {Badge.DEPARTS: legend} if fallible else {}
    badges = badges_of(outcome, Badge.DEPARTS, outcome.departures)
    return replace(picture, badges=badges, legends=legends)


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
    return state_picture(world, values, scale, arrows=arrows_of(forward, actions), note=note)


def q_values(forward: Forward, plan: Plan) -> Picture:
    world = forward.experiment.world
    allowed = forward.mdp.allowed
    wedges = world.to_grid(np.where(allowed, plan.q_values, np.nan))
    return state_picture(world, plan.values, value_scale(plan.q_values[allowed]), wedges=wedges)


def margins(forward: Forward, plan: Plan) -> Picture:
    arrows = arrows_of(forward, forward.evidence.choices)
    leads = expert_margins(forward, plan)
    return state_picture(forward.experiment.world, leads, Scale.around(0, leads), arrows=arrows)


def expert_visits(forward: Forward, ends: Destinations | None) -> Picture:
    endings = ends.expert if ends else None
    return _visits(forward, forward.expert_visits, forward.evidence.choices, endings)


def recovered_visits(outcome: Outcome, ends: Destinations | None) -> Picture:
    best, endings = outcome.recovered_plan.optimal_actions, ends.recovered if ends else None
    return _visits(outcome, outcome.recovered_visits, best, endings)


def _visits(forward: Forward, visits: Floats, actions: Bools, endings: Floats | None) -> Picture:
    world, arrows, peak = forward.experiment.world, arrows_of(forward, actions), visits.max()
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
    badges = badges_of(forward, Badge.DESTINATION, flagged)
    return replace(picture, badges=badges, legends={Badge.DESTINATION: legend})
