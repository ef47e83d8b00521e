"""What each example's note claims, and the paper's experiments."""

import numpy as np
import pytest

import irl_engine as irl
from irl_engine import paper
from irl_engine.cli.main import main
from irl_engine.editing.painting import erase
from irl_engine.editing.shapes import Region
from irl_engine.support.bundled import example_files
from tests.samples import reference

UP, RIGHT, DOWN, LEFT = range(4)


def example(name, **settings):
    return irl.run(irl.load_experiment(name).with_settings(**settings))


def on_grid(outcome, by_state):
    return outcome.experiment.world.to_grid(by_state, 0)


def without(outcome, cell):
    cells = Region(*cell, 1, 1).mask(outcome.experiment.world.shape)
    return irl.run(erase(outcome.experiment, cells))


def test_every_example_has_a_note_and_a_test():
    for name in example_files():
        assert irl.load_world(name).notes
        assert f"test_{name.replace('-', '_')}" in globals()


@pytest.mark.parametrize("name", ["paper-5x5", "corner-10x10", "book-3x4"])
def test_the_reference_examples_are_the_reference_worlds(name):
    ours, theirs = irl.load_world(name), reference(name)
    assert ours.settings() == theirs.settings()
    assert (ours.layout == theirs.layout).all()
    assert (ours.rewards == theirs.rewards).all()


def test_courtyard():
    linear, sparse = example("courtyard"), example("courtyard", method="sparse")
    assert linear.fit.reward[linear.reward > 0].min() > 0.5
    assert linear.fit.reward[linear.reward < 0].min() > -0.2
    assert sparse.fit.reward[linear.reward < 0].max() < -0.4


def test_paper_5x5():
    bumpy, close = example("paper-5x5", lam=0), example("paper-5x5")
    assert bumpy.fit.reward.min() < -0.5
    assert bumpy.scores.correlation < 0.7 < 0.95 < close.scores.correlation
    assert example("paper-5x5", lam=1.01 * bumpy.fit.critical_lambda).fit.degenerate


def test_corner_10x10():
    assert example("corner-10x10", lam=10).fit.degenerate
    automatic = example("corner-10x10")
    assert automatic.fit.reward.argmax() == automatic.reward.argmax()


def test_book_3x4():
    careful, hurried = example("book-3x4"), example("book-3x4", step_reward=-0.5)
    assert on_grid(careful, careful.plan.policy)[2, 3] == LEFT
    assert on_grid(hurried, hurried.plan.policy)[2, 3] == UP


def test_hidden_pit():
    outcome = example("hidden-pit")
    assert np.argwhere(irl.idle_cells(outcome.experiment)).tolist() == [[2, 2]]
    assert (without(outcome, (2, 2)).fit.reward == outcome.fit.reward).all()
    assert (without(outcome, (4, 6)).plan.policy != outcome.plan.policy).any()


def test_twin_rewards():
    outcome = example("twin-rewards")
    assert np.count_nonzero(outcome.fit.reward) == 1
    assert outcome.scores.correlation < 0.4
    assert (outcome.recovered_plan.optimal_actions == outcome.plan.optimal_actions).all()


def test_cliff_edge():
    slippery, firm = example("cliff-edge"), example("cliff-edge", slip=0)
    assert (on_grid(slippery, slippery.plan.policy)[3, :-1] == UP).all()
    assert (on_grid(firm, firm.plan.policy)[3, :-1] == RIGHT).all()


def test_near_or_far():
    patient, hasty = example("near-or-far"), example("near-or-far", gamma=0.8)
    start = patient.evidence.start.argmax()
    assert (patient.plan.policy[start], hasty.plan.policy[start]) == (RIGHT, LEFT)


def test_marsh():
    sparse = example("marsh")
    assert sparse.scores.correlation > example("marsh", method="linear").scores.correlation + 0.2
    assert sparse.fit.uncertainty.any()


def test_footprints():
    outcome = example("footprints")
    assert (len(outcome.experiment.demonstrations), outcome.has_truth) == (12, False)
    assert outcome.mdp.terminal[outcome.fit.reward.argmax()]


def test_mountain_car_parking():
    outcome = example("mountain-car-parking")
    assert len(outcome.fit.weights) == 26
    assert paper.achieved_value(outcome) >= 0.99 * outcome.optimal_return


def test_mountain_car_hilltop():
    assert example("mountain-car-hilltop").fit.reward == pytest.approx(-2.5066, abs=1e-3)


def test_unit_square():
    outcome = example("unit-square")
    assert outcome.departures.mean() < 0.05
    assert paper.achieved_value(outcome) >= 0.99 * outcome.optimal_return


def test_reproduce_prints_our_figures_beside_the_papers(capsys):
    assert main(["reproduce", "--seeds", "1"]) == 0
    report = capsys.readouterr().out
    for figure in ("1.055", "exactly zero", "flat at −2.5066", "3% to 10%"):
        assert figure in report


def test_reproduce_reports_the_range_over_its_seeds():
    outcomes = [example("mountain-car-parking", seed=seed) for seed in (0, 1)]
    low, high = sorted(paper.achieved_value(each) / each.optimal_return for each in outcomes)
    rows = {row[0]: row[1] for row in paper.mountain_car([0, 1], lambda step: None).rows}
    assert rows["parking: optimal value kept"] == f"{low:.2%} to {high:.2%}"


def test_mud_and_road():
    grass, mud, road = example("mud-and-road").terrain_weights
    assert mud.learnt < 3 * grass.learnt < 0 < road.learnt


def test_after_the_rain():
    changed = irl.load_experiment("after-the-rain")
    per_terrain, per_cell = (
        irl.run(irl.keep_reward(example("mud-and-road", learn=learn), changed))
        for learn in ("auto", "cells")
    )
    assert per_terrain.scores.return_kept > 0.99
    assert per_cell.scores.return_kept < 0.6


def test_objectworld():
    assert example("objectworld", iterations=60).scores.return_lost < 1
    assert example("objectworld", learn="terrain", iterations=5).scores.return_lost > 5


def test_binaryworld():
    another = irl.Experiment(irl.Generator(20, 24, "binaryworld", seed=7).world())
    kept = irl.keep_reward(example("binaryworld", iterations=60), another)
    assert irl.run(kept).scores.return_lost < 0.3


def test_station():
    outcome = example("station")
    costs, scores = -on_grid(outcome, outcome.fit.reward), outcome.scores
    assert costs[10:14, 15:20].min() > max(costs[6, 17], costs[17, 17])
    assert scores.log_loss < scores.uniform_cost_loss < scores.counting_loss < scores.chance_loss
