from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import irl_engine as irl
from benchmarks.painted_worlds import painted_world
from irl_engine.methods.linear import near_field
from irl_engine.methods.linear.method import Programs
from irl_engine.methods.linear.program import solve_at
from irl_engine.methods.linear.shortlist import Shortlist
from irl_engine.methods.linear.single_cell import single_cell
from irl_engine.support.progress import silent
from tests import oracles
from tests.samples import EXPECTED, grid, random_mdp, reference, solved, worlds


@pytest.mark.parametrize("kind", ["first_optimal_action", "all_optimal_actions"])
@pytest.mark.parametrize("name", EXPECTED)
def test_reference_optima(name, kind):
    mdp, plan = solved(reference(name))
    expert = plan.policy if kind.startswith("first") else plan.optimal_actions
    expected = EXPECTED[name][kind]
    assert irl.critical_lambda(mdp, expert) == pytest.approx(expected["critical_lambda"], abs=2e-6)
    for lam, objective in expected["objective"].items():
        fit = irl.linear_irl(mdp, expert, float(lam))
        assert fit.objective == pytest.approx(objective, rel=1e-6, abs=2e-6)


def check_against_highs(mdp, mask, share, soft=False):
    critical = oracles.algorithm_1(mdp, mask, None, soft)
    assert irl.critical_lambda(mdp, mask, soft=soft) == pytest.approx(critical, rel=1e-5, abs=2e-6)
    fit = irl.linear_irl(mdp, mask, share * abs(critical), soft=soft)
    expected = oracles.algorithm_1(mdp, mask, fit.lam, soft)
    assert fit.objective == pytest.approx(expected, rel=1e-5, abs=2e-6)
    assert np.abs(fit.reward).max() <= 1
    assert soft or oracles.worst_violation(mdp, mask, fit.reward) < 5e-6


@given(worlds(), st.sampled_from([0, 0.5, 0.95, 1.1]), st.booleans(), st.booleans())
def test_optima_match_the_dense_program(world, share, single, soft):
    mdp, plan = solved(world)
    first = np.eye(mdp.n_actions, dtype=bool)[plan.policy]
    check_against_highs(mdp, first if single else plan.optimal_actions, share, soft)


@pytest.mark.parametrize("seed", range(4))
def test_own_arrays_match_the_dense_program(seed):
    mdp, reward = random_mdp(seed)
    check_against_highs(mdp, irl.value_iteration(mdp, reward).optimal_actions, 0.5)


@pytest.mark.parametrize("kind", ["spots", "regions"])
def test_painted_worlds_match_the_dense_program(kind):
    mdp, plan = solved(painted_world(kind, 3, 14))
    check_against_highs(mdp, plan.optimal_actions, 0.95)


def test_rounding_in_many_rows_does_not_add_up_in_the_critical_lambda():
    mdp, plan = solved(painted_world("spots", 4, 20, gamma=0.95, slip=0.3, slip_model="uniform"))
    expected = oracles.algorithm_1(mdp, plan.optimal_actions, None)
    assert irl.critical_lambda(mdp, plan.optimal_actions) == pytest.approx(expected, rel=5e-7)


def test_above_the_critical_lambda_the_reward_is_exactly_zero():
    mdp, plan = solved(reference("corner-10x10"))
    fit = irl.linear_irl(mdp, plan.optimal_actions, lam=10)
    assert not fit.reward.any()
    assert "λ = 10 is not below λ₀" in fit.message


def test_rewards_can_be_negative():
    mdp, plan = solved(reference("paper-5x5"))
    assert irl.linear_irl(mdp, plan.policy, lam=0).reward.min() < -0.1


@pytest.mark.parametrize("r_max", [1e-9, 1e9])
def test_r_max_only_scales_the_answer(r_max):
    mdp, plan = solved(reference("paper-5x5"))
    unit, scaled = (irl.linear_irl(mdp, plan.policy, r_max=size) for size in (1, r_max))
    assert scaled.reward / r_max == pytest.approx(unit.reward)
    assert scaled.objective / r_max == pytest.approx(unit.objective)


@pytest.mark.parametrize("share", [0.95, 0.3, 0.6])
def test_a_single_cell_is_proved_optimal_without_a_program(share):
    mdp, plan = solved(grid("..... ..#.. .....", (0, 3, 1)))
    check_against_highs(mdp, plan.optimal_actions, share)
    steps = []
    irl.linear_irl(mdp, plan.optimal_actions, progress=steps.append)
    assert not steps


def test_a_program_that_is_too_large_is_refused_in_favour_of_algorithm_2():
    mdp = irl.GridWorld.blank(270, 270).mdp()
    with pytest.raises(irl.InputError, match="use Algorithm 2"):
        irl.linear_irl(mdp, np.random.default_rng(0).integers(4, size=mdp.n_states))


@pytest.mark.parametrize("tile", "T.")
def test_on_a_large_map_one_goal_is_one_cell_and_is_sketched_first(tile):
    world = irl.Generator(90, 90, "obstacles", seed=1).world()
    layout = np.where(world.layout == ord("T"), ord(tile), world.layout)
    steps = []
    outcome = irl.run(
        irl.Experiment(replace(world, layout=layout, slip=0.3)), progress=steps.append
    )
    assert np.flatnonzero(outcome.fit.reward).tolist() == [outcome.reward.argmax()]
    sketch = next(step.preview for step in steps if isinstance(step.preview, irl.Outcome))
    assert (sketch.fit.reward == outcome.fit.reward).all()


@pytest.mark.parametrize(("seed", "gamma"), [(0, 0.99), (1, 0.99), (2, 0.95), (3, 0.9)])
def test_the_near_field_bounds_the_whole_program(seed, gamma, monkeypatch):
    monkeypatch.setattr(near_field, "_SIZES", (40,))
    monkeypatch.setattr(near_field, "_LEAST_SAVING", 1)
    layout = irl.Generator(14, 14, "obstacles", density=0.1, seed=seed).world().layout
    rewards = np.zeros((14, 14))
    rewards.flat[np.flatnonzero(layout == ord("."))[90]] = 1
    mdp, plan = solved(
        irl.GridWorld(np.where(layout == ord("#"), layout, ord(".")), rewards, gamma=gamma)
    )
    problem = Programs(mdp, plan.optimal_actions, False).automatic.problem
    cell = single_cell(problem)
    (part,) = near_field._parts(problem, cell, 0.95)
    lam = 0.95 * cell.critical_lambda
    bound = solve_at(part, lam, None, Shortlist.whole(part.margins), silent).objective
    whole = oracles.algorithm_1(mdp, plan.optimal_actions, lam)
    assert bound >= whole * (1 - 1e-5)
    if near_field.is_nearly_optimal(problem, cell, 0.95, silent):
        assert 0.05 * cell.critical_lambda >= 0.99 * whole
    else:
        assert bound > 0.05 * cell.critical_lambda


def test_a_method_that_cannot_run_says_so_before_planning():
    experiment, steps = irl.Experiment(irl.GridWorld.blank(300, 300)), []
    with pytest.raises(irl.InputError, match="use Algorithm 2"):
        irl.run(experiment.with_settings(expert="epsilon"), progress=steps.append)
    assert not steps
