"""How strongly the true reward is shaped, and the result. It changes only what is shown."""

from functools import partial

from PySide6.QtCore import QObject, Signal

from irl_engine.analysis.shaping import Shaped, shape
from irl_gui.model.document import Document
from irl_gui.model.results import Results
from irl_gui.model.view_state import ViewState


class Shaping(QObject):
    changed = Signal()

    def __init__(self, document: Document, results: Results) -> None:
        super().__init__()
        self.strength = ViewState.shaping
        self.wanted = False
        """A map shows it. Only then is it worked out."""
        self.shaped: Shaped | None = None
        self._document, self._results = document, results
        document.changed.connect(self._forget)
        results.solved.connect(self._ask)

    def want(self, wanted: bool) -> None:
        if wanted != self.wanted:
            self.wanted, self.shaped = wanted, None
            self._ask()
            self.changed.emit()

    def set_strength(self, strength: float) -> None:
        if strength != self.strength:
            self.strength = strength
            self._ask()
            self.changed.emit()

    def _forget(self) -> None:
        if self.shaped:
            self.shaped = None
            self.changed.emit()

    def _ask(self) -> None:
        if self.wanted and not self._results.status.solving:
            work = partial(shape, self._document.experiment, self.strength)
            self._results.ask("shaping", work, self._take)

    def _take(self, shaped: Shaped) -> None:
        self.shaped = shaped
        self.changed.emit()
