"""Predicting walkers: habits, destinations, held-out scores, and gymnasium."""

from dataclasses import replace

import gymnasium
import minari
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from minari.data_collector import EpisodeBuffer

import irl_engine as irl
from irl_engine.experiments.configuring import configure
from irl_engine.experts.habits import Moves
from irl_engine.methods.maxent.destinations import CostFit
from tests import oracles
from tests.samples import DATA, grid, solved

MAZE = grid("S.....S .##.#.. ...T#.. .####.. S.....S", slip=0, gamma=0.95)
GOAL = grid("S.#. ..#T ....", (1, 3, 1), slip=0.2, step_reward=-0.04)


def wanderers(subjects, straight=1.5):
    """They drift towards the terminal, keep going, seldom turn back and never hit a wall."""
    rng, episodes = np.random.default_rng(0), []
    for subject in np.repeat(range(subjects), 8):
        cell, heading, steps = (rng.choice([0, 4]), rng.choice([0, 6])), None, []
        while cell != (2, 3) and len(steps) < 60:
            ahead = np.add(cell, oracles.STEPS[:4])
            odds = np.exp(-0.5 * np.abs(ahead - (2, 3)).sum(axis=1)) * (MAZE.states_at(ahead) >= 0)
            if heading is not None:
                odds[[heading, heading - 2]] *= np.exp([straight, -2])
            heading = rng.choice(4, p=odds / odds.sum())
            steps.append((*cell, heading))
            cell = tuple(ahead[heading])
        episodes.append(irl.Demonstration(np.array([*steps, (*cell, -1)]), subject=str(subject)))
    return irl.with_demonstrations(irl.Experiment(MAZE), episodes).with_settings(method="maxent")


def test_habits_are_learnt_apart_from_the_reward():
    outcome = irl.run(wanderers(18))
    habits = outcome.fit.walker.habits
    assert habits["going straight"] == pytest.approx(1.5, abs=0.5)
    assert max(habits["turning back"] + 1, habits["walking into a wall"] + 4) < 0
    assert outcome.scores.log_loss < 0.95 * outcome.scores.counting_loss
    assert irl.forecast(outcome, (0, 0))[outcome.mdp.terminal] > 0.5


def test_an_expert_who_only_follows_a_policy_gets_no_habits():
    sampled = configure(irl.Experiment(GOAL), {"episodes": 500, "expert": "epsilon"})
    assert irl.run(sampled.with_settings(method="maxent")).fit.walker is None


@pytest.mark.parametrize("method", ["maxent", "linear"])
def test_the_held_out_score_is_that_of_a_fit_without_them(method):
    experiment = wanderers(6).with_settings(method=method)
    outcome, trained = irl.run(experiment), irl.run(experiment.with_settings(subjects="0-1, 3, 4"))
    unseen = [each for each in experiment.demonstrations if each.subject in "25"]
    chances = [irl.action_chances(trained, e)[range(len(e) - 1), e.actions[:-1]] for e in unseen]
    assert outcome.held_out == "2 of 6 subjects"
    assert outcome.scores.log_loss == pytest.approx(-np.log(np.concatenate(chances)).mean())
    states = np.concatenate([MAZE.states_at(each.cells[:-1]) for each in unseen])
    exits = (oracles.dense(trained.mdp)[:, states, states] == 0).sum(axis=0)
    assert outcome.scores.chance_loss == pytest.approx(np.log(exits).mean(), abs=0.01)
    counts = trained.evidence.counts[states]
    taken = counts[range(len(states)), np.concatenate([each.actions[:-1] for each in unseen])]
    counting = -np.log((taken + 2 / exits) / (counts.sum(axis=1) + 2)).mean()
    assert outcome.scores.counting_loss == pytest.approx(counting, abs=0.002)


def test_counting_adds_two_pseudo_counts():
    walk = irl.Demonstration(np.array([(0, 0, 1), (0, 1, 1), (0, 2, -1)]))
    outcome = irl.run(irl.with_demonstrations(irl.Experiment(grid("..T", slip=0)), [walk] * 3))
    # Four training moves hit no wall, which leaves walls a chance of 0.5 / 5.
    chances = (2 + 2 * np.array([0.9, 0.45])) / 4
    assert outcome.scores.counting_loss == pytest.approx(-np.log(chances).mean())


def test_a_prediction_uses_only_what_came_before():
    outcome = irl.run(wanderers(3))
    longest = max(outcome.experiment.demonstrations, key=len)
    whole = irl.action_chances(outcome, longest)
    assert whole.shape == (len(longest) - 1, 4)
    assert whole.sum(axis=1) == pytest.approx(1)
    for length in range(1, len(longest)):
        steps = longest.steps[: length + 1].copy()
        # Another last move, wherever it leads.
        action = (steps[-2, 2] + 1) % 4
        ahead = steps[-2, :2] + oracles.STEPS[action]
        steps[-2, 2], steps[-1] = (
            action,
            (*(ahead if MAZE.states_at(ahead) >= 0 else steps[-2, :2]), -1),
        )
        assert irl.action_chances(outcome, irl.Demonstration(steps)) == pytest.approx(
            whole[:length]
        )


def test_the_forecast_of_a_corridor_is_a_ruin_problem():
    world = grid("T...T", slip=0)
    walks = [[(0, 2, 3), (0, 1, 3), (0, 0, -1)], [(0, 2, 1), (0, 3, 1), (0, 4, -1)]] * 9
    episodes = [irl.Demonstration(np.array(each)) for each in walks]
    outcome = irl.run(
        irl.with_demonstrations(irl.Experiment(world), episodes).with_settings(method="maxent")
    )
    assert irl.forecast(outcome, (0, 2)) == pytest.approx([0.5, 0.5, 1, 0.5, 0.5], abs=0.1)


def test_the_cost_maps_gradient_matches_finite_differences():
    experiment = wanderers(1)
    cut = [irl.Demonstration(each.steps[:-2]) for each in experiment.demonstrations]
    mdp, features = MAZE.mdp(), MAZE.features()
    moves = Moves.of(irl.to_trajectories(MAZE, mdp, cut), mdp, features)
    fitting = CostFit.of(features, mdp.allowed, moves, 0.3)
    point, direction = np.random.default_rng(0).normal(size=(2, 8 + mdp.n_states)) / 3
    rise = fitting._loss(point + 1e-6 * direction)[0] - fitting._loss(point - 1e-6 * direction)[0]
    assert fitting._loss(point)[1] @ direction == pytest.approx(rise / 2e-6, rel=1e-4)


def test_subjects_are_read_and_saved(tmp_path):
    text = "Subject,Trial,step,row,col\n=a,1,0,0,0\n=a,1,1,0,1\n2,1,0,0,6\n2,1,1,1,6\n"
    (tmp_path / "a.csv").write_text(text)
    episodes = irl.load_demonstrations(tmp_path / "a.csv", MAZE)
    irl.save_demonstrations(episodes, tmp_path / "b.csv")
    assert ",'=a\n" in (tmp_path / "b.csv").read_text()
    again = irl.load_demonstrations(tmp_path / "b.csv", MAZE)
    assert [(len(each), each.subject) for each in again] == [(2, "=a"), (2, "2")]


def played(env, policy, seeds):
    for seed in seeds:
        states, actions, rewards, ended = [env.reset(seed=seed)[0]], [], [], False
        while not ended:
            actions.append(int(policy[states[-1]]))
            state, reward, ended, *_ = env.step(actions[-1])
            states.append(state)
            rewards.append(reward)
        yield states, actions, rewards


@pytest.mark.parametrize("world", [GOAL, replace(GOAL, diagonals=True)], ids=["four", "eight"])
def test_the_environment_passes_the_checker_and_pays_the_planned_value(world):
    env, (_, plan) = irl.to_gymnasium(world), solved(world)
    check_env(env)
    returns = [r @ 0.9 ** np.arange(len(r)) for *_, r in played(env, plan.policy, range(300))]
    assert -0.04 + 0.9 * np.mean(returns) == pytest.approx(plan.values[0], abs=0.03)
    other = irl.to_gymnasium(world, np.full(world.n_states, 7))
    assert set(next(played(other, plan.policy, [0]))[2]) == {7}


def test_a_log_of_the_environment_loads_back(tmp_path):
    logged = list(played(irl.to_gymnasium(GOAL), solved(GOAL)[1].policy, range(5)))
    rows = (
        f"{n},{s},{a}"
        for n, (S, A, _) in enumerate(logged)
        for s, a in zip(S, [*A, ""], strict=True)
    )
    (tmp_path / "a.csv").write_text("\n".join(["episode,obs,action", *rows]))
    episodes = irl.load_demonstrations(tmp_path / "a.csv", GOAL)
    assert [GOAL.states_at(each.cells).tolist() for each in episodes] == [S for S, *_ in logged]


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("lake", [False, True], ids=["ours", "FrozenLake"])
def test_a_dataset_that_minari_wrote_loads(tmp_path, monkeypatch, lake):
    monkeypatch.setenv("MINARI_DATASETS_PATH", str(tmp_path))
    world = irl.load_world(DATA / "cases" / "lake.txt") if lake else GOAL
    policy = solved(world)[1].policy
    env = gymnasium.make("FrozenLake-v1") if lake else irl.to_gymnasium(world)
    logged = list(played(env.unwrapped, 3 - policy if lake else policy, range(4)))
    buffers = [
        EpisodeBuffer(
            observations=states,
            actions=actions,
            rewards=rewards,
            terminations=[False] * (len(actions) - 1) + [True],
            truncations=[False] * len(actions),
        )
        for states, actions, rewards in logged
    ]
    minari.create_dataset_from_buffers("walks-v0", buffers, env=env)
    episodes = irl.load_demonstrations(tmp_path / "walks-v0", world)
    for episode, (states, *_) in zip(episodes, logged, strict=True):
        assert world.states_at(episode.cells).tolist() == states
        assert episode.actions[:-1].tolist() == policy[states[:-1]].tolist()
