"""Draws from the posterior, where to demonstrate next, and the learning curve."""

from functools import partial

import numpy as np
import pytest

import irl_engine as irl
from irl_engine.analysis.learning_curve import LearningCurve, Trial
from irl_engine.experiments.configuring import configure
from irl_gui.pages import learning_curve
from irl_gui.widgets.plot import Plot
from tests.samples import grid


@pytest.fixture
def learner(launch):
    world = grid("S...T ..... ..... .....", (0, 4, 1), (2, 2, -1), slip=0.1)
    return launch(configure(irl.Experiment(world), {"episodes": 2, "method": "sparse"})).settled()


def test_stepping_through_draws_and_demonstrating_next(learner):
    fit, shown = learner.results.final.fit, []
    learner.press("Ctrl+Shift+W")
    for share in (0, 1):
        learner.slide(learner.space.playback_bar.slider, 0.5, share)
        shown.append(learner.cards[1].view.picture.values.ravel())
    assert np.array_equal(shown, fit.draws[[0, -1]])
    learner.press("Ctrl+Shift+W Ctrl+8")
    page = learner.settled().space.drawer.currentWidget()
    first, second = page.starts[:2]
    assert first[0] > 0, "the top row has been shown already"
    learner.click(page.lines[1][2])
    assert learner.session.recorder.agent == second
    learner.press("Esc")
    learner.click(page.lines[0][1])
    learner.until(lambda: len(learner.document.experiment.demonstrations) == 3)
    assert tuple(learner.document.experiment.demonstrations[-1].cells[0]) == first


def test_the_learning_curve_is_plotted(learner, monkeypatch):
    short = partial(irl.learning_curve, episodes=(1, 10), methods=["linear", "maxent"])
    monkeypatch.setattr(learning_curve, "learning_curve", short)
    learner.press("Ctrl+9")
    page = learner.settled().space.drawer.currentWidget()
    expected = short(learner.document.experiment).summary("maxent", "return_kept")
    assert page.findings.complete
    assert page.plots[1].listDataItems()[-1].getData()[1] == pytest.approx(expected[:, 1])


def test_the_learning_curve_shows_a_score_that_is_worse_than_random(user):
    plots, trial = (Plot("a"), Plot("b")), Trial("basis", 1, 0, irl.Scores(return_kept=-7))
    learning_curve.draw_curves(plots, LearningCurve((trial,)), user.session.appearance.theme)
    (height,) = [line.yData[0] for line in plots[1].listDataItems() if line.yData is not None]
    assert plots[1].viewRange()[1][0] < height < 0
