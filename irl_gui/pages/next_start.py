"""Where one more episode would teach most, with buttons to sample or record it."""

from functools import partial

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QGridLayout

from irl_engine.analysis.next_start import Advice, advise
from irl_engine.experiments.experiment import Experiment
from irl_engine.experiments.observing import sample_demonstrations, with_demonstrations
from irl_engine.experiments.outcome import Forward, Outcome
from irl_engine.experts.demonstrations import Demonstration
from irl_engine.experts.observation import Sampling
from irl_engine.methods.base import Ability
from irl_engine.support.memo import Memo
from irl_engine.support.progress import Progress
from irl_engine.worlds.base import Cell
from irl_gui.maps.frame import Frame
from irl_gui.maps.scales import Scale
from irl_gui.maps.state_maps import state_picture
from irl_gui.maps.view import MapView
from irl_gui.model.session import Session
from irl_gui.pages.page import Page
from irl_gui.widgets.basics import column, holding, push_button, row, text_label

_OFFERED = 3
_LEGEND = "The map shows how much of the expected regret an episode from each cell would meet."


class NextStartPage(Page):
    title = "Where next"
    key = "Ctrl+8"
    purpose = "Where to demonstrate next: the starts from which one more episode would teach most"
    least_lines = 14

    def __init__(self, session: Session) -> None:
        self.map, table = MapView(), QGridLayout()
        self.lines = [
            (text_label(), push_button("Sample"), push_button("Record")) for _ in range(_OFFERED)
        ]
        for number, (label, sample, record) in enumerate(self.lines):
            for place, widget in enumerate((label, sample, record)):
                table.addWidget(widget, number, place)
            sample.clicked.connect(partial(self._sample, number))
            record.clicked.connect(partial(self._record, number))
        side = column(None, text_label(_LEGEND, "muted", wrap=True), table, None, margin=8)
        layout = row(self.map, side, margin=4)
        layout.setStretch(0, 3)
        layout.setStretch(1, 2)
        super().__init__(session, holding(layout))
        self.starts: list[Cell] = []
        self.map.overlay = self._mark_starts
        self.restyle()

    @classmethod
    def applies(cls, experiment: Experiment) -> bool:
        has_draws = (
            Ability.UNCERTAINTY in experiment.method.abilities and not experiment.kept_reward
        )
        return has_draws and experiment.observation.expert.uses_episodes

    def refresh(self, forward: Forward) -> None:
        outcome = self.session.results.final
        if outcome and outcome.fit.draws is not None and self.applies(outcome.experiment):
            self.session.results.ask(
                self.title, partial(_advice, outcome), partial(self._take, outcome)
            )
        else:
            self.say("This needs Sparse Bayesian, and at least one episode to learn from.")

    def restyle(self) -> None:
        self.map.restyle(self.session.appearance.theme, self.session.appearance.scale)

    def _take(self, outcome: Outcome, advice: Advice) -> None:
        world = outcome.experiment.world
        self.starts = [(row, column) for row, column in world.cells[advice.starts].tolist()]
        if not self.starts:
            self.say("The draws agree on every action, so no episode would teach more.")
            return
        for number, (label, sample, record) in enumerate(self.lines):
            for widget in (label, sample, record):
                widget.setVisible(number < len(self.starts))
            # Without a true reward there is nobody to sample from.
            sample.setEnabled(outcome.has_truth)
            record.setEnabled(self.session.editor.enabled)
        for number, (cell, (label, *_)) in enumerate(zip(self.starts, self.lines, strict=False), 1):
            label.setText(f"{number}.  {cell}")
        self.map.show_picture(
            state_picture(world, advice.gains, Scale.between(0, advice.gains.max()))
        )
        self.reveal()

    def _sample(self, number: int, *_: object) -> None:
        experiment, start = self.session.document.experiment, self.starts[number]
        work = partial(sample_demonstrations, experiment, Sampling(episodes=1), start=start)
        self.session.results.ask("sample", work, self._add)

    def _add(self, more: tuple[Demonstration, ...]) -> None:
        self.session.document.edit("Sample an episode", lambda now: with_demonstrations(now, more))

    def _record(self, number: int, *_: object) -> None:
        self.session.recorder.begin_episode(self.starts[number])

    def _mark_starts(self, painter: QPainter, frame: Frame) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(self.font())
        painter.setPen(QColor("#141922"))
        painter.setBrush(QColor("white"))
        disc = QRectF(0, 0, *[1.15 * self.fontMetrics().height()] * 2)
        for number, (down, across) in enumerate(self.starts, 1):
            disc.moveCenter(frame.point(down + 0.5, across + 0.5))
            painter.drawEllipse(disc)
            painter.drawText(disc, Qt.AlignmentFlag.AlignCenter, str(number))


def _advice(outcome: Outcome, memo: Memo, progress: Progress) -> Advice:
    return advise(outcome.evidence.mdp, outcome.fit, _OFFERED, progress=progress)
