"""Every method's reward for the open world, as small maps with scores and times."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from irl_engine.analysis.comparison import Entry, compare_methods
from irl_engine.experiments.experiment import Experiment
from irl_engine.experiments.outcome import Forward
from irl_engine.methods import METHODS
from irl_engine.methods.linear.method import Linear
from irl_gui.maps.figure import thumbnail
from irl_gui.maps.picture import Picture
from irl_gui.maps.reward_maps import learnt_picture
from irl_gui.model.session import Session
from irl_gui.pages.page import Page
from irl_gui.panels.scores import relevant_scores
from irl_gui.text import duration
from irl_gui.widgets.basics import column, holding, push_button, row, text_label


class _SmallMap(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__(minimumSize=QSize(40, 30))
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self._appearance = session.appearance
        self.picture: Picture | None = None

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.picture:
            image = thumbnail(
                self.picture, self.size(), self._appearance.theme, self.devicePixelRatioF()
            )
            with QPainter(self) as painter:
                painter.drawImage(0, 0, image)


class _Column(QWidget):
    def __init__(self, session: Session, method: str) -> None:
        super().__init__()
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._document, self._method = session.document, method
        self.button = push_button(METHODS[method].title, "Use this method", checkable=True)
        self.button.clicked.connect(self._use)
        self.map = _SmallMap(session)
        self.text = text_label(style="hint", wrap=True)
        self.text.setAlignment(Qt.AlignmentFlag.AlignHCenter)
        self.setLayout(column(self.button, self.map, self.text, spacing=4))
        session.document.changed.connect(self._show_choice)
        self._show_choice()

    def show_entry(self, entry: Entry | None, forward: Forward) -> None:
        self.map.picture = None
        self.button.setEnabled(not (entry and entry.reason))
        self.text.setText(entry.reason if entry else "Waiting…")
        if entry and entry.scores and entry.reward is not None:
            self.map.picture = learnt_picture(forward, entry.reward)
            texts = entry.scores.readable()
            lines = [f"{name} {texts[name]}" for name in relevant_scores(forward)]
            lines += ["Does not explain the expert"] * bool(entry.verdict)
            self.text.setText("\n".join([*lines, duration(entry.seconds or 0)]))
        self.map.update()

    def _use(self) -> None:
        self._document.set("method", self._method)
        self._show_choice()

    def _show_choice(self) -> None:
        self.button.setChecked(self._document.experiment.method.name == self._method)


class ComparePage(Page):
    title = "Compare"
    key = "Ctrl+3"
    purpose = "Every method on this world, side by side"

    def __init__(self, session: Session) -> None:
        self.columns = {name: _Column(session, name) for name in METHODS}
        super().__init__(session, holding(row(*self.columns.values(), margin=4)))

    def subject(self, experiment: Experiment) -> Experiment:
        return replace(experiment.with_settings(method=Linear.name), kept_reward=None)

    def refresh(self, forward: Forward) -> None:
        work = partial(compare_methods, forward.experiment)
        self.session.results.ask(self.title, work, partial(self._take, forward), slow=True)

    def restyle(self) -> None:
        self.update()

    def _take(self, forward: Forward, entries: tuple[Entry, ...]) -> None:
        found = {entry.method: entry for entry in entries}
        for name, each in self.columns.items():
            each.show_entry(found.get(name), forward)
        self.reveal(complete=len(entries) == len(METHODS))
