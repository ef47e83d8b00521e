import numpy as np
import pytest
from PySide6.QtWidgets import QApplication

from irl_gui.maps import colours
from irl_gui.widgets.form import Form
from tests.gui.user import MIDDLE, RIGHT


def painted(user):
    rewards = user.world.rewards
    return {tuple(cell): rewards[tuple(cell)] for cell in np.argwhere(rewards).tolist()}


def test_a_stroke_is_gapless_and_one_undo_step(user):
    before = user.world
    user.press("W")
    user.drag((2, 0), (2, 4), (4, 4))
    assert user.rows[2:5] == ["#####....", "....#....", "....#...."]
    user.press("Ctrl+Z")
    assert user.world == before
    assert not user.window.isWindowModified()
    user.press("Ctrl+Y")
    assert user.rows[2] == "#####...."


def test_a_cell_shows_where_it_was_painted(user):
    user.type_into(user.window.toolbar.value, "-2,5")
    user.drag((4, 1))
    assert painted(user)[4, 1] == -2.5
    view = user.cards[0].view
    shown = view.grab().toImage().pixelColor(view.frame.point(4.15, 1.85).toPoint())
    assert shown == colours.qt_colours(user.session.appearance.theme, True)[0]


@pytest.mark.parametrize(
    ("keys", "stroke", "rows"),
    [
        ("W L", [(0, 0), (2, 2), (0, 3)], ["####....T", ".........", "........."]),
        ("W P", [(1, 1), (4, 7), (2, 3)], ["........T", ".###.....", ".###....."]),
        ("W ] ]", [(1, 1)], ["###.....T", "###......", "###......"]),
        ("S F", [(1, 1)], ["SSSSSSSST", "SSSSSSSSS", "SSSSSSSSS"]),
        ("T", [(1, 2)], ["........T", "..T......", "........."]),
        ("E", [(0, 8)], [".........", ".........", "........."]),
    ],
)
def test_tools(user, keys, stroke, rows):
    user.press(keys)
    user.drag(*stroke)
    assert user.rows[:3] == rows


def test_a_right_click_picks_up_ink(user):
    user.press("W")
    user.drag((0, 8), button=RIGHT)
    user.drag((3, 3))
    assert (user.rows[3][3], painted(user)[3, 3]) == ("T", 1)


def test_the_last_free_cell_cannot_be_walled(user):
    user.press("W P")
    user.drag((0, 0), (5, 8))
    assert user.world.n_states > 0
    assert "only walls" in user.window.status.remark.text()


def test_painting_and_typing_from_the_keyboard_alone(user):
    user.press("W Down Down Return Right Shift+Right Shift+Down Down - 0 . 7 Return")
    assert user.rows[1:3] == ["###......", "..#......"]
    assert painted(user) == {(0, 8): 1, (3, 2): -0.7}


def test_moving_a_selection(user):
    user.press("R")
    user.drag((0, 7), (1, 8))
    user.drag((0, 8), (2, 6), (3, 2))
    assert (painted(user), user.rows[3]) == ({(3, 2): 1}, "..T......")
    user.press("Ctrl+Left")
    assert painted(user) == {(3, 1): 1}


def test_cells_go_to_and_from_a_spreadsheet(user):
    user.press("R")
    user.drag((0, 7), (1, 8))
    user.press("Ctrl+X")
    assert QApplication.clipboard().text() == "0\tT 1\n0\t0\n"
    QApplication.clipboard().setText("1,5\t#\r\n\t-2\r\n")
    user.drag((3, 3))
    user.press("Ctrl+V")
    assert (painted(user), user.rows[3]) == ({(3, 3): 1.5, (4, 4): -2}, "....#....")


def test_rotating_and_resizing_lose_nothing(user):
    before = user.world
    user.press("Z")
    assert painted(user) == {(8, 5): 1}
    user.press("Shift+Z")
    for columns in (4, 9):
        user.type_into(user.space.setup.grid_size.columns, columns)
        assert user.world.shape == (6, columns)
    assert user.world == before


def test_generating_a_maze(user):
    def fill_in(dialog):
        user.type_into(dialog.findChild(Form).fields["rows"].control, 7)

    with user.answering(fill_in):
        user.press("Ctrl+G")
    assert user.world.shape == (7, 21)
    assert user.settled().results.final.scores.agreement > 0.5


def test_a_slider_drag_is_one_undo_step(user):
    user.slide(user.space.setup.world.fields["slip"].slider, 0.2, 0.6, 1)
    assert user.world.slip == 1
    user.press("Ctrl+Z")
    assert (user.world.slip, user.document.undo_label) == (0.3, None)


def test_a_bad_number_is_refused_with_the_rule(user):
    box = user.space.setup.world.fields["gamma"].control
    user.type_into(box, 1)
    assert (user.world.gamma, box.text()) == (0.9, "0.9")
    assert "not including, 1" in user.window.status.remark.text()


def test_zoom_and_pan_are_linked(user):
    fitted = user.cards[3].view.frame.cell
    user.wheel((2, 2), 5)
    assert user.cards[3].view.frame.cell > 2 * fitted
    before = user.cards[3].view.frame.visible
    user.drag((2, 3), (1, 1), button=MIDDLE)
    assert user.cards[0].view.frame.visible == user.cards[3].view.frame.visible != before
    assert not user.document.modified


def test_arrows_become_the_expert(user):
    user.press("A")
    user.drag((2, 0), (2, 8), (0, 8))
    outcome = user.settled().results.final
    assert outcome.evidence.choices.sum() == 10
    assert outcome.fit.reward.argmax() == 8


def test_recording_listing_and_deleting_episodes(user):
    user.type_into(user.space.setup.world.fields["slip"].control, 0)
    user.press("Ctrl+Shift+R")
    user.drag((1, 7))
    user.press("Up Right Left Esc")
    first, _ = user.document.experiment.demonstrations
    assert first.steps.tolist() == [[1, 7, 0], [0, 7, 1], [0, 8, -1]]
    assert len(user.settled().cards[0].view.picture.footsteps.counts) == 3
    episodes = user.space.setup.demonstrations
    second = episodes.list.visualRect(episodes.list.model().index(1)).center()
    user.drag_over(episodes.list.viewport(), [second])
    user.click(episodes.delete)
    assert user.document.experiment.demonstrations == (first,)
    user.press("Ctrl+Z")
    assert len(user.document.experiment.demonstrations) == 2
