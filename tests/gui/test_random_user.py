"""A seeded random user. Set RANDOM_USER_ACTIONS for a long run."""

import gc
import os
import random
from unittest import mock

import pytest
from PySide6.QtCore import QEvent, QTimer
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox

import irl_engine as irl
from irl_engine.methods import METHODS
from irl_engine.support.bundled import example_files
from irl_engine.worlds.terrain import STOCK_TERRAINS
from irl_gui.commands.site_dialog import SiteDialog
from irl_gui.maps.layers import LAYERS
from irl_gui.widgets.value_popup import commit_typing
from tests.gui.test_importing import STATION
from tests.gui.user import LEFT, MIDDLE, RIGHT

ACTIONS = int(os.environ.get("RANDOM_USER_ACTIONS", "300"))
KEYS = """B L P F E I R V W T S A N [ ] X Y Z Shift+Z M K G Esc Esc Del Return F5 F11 Up Down Left
Right Shift+Down Shift+Right Ctrl+Left Ctrl+Z Ctrl+Z Ctrl+Y Ctrl+A Ctrl+C Ctrl+X Ctrl+V Ctrl+1
Ctrl+2 Ctrl+3 Ctrl+4 Ctrl+5 Ctrl+6 Ctrl+0 Ctrl+P Ctrl+K Ctrl+Shift+M Ctrl+Shift+R Ctrl+Shift+X
Ctrl+Shift+C Ctrl+D Ctrl+G Ctrl+R 3 - . D D Ctrl+7 Ctrl+E PgUp PgUp PgDown PgDown
PgDown Shift+F1 Ctrl+Shift+A Ctrl+Shift+L Ctrl+U Ctrl+Shift+U Ctrl+W Ctrl+Shift+G Ctrl+Shift+T
Alt+2 Alt+4 Ctrl+Shift+D Ctrl+8 Ctrl+9"""


class RandomUser:
    def __init__(self, user, seed, folder):
        self.user, self.rng, self.file = user, random.Random(seed), folder / f"{seed}.json"
        # Dialogs are answered on a timer, which must not disturb the order of the actions.
        self.replies = random.Random(seed)
        self.start = user.document.experiment
        user.document.replaced.connect(self.note_start)
        self.dialogs = QTimer(interval=1)
        self.dialogs.timeout.connect(self.answer)
        self.dialogs.start()

    def note_start(self):
        self.start = self.user.document.history.states[0].experiment

    def answer(self):
        dialog = QApplication.activeModalWidget()
        if isinstance(dialog, QMessageBox):
            self.replies.choice(dialog.buttons()).click()
        elif (
            isinstance(dialog, QFileDialog)
            and "json" in dialog.nameFilters()[0]
            and not self.file.exists()
        ):
            self.user.reply(dialog, self.file)
        elif isinstance(dialog, SiteDialog):
            if dialog.imported:
                self.user.reply(dialog, self.replies.choice(["Import", "Import", "Cancel"]))
            elif self.replies.random() < 0.002:
                dialog.reject()
        elif dialog:
            dialog.done(self.replies.random() < 0.7 and not isinstance(dialog, QFileDialog))

    def act(self):
        moves = {self.key: 40, self.stroke: 30, self.setting: 15, self.look: 8, self.wait: 5}
        moves |= {self.open: 2, self.terrain: 5, self.turn_page: 6, self.drop: 1}
        self.user.activate()
        self.rng.choices(list(moves), list(moves.values()))[0]()
        QApplication.processEvents()
        self.check_nothing_stale()

    def cell(self):
        return tuple(map(self.rng.randrange, self.user.world.shape))

    def key(self):
        self.user.press(self.rng.choice(KEYS.split()))

    def stroke(self):
        cells = [self.cell() for _ in range(self.rng.randint(1, 4))]
        card, button = self.rng.choice([0] * 6 + [3]), self.rng.choice([LEFT] * 8 + [RIGHT, MIDDLE])
        self.user.drag(*cells, card=card, button=button)

    def terrain(self):
        editor, world = self.user.session.editor, self.user.world
        editor.choose_terrain(self.rng.choice([*STOCK_TERRAINS, *world.terrains]))
        self.stroke()

    def turn_page(self):
        """Moving on asks nothing and alters nothing, and the way back finds every change."""
        user, lesson = self.user, self.user.session.lesson
        if not lesson.slots:
            lesson.add()
        commit_typing()
        scenes, slot, experiment = lesson.lesson(), lesson.current, user.document.experiment
        there, back = self.rng.sample(["PgUp", "PgDown"], 2)
        with mock.patch.object(QMessageBox, "exec", side_effect=AssertionError):
            user.press(there)
            if slot and slot is not lesson.current:
                user.press(back)
                assert (lesson.current, user.document.experiment) == (slot, experiment)
                user.press(there)
        assert lesson.lesson() == scenes

    def setting(self):
        user, rng, setup = self.user, self.rng, self.user.space.setup
        fields = setup.world.fields | setup.observation.fields
        match rng.choice(["method", "expert", "dynamics", "slip", "gamma", "λ", "size", "stay"]):
            case "method":
                user.choose(setup.method, rng.choice([*METHODS, "linear", "linear"]))
            case "expert" | "dynamics" as name:
                user.choose(fields[name].control, rng.choice(list(fields[name].spec.choices)))
            case "λ":
                user.slide(setup.lam.slider, rng.random(), rng.random())
            case "size":
                user.type_into(setup.grid_size.rows, rng.choice([0, 1, 5, 12, "x"]))
            case "stay":
                fields["stay_action"].control.click()
            case name:
                user.slide(fields[name].slider, rng.random(), rng.choice([0, 0.3, 0.9, 1]))

    def look(self):
        self.user.wheel(self.cell(), self.rng.randint(-6, 3))
        self.user.hover(self.cell())
        self.user.choose(self.rng.choice(self.user.cards[1:]).chooser, self.rng.choice([*LAYERS]))

    def wait(self):
        self.user.until(lambda: not self.user.results.status.solving)
        outcome, failure = self.user.results.final, self.user.results.status.failure
        if not outcome and failure != "Cancelled.":
            with pytest.raises(irl.InputError) as refusal:
                irl.run(self.user.document.experiment)
            assert str(refusal.value).lower() in failure.lower()
        if outcome and outcome.experiment.method.name == "linear":
            assert outcome.fit.reward == pytest.approx(irl.run(outcome.experiment).fit.reward)

    def open(self):
        self.undo_everything()
        files = self.user.window.files
        if self.file.exists() and self.rng.random() < 0.3:
            files.open(self.file)
        else:
            files.start(irl.load_experiment(self.rng.choice(list(example_files())[:12])))

    def drop(self):
        """A floor plan, tracks, or both."""
        self.undo_everything()
        self.user.drop(*self.rng.sample(STATION, self.rng.randint(1, 2)))

    def undo_everything(self):
        document = self.user.document
        while document.undo_label is not None:
            document.undo()
        assert document.experiment == self.start
        while document.redo_label is not None:
            document.redo()

    def check_nothing_stale(self):
        results, experiment = self.user.results, self.user.document.experiment
        assert not results.status.outcome.current or results.outcome.experiment == experiment
        assert not results.status.forward.current or results.forward.experiment == experiment
        if self.user.cards[1].isVisible() and self.user.cards[1].layer == "recovered-reward":
            assert results.status.outcome.current or self.user.cards[1].state.text()


def live_outcomes():
    gc.collect()
    return sum(type(each) is irl.Outcome for each in gc.get_objects())


@pytest.mark.parametrize("seed", range(max(ACTIONS // 500, 2)))
def test_a_random_user_breaks_nothing(launch, tmp_path, seed):
    before = live_outcomes()
    user = launch(irl.load_experiment("courtyard"))
    monkey = RandomUser(user, seed, tmp_path)
    try:
        for _ in range(min(ACTIONS // 2, 500)):
            monkey.act()
        monkey.undo_everything()
    finally:
        monkey.dialogs.stop()
    user.results.cancel()
    QApplication.processEvents()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert not user.window.findChildren(QMessageBox)
    assert live_outcomes() - before < 12
