"""At default settings, the answer is right on ordinary worlds, or is said to be wrong."""

import os
import signal
from dataclasses import replace

import numpy as np
import pytest

import irl_engine as irl
from benchmarks.painted_worlds import painted_world
from irl_engine.analysis.anatomy import dissect
from irl_engine.analysis.playback import record_walks
from irl_engine.experiments.configuring import configure
from tests import oracles
from tests.samples import DATA, grid, outcome_of, solved


def case(name):
    return irl.load_experiment(DATA / "cases" / name)


def arrival_chance(outcome, policy, goal):
    chances, start = oracles.dense(outcome.mdp), outcome.evidence.start
    return start @ oracles.policy_values(chances, 1 - 1e-9, policy, goal.astype(float))


@pytest.mark.parametrize("name", ["pocket.json", "maze-with-pit.json", "patient.json"])
def test_automatic_algorithm_1_brings_the_goal_back(name):
    outcome = irl.run(case(name))
    assert outcome.fit.reward[outcome.reward.argmax()] >= 0.3 * np.abs(outcome.fit.reward).max()
    assert outcome.scores.agreement >= 0.95
    assert oracles.worst_violation(outcome.mdp, outcome.evidence.choices, outcome.fit.reward) < 1e-5
    assert not outcome.verdict


def test_the_automatic_mode_says_what_it_changed():
    experiment = case("patient.json")
    fit, program = irl.run(experiment).fit, dissect(experiment)
    assert "cost 100 λ" in fit.adjustments
    assert program.objective == pytest.approx(fit.objective, rel=1e-4)
    assert not irl.run(experiment.with_settings(lam=fit.lam)).fit.adjustments


def test_an_optimal_expert_is_never_contradicted():
    assert not irl.run(case("contradictions.json")).contradictions.any()


def test_a_distant_tie_does_not_collapse_the_range():
    low, high = irl.reward_range(case("campus.json"), (24, 5))
    assert low < -0.5 < -0.02 < high


def test_maxent_crosses_the_lake_as_often_as_the_expert():
    experiment = configure(case("lake.txt"), {"episodes": 1000, "length": 100, "method": "maxent"})
    outcome = irl.run(experiment)
    theirs, ours = (
        arrival_chance(outcome, plan.optimal_actions, outcome.reward > 0)
        for plan in (outcome.plan, outcome.recovered_plan)
    )
    assert ours > theirs - 0.05 > 0.7


def test_maxent_counts_late_steps():
    experiment = case("corridor.json").with_settings(method="maxent")
    walk = irl.load_demonstrations(DATA / "cases" / "corridor-walk.csv", experiment.world)
    assert irl.run(irl.with_demonstrations(experiment, walk)).fit.reward.argmax() == 39


def test_maxents_agent_finishes_the_footprints():
    outcome = irl.run(irl.load_experiment("footprints").with_settings(method="maxent"))
    ends = outcome.mdp.terminal & (outcome.expert_visits > 0)
    assert arrival_chance(outcome, outcome.recovered_plan.optimal_actions, ends) > 0.95


def test_more_episodes_give_maxent_a_better_reward():
    worlds = [irl.Experiment(painted_world("regions", seed, 10)) for seed in range(6)]
    few, many = (
        np.mean(
            [
                irl.run(configure(each, {"episodes": n, "method": "maxent"})).scores.return_kept
                for each in worlds
            ]
        )
        for n in (10, 200)
    )
    assert 1 - many < (1 - few) / 2 < 0.1


def test_the_return_kept_lies_between_random_and_optimal_play():
    world = painted_world("spots", 1, 8)
    (mdp, plan), reward = solved(world), world.state_rewards()
    guess = np.random.default_rng(0).normal(size=mdp.n_states)
    best, ours, at_random = (
        world.start_distribution()
        @ oracles.policy_values(oracles.dense(mdp), mdp.gamma, policy, reward)
        for policy in (
            plan.optimal_actions,
            irl.value_iteration(mdp, guess).optimal_actions,
            np.ones((mdp.n_states, 4)),
        )
    )
    kept = irl.score(mdp, reward, guess).return_kept
    assert kept == pytest.approx((ours - at_random) / (best - at_random))
    assert irl.score(mdp, reward, 0 * guess).return_kept == pytest.approx(0)


def test_without_a_true_reward_a_failure_is_still_named():
    experiment = irl.load_experiment("footprints")
    assert "does not explain the expert" in irl.run(experiment.with_settings(lam=1e6)).verdict
    assert not irl.run(experiment).verdict


def test_a_second_batch_comes_from_the_same_noisy_expert(tmp_path):
    noisy = irl.Experiment(grid("S...T", (0, 4, 1))).with_settings(expert="epsilon", epsilon=1)
    first = irl.with_demonstrations(noisy, irl.sample_demonstrations(noisy, irl.Sampling()))
    irl.save_experiment(first, tmp_path / "a.json")
    reopened = irl.load_experiment(tmp_path / "a.json")
    for batch in (
        irl.sample_demonstrations(reopened, irl.Sampling()),
        configure(reopened, {"episodes": 20}).demonstrations,
    ):
        assert np.mean(np.concatenate([each.actions[:-1] for each in batch]) == 1) < 0.4


def test_the_walk_invents_no_expert():
    experiment = irl.load_experiment("footprints")
    for seed in (0, 5):
        expert, recovered = record_walks(experiment, seed)
        assert (expert == experiment.demonstrations[seed].cells).all()
        assert (recovered[0] == expert[0]).all()
    painted = replace(irl.Experiment(grid("S....", slip=0)), arrows=np.array([[2, 2, 0, 0, 2]]))
    expert, _ = record_walks(painted.with_settings(expert="painted"), 0)
    assert expert[:, 1].tolist() == [0, 1, 2]


@pytest.mark.parametrize("method", ["linear", "sparse", "basis", "trajectory", "maxent"])
def test_the_seed_is_offered_wherever_it_changes_the_answer(method):
    extra = {"states": 9} if method == "basis" else {}
    world = painted_world("spots", 2, 6)
    first, second = (outcome_of(world, method=method, seed=seed, **extra) for seed in (0, 1))
    if (first.fit.reward != second.fit.reward).any():
        assert "seed" in first.experiment.applicable_settings()
    assert "seed" not in irl.Experiment(world).applicable_settings()


@pytest.mark.skipif(os.name == "nt", reason="POSIX timers")
def test_ctrl_c_reaches_a_solve_inside_clarabel():
    mdp, plan = solved(painted_world("spots", 0, 50))
    steps = []

    def arm(step):
        steps.append(step)
        if len(steps) == 3:
            # It fires after this callback, while the solver has control.
            signal.setitimer(signal.ITIMER_REAL, 0.001)

    previous = signal.signal(signal.SIGALRM, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            irl.linear_irl(mdp, plan.optimal_actions, lam=0, progress=arm)
    finally:
        signal.signal(signal.SIGALRM, previous)
    assert len(steps) < 8


def test_the_verdict_names_each_failing():
    experiment = irl.load_experiment("footprints")
    outcome = irl.run(experiment)
    avoiding = replace(outcome.fit, reward=-1.0 * outcome.mdp.terminal, model=None)
    verdict = irl.run(irl.keep_reward(replace(outcome, fit=avoiding))).verdict
    assert "of the expert's choices and seldom gets to where the episodes end" in verdict
