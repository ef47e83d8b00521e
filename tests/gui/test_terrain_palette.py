import numpy as np
import pytest
from PySide6.QtTest import QTest

import irl_engine as irl


def ground(user):
    return [row.tobytes().decode() for row in user.world.terrain_map]


def test_terrain_is_painted_filled_picked_erased_and_undone(user):
    assert not user.space.setup.terrains.isVisible()
    user.press("D")
    user.drag((2, 0), (2, 8))
    user.choose(user.window.toolbar.terrain, 1)
    user.press("F")
    user.drag((4, 4))
    assert [each.name for each in user.world.terrains] == ["grass", "mud"]
    assert ground(user)[1:4] == ["." * 9, "g" * 9, "m" * 9]
    user.press("I")
    user.drag((2, 2))
    user.drag((0, 8))
    assert (ground(user)[0][8], user.rows[0][8]) == ("g", "T")
    user.press("E")
    user.drag((0, 8))
    assert (ground(user)[0][8], user.rows[0][8]) == (".", "T")
    user.press("Ctrl+Z Ctrl+Z Ctrl+Z Ctrl+Z")
    assert not user.space.setup.terrains.isVisible()


def test_a_terrains_reward_is_solved_live(user):
    user.press("D")
    user.drag((0, 7), (3, 7))
    before = user.settled().results.final.plan.values[0]
    user.type_into(user.space.setup.terrains.rows[0].reward, "-2")
    assert user.settled().results.final.plan.values[0] < before - 0.1
    assert user.cards[0].view.picture.values[1, 7] == -2


def test_a_new_terrain_is_named_painted_and_deleted(user):
    def fill_in(dialog):
        QTest.keyClicks(dialog.name, "<b>bog")
        user.reply(dialog, "OK")

    user.press("D")
    choice = user.window.toolbar.terrain
    with user.answering(fill_in):
        user.choose(choice, choice.count() - 1)
    user.drag((1, 1))
    (line,) = user.space.setup.terrains.rows
    assert (line.name.text(), ground(user)[1][1]) == ("<b>bog", "b")
    with user.answering("Delete"):
        user.click(line.edit)
    assert (user.world.terrains, ground(user)[1][1]) == ((), ".")


def test_an_outline_makes_a_room(user):
    user.press("W O")
    user.drag((1, 1), (4, 4))
    assert user.rows[1:5] == [".####....", ".#..#....", ".#..#....", ".####...."]


def test_weights_are_charted_and_a_kept_reward_comes_along(launch):
    user = launch(irl.load_experiment("mud-and-road")).settled()
    user.press("Ctrl+7")
    page, learnt = user.settled().space.drawer.currentWidget(), user.results.final.terrain_weights
    assert "mud costs" in page.caption.text()
    bars = [
        item.opts["height"] for item in page.plot.getPlotItem().items if hasattr(item, "getData")
    ]
    assert pytest.approx(np.array([each[1:3] for each in learnt])) == np.array(bars[:2]).T
    user.press("Ctrl+K")
    with user.answering("Discard"):
        user.window.commands.actions["After the rain"].trigger()
    outcome = user.settled().results.final
    assert outcome.experiment.kept_reward
    assert outcome.scores.return_kept > 0.99
    user.press("Ctrl+Z")
    assert not user.document.modified
