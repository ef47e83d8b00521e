from dataclasses import replace

import numpy as np
import pytest

import irl_engine as irl
from irl_engine.editing import painting
from irl_engine.editing.painting import Ink, Material
from irl_engine.editing.recording import Recording
from irl_engine.editing.shapes import Region
from tests import oracles
from tests.samples import grid, outcome_of, random_mdp, reference, solved


def walk(*cells):
    return irl.Demonstration(np.array([(*cell, -1) for cell in cells]))


def learn_from(world, *episodes, **settings):
    return irl.run(
        irl.with_demonstrations(irl.Experiment(world), episodes).with_settings(**settings)
    )


def test_sampled_visits_approach_the_exact_ones():
    (mdp, _), policy = random_mdp(0), np.random.default_rng(0).random((8, 3))
    episodes = irl.sample_trajectories(mdp, policy, np.eye(8)[2], 20_000, 100, seed=1)
    exact = oracles.policy_values(oracles.dense(mdp), mdp.gamma, policy, np.eye(8))[2]
    assert episodes.visits(mdp) == pytest.approx(exact, abs=0.02)


def test_sampling_follows_its_seed():
    mdp, _ = random_mdp(0)
    a, b, c = (irl.sample_trajectories(mdp, [0] * 8, np.eye(8)[0], 9, 9, s) for s in (1, 1, 2))
    assert a == b != c


def test_a_rollout_that_never_ends_is_cut_off():
    mdp = grid("..T", slip=0).mdp()
    lost, found = (irl.sample_trajectories(mdp, [way] * 3, [1, 0, 0], 1, 7) for way in (3, 1))
    assert (lost.lengths[0], lost.truncated[0]) == (7, True)
    assert (found.states.tolist(), found.truncated[0]) == ([0, 1, 2], False)


@pytest.mark.parametrize("method", ["linear", "basis", "trajectory", "maxent"])
def test_sitting_in_one_cell_gives_finite_rewards(method):
    outcome = learn_from(grid("... ..."), walk((0, 1), *[(0, 0)] * 47), method=method)
    assert np.isfinite(outcome.fit.reward).all()
    assert outcome.fit.reward[0] > outcome.fit.reward[1]


def test_uneven_lengths_are_accepted_and_repeating_them_changes_no_choice():
    episodes = walk((0, 0), (0, 1)), walk(*[(1, 1), (1, 2), (1, 2)] * 17)
    once, twice = (learn_from(grid("... ..."), *episodes * n) for n in (1, 2))
    assert twice.expert_visits == pytest.approx(once.expert_visits)
    assert twice.fit.reward == pytest.approx(once.fit.reward)


def test_without_a_true_reward_only_the_behaviour_is_scored():
    outcome = learn_from(grid("...T", slip=0.1), walk((0, 0), (0, 1), (0, 2), (0, 3)))
    assert outcome.scores == irl.Scores(explained=1)


def test_a_new_wall_sets_an_episode_aside_but_keeps_it():
    episodes = walk((0, 0), (0, 1), (0, 2)), walk((1, 0), (1, 1))
    experiment = irl.with_demonstrations(irl.Experiment(grid("... ...")), episodes)
    cell = Region(0, 1, 1, 1).mask((2, 3))
    walled = painting.paint(experiment, cell, Ink(Material.WALL))
    assert walled.demonstrations == episodes
    assert "episode 0, step 1: (0, 1) is a wall" in irl.run(walled).notes[-1]
    assert not irl.run(painting.erase(walled, cell)).faults


def test_noisy_experts_act_as_their_formulas_say():
    world = reference("book-3x4")
    _, plan = solved(world)
    best = plan.optimal_actions / plan.optimal_actions.sum(axis=1, keepdims=True)
    soft = np.exp(plan.q_values / 0.2) / np.exp(plan.q_values / 0.2).sum(axis=1, keepdims=True)
    for expert, expected in (("epsilon", 0.6 * best + 0.1), ("boltzmann", soft)):
        seen = outcome_of(world, expert=expert, epsilon=0.4, temperature=0.2, looks=100_000)
        assert seen.evidence.counts / 100_000 == pytest.approx(expected, abs=0.01)


def test_contradictory_arrows_are_softened_and_shown():
    world = irl.load_world("corner-10x10")
    arrows = world.to_grid(1 << solved(world)[1].policy).copy()
    arrows[4, 4], arrows[:2] = 1 << 3, 0
    outcome = irl.run(irl.Experiment(world, arrows=arrows).with_settings(expert="painted"))
    assert outcome.fit.reward.argmax() == world.state_rewards().argmax()
    assert outcome.contradictions[44]
    assert not outcome.contradictions[:20].any()


def test_sampled_dynamics_approach_the_true_ones():
    mdp, _ = random_mdp(3)
    estimate = irl.estimate_by_sampling(mdp, 1_000_000)
    assert oracles.dense(estimate.mdp) == pytest.approx(oracles.dense(mdp), abs=0.003)


def test_the_method_gets_the_estimate_and_the_scores_get_the_truth():
    world = reference("paper-5x5")
    outcome = outcome_of(world, dynamics="sampled", samples=20)
    twentieths = oracles.dense(outcome.evidence.mdp) * 20
    assert twentieths == pytest.approx(twentieths.round())
    reward, start = world.state_rewards(), world.start_distribution()
    assert replace(outcome.scores, explained=None) == irl.score(
        world.mdp(), reward, outcome.fit.reward, start
    )
    assert outcome.scores.correlation > 0.7


def test_untried_actions_are_marked_and_lead_nowhere_new():
    episode = irl.Demonstration(np.array([(0, 0, 1), (0, 1, 1), (0, 2, -1)]))
    evidence = learn_from(grid("..T ..."), episode, dynamics="demonstrations").evidence
    assert np.argwhere(~evidence.untried[:2]).tolist() == [[0, 1], [1, 1]]
    assert evidence.untried[3:].all()
    assert np.argwhere(oracles.dense(evidence.mdp).any(axis=0)).tolist() == [[0, 1], [1, 2]]


def test_a_recording_follows_the_keys_and_ends_at_a_terminal():
    recording = Recording(irl.Experiment(grid("S.T", slip=0)))
    for action in (3, 1, 1):
        experiment = recording.drive(action)
    assert recording.finished
    (episode,) = experiment.demonstrations
    assert episode.steps.tolist() == [[0, 0, 3], [0, 0, 1], [0, 1, 1], [0, 2, -1]]
