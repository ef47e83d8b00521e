"""What the drawer's pages share: they work only while open, and look stale when they are."""

from typing import ClassVar

from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QFrame, QStackedLayout, QWidget

from irl_engine.experiments.experiment import Experiment
from irl_engine.experiments.outcome import Outcome
from irl_gui.model.session import Session
from irl_gui.widgets.basics import column, holding, row, text_label


class Page(QFrame):
    title: ClassVar[str]
    purpose: ClassVar[str]

    def __init__(self, session: Session, content: QWidget) -> None:
        super().__init__()
        self.setObjectName("card")
        self.session = session
        self.message = text_label(style="muted", wrap=True)
        self._complete_for: Experiment | None = None
        self._stack = QStackedLayout(self)
        self._stack.addWidget(content)
        self._stack.addWidget(holding(column(None, row(self.message, margin=30), None)))
        self.setContentsMargins(4, 4, 4, 4)
        self.message.setAlignment(self.message.alignment().AlignCenter)
        session.results.changed.connect(self._on_results_changed)
        session.results.solved.connect(self._catch_up)
        session.appearance.changed.connect(self.restyle)

    def subject(self, experiment: Experiment) -> Experiment:
        """The part of an experiment that the page depends on."""
        return experiment

    def refresh(self, outcome: Outcome) -> None:
        """Work the page out for the open experiment, and call ``reveal`` once there is content."""
        raise NotImplementedError

    def restyle(self) -> None:
        raise NotImplementedError

    def reveal(self, complete: bool = True) -> None:
        self._stack.setCurrentIndex(0)
        if complete:
            self._complete_for = self.subject(self.session.document.experiment)

    def say(self, text: str) -> None:
        """Show a message in place of the content."""
        self._complete_for = None
        self.message.setText(text)
        self._stack.setCurrentIndex(1)

    def showEvent(self, event: QShowEvent) -> None:
        self._on_results_changed()
        self._catch_up()

    def hideEvent(self, event: QHideEvent) -> None:
        self.session.results.withdraw(self.title)

    @property
    def _up_to_date(self) -> bool:
        return self._complete_for == self.subject(self.session.document.experiment)

    def _on_results_changed(self) -> None:
        if self.isVisible() and not self._up_to_date:
            self.say(self.session.results.failure or "Updating…")

    def _catch_up(self) -> None:
        outcome = self.session.results.final
        if outcome and self.isVisible() and not self._up_to_date:
            self.refresh(outcome)
