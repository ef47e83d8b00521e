"""Rewards on actions and forbidden actions, against other people's solvers and examples."""

import gymnasium
import mdptoolbox.example
import mdptoolbox.mdp
import numpy as np
import pytest

import irl_engine as irl
from tests.samples import random_mdp

SEARCH, WAIT, RECHARGE = range(3)


def recycling_robot(searching=3.0):
    """Sutton and Barto's example 3.3. With a high battery, in state 0, it may not recharge."""
    transitions = [[[0.7, 0.3], [0.4, 0.6]], np.eye(2), [[0, 0], [1, 0]]]
    rewards = np.array([[searching, 1, np.nan], [0.6 * searching - 0.4 * 3, 1, 0]])
    return irl.MDP(transitions, 0.9, allowed=~np.isnan(rewards)), rewards


@pytest.mark.parametrize(("size", "fire"), [(3, 0.1), (12, 0.3), (4000, 0.05)])
def test_the_forest_agrees_with_pymdptoolbox(size, fire):
    transitions, rewards = mdptoolbox.example.forest(size, p=fire, is_sparse=size > 100)
    plan = irl.value_iteration(irl.MDP(transitions, 0.9), rewards)
    backups = np.column_stack([matrix @ plan.values for matrix in transitions])
    assert plan.q_values == pytest.approx(rewards + 0.9 * backups)
    if size < 100:
        theirs = mdptoolbox.mdp.PolicyIteration(transitions, rewards, 0.9)
        theirs.run()
        assert plan.values == pytest.approx(theirs.V)
        assert tuple(plan.policy) == theirs.policy


def test_the_recycling_robot_has_its_textbook_values():
    mdp, rewards = recycling_robot()
    plan = irl.value_iteration(mdp, rewards)
    high = 3 / (1 - 0.9 * (0.7 + 0.3 * 0.9))
    assert plan.values == pytest.approx([high, 0.9 * high])
    assert plan.optimal_actions.tolist() == [[True, False, False], [False, False, True]]


def test_a_forbidden_action_is_no_way_out():
    mdp = irl.MDP([np.eye(1), np.zeros((1, 1))], 0.9, allowed=[[True, False]])
    plan = irl.value_iteration(mdp, [-1])
    assert plan.q_values[0] == pytest.approx([-10, -np.inf])
    episodes = irl.sample_trajectories(mdp, [-1], [1], episodes=5, horizon=9)
    assert episodes.truncated.all()
    assert not episodes.actions.any()


def test_scores_and_margins_take_rewards_on_actions():
    mdp, rewards = recycling_robot()
    lazy, best = recycling_robot(searching=0)[1], irl.value_iteration(mdp, rewards)
    scores = irl.score(mdp, rewards, lazy)
    assert scores.agreement == 0
    assert scores.return_lost == pytest.approx(best.values.mean() - 10)
    assert irl.score(mdp, rewards, 2 * rewards) == irl.Scores(pytest.approx(1), 1, 0, 1)
    assert irl.action_margins(mdp, best.policy, rewards) == pytest.approx(-best.advantages)
    assert irl.action_margins(mdp, [WAIT, WAIT], rewards)[0, SEARCH] == pytest.approx(-2)


@pytest.mark.parametrize("method", [irl.linear_irl, irl.maxent_irl])
def test_methods_treat_forbidden_actions_as_absent(method):
    (small, reward), (other, _) = random_mdp(0), random_mdp(1)
    allowed = np.tile([True, True, True, False], (8, 1))
    padded = irl.MDP([*small.transitions, other.transitions[0]], 0.9, allowed=allowed)
    policy = irl.value_iteration(small, reward).policy
    assert method(padded, policy).reward == pytest.approx(method(small, policy).reward, abs=1e-5)
    with pytest.raises(irl.InputError, match="action 3 in state 0, where it is forbidden"):
        method(padded, [3] * 8)


def test_an_episode_may_not_take_a_forbidden_action():
    mdp, _ = recycling_robot()
    episodes = irl.Trajectories.from_episodes(mdp, [[0, 0]], [[RECHARGE]])
    with pytest.raises(irl.InputError, match="step 0: action 2 is forbidden in state 0"):
        irl.maxent_irl(mdp, episodes)


def test_the_cliff_costs_what_gymnasium_pays():
    env = gymnasium.make("CliffWalking-v1")
    plan = irl.value_iteration(irl.mdp_from_gymnasium(env, 0.9), irl.rewards_from_gymnasium(env))
    (state, _), earned = env.reset(seed=0), []
    start, ended = state, False
    while not ended:
        state, reward, ended, *_ = env.step(int(plan.policy[state]))
        earned.append(reward)
    assert earned == [-1] * 13
    assert plan.values[start] == pytest.approx(earned @ 0.9 ** np.arange(13))
    assert plan.q_values[start, 1] == pytest.approx(-100 + 0.9 * plan.values[start])
