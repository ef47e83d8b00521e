from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtWidgets import QApplication, QLabel

import irl_engine as irl
from irl_engine.methods import METHODS
from irl_gui.maps.badges import Badge
from irl_gui.maps.layers import LAYERS
from irl_gui.theme import DARK
from irl_gui.widgets.form import Form
from tests.samples import grid


def test_the_inspector_follows_the_mouse(launch):
    user = launch(irl.load_experiment("book-3x4")).settled()
    user.hover((0, 2), card=3)
    inspector = user.space.inspector
    user.until(lambda: inspector.heading.text() == "Cell (0, 2)")
    assert f"{user.results.final.plan.values[2]:.4g}" in inspector.body.text()
    assert "right: → 80%, " in inspector.moves.toolTip()
    low, _ = irl.reward_range(user.document.experiment, (0, 2))
    user.until(lambda: f"{-low:.4g}" in inspector.leeway.text())


@pytest.mark.parametrize("name", ["hidden-pit", "footprints", "mountain-car-parking"])
def test_every_layer_can_be_shown(launch, name):
    user = launch(irl.load_experiment(name)).settled()
    card = user.cards[3]
    user.click(card.enlarge)
    assert [each.isVisible() for each in user.cards] == [False, False, False, True]
    for layer in LAYERS:
        user.choose(card.chooser, layer)
        assert user.settled().cards[3].layer == layer
        assert not card.grab().isNull()
        picture = card.view.picture
        assert np.isfinite(picture.values).any() or card.message.text() or picture.note


def test_a_pit_that_makes_no_difference_is_marked(launch):
    user = launch(irl.load_experiment("hidden-pit")).settled()
    assert np.argwhere(user.cards[0].view.picture.badges[Badge.IDLE]).tolist() == [[2, 2]]


def test_how_it_works_has_this_worlds_numbers(user):
    user.press("Ctrl+1")
    text = user.settled().space.drawer.currentWidget().text.toPlainText()
    assert "54 unknowns" in text
    assert f"{user.results.final.fit.objective:.4g}" in text


def test_clicking_the_lambda_path_sets_lambda(user):
    user.press("Ctrl+2")
    plot = user.settled().space.drawer.currentWidget().plots[0]
    assert not plot.grab().isNull()
    point = plot.mapFromScene(plot.getViewBox().mapViewToScene(QPointF(1, 0.5)))
    user.drag_over(plot.viewport(), [point])
    assert user.document.experiment.method.lam == pytest.approx(1, abs=0.03)


def test_compare_leads_to_a_method_and_its_basis(user):
    user.press("Ctrl+3")
    header = user.settled().space.drawer.currentWidget().table.horizontalHeader()
    left = header.sectionViewportPosition(list(METHODS).index("basis"))
    user.drag_over(header.viewport(), [QPoint(left + 20, 8)])
    user.press("Ctrl+4")
    weights = user.settled().space.drawer.currentWidget().weights.picture.values
    assert (weights.ravel() == user.results.final.fit.weights).all()


def test_pinning_and_keeping(user):
    scores, first = user.space.scores, user.results.final
    user.click(scores.pin)
    user.click(scores.keep)
    user.type_into(user.space.setup.world.fields["step_reward"].control, 1)
    assert (user.settled().results.final.fit.reward == first.fit.reward).all()
    assert scores.pinned["Agreement"].text() == first.scores.readable()["Agreement"]
    assert user.results.final.scores.agreement < 0.5


def test_scrubbing_value_iteration_and_watching_a_walk(user):
    user.press("Ctrl+5")
    user.settled().slide(user.space.playback_bar.slider, 0.5, 0)
    user.press("Right")
    assert user.space.playback_bar.counter.text() == "Sweep 1"
    assert (user.cards[2].view.picture.values == user.world.rewards).all()
    user.press("Ctrl+6")
    user.settled().slide(user.space.playback_bar.slider, 1)
    assert [trail[-1].tolist() for trail in user.session.playback.trails] == [[0, 8], [0, 8]]


def test_the_gallery_opens_an_example(user):
    def pick_second(gallery):
        gallery.list.setCurrentRow(1)
        gallery.accept()

    with user.answering(pick_second):
        user.press("Ctrl+L")
    assert user.world == irl.load_world("paper-5x5")


def test_presentation_mode_keeps_the_shortcuts(user):
    user.press("F11")
    assert user.window.isFullScreen()
    user.press("W Down Return Esc")
    assert user.rows[0][0] == "#"
    assert not user.window.isFullScreen()


def test_the_theme_and_the_layout_persist(user, launch):
    user.window.commands.actions["Dark"].trigger()
    user.choose(user.cards[2].chooser, "true-q")
    user.window.close()
    again = launch(irl.Experiment(grid("..")))
    assert again.cards[2].layer == "true-q"
    assert again.cards[2].view.grab().toImage().pixelColor(1, 1).name() == DARK.card


def test_a_message_moves_no_map(user):
    before = [card.geometry() for card in user.cards]
    user.press("Ctrl+N")
    assert user.settled().cards[1].notice.isVisible()
    QApplication.processEvents()
    assert [card.geometry() for card in user.cards] == before


def test_values_that_fade_get_a_log_scale(launch):
    picture = launch(irl.load_experiment("corner-10x10")).settled().cards[2].view.picture
    assert picture.title == "True value (log)"
    scale = picture.scale
    assert scale.shares(np.array([(scale.low * scale.high) ** 0.5])) == pytest.approx(0.5)


def test_compare_works_when_the_chosen_method_does_not(launch, monkeypatch):
    monkeypatch.setattr("irl_engine.methods.sparse.method.MAX_STATES", 50)
    user = launch(irl.load_experiment("footprints").with_settings(method="sparse")).settled()
    user.press("Ctrl+3")
    table = user.settled().space.drawer.currentWidget().table
    lines = [table.verticalHeaderItem(line).text() for line in range(table.rowCount())]
    assert "%" in table.item(lines.index("Explained"), list(METHODS).index("maxent")).text()


def test_the_window_fits_a_small_screen(user):
    user.press("Ctrl+3 Ctrl+5")
    size = user.window.minimumSizeHint()
    assert (size.width() <= 1366, size.height() <= 700) == (True, True)
    assert [card.isVisible() for card in user.settled().cards] == [False, False, True, True]


def test_a_users_text_is_never_markup(launch):
    world = replace(grid(".."), name="<b>x</b>", notes="<img src=x>")
    labels = launch(irl.Experiment(world)).settled().window.findChildren(QLabel)
    formats = {each.textFormat() for each in labels if each.text() in (world.name, world.notes)}
    assert formats == {Qt.TextFormat.PlainText}


def test_the_help_lists_every_shortcut_and_none_clash(user):
    actions = user.window.commands.actions.values()
    keys = Counter(key.toString() for action in actions for key in action.shortcuts())
    assert max(keys.values()) == 1
    user.press("Ctrl+/")
    text = user.window.help.manual.page.toPlainText()
    assert all(action.shortcut().toString() in text for action in actions)


@pytest.mark.parametrize(
    ("method", "words"),
    [("basis", "54 basis functions"), ("trajectory", "was kept"), ("maxent", "53 of 53 cells")],
)
def test_how_it_works_is_about_the_chosen_method(user, method, words):
    user.choose(user.space.setup.method, method)
    user.press("Ctrl+1")
    text = user.settled().space.drawer.currentWidget().text.toPlainText()
    assert words in text
    assert "λ" not in text


def test_a_reward_that_fails_is_said_to_fail(user):
    user.type_into(user.space.setup.lam.box, 100)
    assert "does not explain the expert" in user.settled().space.scores.notes.text()
    assert user.space.scores.values["Return kept"].text() == "0.0%"


def test_sampling_again_offers_the_same_noisy_expert(user):
    def read(dialog):
        fields = dialog.findChild(Form).fields
        offered.append((fields["expert"].control.currentData(), fields["epsilon"].isVisible()))
        dialog.accept()

    offered = []
    user.choose(user.space.setup.observation.fields["expert"].control, "epsilon")
    for _ in range(2):
        with user.answering(read):
            user.press("Ctrl+D")
        user.settled()
    assert offered == [("epsilon", True)] * 2
    assert [each.source for each in user.document.experiment.demonstrations] == ["epsilon"] * 40
    assert user.space.setup.observation.fields["seed"].isVisible()
