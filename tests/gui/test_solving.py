import multiprocessing
import threading

import numpy as np
import pytest

import irl_engine as irl
from irl_engine.methods import METHODS
from irl_gui.model import results
from tests.samples import grid


@pytest.fixture
def held(monkeypatch):
    """Solves go on reporting progress until this is set."""
    release = threading.Event()

    def run(experiment, memo, progress):
        while not release.wait(0.002):
            progress(irl.Step("Held", 0.5))
        return irl.run(experiment, memo, progress)

    monkeypatch.setattr(results, "run", run)
    return release


def test_the_maps_follow_a_stroke(user):
    user.press("T")
    user.drag((5, 0))
    expected = irl.run(user.settled().document.experiment)
    recovered = user.cards[1].view.picture.values
    assert recovered[5, 0] > 0.5
    assert recovered.ravel() == pytest.approx(expected.fit.reward)
    assert user.space.scores.values["Correlation"].text() == f"{expected.scores.correlation:.3f}"


def test_painting_never_waits_and_the_newest_request_wins(user, held):
    user.drag((2, 2))
    user.drag((3, 3))
    assert user.cards[0].view.picture.values[3, 3] == 1
    assert user.cards[1].state.text() == "updating…"
    assert not user.space.scores.values["Agreement"].isEnabled()
    held.set()
    assert user.settled().results.final.experiment == user.document.experiment
    assert user.cards[1].state.text() == ""


def test_a_long_solve_shows_progress_and_can_be_cancelled(user, held):
    user.drag((2, 2))
    user.until(user.window.status.cancel.isVisible)
    assert user.window.status.progress.value() == 50
    user.click(user.window.status.cancel)
    assert (user.results.busy, user.cards[1].state.text()) == (False, "out of date")
    held.set()
    user.click(user.cards[1].remedy)
    assert user.settled().results.final


def test_closing_in_mid_solve(user, held):
    user.press("F5")
    user.until(lambda: user.results.step.stage == "Held")
    assert user.window.close()


def test_a_failed_solve_is_shown_and_the_next_one_works(user, monkeypatch):
    def fail(*_, **__):
        raise irl.SolverError("no luck")

    with monkeypatch.context() as patch:
        patch.setattr(results, "run", fail)
        user.drag((2, 2))
        assert user.settled().cards[1].message.text() == "No luck."
    user.press("Ctrl+Z")
    assert user.settled().results.final
    assert not user.cards[1].notice.isVisible()


def test_above_the_critical_lambda_one_click_brings_the_reward_back(user):
    user.slide(user.space.setup.lam.slider, 0.5, 0.9)
    card = user.settled().cards[1]
    assert not card.view.picture.values.any()
    assert "not below λ₀" in card.message.text()
    user.click(card.remedy)
    assert user.settled().cards[1].view.picture.values.max() == pytest.approx(1)


def test_every_method_runs_from_the_window(user):
    for name in METHODS:
        user.choose(user.space.setup.method, name)
        outcome = user.settled().results.final
        assert outcome.experiment.method.name == name
        assert outcome.fit.reward == pytest.approx(irl.run(outcome.experiment).fit.reward, abs=1e-6)
    assert user.space.scores.plot.isVisible()


def test_provisional_rewards_reach_the_maps(launch):
    slow = irl.load_experiment("courtyard").with_settings(method="trajectory", iterations=500)
    user, seen = launch(slow), set()
    user.results.changed.connect(lambda: seen.add(user.cards[1].view.picture.values.tobytes()))
    user.until(lambda: len(seen) > 2)
    assert user.cards[1].state.text() == "refining…"
    assert user.space.scores.plot.isVisible()


def test_a_killed_solver_process_is_replaced(user):
    user.choose(user.space.setup.method, "basis")
    (child,) = user.settled() and multiprocessing.active_children()
    child.kill()
    child.join()
    user.drag((2, 2))
    assert user.settled().results.final


def test_what_cannot_work_is_disabled_with_its_reason(launch, monkeypatch):
    monkeypatch.setattr("irl_engine.methods.sparse.method.MAX_STATES", 50)
    user = launch(irl.load_experiment("footprints"))
    choice = user.space.setup.method
    user.choose(choice, "sparse")
    assert "handles up to 50 states" in choice.model().item(choice.findData("sparse")).toolTip()
    assert user.document.experiment.method.name == "linear"


@pytest.mark.parametrize("text", ["... ...", ".", "TT"])
def test_an_empty_world_says_so(launch, text):
    user = launch(irl.Experiment(grid(text))).settled()
    assert "nothing to recover" in user.cards[1].message.text()
    for card in user.cards:
        low, high = card.view.picture.scale.low, card.view.picture.scale.high
        assert np.isfinite(card.view.picture.values).all()
        assert -1 <= low < high <= 1
    assert {label.text() for label in user.space.scores.values.values()} == {"–"}
