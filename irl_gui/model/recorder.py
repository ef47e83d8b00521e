"""Recording demonstrations with the keyboard. Each episode is one undo step."""

from PySide6.QtCore import QObject, Signal

from irl_engine.editing.recording import Recording
from irl_engine.experiments.experiment import Experiment
from irl_engine.support.errors import InputError
from irl_engine.worlds.base import Cell
from irl_gui.model.document import Document
from irl_gui.text import sentence


class Recorder(QObject):
    changed = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._recording: Recording | None = None
        self._recorded: Experiment | None = None
        document.changed.connect(self._stop_if_edited)

    @property
    def agent(self) -> Cell | None:
        """Where the agent stands, while recording."""
        return self._recording.cell if self._recording else None

    def begin_episode(self, start: Cell | None = None) -> None:
        self._recorded = None
        try:
            self._recording = Recording(self._document.experiment, start)
        except InputError as error:
            self._recording = None
            self._document.remarked.emit(sentence(str(error)))
        self.changed.emit()

    def stop(self) -> None:
        if self._recording:
            self._recording = None
            self.changed.emit()

    def drive(self, action: int) -> None:
        if not (recording := self._recording):
            return

        def step(_: Experiment) -> Experiment:
            self._recorded = recording.drive(action)
            return self._recorded

        self._document.edit("Record an episode", step, recording)
        if recording.finished:
            self.begin_episode()
        self.changed.emit()

    def _stop_if_edited(self) -> None:
        if self._document.experiment is not self._recorded:
            self.stop()
