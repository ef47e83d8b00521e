"""The Demonstrations menu: sampling, recording, importing and exporting episodes."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QMenu

from irl_engine.experiments.observing import sample_demonstrations, with_demonstrations
from irl_engine.experts.demonstrations import Demonstration
from irl_engine.experts.observation import Observation, Sampling
from irl_engine.formats.demonstration_table import load_demonstrations, save_demonstrations
from irl_gui.commands.files import Files
from irl_gui.commands.registry import Commands
from irl_gui.model.session import Session
from irl_gui.widgets import dialogs

_KINDS = {"Demonstrations": ".csv"}


class Episodes(QObject):
    def __init__(self, session: Session, commands: Commands, menu: QMenu, files: Files) -> None:
        super().__init__(commands.window)
        self._session, self._document = session, session.document
        self._window, self._files = commands.window, files
        self._sampling, self._awaiting = Sampling(), False
        sample = commands.add(
            menu, "&Sample Episodes…", self.sample, "Ctrl+D", "Let the expert walk"
        )
        self._record = commands.add(
            menu,
            "&Record Episodes",
            self.toggle_recording,
            "Ctrl+Shift+R",
            "Drive with the arrow keys",
            True,
        )
        columns = "A CSV file with episode, step, row, col and, if known, action"
        load = commands.add(
            menu, "&Import Episodes…", self.choose_and_import, "Ctrl+Shift+O", columns
        )
        self._export = commands.add(menu, "&Export Episodes…", self.export)
        self.buttons = {"Sample…": sample, "Record": self._record, "Import…": load}
        session.recorder.changed.connect(self._show)
        session.document.changed.connect(self._show)
        self._show()

    def sample(self) -> None:
        experiment = self._document.experiment
        expert = experiment.observation.expert.replace("demonstrations", "optimal")
        remark = (
            f"Behaviour: {Observation.specs()['expert'].choices[expert]}. "
            "To sample another, choose it under Expert first. Episodes that are there stay."
        )
        if chosen := dialogs.ask_settings(
            self._window, "Sample Episodes", self._sampling, lambda _: remark
        ):
            self._sampling = chosen
            work = partial(sample_demonstrations, experiment, chosen)
            self._awaiting = True
            self._session.results.ask("sample", work, self._take_sample)

    def toggle_recording(self) -> None:
        recorder = self._session.recorder
        if recorder.agent:
            recorder.stop()
        else:
            recorder.begin_episode()

    def choose_and_import(self) -> None:
        if path := self._files.ask_path("Import Episodes", _KINDS):
            self.import_from(path)

    def import_from(self, path: Path) -> None:
        world = self._document.experiment.world
        self._files.attempt(
            "Cannot Import", lambda: self._add("Import episodes", load_demonstrations(path, world))
        )

    def export(self) -> None:
        demonstrations = self._document.experiment.demonstrations
        if path := self._files.ask_path("Export Episodes", _KINDS, save=True, ending="-episodes"):
            self._files.attempt("Cannot Export", lambda: save_demonstrations(demonstrations, path))

    def _take_sample(self, more: tuple[Demonstration, ...]) -> None:
        self._awaiting = False
        self._add("Sample episodes", more)

    def _add(self, label: str, more: tuple[Demonstration, ...]) -> None:
        self._document.edit(label, lambda now: with_demonstrations(now, more))

    def _show(self) -> None:
        if self._awaiting:
            self._awaiting = False
            self._document.remarked.emit("No episodes were sampled before this change.")
        self._record.setChecked(self._session.recorder.agent is not None)
        self._record.setEnabled(self._session.editor.enabled)
        self._export.setEnabled(bool(self._document.experiment.demonstrations))
