"""What the Sparse Bayesian method recovers, from each kind of evidence."""

from dataclasses import replace

import numpy as np
import pytest

import irl_engine as irl
from irl_engine.methods.sparse.canvas import Canvas
from irl_engine.methods.sparse.likelihood import Choices, Likelihood
from irl_engine.methods.sparse.posterior import UNLIKE_A_PAINTING
from irl_engine.methods.sparse.shapes import ROW, Shape
from tests.samples import DATA, grid, outcome_of, solved

ROOM = grid("..... ..... .....", (1, 4, 1), (1, 2, -1), slip=0.1)


def test_the_campus_comes_back_with_its_faint_fields():
    world = irl.load_world(DATA / "cases" / "campus.json")
    outcome = outcome_of(world, method="sparse")
    assert outcome.scores.correlation > 0.8
    assert outcome.scores.agreement > 0.995
    assert world.to_grid(outcome.fit.reward, 0)[16, 20] < -0.1


@pytest.mark.parametrize(
    "settings",
    [
        {"expert": "epsilon", "epsilon": 0.3},
        {"expert": "boltzmann"},
        {"dynamics": "sampled", "samples": 200},
    ],
    ids=str,
)
def test_noisy_evidence_gives_the_goal_and_the_pit(settings):
    outcome = outcome_of(ROOM, method="sparse", **settings)
    assert outcome.fit.reward.argmax() == 9
    assert outcome.fit.reward[7] < outcome.fit.reward[[2, 12]].mean()
    assert outcome.scores.return_kept > 0.95


def test_a_few_arrows_are_followed():
    mdp, arrows = ROOM.mdp(), np.full(15, -1)
    best = solved(ROOM)[1].policy
    arrows[[0, 6, 8, 14]] = best[[0, 6, 8, 14]]
    followed = irl.value_iteration(mdp, irl.sparse_irl(mdp, arrows).reward).policy
    assert (followed == arrows)[arrows >= 0].all()


def test_an_unseen_room_is_less_certain_than_a_walked_one():
    world = grid("....#.... ....#.... ....#....", (1, 3, 1), slip=0.1)
    (mdp, plan), walked = solved(world), world.cells[:, 1] < 4
    episodes = irl.sample_trajectories(mdp, plan.policy, walked / walked.sum(), 20, 10)
    fit = irl.sparse_irl(mdp, episodes)
    empty = walked & (world.state_rewards() == 0)
    assert np.median(fit.uncertainty[~walked]) > 1.2 * np.median(fit.uncertainty[empty])
    assert fit.draws.mean(axis=0) == pytest.approx(fit.reward)
    assert len(np.unique(fit.draws, axis=0)) > 20


def test_a_forbidden_action_is_no_rival():
    """Where only one action is allowed, taking it is certain whatever the values and the noise."""
    allowed = np.array([[False, True], [True, True]])
    mdp = irl.MDP([np.eye(2), np.eye(2)[::-1]], 0.8, allowed=allowed)
    choices = Choices(mdp, np.array([[0, 9.0], [0, 0]]), optimal=False)
    likelihood = Likelihood(choices, np.full((3, 1), 0.3))
    assert likelihood(choices.advantages(np.array([[1.0, 0]]))) == pytest.approx(0, abs=1e-5)


def test_scattered_values_are_called_a_rough_guess():
    values = np.random.default_rng(0).uniform(-1, 1, (10, 10))
    outcome = outcome_of(replace(irl.GridWorld.blank(10, 10), rewards=values), method="sparse")
    assert outcome.fit.message == UNLIKE_A_PAINTING
    assert outcome.scores.correlation > 0.65


def test_terrains_get_weights_and_one_out_of_reach_gets_none():
    world = grid("......#. ......#. .....T#. ......#. ......#.", (2, 5, 1), slip=0.1)
    rows, columns = world.cells.T
    mud, lawn = (columns == 3) & (rows > 0), columns == 7
    mdp, reward = world.mdp(), world.state_rewards() - 0.3 * mud
    plan, start = irl.value_iteration(mdp, reward), (columns < 3) / (columns < 3).sum()
    episodes = irl.sample_trajectories(mdp, plan.policy, start, 20, 20)
    fit = irl.sparse_irl(mdp, episodes, np.column_stack([mud, lawn]))
    assert fit.weights[0] < -0.1
    assert np.isinf(fit.function.deviations).tolist() == [False, True]
    assert fit.reward.argmax() == reward.argmax()


@pytest.mark.parametrize("corner", [(-2, -3), (1, -1), (2, 4), (-1, 2)])
def test_a_wide_rectangle_is_cut_by_the_edges_and_the_walls(corner):
    world = grid("....... ..#.... ....T.. ....... .......")
    offsets = world.cells - corner
    under = ((offsets >= 0) & (offsets < (5, 6))).all(axis=1) & ~world.mdp().terminal
    footprint = Canvas(world.mdp()).footprint(Shape((corner[0] * ROW + corner[1],), 5, 6))
    assert sorted(footprint.states) == np.flatnonzero(under).tolist()
