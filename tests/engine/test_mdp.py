import numpy as np
import pytest
from hypothesis import given
from scipy import sparse

import irl_engine as irl
from tests import oracles
from tests.samples import grid, rows_of, worlds


@given(worlds(slips=(0, 0.3, 1)))
def test_transitions_follow_the_model(world):
    expected = oracles.grid_transitions(
        rows_of(world), world.slip, world.slip_model, world.stay_action
    )
    assert oracles.dense(world.mdp()) == pytest.approx(expected)


def test_a_bump_stays_in_place_and_no_probability_is_lost():
    chances = oracles.dense(irl.GridWorld.blank(5, 5, slip=0.3).mdp())
    assert chances[0, 0, 0] == pytest.approx(0.85)
    assert chances.sum(axis=2) == pytest.approx(1)


def test_the_step_reward_spares_terminals():
    world = grid("..T #..", (0, 2, 1), (1, 1, 2), step_reward=-0.5)
    assert world.state_rewards().tolist() == [-0.5, -0.5, 1, 1.5, -0.5]


@pytest.mark.parametrize(
    ("text", "start"), [("S.ST", [0.5, 0, 0.5, 0]), ("..T", [0.5, 0.5, 0]), ("TT", [0.5, 0.5])]
)
def test_where_episodes_start(text, start):
    assert grid(text).start_distribution().tolist() == start


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: grid("## ##"), "only walls"),
        (lambda: grid("..", gamma=1), "gamma"),
        (lambda: grid("..", (0, 0, np.nan)), "not a finite number"),
        (lambda: grid(".#", (0, 1, 1)), "in a wall"),
        (lambda: grid("..", (3, 0, 1)), "outside"),
        (lambda: irl.GridWorld.blank(1025, 1024), "1024×1024"),
        (lambda: irl.MDP([np.eye(2)], 1), "gamma"),
        (lambda: irl.run(grid("..")), "Experiment"),
        (lambda: irl.Experiment(grid(".."), method="basis"), "with_settings"),
        (lambda: irl.score(grid("..").mdp(), [0, 1], [0, 1], [np.nan, 1]), "probabilities"),
        (lambda: irl.trajectory_irl(grid("..").mdp(), [], np.eye(2)), "to_trajectories"),
        (lambda: irl.MDP([], 0.9), "at least one"),
        (lambda: irl.MDP([np.ones((2, 2))], 0.9), "sums to 2"),
        (lambda: irl.MDP([-np.eye(2)], 0.9), "negative"),
        (lambda: irl.MDP([np.eye(2) * np.nan], 0.9), "finite"),
        (lambda: irl.MDP(np.zeros((3, 2, 3)), 0.9), "action, state, next state"),
        (lambda: irl.value_iteration(irl.MDP([np.eye(2)], 0.9), [1]), "one number per state"),
        (lambda: irl.value_iteration(irl.MDP([np.eye(2)], 0.9), [1, np.inf]), "state 1"),
        (lambda: irl.linear_irl(irl.MDP([np.eye(2)], 0.9), [0, 5]), "state 1"),
    ],
)
def test_refusals_name_the_cause(make, cause):
    with pytest.raises(irl.InputError, match=cause):
        make()


def test_the_users_arrays_are_neither_changed_nor_shared():
    given = sparse.csr_array(np.full((3, 3), np.float32(1 / 3)), dtype=float)
    before = given.toarray()
    mdp = irl.MDP([given], 0.9)
    assert (given.toarray() == before).all()
    given.data[:] = 0
    assert mdp.stacked.sum(axis=1) == pytest.approx(1, abs=1e-15)
