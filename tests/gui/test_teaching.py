"""Lessons, presenting and guessing, in the real window."""

from pathlib import Path

import pytest
from PySide6.QtCore import QSize
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import irl_engine as irl
from irl_engine.experiments.lesson import Lesson, Scene
from irl_engine.formats.lesson_file import load_lesson, save_lesson
from irl_gui.maps.badges import Badge
from tests.samples import grid

ROOM = irl.Experiment(grid("...T .... ....", (0, 3, 1)))
HALL = irl.Experiment(grid("T.... .....", (0, 0, 1)))


@pytest.fixture
def path(tmp_path):
    scenes = Scene(ROOM, "Room", "First"), Scene(HALL, "Hall", "<b>x</b>", {"rows": 1}, ("slip",))
    save_lesson(Lesson("Two scenes", scenes), tmp_path / "two.lesson")
    return tmp_path / "two.lesson"


def test_moving_on_asks_nothing_alters_nothing_and_keeps_everything(user, path):
    user.drag((5, 5))
    with user.answering():
        user.window.files.open(path)
        user.settled().drag((1, 1))
        user.choose(user.cards[3].chooser, "true-q")
        user.press("PgUp PgDown PgDown")
        assert (user.world, user.space.caption.text.text()) == (HALL.world, "<b>x</b>")
        assert [card.isVisible() for card in user.cards] == [True, True, False, False]
        user.press("PgUp")
    assert (user.world.rewards[1, 1], user.cards[3].layer) == (1, "true-q")
    assert user.session.lesson.lesson() == load_lesson(path)
    user.press("Ctrl+Z Ctrl+W")
    assert (user.world.rewards[5, 5], user.document.modified) == (1, True)


def test_saving_includes_changes_only_when_told_to(user, path):
    user.window.files.open(path)
    user.settled().drag((1, 1))
    for answer, saved in (("Leave Them Out", 0), ("Include Them", 1)):
        assert user.window.isWindowModified()
        with user.answering(answer):
            user.press("Ctrl+S")
        assert load_lesson(path).scenes[0].experiment.world.rewards[1, 1] == saved
    assert not user.window.isWindowModified()
    user.drag((2, 2))
    user.press("Ctrl+U")
    user.drag((2, 0))
    user.press("Ctrl+Shift+U")
    assert user.world.rewards[2].tolist() == [0, 0, 1, 0]


def test_quitting_asks_about_the_world_and_about_scenes_out_of_sight(user, path, tmp_path):
    user.drag((5, 5))
    user.window.files.open(path)
    user.settled().drag((1, 1))
    user.press("PgDown")
    with user.answering("Discard", "Cancel"):
        assert not user.window.close()
    with user.answering("Save", tmp_path / "own.json", "Save"):
        assert user.window.files.may_quit()
    assert irl.load_world("own.json").rewards[5, 5] == 1
    assert load_lesson(path).scenes[0].experiment.world.rewards[1, 1] == 1


def test_a_lesson_is_made_from_several_worlds_and_reordered(user, tmp_path):
    def name(title, *buttons):
        def answer(dialog):
            QTest.keyClicks(dialog.title, title)
            QTest.keyClicks(dialog.caption, title.upper())
            for button in (*buttons, "OK"):
                user.reply(dialog, button)

        return answer

    user.drag((5, 5))
    with user.answering(name("one")):
        user.press("Ctrl+Shift+A")
    user.drag((4, 4))
    with user.answering():
        user.window.files.start(HALL)
    with user.answering(
        name("two", "Move Up", lambda dialog: dialog.controls["slip"].click()),
        "Include Them",
        tmp_path / "mine",
    ):
        user.press("Ctrl+Shift+A")
        user.press("Ctrl+S")
    two, one = load_lesson("mine.lesson").scenes
    assert (two.title, two.caption, two.experiment, "slip" in two.controls) == (
        "two",
        "TWO",
        HALL,
        True,
    )
    assert (one.title, one.experiment.world.rewards.sum()) == ("one", 3)

    for last, count in (("Cancel", 2), ("OK", 1)):
        with user.answering("Delete", last):
            user.press("Ctrl+Shift+L")
        assert len(user.session.lesson.slots) == count
    assert user.space.caption.title.text() == "one"


def test_the_recovery_copy_has_the_world_and_every_scenes_changes(user, launch, path, tmp_path):
    user.drag((5, 5))
    user.window.files.open(path)
    user.settled().drag((1, 1))
    user.press("PgDown")
    assert user.session.autosave.write()
    for copy in (tmp_path / "home" / "recovery").iterdir():
        if copy.suffix != ".lock":
            copy.rename(copy.with_stem("killed"))
    second = launch(HALL)
    with second.answering("Restore", "Restore"):
        second.window.files.offer_recovery()
    lesson = second.session.lesson
    lesson.go_to(lesson.slots[0])
    assert (second.world.rewards[1, 1], lesson.desk.experiment.world.rewards[5, 5]) == (1, 1)
    assert (lesson.lesson(), lesson.path) == (load_lesson(path), path)
    assert not list(second.session.autosave.orphans())


def test_a_lesson_with_a_damaged_view_leaves_the_open_one_alone(user, path):
    user.window.files.open(Path(__file__).parents[1] / "data" / "every-key.lesson")
    view = user.settled().space.view_state()
    assert (view.enlarged, view.page, view.camera.zoom, view.shaping) == (1, "λ path", 2.5, 0.25)
    path.write_text(path.read_text().replace('"rows": 1', '"rows": 7'))
    with user.answering("OK") as texts:
        user.window.files.open(path)
    assert 'two.lesson: scene 2: a view\'s "rows"' in texts[0]
    assert user.session.lesson.title == "Every key"


def test_a_presentation_has_only_the_scenes_controls_and_gives_them_the_keyboard(user, path):
    user.window.files.open(path)
    user.press("F11 PgDown Right Right")
    lectern = user.space.lectern
    assert user.world.slip == pytest.approx(HALL.world.slip + 0.1)
    hidden = (user.window.toolbar, user.space.setup, lectern.ink, lectern.scores, lectern.lam)
    assert not any(each.isVisible() for each in hidden)


@pytest.mark.parametrize("screen", [QSize(1024, 768), QSize(1920, 1080)], ids=["small", "large"])
def test_every_scene_that_ships_leaves_most_of_a_projector_to_the_maps(user, screen, monkeypatch):
    monkeypatch.setattr(user.window, "showFullScreen", lambda: user.window.resize(screen))
    user.click(user.space.tour)
    user.session.appearance.present(True, screen)
    # Only the layout is at stake here.
    user.results.shut_down()
    for _ in user.session.lesson.slots:
        QApplication.processEvents()
        space = user.space
        room = sum(each.height() for each in (space.board, space.drawer) if each.isVisible())
        assert (user.window.size(), room > 0.6 * screen.height()) == (screen, True)
        assert space.caption.text.fontMetrics().height() > screen.height() / 36
        user.press("PgDown")
    assert user.space.guess_bar.isVisible()


def test_shaping_changes_the_reward_on_show_and_not_the_world(user):
    user.choose(user.cards[1].chooser, "shaped-reward")
    before = user.settled().cards[1].view.picture.wedges
    user.slide(user.space.shaping_bar.slider, 1)
    assert abs(user.settled().cards[1].view.picture.wedges - before).max() > 0.1
    assert (user.space.shaping_bar.tally.text()[-2:], user.document.modified) == (" 0", False)


def test_guessing_shows_no_truth_until_it_is_revealed(launch):
    user = launch(ROOM).settled()
    user.choose(user.cards[1].chooser, "true-q")
    user.press("Ctrl+P Ctrl+Shift+G")
    user.settled().drag((2, 0))
    assert user.settled().cards[1].view.picture.badges[Badge.DEPARTS].any()
    assert (user.results.final.has_truth, user.session.insights.pinned) == (False, None)
    user.press("W")
    user.drag((1, 1))
    assert "only rewards" in user.window.status.remark.text()
    user.press("E")
    user.drag((2, 0), (0, 3))
    user.press("V")
    user.drag((0, 3))
    assert (user.rows[0], user.settled().results.final.departures.any()) == ("...T", False)
    with user.answering(Path("out.json").resolve()):
        user.window.commands.actions["Export a Challenge"].trigger()
    handed_out = irl.load_experiment("out.json")
    assert (handed_out.world.rewards.any(), handed_out.challenge.truth) == (False, None)

    user.click(user.space.guess_bar.reveal)
    table = user.settled().space.drawer.currentWidget().table
    assert user.world == ROOM.world
    assert table.horizontalHeaderItem(0).text().split() == ["Your", "guess"]
    assert table.item(1, 0).text() == "★ 1.000"
