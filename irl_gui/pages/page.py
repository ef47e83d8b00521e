"""What the drawer's pages share: they work only while open, and look stale when they are."""

from collections.abc import Callable
from typing import Any, ClassVar

from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QFrame, QStackedLayout, QWidget

from irl_engine.experiments.experiment import Experiment
from irl_engine.experiments.outcome import Forward
from irl_engine.methods.base import Ability
from irl_engine.methods.linear.method import Linear
from irl_gui.model.session import Session
from irl_gui.solving.child import Work
from irl_gui.solving.worker import is_light
from irl_gui.widgets.basics import column, holding, row, text_label


class Page(QFrame):
    title: ClassVar[str]
    key: ClassVar[str]
    purpose: ClassVar[str]
    least_lines: ClassVar[int] = 0
    """The height that it takes from the maps when it is opened, in lines of text."""

    def __init__(self, session: Session, content: QWidget) -> None:
        super().__init__()
        self.setObjectName("card")
        self.session = session
        self.message = text_label(style="muted", wrap=True)
        self._complete_for: Experiment | None = None
        self._findings: Any = None
        self._stack = QStackedLayout(self)
        self._stack.addWidget(content)
        self._stack.addWidget(holding(column(None, row(self.message, margin=30), None)))
        self.setContentsMargins(4, 4, 4, 4)
        self.message.setAlignment(self.message.alignment().AlignCenter)
        session.results.changed.connect(self._on_results_changed)
        session.results.solved.connect(self._catch_up)
        session.results.cancelled.connect(self._on_cancelled)
        session.appearance.changed.connect(self.restyle)

    @classmethod
    def applies(cls, experiment: Experiment) -> bool:
        return True

    @property
    def findings(self) -> Any:
        """What the page has worked out about the open experiment, so that an export need not."""
        return self._findings if self._up_to_date else None

    def subject(self, experiment: Experiment) -> Experiment:
        """The part of an experiment that the page depends on."""
        return experiment

    def refresh(self, forward: Forward) -> None:
        """Work the page out for the open experiment, and call ``reveal`` once there is content."""
        raise NotImplementedError

    def ask_about_algorithm_1(self, work: Work, receive: Callable[[Any], None]) -> None:
        """Where that takes long, only once the user has chosen the method."""
        experiment = self.session.document.experiment
        chosen = Ability.LAMBDA in experiment.method.abilities
        if chosen or is_light(experiment.with_settings(method=Linear.name)):
            self.session.results.ask(self.title, work, receive)
        else:
            self.say("This page is about Algorithm 1, which is slow here. Choose it to go on.")

    def restyle(self) -> None:
        raise NotImplementedError

    def reveal(self, complete: bool = True, findings: Any = None) -> None:
        self._stack.setCurrentIndex(0)
        if complete:
            self._findings = findings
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
            self.say(self.session.results.status.failure or "Updating…")

    def _catch_up(self) -> None:
        results = self.session.results
        ready = results.status.forward.current and not results.status.solving
        if results.forward and ready and self.isVisible() and not self._up_to_date:
            if results.forward.experiment.challenge:
                self.say("No method runs while you are guessing.")
            else:
                self.say("Updating…")
                self.refresh(results.forward)

    def _on_cancelled(self) -> None:
        if not self._up_to_date:
            self.say("Cancelled. F5 starts again.")
