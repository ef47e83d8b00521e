"""The one way to run an experiment, for the window, the command line and scripts alike."""

import time
from dataclasses import replace

import numpy as np

from irl_engine.core import scores
from irl_engine.core.mdp import MDP
from irl_engine.core.planning import value_iteration
from irl_engine.experiments.experiment import Experiment
from irl_engine.experiments.observing import observe
from irl_engine.experiments.outcome import Forward, Outcome
from irl_engine.experiments.prediction import held_out_scores, split
from irl_engine.experiments.verdict import contradictions, explained, verdict
from irl_engine.methods.base import Fit
from irl_engine.methods.models import RewardModel
from irl_engine.support.errors import InputError
from irl_engine.support.memo import Memo
from irl_engine.support.progress import Progress, Step, relabelled, silent

_SCORING_SHARE = 0.2
"""At most this share of a method's time goes into scoring its provisional rewards."""
_MANY_STATES = 20_000


def run(experiment: Experiment, memo: Memo | None = None, progress: Progress = silent) -> Outcome:
    """Plan, observe the expert, recover the reward and score it.

    All that matters is in ``experiment``. Pass the same ``memo`` to successive runs to skip the
    stages whose inputs are unchanged. The previews that ``progress`` gets are a ``Forward``, and
    then an ``Outcome`` for each provisional reward.
    """
    if isinstance(experiment, Experiment) and (obstacle := experiment.obstacle()):
        raise obstacle
    memo = memo or Memo()
    outcome = _run_once(experiment, memo, progress)
    if experiment.challenge:
        return outcome
    if outcome.has_truth or not outcome.evidence.trajectories or not (parts := split(outcome)):
        return outcome
    step = Step("Testing on held-out episodes")
    progress(replace(step, preview=outcome))
    inner = relabelled(progress, step)
    training = replace(experiment, demonstrations=parts.training)
    if training.obstacle():
        return outcome
    trained = _run_once(training, memo.section("training"), inner, previews=False)
    marks = held_out_scores(outcome.scores, trained, parts.held_out, inner)
    judged = verdict(outcome, outcome.recovered_plan, marks)
    return replace(outcome, scores=marks, verdict=judged, held_out=parts.description)


def _run_once(
    experiment: Experiment, memo: Memo, progress: Progress, previews: bool = True
) -> Outcome:
    forward = run_forward(experiment, memo, progress)
    progress(Step("Recovering the reward", preview=forward))
    if experiment.challenge:
        return judge(forward, Fit(forward.reward), 0.0, memo, progress)
    if model := experiment.kept_reward:
        fit = Fit(model.reward(forward.features), function=model.function, model=model)
        return judge(forward, fit, 0.0, memo, progress)
    inputs, previews = (forward.evidence, experiment.method), previews and progress is not silent
    fit, seconds = memo.recall("fit", inputs, lambda: _recover(forward, memo, progress, previews))
    return judge(forward, fit, seconds, memo, progress)


def run_forward(
    experiment: Experiment, memo: Memo | None = None, progress: Progress = silent
) -> Forward:
    if not isinstance(experiment, Experiment):
        raise InputError("this takes an Experiment: make one with Experiment(world)")
    memo = memo or Memo()
    world = experiment.world
    mdp = memo.recall("mdp", world.dynamics_key(), world.mdp)
    reward = world.state_rewards()
    plan = memo.recall(
        "plan", (mdp, reward), lambda: value_iteration(mdp, reward, progress=progress)
    )
    evidence, faults = observe(experiment, mdp, plan, memo)
    visits = memo.recall("expert visits", (mdp, evidence), lambda: evidence.visits(mdp))
    has_truth = experiment.observation.expert.follows_reward or bool(reward.any())
    has_truth = has_truth and not experiment.challenge
    return Forward(experiment, mdp, reward, plan, has_truth, evidence, visits, faults)


def judge(
    forward: Forward, fit: Fit, seconds: float, memo: Memo, progress: Progress, hasty: bool = False
) -> Outcome:
    """Score a reward, always under the true dynamics. In haste, visits and returns are left out."""
    mdp, evidence = forward.mdp, forward.evidence
    if fit.walker and fit.walker.has_destinations:
        return _judge_costs(forward, fit, seconds, progress)
    plan = memo.recall(
        "recovered plan",
        (mdp, fit.reward),
        lambda: scores.plan_recovered(mdp, fit.reward, progress),
    )
    best, start = plan.optimal_actions, evidence.start
    visits = at_random = np.zeros(mdp.n_states)
    if not hasty:
        visits = memo.recall(
            "visits", (mdp, best, start), lambda: scores.state_visits(mdp, best, start)
        )
    seen = evidence.choices.any(axis=1) & ~mdp.terminal
    if forward.has_truth:
        if not hasty:
            at_random = memo.recall(
                "random", (mdp, start), lambda: scores.random_visits(mdp, start)
            )
        truth = scores.Truth(mdp, forward.reward, forward.plan, at_random)
        marks = truth.scores(fit.reward, plan, visits)
        marks = replace(marks, return_lost=None) if hasty else marks
        departures = scores.departures(forward.plan, plan)
    else:
        marks = scores.Scores()
        departures = seen & (best & (evidence.counts == 0)).any(axis=1)
    marks = replace(marks, explained=explained(forward, plan))
    return Outcome(
        **vars(forward),
        fit=fit,
        recovered_plan=plan,
        recovered_visits=visits,
        scores=marks,
        departures=departures,
        contradictions=contradictions(forward, fit.reward, plan),
        verdict=verdict(forward, plan, marks),
        seconds=seconds,
    )


def _judge_costs(forward: Forward, fit: Fit, seconds: float, progress: Progress) -> Outcome:
    """A map of costs has no goal, so its plan is shown for the commonest destination."""
    mdp, moves, start = forward.mdp, forward.evidence.moves, forward.evidence.start
    assert moves is not None
    assert fit.walker is not None
    ends = np.arange(mdp.n_states) == np.bincount(moves.situations.destinations).argmax()
    ending = MDP(
        [each.multiply(~ends[:, None]) for each in mdp.transitions], mdp.gamma, None, mdp.allowed
    )
    plan = scores.plan_recovered(ending, np.where(ends, 0, fit.reward), progress)
    likeliest = fit.walker.chances(moves.situations).argmax(axis=1)
    marks = scores.Scores(
        scores.correlation(forward.reward, fit.reward),
        explained=float(moves.explains[np.arange(len(moves)), likeliest].mean()),
    )
    nowhere = np.zeros(mdp.n_states, dtype=bool)
    return Outcome(
        **vars(forward),
        fit=fit,
        recovered_plan=plan,
        recovered_visits=scores.state_visits(ending, plan.optimal_actions, start),
        scores=marks,
        departures=nowhere,
        contradictions=nowhere,
        verdict="",
        seconds=seconds,
    )


def keep_reward(outcome: Outcome, other: Experiment | None = None) -> Experiment:
    """An experiment that tests the reward of ``outcome`` in place of recovering a new one.

    It is ``other`` if that is given, and otherwise the outcome's own, ready to be changed.
    """
    model, target = _modelled(outcome.fit, outcome).model, other or outcome.experiment
    assert model is not None
    return replace(target, kept_reward=model.carried(outcome.features, target.world.features()))


def _modelled(fit: Fit, forward: Forward) -> Fit:
    if fit.model:
        return fit
    return replace(fit, model=RewardModel.of(fit.reward, fit.function, forward.features))


def _recover(forward: Forward, memo: Memo, progress: Progress, previews: bool) -> tuple[Fit, float]:
    began, scoring = time.perf_counter(), 0.0

    def report(step: Step) -> None:
        nonlocal scoring
        now = time.perf_counter()
        if step.preview is not None and previews and scoring <= _SCORING_SHARE * (now - began):
            hasty = forward.mdp.n_states > _MANY_STATES
            preview = judge(forward, step.preview, now - began - scoring, memo, silent, hasty)
            progress(replace(step, preview=preview))
            scoring += time.perf_counter() - now
        else:
            progress(replace(step, preview=None))

    # The method gets the evidence and a memo of its own, so it cannot see the true reward.
    method = forward.experiment.method
    fit = method.recover(forward.evidence, memo.section(method.name), report)
    seconds = time.perf_counter() - began - scoring
    if not isinstance(fit, Fit) or np.shape(fit.reward) != (forward.mdp.n_states,):
        raise InputError(f"{method.title} must return a Fit with one reward per state")
    return _modelled(replace(fit, reward=forward.mdp.checked_reward(fit.reward)), forward), seconds
