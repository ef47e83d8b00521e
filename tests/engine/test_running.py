"""Whole experiments: every method, at the edges, cancelled and run again."""

import gc
import json
from dataclasses import dataclass, replace
from types import FunctionType, ModuleType

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import irl_engine as irl
from irl_engine.methods import METHODS
from tests import oracles
from tests.samples import grid, outcome_of, reference, worlds

EDGES = worlds(slips=(0, 0.3, 1), gammas=(0, 0.9, 0.999), scales=(1e-9, 1, 1e9), side=5)
QUICK = {"trajectory": {"iterations": 3, "rollouts": 100}, "maxent": {"iterations": 20}}


def check_finite(outcome):
    json.dumps(outcome.summary(), allow_nan=False)
    for values in (outcome.fit.reward, outcome.plan.values, outcome.recovered_plan.values):
        assert np.isfinite(values).all()


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("text", ["... ...", ".", "TT TT"])
def test_empty_worlds_say_that_there_is_nothing_to_recover(text, method):
    outcome = outcome_of(grid(text), method=method)
    check_finite(outcome)
    assert outcome.fit.degenerate
    assert outcome.scores == irl.Scores()
    assert "nothing to recover" in outcome.fit.message


@pytest.mark.parametrize("method", METHODS)
def test_every_method_copes_with_a_row_of_deep_pits(method):
    world = grid(".... S..T ....", (1, 3, 1), *((2, column, -5) for column in range(4)), slip=0.1)
    outcome = outcome_of(world, method=method)
    check_finite(outcome)
    assert outcome.scores.agreement > 0.5


@given(EDGES)
def test_algorithm_1_keeps_its_constraints_at_the_edges(world):
    outcome = outcome_of(world)
    check_finite(outcome)
    assert oracles.worst_violation(outcome.mdp, outcome.evidence.choices, outcome.fit.reward) < 2e-5


@settings(max_examples=settings().max_examples // 3)
@given(EDGES)
def test_the_sparse_method_keeps_its_constraints_at_the_edges(world):
    outcome = outcome_of(world, method="sparse")
    check_finite(outcome)
    violation = oracles.worst_violation(outcome.mdp, outcome.evidence.choices, outcome.fit.reward)
    assert violation < 2e-5 * max(1, np.abs(outcome.recovered_plan.values).max())


@given(
    EDGES,
    st.sampled_from(["linear", "basis", "trajectory", "maxent"]),
    st.sampled_from(["optimal", "epsilon", "boltzmann", "painted", "demonstrations"]),
    st.sampled_from(["known", "sampled", "demonstrations"]),
)
def test_any_combination_runs_or_gives_its_reason(world, method, expert, dynamics):
    experiment = irl.Experiment(world)
    episodes = irl.sample_demonstrations(experiment, irl.Sampling(3, 8))
    experiment = replace(experiment, demonstrations=episodes).with_settings(
        method=method, expert=expert, dynamics=dynamics, **QUICK.get(method, {})
    )
    if obstacle := experiment.obstacle():
        with pytest.raises(irl.InputError, match=str(obstacle)[:20]):
            irl.run(experiment)
    else:
        check_finite(irl.run(experiment))


@pytest.mark.parametrize("method", METHODS)
def test_no_method_sees_the_true_reward(method):
    world = reference("book-3x4")
    doubled = replace(world, rewards=2 * world.rewards, step_reward=2 * world.step_reward)
    first, second = (
        outcome_of(w, method=method, **QUICK.get(method, {})) for w in (world, doubled)
    )
    assert (first.fit.reward == second.fit.reward).all()


def reachable(*roots):
    """Every object that can be got at from ``roots``, short of the program's own code."""
    found, waiting = {}, list(roots)
    while waiting:
        each = waiting.pop()
        if id(each) not in found and not isinstance(each, type | ModuleType | FunctionType):
            found[id(each)] = each
            waiting += gc.get_referents(each)
    return found.values()


def test_nothing_that_a_method_is_handed_leads_to_the_truth():
    handed = []

    @dataclass(frozen=True)
    class Spy(irl.Method):
        name = title = "spy"

        def recover(self, evidence, memo, progress):
            handed.extend(reachable(evidence, memo))
            return irl.Fit(np.zeros(evidence.mdp.n_states))

    outcome = irl.run(irl.Experiment(reference("book-3x4"), method=Spy()), irl.Memo())
    assert any(each is outcome.evidence.counts for each in handed)
    for each in handed:
        assert not isinstance(each, irl.Plan | irl.GridWorld | irl.Terrain)
        assert not (isinstance(each, np.ndarray) and np.array_equal(each, outcome.reward))


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("patience", [2, 9])
def test_a_cancelled_run_stops_and_spoils_nothing(method, patience):
    experiment = irl.load_experiment("courtyard").with_settings(method=method)
    memo, reports = irl.Memo(), []
    irl.run(experiment.with_settings(method="linear", lam=0), memo)

    def cancel(step):
        reports.append(step)
        if len(reports) == patience:
            raise irl.Cancelled

    with pytest.raises(irl.Cancelled):
        irl.run(experiment, memo, cancel)
    assert len(reports) == patience
    assert irl.run(experiment, memo).fit.reward == pytest.approx(irl.run(experiment).fit.reward)


def test_moving_lambda_neither_plans_nor_looks_for_the_critical_one_again():
    experiment, memo, steps = irl.load_experiment("courtyard"), irl.Memo(), []
    first = irl.run(experiment.with_settings(lam=0.6), memo)
    second = irl.run(experiment.with_settings(lam=0.3), memo, steps.append)
    assert second.plan is first.plan
    assert "Finding λ₀" not in {step.stage for step in steps}
    assert second.fit.objective > first.fit.objective


@pytest.mark.parametrize(
    "change",
    [
        {"slip": 0.4},
        {"gamma": 0.7},
        {"step_reward": -1},
        {"expert": "epsilon"},
        {"slip_model": "sideways"},
        {"stay_action": True},
    ],
)
def test_the_memo_never_gives_a_stale_result(change):
    experiment, memo = irl.load_experiment("courtyard"), irl.Memo()
    before, changed = irl.run(experiment, memo), experiment.with_settings(**change)
    assert irl.run(changed, memo).scores == irl.run(changed).scores != before.scores


def test_a_method_that_cannot_cope_names_one_that_can():
    experiment = irl.Experiment(irl.GridWorld.blank(200, 200)).with_settings(method="sparse")
    assert "Algorithm 2" in str(experiment.obstacle())
    assert experiment.with_settings(method="basis").obstacle() is None
