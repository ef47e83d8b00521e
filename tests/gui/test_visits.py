from dataclasses import replace

import numpy as np
import pytest

import irl_engine as irl
from irl_engine.analysis.destinations import destinations, ending_chances
from irl_gui.maps.badges import Badge
from tests.gui.drawn import labels
from tests.samples import grid


def test_ending_chances_are_the_gamblers_ruin():
    world = replace(grid("T..S......T"), gamma=0.5, slip=0)
    mdp = world.mdp()
    chances = ending_chances(mdp, np.ones((11, 4)), world.start_distribution())
    assert chances == pytest.approx([0.7, *[0] * 9, 0.3], abs=1e-5)


def test_an_agent_that_stays_for_good_has_a_destination_too():
    world = replace(grid("S" + "." * 30, (0, 30, 1)), slip=0)
    assert destinations(irl.run(irl.Experiment(world))).expert[30] == pytest.approx(1, abs=1e-5)


def test_demonstrations_end_at_their_last_cells():
    outcome = irl.run(experiment := irl.load_experiment("footprints"))
    ends = [tuple(each.cells[-1]) for each in experiment.demonstrations]
    shares = experiment.world.to_grid(destinations(outcome).expert)
    assert shares[ends[0]] == pytest.approx(ends.count(ends[0]) / len(ends))


def test_a_far_goal_shows_on_the_visits_map(launch):
    world = replace(grid("S" + "." * 38 + "T", (0, 39, 1)), gamma=0.8)
    user = launch(irl.Experiment(world)).settled()
    assert user.session.insights.destinations is None
    user.choose((card := user.cards[2]).chooser, "expert-visits")
    picture = user.settled().cards[2].view.picture
    assert "discounted" in card.chooser.currentText()
    assert picture.values[0, 39] < 1e-4
    assert picture.levels[0, 39] > 50
    assert np.argwhere(picture.badges[Badge.DESTINATION]).tolist() == [[0, 39]]
    assert "episodes end: 100% at (0, 39)" in labels(picture, card.view.frame)
