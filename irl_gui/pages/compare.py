"""Every method's reward for the open world: a table with a column for each."""

from functools import partial

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem, QWidget

from irl_engine.analysis.comparison import Entry, compare_with_kept
from irl_engine.experiments.experiment import Experiment
from irl_engine.experiments.outcome import Forward
from irl_engine.methods import METHODS
from irl_engine.methods.linear.method import Linear
from irl_gui.maps.picture import Picture
from irl_gui.maps.reward_maps import learnt_picture
from irl_gui.model.session import Session
from irl_gui.pages.page import Page
from irl_gui.pages.score_sheet import Mark, draw_result, heading, score_lines

_NARROWEST = "Basis functions"
"""Columns are at least as wide as this text. Beyond that, the table scrolls."""


class _SmallMap(QWidget):
    def __init__(self, session: Session, result: Picture | str) -> None:
        super().__init__()
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._appearance, self.result = session.appearance, result

    def paintEvent(self, event: QPaintEvent) -> None:
        # Numbers beside so small a map cannot grow as much as other type does.
        theme, scale = self._appearance.theme, max(self._appearance.scale * 0.75, 1)
        with QPainter(self) as painter:
            area = QRectF(self.rect())
            draw_result(painter, area, self.result, theme, scale, self.devicePixelRatioF())


class ComparePage(Page):
    title = "Compare"
    key = "Ctrl+3"
    purpose = "Every method on this world, side by side"
    least_lines = 22

    def __init__(self, session: Session) -> None:
        self.table = table = QTableWidget()
        super().__init__(session, table)
        self.entries: tuple[Entry, ...] = ()
        self._forward: Forward | None = None
        self.setFocusProxy(table)
        table.setAccessibleName(self.purpose)
        table.setShowGrid(False)
        table.setTabKeyNavigation(False)
        table.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        table.setSelectionMode(QTableWidget.SelectionMode.NoSelection)
        table.setAlternatingRowColors(True)
        table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        table.horizontalHeader().sectionClicked.connect(self._use)
        table.cellActivated.connect(lambda _, column: self._use(column))
        session.document.changed.connect(self._show_choice)

    def subject(self, experiment: Experiment) -> Experiment:
        return experiment.with_settings(method=Linear.name)

    def refresh(self, forward: Forward) -> None:
        work = partial(compare_with_kept, forward.experiment)
        self.session.results.ask(self.title, work, partial(self._take, forward), slow=True)

    def restyle(self) -> None:
        if not (forward := self._forward):
            return
        table, lines = self.table, score_lines(self.entries, forward)
        table.setRowCount(1 + len(lines))
        table.setColumnCount(len(self.entries))
        table.setVerticalHeaderLabels(["Reward", *lines])
        table.setHorizontalHeaderLabels([heading(each.title) for each in self.entries])
        for column, entry in enumerate(self.entries):
            reward = entry.reward
            result = entry.reason if reward is None else learnt_picture(forward, reward)
            table.setCellWidget(0, column, _SmallMap(self.session, result))
            table.setItem(0, column, item := QTableWidgetItem())
            item.setToolTip(entry.reason)
            for line, marks in enumerate(lines.values(), 1):
                table.setItem(line, column, self._item(marks[column]))
        table.ensurePolished()
        metrics, rows = table.fontMetrics(), table.verticalHeader()
        table.horizontalHeader().setMinimumSectionSize(metrics.horizontalAdvance(_NARROWEST))
        rows.setMinimumSectionSize(metrics.height())
        rows.setDefaultSectionSize(round(metrics.height() * 1.4))
        rows.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self._show_choice()

    def _item(self, mark: Mark) -> QTableWidgetItem:
        item, theme = QTableWidgetItem(mark.text), self.session.appearance.theme
        item.setTextAlignment(Qt.AlignmentFlag.AlignCenter)
        item.setToolTip(mark.failing or "The best of this row" * mark.best)
        if mark.best or mark.failing:
            (font := item.font()).setBold(True)
            item.setFont(font)
            item.setForeground(QColor(theme.warning if mark.failing else theme.accent))
        return item

    def _take(self, forward: Forward, entries: tuple[Entry, ...]) -> None:
        done = {entry.method for entry in entries}
        waiting = tuple(Entry(name, reason="Waiting…") for name in METHODS if name not in done)
        self._forward, self.entries = forward, entries + waiting
        self.restyle()
        self.reveal(complete=not waiting, findings=entries)

    def _use(self, column: int) -> None:
        if (entry := self.entries[column]).method in METHODS and not entry.reason:
            self.session.document.set("method", entry.method)

    def _show_choice(self) -> None:
        experiment = self.session.document.experiment
        for column, entry in enumerate(self.entries):
            if (item := self.table.horizontalHeaderItem(column)) and entry.method in METHODS:
                chosen = entry.method == experiment.method.name and not experiment.kept_reward
                item.setText(("● " if chosen else "") + heading(entry.title))
                item.setToolTip("The chosen method" if chosen else "Click to use this method")
