"""Algorithms 2 and 3, maximum causal entropy and the Sparse Bayesian method."""

import numpy as np
import pytest
from hypothesis import given
from scipy import sparse

import irl_engine as irl
from benchmarks.painted_worlds import painted_world
from irl_engine.methods.maxent.likelihood import Likelihood
from irl_engine.methods.weight_program import best_weights
from irl_engine.support.progress import silent
from tests import oracles
from tests.samples import grid, outcome_of, random_mdp, reference, solved, worlds


@given(worlds())
def test_algorithm_2_matches_the_dense_program(world):
    mdp, plan = solved(world)
    features = np.random.default_rng(0).normal(size=(mdp.n_states, 4))
    fit = irl.basis_irl(mdp, plan.optimal_actions, features)
    assert fit.reward == pytest.approx(features @ fit.weights)
    if "nothing to recover" not in fit.message:
        expected = oracles.algorithm_2(mdp, plan.optimal_actions, features)
        assert fit.objective == pytest.approx(expected, rel=1e-5, abs=1e-5)


@pytest.mark.parametrize("kind", ["mazes", "regions"])
def test_algorithm_2_on_many_dense_rows_matches_the_dense_program(kind, monkeypatch):
    monkeypatch.delattr("irl_engine.methods.weight_program.maximise")
    mdp, plan = solved(painted_world(kind, 0, 15))
    features = irl.basis_features(mdp, across=6, down=6)
    fit = irl.basis_irl(mdp, plan.optimal_actions, features)
    assert fit.objective == pytest.approx(oracles.algorithm_2(mdp, plan.optimal_actions, features))
    assert fit.objective > 0


def test_algorithm_2_on_many_sparse_features_matches_the_dense_program():
    mdp, plan = solved(painted_world("spots", 0, 14))
    fit = irl.basis_irl(mdp, plan.optimal_actions, sparse.eye_array(mdp.n_states))
    expected = oracles.algorithm_2(mdp, plan.optimal_actions, np.eye(mdp.n_states))
    assert fit.objective == pytest.approx(expected, rel=1e-5)


@pytest.mark.parametrize(("margin", "weight", "objective"), [(-0.4, 1, 0.2), (-0.6, 0, 0)])
def test_a_wrong_preference_counts_double(margin, weight, objective):
    weights, best = best_weights(np.array([[1], [margin]]), np.arange(2), 2, silent)
    assert (weights[0], best) == pytest.approx((weight, objective), abs=1e-6)


def test_a_useless_basis_is_reported_as_degenerate():
    mdp, plan = solved(grid("... ...", (0, 0, 1)))
    fit = irl.basis_irl(mdp, plan.policy, np.ones((6, 1)))
    assert fit.degenerate
    assert "degenerate" in fit.message


def test_tiles_cover_each_state_once_and_gaussians_have_unit_height():
    mdp = irl.GridWorld.blank(5, 9).mdp()
    tiles = irl.basis_features(mdp, "tiles", across=3, down=2).toarray()
    assert tiles.shape == (45, 6)
    assert (tiles.sum(axis=1) == 1).all()
    assert irl.basis_features(mdp, across=3, down=2).max(axis=0) == pytest.approx(1)


def test_algorithm_3_learns_from_trajectories_and_shows_each_iterate():
    world, steps = reference("paper-5x5"), []
    mdp, plan = solved(world)
    episodes = irl.sample_trajectories(mdp, plan.policy, world.start_distribution(), 500, 30)
    fit = irl.trajectory_irl(mdp, episodes, np.eye(25), iterations=30, progress=steps.append)
    previews = [step.preview for step in steps if step.preview]
    assert len(previews) == len(fit.history) == 30
    assert (fit.reward == previews[29 - np.argmax(fit.history[::-1])].reward).all()
    assert irl.score(mdp, world.state_rewards(), fit.reward).return_lost < 0.03


def test_the_likelihood_gradient_matches_finite_differences():
    mdp, reward = random_mdp(1)
    likelihood = Likelihood(mdp, np.random.default_rng(0).random((8, 3)))
    slopes = [likelihood(reward + h)[0] - likelihood(reward - h)[0] for h in np.eye(8) * 1e-3]
    assert likelihood(reward)[1] == pytest.approx(np.array(slopes) / 2e-3, abs=1e-5)


def test_maxent_recovers_a_soft_optimal_experts_visits():
    world = reference("book-3x4")
    mdp = irl.MDP(world.mdp().transitions, 0.9)

    def visits(policy):
        flows = oracles.policy_values(oracles.dense(mdp), 0.9, policy, np.eye(mdp.n_states))
        return flows.mean(axis=0)

    expert = oracles.soft_policy(mdp, 3 * world.state_rewards())
    fit = irl.maxent_irl(mdp, expert * visits(expert)[:, None], shrinkage=0, iterations=2000)
    assert visits(oracles.soft_policy(mdp, fit.reward)) == pytest.approx(visits(expert), abs=1e-3)


def test_the_sparse_method_finds_the_pit_that_algorithm_1_shrinks():
    world = irl.load_world("courtyard")
    (mdp, plan), reward, steps = solved(world), world.state_rewards(), []
    fit = irl.sparse_irl(mdp, plan.optimal_actions, progress=steps.append)
    pit, scores = reward.argmin(), irl.score(mdp, reward, fit.reward)
    assert fit.reward[pit] < -0.4 < irl.linear_irl(mdp, plan.optimal_actions).reward[pit]
    assert scores.correlation > 0.9
    assert scores.agreement == 1
    assert fit.uncertainty.shape == reward.shape
    assert next(n for n, step in enumerate(steps) if step.preview) < 5


@pytest.mark.parametrize("seed", range(3))
def test_the_sparse_method_explains_an_expert_in_any_mdp(seed):
    mdp, reward = random_mdp(seed)
    policy = irl.value_iteration(mdp, reward).policy
    assert (irl.value_iteration(mdp, irl.sparse_irl(mdp, policy).reward).policy == policy).all()


def test_the_sparse_method_is_repeatable():
    mdp, plan = solved(reference("book-3x4"))
    first, second = (irl.sparse_irl(mdp, plan.optimal_actions).reward for _ in range(2))
    assert (first == second).all()


@pytest.mark.parametrize("gamma", [0.99, 0.999])
@pytest.mark.parametrize("seed", range(6))
def test_maxent_converges_for_patient_noisy_experts(gamma, seed):
    world = grid(".......T.......", (0, 2, 1), (0, 7, 3), (0, 12, -1), gamma=gamma)
    outcome = outcome_of(world, method="maxent", expert="epsilon", dynamics="sampled", seed=seed)
    assert outcome.fit.history[-1] > outcome.fit.history[0]
