"""The line above the maps in presentation mode, which stands in for the right panel."""

from PySide6.QtWidgets import QWidget

from irl_gui.model.session import Session
from irl_gui.panels.scores import relevant_scores
from irl_gui.widgets.basics import column, row, text_label


class Caption(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__(visible=False)
        self._session = session
        self._name, self.scores = text_label(style="score", elide=True), text_label()
        self.verdict = text_label(style="warning", wrap=True)
        layout = row(self._name, self.scores)
        layout.setStretchFactor(self._name, 1)
        self.setLayout(column(layout, self.verdict, margin=4))
        session.results.changed.connect(self._show)

    def _show(self) -> None:
        results = self._session.results
        texts = results.outcome.scores.readable() if results.outcome else {}
        shown = [f"{name} {texts[name]}" for name in relevant_scores(results.outcome) if texts]
        self._name.setText(self._session.document.experiment.world.name[:80])
        self.scores.setText("  ·  ".join(shown[:3]))
        self.scores.setEnabled(results.status.outcome.current)
        self.verdict.setText(results.outcome.verdict if results.outcome else "")
        self.verdict.setVisible(bool(self.verdict.text()))
