"""Findings about the true reward that follow each solve, and the result pinned for comparison."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from irl_engine.analysis.destinations import Destinations, destinations
from irl_engine.analysis.leeway import idle_cells, reward_range
from irl_engine.experiments.experiment import Experiment
from irl_engine.experiments.outcome import Outcome
from irl_engine.experiments.running import run
from irl_engine.support.arrays import Bools
from irl_engine.support.memo import Memo
from irl_engine.support.progress import Progress
from irl_engine.worlds.base import Cell
from irl_gui.model.document import Document
from irl_gui.model.editor import Editor
from irl_gui.model.results import Results
from irl_gui.solving.worker import is_light

_PAUSE_MS = 120
"""They wait for a pause, so as never to stand between a stroke and its solve."""


class Insights(QObject):
    changed = Signal()

    def __init__(self, document: Document, results: Results, editor: Editor) -> None:
        super().__init__()
        self.idle: Bools | None = None
        """Per cell: its painted reward makes no difference to the expert."""
        self.range: tuple[float, float] | None = None
        """The rewards of the inspected cell that keep the expert optimal."""
        self.destinations: Destinations | None = None
        """Found only while a map wants them."""
        self.pinned_experiment: Experiment | None = None
        self.pinned: Outcome | None = None
        """The outcome of ``pinned_experiment``, once it is known."""
        self.episode: int | None = None
        """The demonstration that is singled out."""
        self._document, self._results, self._editor = document, results, editor
        self._idle_asked = self._destinations_wanted = self._destinations_asked = False
        self._cell: Cell | None = None
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self._ask)
        document.changed.connect(self._forget)
        document.replaced.connect(self._unpin)
        results.solved.connect(self._pause.start)
        editor.cursor_changed.connect(self._follow_cell)
        editor.marks_changed.connect(self._follow_cell)
        editor.stroke_ended.connect(self._pause.start)

    @property
    def pending(self) -> bool:
        return self._pause.isActive()

    def pin(self, outcome: Outcome | None) -> None:
        """Hold ``outcome`` for comparison, or with None let go."""
        self._results.withdraw("pin")
        self.pinned, self.pinned_experiment = outcome, outcome.experiment if outcome else None
        self.changed.emit()

    def pin_experiment(self, experiment: Experiment | None) -> None:
        """Pin the outcome of ``experiment``, which is solved in the next pause."""
        if experiment != self.pinned_experiment:
            self.pin(None)
            self.pinned_experiment = experiment
            self._pause.start()

    def want_destinations(self, wanted: bool) -> None:
        if wanted and not self._destinations_wanted:
            self._pause.start()
        self._destinations_wanted = wanted

    def single_out(self, episode: int | None) -> None:
        self.episode = episode
        self.changed.emit()

    def _unpin(self) -> None:
        self.pinned = self.pinned_experiment = None

    def _forget(self) -> None:
        self._idle_asked = self._destinations_asked = False
        if any(each is not None for each in (self.idle, self.range, self.destinations)):
            self.idle = self.range = self.destinations = None
            self.changed.emit()

    def _follow_cell(self) -> None:
        if self._cell != self._editor.inspected:
            self._cell, self.range = self._editor.inspected, None
            self._results.withdraw("range")
            self._pause.start()

    def _ask(self) -> None:
        if (waiting := self.pinned_experiment) and self.pinned is None:
            self._results.ask("pin", partial(_solved, waiting), self.pin, not is_light(waiting))
        outcome, experiment = self._results.final, self._document.experiment
        if outcome is None or self._editor.stroking:
            return
        if self._destinations_wanted and not self._destinations_asked:
            self._destinations_asked = True
            self._results.ask("ends", partial(destinations, outcome), self._take_destinations)
        if not outcome.has_truth:
            return
        if cell := self._cell:
            self._results.ask("range", partial(reward_range, experiment, cell), self._take_range)
        if not self._idle_asked:
            self._idle_asked = True
            self._results.ask("idle", partial(idle_cells, experiment), self._take_idle)

    def _take_range(self, span: tuple[float, float] | None) -> None:
        self.range = span
        self.changed.emit()

    def _take_destinations(self, found: Destinations) -> None:
        self.destinations = found
        self.changed.emit()

    def _take_idle(self, cells: Bools | None) -> None:
        if cells is not None and cells.any():
            self.idle = cells
            self.changed.emit()


def _solved(experiment: Experiment, memo: Memo, progress: Progress) -> Outcome:
    """Without previews, so that an edit cannot leave a provisional outcome pinned."""
    return run(experiment, memo, lambda step: progress(replace(step, preview=None)))
