"""The status bar: what the solver is doing, and remarks on the last edit."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QStatusBar

from irl_gui.model.session import Session
from irl_gui.text import counted, duration
from irl_gui.widgets.basics import push_button, text_label

_LONG_MS = 250
_REMARK_MS = 9000


class StatusBar(QStatusBar):
    def __init__(self, session: Session) -> None:
        super().__init__(sizeGripEnabled=False)
        self._session = session
        self.state = text_label(style="muted")
        self.remark = text_label(style="warning", elide=True)
        self.progress = QProgressBar(textVisible=False)
        self.progress.setMaximumWidth(180)
        self.cancel = push_button("Cancel", "Stop the solver (Esc)")
        self.cancel.clicked.connect(session.results.cancel)
        self.setContentsMargins(8, 0, 8, 0)
        self.setMinimumHeight(self.cancel.sizeHint().height() + 2)
        self.addWidget(self.state)
        self.addWidget(self.remark, 1)
        self.addPermanentWidget(self.progress)
        self.addPermanentWidget(self.cancel)
        self._long = QTimer(self, singleShot=True, interval=_LONG_MS)
        self._long.timeout.connect(self._show_progress)
        self._fade = QTimer(self, singleShot=True, interval=_REMARK_MS)
        self._fade.timeout.connect(self.remark.clear)
        session.results.activity_changed.connect(self._show)
        session.recorder.changed.connect(self._show)
        session.document.remarked.connect(self._show_remark)
        session.document.changed.connect(self.remark.clear)
        self._show()

    def _show_remark(self, text: str) -> None:
        self.clearMessage()
        self.remark.setText(text)
        self._fade.start()

    def _show(self) -> None:
        results = self._session.results
        if not results.busy:
            self._long.stop()
            self.progress.hide()
            self.cancel.hide()
        elif self.progress.isHidden() and not self._long.isActive():
            self._long.start()
        fraction = results.step.fraction
        self.progress.setRange(0, 0 if fraction is None else 100)
        self.progress.setValue(round(100 * (fraction or 0)))
        self.state.setText(self._description())

    def _show_progress(self) -> None:
        self.progress.show()
        self.cancel.show()
        self._show()

    def _description(self) -> str:
        results = self._session.results
        states = counted(self._session.document.experiment.world.n_states, "state")
        if self._session.recorder.agent:
            slip = self._session.document.experiment.settings()["slip"]
            return (
                f"Recording: arrow keys drive, with {slip:.0%} slip. "
                "Enter or a click begins the next episode, and Esc stops."
            )
        if results.status.solving or not self.progress.isHidden():
            return f"{results.step.stage}… · {states}"
        if results.status.failure:
            return f"Not solved · {states}"
        return f"Solved in {duration(results.status.seconds)} · {states}"
