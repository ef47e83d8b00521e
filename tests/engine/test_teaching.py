"""Where to demonstrate next, and learning curves."""

import numpy as np
import pytest

import irl_engine as irl
from irl_engine.analysis.learning_curve import learning_curve
from irl_engine.analysis.next_start import advise
from irl_engine.methods.base import Fit
from irl_engine.support.errors import Cancelled
from tests.samples import grid


def corridors(*stakes):
    """Corridors of three cells. In each, the draws disagree on which end pays its stake."""
    mdp = grid("#".join(["T.T"] * len(stakes)), slip=0).mdp()
    left, right = (np.outer(stakes, end).ravel() for end in ([1, 0, 0], [0, 0, 1]))
    draws = np.array([left, left, right])
    return mdp, Fit(draws.mean(axis=0), draws=draws)


def test_the_gain_of_a_start_is_its_share_of_what_is_at_stake():
    gains = advise(*corridors(1, 0, 3)).gains
    assert gains == pytest.approx([0, 0.25, 0, 0, 0, 0, 0, 0.75, 0])


def test_no_start_is_offered_once_nothing_is_in_doubt():
    assert advise(*corridors(1, 0, 3), count=5).starts.tolist() == [7, 1]


def test_a_second_start_avoids_what_the_first_will_show():
    world = grid("T.T#T.T #.###.# #.#####", slip=0, gamma=0.9)
    top = [world.states_at(np.array([(0, a), (0, b)])) for a, b in ((0, 4), (2, 6))]
    draws = np.zeros((3, world.n_states))
    draws[:2, top[0]], draws[2, top[1]] = (3, 1), (3, 1)
    starts = advise(world.mdp(), Fit(draws.mean(axis=0), draws=draws), count=2).starts
    assert world.cells[starts][:, 1].tolist() == [1, 5]


def test_choosing_starts_needs_draws():
    with pytest.raises(irl.InputError, match="Sparse Bayesian"):
        advise(corridors(1)[0], Fit(np.zeros(3)))


def test_a_learning_curve_rises_and_shows_its_progress():
    steps, experiment = [], irl.load_experiment("courtyard")
    curve = learning_curve(experiment, (30, 1), ["maxent"], seeds=2, progress=steps.append)
    (few, few_kept, spread), (many, many_kept, _) = curve.summary("maxent", "return_kept")
    assert (few, many) == (1, 30)
    assert few_kept < many_kept
    assert spread > 0
    assert [len(step.preview.trials) for step in steps if step.preview] == [0, 1, 2, 3]


def test_a_learning_curve_can_be_cancelled_within_a_run():
    def cancel(step):
        if step.preview is None and step.stage.endswith("episodes"):
            raise Cancelled

    with pytest.raises(Cancelled):
        learning_curve(irl.load_experiment("courtyard"), progress=cancel)


def test_a_method_that_cannot_run_gives_its_reason(monkeypatch):
    monkeypatch.setattr("irl_engine.methods.sparse.method.MAX_STATES", 5)
    curve = learning_curve(irl.load_experiment("courtyard"), [2], ["sparse"], seeds=1)
    assert "up to 5 states" in curve.trials[0].reason
    assert curve.summary("sparse", "correlation").shape == (0, 3)
