"""Under the maps while the reward is being guessed: how to go on."""

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from irl_gui.model.session import Session
from irl_gui.widgets.basics import action_button, row, text_label


class GuessBar(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__(visible=False)
        self._session = session
        self.text = text_label(elide=True)
        self._layout = row(self.text, margin=4)
        self._layout.setStretchFactor(self.text, 1)
        self.setLayout(self._layout)
        session.results.changed.connect(self._show)

    def offer(self, reveal: QAction) -> None:
        self.reveal = action_button(reveal, "Reveal the truth")
        self.reveal.setVisible(reveal.isEnabled())
        reveal.enabledChanged.connect(self.reveal.setVisible)
        self._layout.addWidget(self.reveal)

    def _show(self) -> None:
        challenge, outcome = (
            self._session.document.experiment.challenge,
            self._session.results.outcome,
        )
        self.setVisible(challenge is not None)
        if not challenge:
            return
        text = "Paint your guess on the first map."
        if outcome and outcome.experiment.challenge and not outcome.fit.degenerate:
            share = outcome.scores.readable()["Explained"]
            text = f"Your agent makes {share} of the expert's choices."
        self.text.setText(text if challenge.truth else f"{text} Save it to hand it in.")
