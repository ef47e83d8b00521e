"""MDPs taken from gymnasium behave as the real environments do."""

from types import SimpleNamespace

import gymnasium
import numpy as np
import pytest

import irl_engine as irl

TAXI = next(name for name in gymnasium.registry if name.startswith("Taxi-"))
DELIVERED = [0, 85, 410, 475]


def test_the_value_of_frozen_lake():
    mdp = irl.mdp_from_gymnasium(gymnasium.make("FrozenLake-v1"), 0.99)
    assert irl.value_iteration(mdp, np.eye(16)[15]).values[0] == pytest.approx(0.536606, abs=1e-6)


def test_the_value_of_cliff_walking():
    mdp = irl.mdp_from_gymnasium(gymnasium.make("CliffWalking-v1"), 0.9)
    assert irl.value_iteration(mdp, np.eye(48)[47]).values[36] == pytest.approx(0.9**13)


@pytest.mark.parametrize(
    ("name", "options", "terminals", "goals"),
    [
        ("FrozenLake-v1", {}, [5, 7, 11, 12, 15], [15]),
        ("CliffWalking-v1", {}, [47], [47]),
        ("CliffWalking-v1", {"is_slippery": True}, [47], [47]),
        (TAXI, {}, DELIVERED, DELIVERED),
        (TAXI, {"is_rainy": True}, DELIVERED, DELIVERED),
    ],
)
def test_real_episodes_end_in_terminals_and_nowhere_else(name, options, terminals, goals):
    env = gymnasium.make(name, **options).unwrapped
    mdp = irl.mdp_from_gymnasium(env, 0.95)
    assert mdp.n_states == env.observation_space.n
    assert np.flatnonzero(mdp.terminal).tolist() == terminals
    policy = irl.value_iteration(mdp, np.isin(range(mdp.n_states), goals)).policy
    chances, endings = [matrix.toarray() for matrix in mdp.transitions], []
    for seed in range(20):
        state, _ = env.reset(seed=seed)
        for _ in range(1000):
            following, _, ended, _, _ = env.step(policy[state])
            assert chances[policy[state]][state, following] > 0
            assert mdp.terminal[following] == ended
            state = following
            if ended:
                break
        endings.append(state)
    assert np.isin(endings, goals).mean() > 0.5


def test_the_fickle_passenger_is_refused():
    with pytest.raises(irl.InputError, match="fickle_passenger=False"):
        irl.mdp_from_gymnasium(gymnasium.make(TAXI, fickle_passenger=True), 0.9)


def test_a_state_that_only_sometimes_ends_the_episode_gets_a_terminal_copy():
    table = {
        0: {0: [(0.75, 1, 0, False), (0.25, 1, 0, True)]},
        1: {0: [(1.0, 0, 0, False)]},
    }
    mdp = irl.mdp_from_gymnasium(SimpleNamespace(P=table, shape=(1, 2)), 0.9)
    assert mdp.transitions[0].toarray().tolist() == [[0, 0.75, 0.25], [1, 0, 0], [0, 0, 0]]
    assert mdp.coordinates.tolist() == [[0, 0], [0, 1], [0, 1]]


@pytest.mark.parametrize("name", ["FrozenLake-v1", "FrozenLake8x8-v1", "CliffWalking-v1", TAXI])
def test_automatic_algorithm_1_explains_toy_text_experts(name):
    env = gymnasium.make(name)
    mdp = irl.mdp_from_gymnasium(env, 0.95)
    goals = [env.observation_space.n - 1] if name != TAXI else DELIVERED
    reward = np.isin(range(mdp.n_states), goals)
    fit = irl.linear_irl(mdp, irl.value_iteration(mdp, reward).optimal_actions)
    assert fit.reward[goals].max() >= 0.3 * np.abs(fit.reward).max() > 0
    assert irl.score(mdp, reward, fit.reward).agreement >= 0.9
