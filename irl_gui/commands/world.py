"""The World menu: the grid as a whole."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QLineEdit, QMenu, QPlainTextEdit

from irl_engine.editing import arranging
from irl_engine.editing.arranging import Resizing
from irl_engine.editing.canvas import Canvas
from irl_engine.editing.generators import Generator
from irl_engine.editing.shapes import Region
from irl_engine.editing.turns import Turn
from irl_engine.experiments.experiment import Experiment
from irl_gui.commands.registry import Commands
from irl_gui.model.session import Session
from irl_gui.text import counted
from irl_gui.widgets import dialogs
from irl_gui.widgets.basics import text_label

_TURN_KEYS = dict(zip(Turn, ("X", "Y", "Z", "Shift+Z"), strict=True))


class WorldCommands(QObject):
    def __init__(self, session: Session, commands: Commands, menu: QMenu) -> None:
        super().__init__(commands.window)
        self._document, self._editor = session.document, session.editor
        self._window = commands.window
        self._generator = Generator(rows=15, columns=21)
        commands.add(menu, "&Name and Notes…", self.describe, "Ctrl+I")
        menu.addSeparator()
        self._on_grids = [
            commands.add(menu, "&Generate…", self.generate, "Ctrl+G", "A maze, rooms or obstacles"),
            commands.add(menu, "&Resize…", self.resize, "Ctrl+R"),
            commands.add(menu, "&Crop to Selection", self.crop, "Ctrl+Shift+X"),
        ]
        eight = "Allow diagonal moves, or forbid them again"
        self._on_grids.append(
            commands.add(menu, "Four or &Eight Moves", self.toggle_diagonals, "Ctrl+Shift+D", eight)
        )
        menu.addSeparator()
        for turn, key in _TURN_KEYS.items():
            text = turn.name.replace("_", " ").title()
            help = "The selection, or else the whole world"
            self._on_grids.append(commands.add(menu, text, partial(self.turn, turn), key, help))
        menu.addSeparator()
        commands.add(menu, "&Solve Again", session.results.solve, "F5")
        self._document.replaced.connect(self._show)
        self._show()

    def describe(self) -> None:
        world = self._document.experiment.world
        name, notes = QLineEdit(world.name), QPlainTextEdit(tabChangesFocus=True)
        notes.setPlainText(world.notes)
        parts = text_label("Name", "muted"), name, text_label("Notes", "muted"), notes
        if dialogs.run_dialog(dialogs.form_dialog(self._window, "Name and Notes", *parts)):
            described = replace(world, name=name.text(), notes=notes.toPlainText())
            self._document.edit("Describe", lambda now: replace(now, world=described))

    def toggle_diagonals(self) -> None:
        self._document.set("diagonals", not self._document.experiment.settings()["diagonals"])

    def generate(self) -> None:
        remark = "This replaces what is painted. Undo brings it back."
        if not (
            chosen := dialogs.ask_settings(
                self._window, "Generate", self._generator, lambda _: remark
            )
        ):
            return
        self._generator, world = chosen, chosen.world()

        def change(experiment: Experiment) -> Experiment:
            kept, features = experiment.kept_reward, world.features()
            if kept and kept.suits(features):
                kept = kept.carried(experiment.world.features(), features)
            else:
                kept = None
            generated = Canvas.of(Experiment(world)).onto(experiment, None, kept_reward=kept)
            # These worlds are standards, of which the dynamics are a part.
            return generated.with_settings(**world.settings()) if world.terrains else generated

        self._document.edit("Generate", change)

    def resize(self) -> None:
        experiment = self._document.experiment
        shape = experiment.world.shape

        def remark(choice: Resizing) -> str:
            lost = arranging.painted_outside(experiment, choice.frame(shape))
            return (
                f"This cuts off {counted(lost, 'painted cell')}." if lost else "Everything is kept."
            )

        if chosen := dialogs.ask_settings(self._window, "Resize", Resizing(*shape), remark):
            self._reframe("Resize", chosen.frame(shape))

    def crop(self) -> None:
        if selection := self._editor.selection:
            self._reframe("Crop", selection)
        else:
            self._document.remarked.emit(
                "Select the cells to keep first, with the Select tool (R)."
            )

    def turn(self, turn: Turn) -> None:
        label, selection = turn.name.replace("_", " ").capitalize(), self._editor.selection
        if selection is None or selection[2:] == self._document.experiment.world.shape:
            self._document.edit(label, lambda now: arranging.turn_world(now, turn))
            self._editor.select(None)
            return
        covered = arranging.covered_by_turn(self._document.experiment, selection, turn)
        if self._document.edit(label, lambda now: arranging.turn_region(now, selection, turn)):
            self._editor.select(turn.region(selection))
            if covered:
                lost = counted(covered, "painted cell")
                self._document.remarked.emit(
                    f"The selection now covers {lost}. Undo takes it back."
                )

    def _reframe(self, label: str, frame: Region) -> None:
        self._document.edit(label, lambda now: arranging.reframe(now, frame))
        self._editor.select(None)

    def _show(self) -> None:
        for action in self._on_grids:
            action.setEnabled(self._editor.enabled)
