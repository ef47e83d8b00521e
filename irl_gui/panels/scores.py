"""The world's note, the scores, and a method's convergence."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QWidget

from irl_engine.core.scores import Scores
from irl_engine.experiments.outcome import Forward, Outcome
from irl_engine.experiments.running import keep_reward
from irl_gui.model.session import Session
from irl_gui.panels.habits import Habits
from irl_gui.text import number
from irl_gui.widgets.basics import column, holding, push_button, row, text_label
from irl_gui.widgets.plot import Plot, colour_line

_MEANINGS = {
    "Correlation": "Pearson correlation between the true and the recovered reward",
    "Agreement": "Share of cells where every best action under the recovered reward is truly best",
    "Return kept": "By following the recovered reward from the start: 0% is random, 100% optimal",
    "Log loss": "Surprise at each move of held-out episodes, in nats. Lower is better.",
    "Counting": "The log loss of counting which action is taken in each cell",
    "Uniform cost": "The log loss of the same walkers, if every cell cost the same",
    "Chance": "The log loss of a random move",
    "Explained": "How often the recovered policy makes the expert's choice, where that was seen",
}
_OF_HELD_OUT = ("Log loss", "Counting", "Uniform cost", "Chance")


def relevant_scores(outcome: Forward | None) -> list[str]:
    """For a perfect expert, "explained" only repeats the agreement."""
    if outcome and not outcome.has_truth:
        known = outcome.scores.readable() if isinstance(outcome, Outcome) else {}
        return [name for name in _OF_HELD_OUT if name in known] + ["Explained"]
    perfect = outcome is None or outcome.experiment.observation.expert.infallible
    return ["Correlation", "Agreement", "Return kept"] + ["Explained"] * (not perfect)


class ScoresPanel(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.name = text_label(style="title", wrap=True)
        self.story = text_label(style="muted", wrap=True)
        self.notes = text_label(style="warning", wrap=True)
        self.labels = {name: text_label(name, "muted") for name in _MEANINGS}
        self.values = {name: text_label(style="score") for name in _MEANINGS}
        self.pinned = {name: text_label(style="muted") for name in _MEANINGS}
        self._heading, self._pinned_heading = (
            text_label("Scores", "heading"),
            text_label("pinned", "hint"),
        )
        table = QGridLayout()
        table.setVerticalSpacing(4)
        right = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignBottom
        table.addWidget(self._heading, 0, 0, 1, 2)
        table.addWidget(self._pinned_heading, 0, 2, right)
        for line, (name, meaning) in enumerate(_MEANINGS.items(), 1):
            self.labels[name].setToolTip(meaning)
            table.addWidget(self.labels[name], line, 0)
            table.addWidget(self.values[name], line, 1, right)
            table.addWidget(self.pinned[name], line, 2, right)
        self.pin = push_button("Pin", "Hold this result against the next", checkable=True)
        self.pin.clicked.connect(self.toggle_pin)
        transfer = "Freeze the recovered reward, then change the world or open another to test it"
        self.keep = push_button("Keep reward", transfer, checkable=True)
        self.keep.clicked.connect(self.toggle_kept)
        self._plot_heading = text_label(style="heading")
        self.plot: Plot | None = None
        self._plot_area = column(self._plot_heading)
        buttons = row(self.pin, self.keep)
        self._asides = (
            holding(column(self.story)),
            holding(column(Habits(session), self._plot_area)),
        )
        above, below = self._asides
        self.setLayout(column(self.name, above, table, buttons, self.notes, below))
        for model in (session.results, session.insights, session.appearance):
            model.changed.connect(self._show)

    def fold(self, folded: bool) -> None:
        """Leave only the scores and their warnings, or bring the rest back."""
        for aside in self._asides:
            aside.setVisible(not folded)

    def toggle_pin(self) -> None:
        insights = self._session.insights
        insights.pin(None if insights.pinned else self._session.results.final)

    def toggle_kept(self) -> None:
        document, outcome = self._session.document, self._session.results.final
        if document.experiment.kept_reward is not None:
            document.edit("Release the reward", lambda now: replace(now, kept_reward=None))
        elif outcome:
            document.edit("Keep the reward", lambda _: keep_reward(outcome))
        self._show()

    def _show(self) -> None:
        session = self._session
        experiment, results = session.document.experiment, session.results
        pinned = session.insights.pinned
        outcome, kept = results.outcome, experiment.kept_reward is not None
        # A text that is too long is cut here only; World ▸ Name and Notes has all of it.
        for label, text in (
            (self.name, experiment.world.name[:80]),
            (self.story, experiment.world.notes[:600]),
        ):
            label.setText(text)
            label.setVisible(bool(text))
        now, then = ((each.scores if each else Scores()).readable() for each in (outcome, pinned))
        for name in _MEANINGS:
            shown = name in relevant_scores(outcome)
            self.labels[name].setVisible(shown)
            self.values[name].setVisible(shown)
            self.values[name].setText(now.get(name, "–"))
            self.values[name].setEnabled(results.status.outcome.current)
            self.pinned[name].setVisible(shown and pinned is not None)
            self.pinned[name].setText(then.get(name, "–"))
        self._pinned_heading.setVisible(pinned is not None)
        if outcome:
            lost, best = number(outcome.scores.return_lost), number(outcome.optimal_return)
            self.values["Return kept"].setToolTip(f"It loses {lost} of an optimal return of {best}")
        self._heading.setText("Scores of the kept reward" if kept else "Scores")
        self.pin.setChecked(pinned is not None)
        self.keep.setChecked(kept)
        self.keep.setEnabled(not experiment.challenge)
        notes = outcome.notes if outcome else []
        if outcome and outcome.fit.degenerate:
            # The map itself says why a reward is zero.
            notes = [note for note in notes if note != outcome.fit.message]
        self.notes.setText("\n".join(notes))
        self.notes.setVisible(bool(notes))
        self._show_history(outcome)

    def _show_history(self, outcome: Outcome | None) -> None:
        history = outcome.fit.history if outcome else ()
        if history and self.plot is None:
            self.plot = Plot("iteration")
            self.plot.setFixedHeight(125)
            self._line = self.plot.add_line()
            self._plot_area.addWidget(self.plot)
        self._plot_heading.setVisible(bool(history))
        if self.plot is not None:
            self.plot.setVisible(bool(history))
        if self.plot is not None and outcome and history:
            theme = self._session.appearance.theme
            self._plot_heading.setText(outcome.experiment.method.history_label)
            self.plot.restyle(theme)
            colour_line(
                self._line,
                theme.accent if self._session.results.status.outcome.current else theme.faint,
            )
            self._line.setData(range(1, len(history) + 1), history)
