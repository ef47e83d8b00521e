"""The Lesson menu: scenes, and guessing the reward."""

from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QMenu

from irl_engine.experiments.guessing import challenge_of, hide_truth, reveal_truth
from irl_engine.formats.loading import save_experiment
from irl_engine.support.bundled import LESSON
from irl_engine.support.errors import InputError
from irl_gui.commands.files import Files
from irl_gui.commands.registry import Commands
from irl_gui.maps.board import Board
from irl_gui.model.session import Session
from irl_gui.model.view_state import DEFAULT_LAYERS
from irl_gui.pages.compare import ComparePage
from irl_gui.pages.drawer import Drawer
from irl_gui.panels.scenes_dialog import ScenesDialog
from irl_gui.widgets.dialogs import run_dialog
from irl_gui.widgets.value_popup import commit_typing


class Teaching(QObject):
    def __init__(
        self,
        session: Session,
        commands: Commands,
        menu: QMenu,
        files: Files,
        board: Board,
        drawer: Drawer,
    ) -> None:
        super().__init__(commands.window)
        self._session, self._document, self._lesson = session, session.document, session.lesson
        self._window, self._files, self._drawer = commands.window, files, drawer
        self._board = board
        add, lesson = partial(commands.add, menu), session.lesson
        self.tour = add("Take the Twenty-Minute &Lesson", partial(files.open, LESSON), "Shift+F1")
        menu.addSeparator()
        self.next = add("&Next Scene", partial(self._step, 1), "PgDown")
        self.previous = add("&Previous Scene", partial(self._step, -1), "PgUp")
        menu.addSeparator()
        add("&Add This as a Scene", self._add, "Ctrl+Shift+A", "The world, its settings and view")
        self._on_scenes = [
            add("&Update This Scene", self._update, "Ctrl+U", "Put its changes into the lesson"),
            add("&Reset This Scene", lesson.reset, "Ctrl+Shift+U", "Show it as the lesson has it"),
        ]
        self._in_lessons = [
            add("&Edit Scenes…", self._edit, "Ctrl+Shift+L", "Order, captions and controls"),
            add("&Save Lesson", files.lessons.save),
            add("&Close Lesson", files.lessons.close, "Ctrl+W", "Go back to your own world"),
        ]
        menu.addSeparator()
        self._guess = add("&Guess the Reward", self._hide, "Ctrl+Shift+G", "Hide the true reward")
        self.reveal = add("Reveal the &Truth", self._reveal, "Ctrl+Shift+T", "Score your guess")
        self._export = add("E&xport a Challenge…", self._hand_out, help="Behaviour, and no reward")
        lesson.changed.connect(self._show)
        session.document.changed.connect(self._show)
        self._show()

    def _step(self, by: int) -> None:
        commit_typing()
        self._lesson.step(by)

    def _add(self) -> None:
        commit_typing()
        if self._files.attempt("Cannot Add", self._lesson.add):
            self._edit()

    def _update(self) -> None:
        commit_typing()
        if slot := self._lesson.current:
            self._lesson.update([slot])

    def _edit(self) -> None:
        commit_typing()
        if run_dialog(dialog := ScenesDialog(self._window, self._lesson)):
            dialog.apply()

    def _hide(self) -> None:
        commit_typing()
        if self._document.edit("Guess the reward", hide_truth):
            self._session.insights.pin(None)
            self._drawer.open(None)
            # The first two of these show the guess, and where it leads.
            self._board.show_layers(DEFAULT_LAYERS)
            self._board.enlarge(None)
            self._board.focus()

    def _reveal(self) -> None:
        commit_typing()
        if self._document.edit("Reveal the truth", reveal_truth):
            self._drawer.open(ComparePage.title)

    def _hand_out(self) -> None:
        def export() -> None:
            challenge, kinds = challenge_of(self._document.experiment), {"Challenges": ".json"}
            if path := self._files.ask_path("Export a Challenge", kinds, True, "-challenge"):
                if path.resolve() == self._lesson.desk.path:
                    raise InputError(f"{path.name} is the open world. Choose another name.")
                save_experiment(challenge, path)

        commit_typing()
        self._files.attempt("Cannot Export", export)

    def _show(self) -> None:
        lesson, challenge = self._lesson, self._document.experiment.challenge
        on_desk = bool(lesson.slots) and not lesson.current
        self.next.setEnabled(on_desk or lesson.position < len(lesson.slots) - 1)
        self.previous.setEnabled(on_desk or lesson.position > 0)
        for action in self._on_scenes:
            action.setEnabled(lesson.current is not None)
        for action in self._in_lessons:
            action.setEnabled(bool(lesson.slots))
        self._guess.setEnabled(self._session.editor.enabled and not challenge)
        self._export.setEnabled(self._session.editor.enabled)
        self.reveal.setEnabled(bool(challenge and challenge.truth))
