"""Where a walker from the current cell will go. It is worked out only while a map wants it."""

from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QObject, Signal

from irl_engine.analysis.forecast import forecast
from irl_engine.experiments.outcome import Outcome
from irl_engine.support.arrays import Floats
from irl_engine.support.memo import Memo
from irl_engine.support.progress import Progress
from irl_engine.worlds.base import Cell, Tile
from irl_gui.model.editor import Editor
from irl_gui.model.results import Results


@dataclass(frozen=True, eq=False)
class Forecast:
    outcome: Outcome
    start: Cell
    passes: Floats


class Forecasts(QObject):
    changed = Signal()

    def __init__(self, results: Results, editor: Editor) -> None:
        super().__init__()
        self._results, self._editor = results, editor
        self._found: Forecast | None = None
        self._wanted = False
        results.solved.connect(self._ask)
        editor.cursor_changed.connect(self._ask)

    @property
    def current(self) -> Forecast | None:
        return self._found if self._found and self._found.outcome is self._results.final else None

    def want(self, wanted: bool) -> None:
        if wanted != self._wanted:
            self._wanted = wanted
            self._ask()

    def _ask(self) -> None:
        outcome, cell = self._results.final, self._editor.cursor
        if not self._wanted:
            self._found = None
        elif outcome and cell and outcome.experiment.world.tiles[cell] != Tile.WALL:
            work, take = partial(_passes, outcome, cell), partial(self._take, outcome, cell)
            self._results.ask("forecast", work, take)

    def _take(self, outcome: Outcome, cell: Cell, passes: Floats) -> None:
        self._found = Forecast(outcome, cell, passes)
        self.changed.emit()


def _passes(outcome: Outcome, cell: Cell, memo: Memo, progress: Progress) -> Floats:
    return forecast(outcome, cell, progress=progress)
