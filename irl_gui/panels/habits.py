"""What the log loss is measured on, and the habits that were learnt apart from the reward."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from irl_gui.model.session import Session
from irl_gui.widgets.basics import column, row, text_label

_NOTICEABLE = 0.1


class Habits(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._results = session.results
        self.held_out = text_label(style="hint", wrap=True)
        self._heading = text_label("Habits", "heading")
        self._heading.setToolTip("What each adds to the log-odds of a move, apart from the reward")
        self.names, self.strengths = text_label(style="muted"), text_label()
        self.strengths.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.setLayout(column(self.held_out, self._heading, row(self.names, self.strengths)))
        self.hide()
        session.results.changed.connect(self._show)

    def _show(self) -> None:
        outcome = self._results.outcome
        held_out, walker = (outcome.held_out, outcome.fit.walker) if outcome else ("", None)
        habits = {
            k: v for k, v in (walker.habits if walker else {}).items() if abs(v) >= _NOTICEABLE
        }
        self.held_out.setText(f"Log loss is on {held_out}, for a fit that never saw them.")
        self.names.setText("\n".join(habits))
        self.strengths.setText("\n".join(f"{v:+.1f}".replace("-", "−") for v in habits.values()))
        self.held_out.setVisible(bool(held_out))
        for part in (self._heading, self.names, self.strengths):
            part.setVisible(bool(habits))
        self.setVisible(bool(held_out or habits))
        self.setEnabled(self._results.status.outcome.current)
