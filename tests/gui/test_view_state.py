import json

import pytest

import irl_engine as irl
from irl_gui.model.solve_status import Reached, SolveStatus
from irl_gui.model.view_state import ViewState


def test_a_saved_view_comes_back_in_another_window(user, launch):
    user.click(user.space.scores.pin)
    pinned = user.results.final
    user.drag((4, 1))
    user.choose(user.cards[3].chooser, "pinned")
    user.wheel((1, 7), 4)
    user.press("Ctrl+1")
    user.click(user.cards[1].enlarge)
    view = user.settled().space.view_state()
    assert (view.enlarged, view.page, view.camera.zoom > 2) == (1, "How it works", True)

    other = launch(user.document.experiment)
    other.space.show_view(ViewState.from_json(json.loads(json.dumps(view.to_json()))))
    assert other.space.view_state() == view
    # An edit drops every question that the worker has, but the pin must still arrive.
    other.document.set("slip", 0.3)
    assert other.settled().session.insights.pinned.fit.reward == pytest.approx(pinned.fit.reward)
    assert [card.isVisible() for card in other.cards] == [False, True, False, False]

    other.space.show_view(ViewState())
    assert (other.space.view_state(), other.session.insights.pinned) == (ViewState(), None)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ([], "must be an object"),
        ({"map": []}, 'no "map"'),
        ({"maps": ["true-q"]}, "4 names"),
        ({"enlarged": 4}, "enlarged"),
        ({"page": 1}, "page"),
        ({"camera": {"zoom": float("nan")}}, "zoom"),
        ({"pinned": {}}, "pinned"),
    ],
)
def test_a_damaged_view_is_refused_with_its_cause(data, cause):
    with pytest.raises(irl.InputError, match=cause):
        ViewState.from_json(data)


def test_a_failure_outdates_a_provisional_outcome_but_not_the_true_values():
    refining = SolveStatus(Reached.PROVISIONAL_OUTCOME)
    failed = refining.failed("Cancelled.")
    assert (refining.solving, refining.outcome.current) == (True, True)
    assert (failed.solving, failed.outcome.current, failed.forward.current) == (False, False, True)
    assert SolveStatus().failed("No.").forward.value == "out of date"
