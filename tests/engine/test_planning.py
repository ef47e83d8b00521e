import mdptoolbox.mdp
import numpy as np
import pytest
from hypothesis import given

import irl_engine as irl
from benchmarks.painted_worlds import painted_world
from tests import oracles
from tests.samples import EXPECTED, grid, random_mdp, reference, solved, worlds


@pytest.mark.parametrize("name", EXPECTED)
def test_reference_values_and_ties(name):
    _, plan = solved(reference(name))
    assert plan.values == pytest.approx(EXPECTED[name]["values"], abs=1e-7)
    letters = ["".join(np.compress(row, list("URDLS"))) for row in plan.optimal_actions]
    assert letters == EXPECTED[name]["optimal_actions"]


def test_a_terminal_pays_once():
    assert solved(grid("..T", (0, 2, 1), slip=0))[1].values == pytest.approx([0.81, 0.9, 1])


@given(worlds(slips=(0, 0.3, 1), gammas=(0, 0.5, 0.999), scales=(1e-9, 1, 1e9)))
def test_values_match_dense_policy_iteration(world):
    mdp, plan = solved(world)
    expected = oracles.optimal_values(oracles.dense(mdp), mdp.gamma, world.state_rewards())
    assert plan.values == pytest.approx(expected, abs=1e-8 * np.abs(expected).max())


@pytest.mark.parametrize("seed", range(5))
def test_own_arrays_match_pymdptoolbox(seed):
    mdp, reward = random_mdp(seed)
    chances = np.array([matrix.toarray() for matrix in irl.transitions_with_sink(mdp)])
    peer = mdptoolbox.mdp.PolicyIteration(chances, np.append(reward, 0), mdp.gamma)
    peer.run()
    plan = irl.value_iteration(mdp, reward)
    assert plan.values == pytest.approx(peer.V[:-1])
    assert tuple(plan.policy) == peer.policy[:-1]


@pytest.mark.parametrize("slip", [0, 0.3])
def test_arrows_lead_to_the_goal_from_far_away(slip):
    rows = ["." * 64] * 63 + ["." * 63 + "T"]
    world = irl.GridWorld.from_rows(rows, [(63, 63, 1)], step_reward=-0.04, slip=slip)
    best = solved(world)[1].optimal_actions[:-1]
    assert best.any(axis=1).all()
    assert not best[:, [0, 3]].any()


@pytest.mark.parametrize(
    "world",
    [
        painted_world("spots", 0, 70, gamma=0.99),
        painted_world("spots", 1, 70, gamma=0.999),
        painted_world("regions", 2, 70, slip=0),
        irl.Generator(rows=101, columns=101).world(),
        irl.UnitSquare(),
    ],
    ids=["spots", "patient", "no slip", "maze", "square"],
)
def test_large_worlds_obey_the_bellman_equation(world):
    mdp, plan = solved(world)
    q = world.state_rewards() + mdp.gamma * np.array([p @ plan.values for p in mdp.transitions])
    assert plan.values == pytest.approx(q.max(axis=0), rel=1e-9, abs=0)


def test_scores_match_their_definitions():
    world = reference("rooms-6x9")
    (mdp, truth), reward = solved(world), world.state_rewards()
    guess = reward + np.random.default_rng(0).normal(0, 0.05, mdp.n_states)
    policy = irl.value_iteration(mdp, guess).optimal_actions
    scores, start = irl.score(mdp, reward, guess), ~mdp.terminal / np.sum(~mdp.terminal)
    achieved = oracles.policy_values(oracles.dense(mdp), mdp.gamma, policy, reward)
    assert scores.correlation == pytest.approx(np.corrcoef(reward, guess)[0, 1])
    assert scores.agreement == pytest.approx(start @ (policy <= truth.optimal_actions).all(axis=1))
    assert scores.return_lost == pytest.approx(start @ (truth.values - achieved))
    assert scores.return_lost > 0


def test_a_zero_reward_scores_badly():
    world = reference("paper-5x5")
    scores = irl.score(world.mdp(), world.state_rewards(), np.zeros(25))
    assert (scores.correlation, scores.agreement) == (None, 0)
