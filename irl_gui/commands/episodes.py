"""The Demonstrations menu: sampling, recording, importing and exporting episodes."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QMenu

from irl_engine.experiments.experiment import Experiment
from irl_engine.experiments.observing import (
    demonstrator,
    sample_demonstrations,
    with_demonstrations,
)
from irl_engine.experts.demonstrations import Demonstration
from irl_engine.experts.kinds import EXPERTS
from irl_engine.experts.observation import EXPERT_SPEC, Observation, Sampling, expert_specs
from irl_engine.formats.demonstration_table import load_demonstrations, save_demonstrations
from irl_engine.support.settings import Spec
from irl_gui.commands.files import Files
from irl_gui.commands.registry import Commands
from irl_gui.model.session import Session
from irl_gui.widgets import dialogs

_KINDS = {"Demonstrations": ".csv"}
_STAYING = "Episodes that are already there stay."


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
        start = demonstrator(self._document.experiment)

        def chosen(changes: dict[str, Any]) -> tuple[Experiment, Sampling]:
            amount = {k: changes.get(k, value) for k, value in self._sampling.settings().items()}
            others = {k: value for k, value in changes.items() if k not in amount}
            return start.with_settings(**others), Sampling(**amount)

        def shown(changes: dict[str, Any]) -> dict[str, Any]:
            experiment, sampling = chosen(changes)
            observation = experiment.observation
            return sampling.settings() | observation.applicable() | {"seed": observation.seed}

        changes = dialogs.ask_values(
            self._window, "Sample Episodes", _sampling_specs(), shown, lambda _: _STAYING
        )
        if changes is not None:
            experiment, self._sampling = chosen(changes)
            work = partial(sample_demonstrations, experiment, self._sampling)
            self._awaiting = True
            self._session.results.ask("sample", work, partial(self._take_sample, experiment))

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
        remarks: list[str] = []

        def load() -> None:
            more = load_demonstrations(path, world, remarks.append)
            self._document.edit("Import episodes", lambda now: with_demonstrations(now, more))

        if self._files.attempt("Cannot Import", load) and remarks:
            dialogs.tell(self._window, "Import Episodes", "\n".join(remarks))

    def export(self) -> None:
        demonstrations = self._document.experiment.demonstrations
        if path := self._files.ask_path("Export Episodes", _KINDS, save=True, ending="-episodes"):
            self._files.attempt("Cannot Export", lambda: save_demonstrations(demonstrations, path))

    def _take_sample(self, experiment: Experiment, more: tuple[Demonstration, ...]) -> None:
        self._awaiting = False
        self._document.edit("Sample episodes", lambda _: with_demonstrations(experiment, more))

    def _show(self) -> None:
        if self._awaiting:
            self._awaiting = False
            self._document.remarked.emit("No episodes were sampled before this change.")
        self._record.setChecked(self._session.recorder.agent is not None)
        self._record.setEnabled(self._session.editor.enabled)
        self._export.setEnabled(bool(self._document.experiment.demonstrations))


def _sampling_specs() -> dict[str, Spec]:
    walkers = {name: kind.title for name, kind in EXPERTS.items() if not kind.uses_episodes}
    behaviour = {name: spec for name, spec in expert_specs().items() if name != "looks"}
    return (
        {"expert": replace(EXPERT_SPEC, choices=walkers)}
        | behaviour
        | Sampling.specs()
        | {"seed": Observation.specs()["seed"]}
    )
