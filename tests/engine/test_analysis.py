from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given

import irl_engine as irl
from irl_engine.analysis.anatomy import dissect
from irl_engine.analysis.derived import expert_margins
from irl_engine.analysis.playback import record_sweeps
from irl_engine.methods import METHODS
from tests import oracles
from tests.samples import grid, reference, solved, worlds


def with_reward(world, cell, value):
    rewards = world.rewards.copy()
    rewards[cell] = value - world.step_reward * (world.layout[cell] != ord("T"))
    return replace(world, rewards=rewards)


@given(worlds(slips=(0.1, 0.3)))
def test_the_reward_range_is_exact(world):
    best = solved(world)[1].optimal_actions
    low, high = irl.reward_range(irl.Experiment(world), (0, 0))
    assert low <= world.state_rewards()[0] <= high

    def still_optimal(value):
        return (solved(with_reward(world, (0, 0), value))[1].optimal_actions >= best).all()

    for end, outward in ((low, -1), (high, 1)):
        if np.isinf(end):
            assert still_optimal(outward * 100)
        elif abs(end) < 100:
            assert still_optimal(end - outward * min(high - low, 1) * 1e-3)
            assert not still_optimal(end + outward * 0.05)


@given(worlds(slips=(0.1, 0.3)))
def test_erasing_an_idle_cell_changes_no_action(world):
    best = solved(world)[1].optimal_actions
    for cell in map(tuple, np.argwhere(irl.idle_cells(irl.Experiment(world)))):
        rewards = world.rewards.copy()
        rewards[cell] = 0
        assert (solved(replace(world, rewards=rewards))[1].optimal_actions >= best).all()


def test_the_lambda_path_falls_to_zero_at_the_critical_lambda():
    path = irl.lambda_path(irl.load_experiment("courtyard"))
    assert path.complete
    assert [point.lam for point in path.points] == sorted(point.lam for point in path.points)
    for point in path.points:
        assert (point.nonzero_cells == 0) == (point.lam >= path.critical_lambda)


def test_comparing_gives_each_method_a_result_or_a_reason(monkeypatch):
    monkeypatch.setattr("irl_engine.methods.sparse.method.MAX_STATES", 50)
    entries = irl.compare_methods(irl.load_experiment("footprints"))
    assert [entry.method for entry in entries] == list(METHODS)
    assert [entry.method for entry in entries if entry.reason] == ["sparse"]
    assert all(entry.scores.explained > 0.5 for entry in entries if not entry.reason)


def test_a_kept_reward_is_judged_in_the_changed_world():
    outcome = irl.run(irl.load_experiment("near-or-far"))
    transferred = irl.run(irl.keep_reward(outcome).with_settings(gamma=0.7))
    assert (transferred.fit.reward == outcome.fit.reward).all()
    assert transferred.scores.return_lost > outcome.scores.return_lost + 0.05


def test_the_programs_two_terms_make_its_objective():
    experiment = irl.Experiment(reference("rooms-6x9")).with_settings(lam=0.5)
    lp, outcome = dissect(experiment), irl.run(experiment)
    assert lp.margin_sum - 0.5 * lp.reward_norm == pytest.approx(outcome.fit.objective, rel=1e-5)
    rivals, _, ties = oracles.margin_rows(
        oracles.dense(outcome.mdp), outcome.mdp.gamma, outcome.evidence.choices
    )
    assert (lp.rivals, lp.ties) == (len(rivals), ties.any(axis=1).sum())
    assert lp.widest.margin == pytest.approx((rivals @ outcome.fit.reward).max())


def test_sweeps_and_margins_in_a_corridor():
    experiment = irl.Experiment(grid("..T", (0, 2, 1), slip=0))
    values = np.array([sweep.values[0] for sweep in record_sweeps(experiment)])
    assert values == pytest.approx(np.array([[0, 0, 0], [0, 0, 1], [0, 0.9, 1], [0.81, 0.9, 1]]))
    outcome = irl.run(experiment)
    assert expert_margins(outcome, outcome.plan)[:2] == pytest.approx([0.09, 0.1])


def test_a_lone_goal_may_be_any_positive_reward_even_among_near_ties():
    world = with_reward(irl.Generator(60, 60, "obstacles", density=0.02).world(), (59, 59), 1)
    assert irl.reward_range(irl.Experiment(world), (59, 59)) == (0, np.inf)
