"""The list of demonstrations."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QAbstractListModel, QItemSelectionModel, QModelIndex, Qt
from PySide6.QtGui import QAction, QColor
from PySide6.QtWidgets import QGridLayout, QListView, QSizePolicy, QWidget

from irl_engine.experts.demonstrations import Demonstration, Fault
from irl_engine.worlds.base import Tile
from irl_gui.model.session import Session
from irl_gui.text import counted, sentence
from irl_gui.widgets.basics import action_button, column, push_button


class _Episodes(QAbstractListModel):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.demonstrations: tuple[Demonstration, ...] = ()
        self.faults: Mapping[int, Fault] = {}

    def rowCount(self, parent: Any = QModelIndex()) -> int:  # noqa: B008
        return len(self.demonstrations)

    def data(self, index: Any, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        episode, fault = self.demonstrations[index.row()], self.faults.get(index.row())
        if role == Qt.ItemDataRole.DisplayRole:
            state = "does not fit" if fault else "ended" if self._ended(episode) else "unfinished"
            return f"{index.row()}:  {counted(len(episode) - 1, 'step')}, {state}"
        if fault and role == Qt.ItemDataRole.ToolTipRole:
            return sentence(f"kept, but not used. Step {fault.step}: {fault.cause}")
        if fault and role == Qt.ItemDataRole.ForegroundRole:
            return QColor(self._session.appearance.theme.warning)
        return None

    def _ended(self, episode: Demonstration) -> bool:
        world, (row, column) = self._session.document.experiment.world, episode.cells[-1]
        inside = 0 <= row < world.shape[0] and 0 <= column < world.shape[1]
        return inside and world.tiles[row, column] == Tile.TERMINAL


class DemonstrationList(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._episodes = _Episodes(session)
        self.list = QListView(uniformItemSizes=True)
        self.list.setAccessibleName("Demonstrations")
        self.list.setModel(self._episodes)
        self.list.setSelectionMode(QListView.SelectionMode.ExtendedSelection)
        self.list.setMinimumHeight(self.fontMetrics().height() * 7)
        # It takes whatever height the panel has to spare, and asks for none.
        self.list.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Ignored)
        self.list.selectionModel().selectionChanged.connect(self._on_selected)
        self.delete = push_button("Delete", "Delete the selected episodes")
        self.delete.setEnabled(False)
        self.delete.clicked.connect(self.delete_selected)
        self._buttons = QGridLayout()
        self._buttons.setSpacing(4)
        self._buttons.addWidget(self.delete, 1, 1)
        self.setLayout(column(self.list, self._buttons, spacing=4))
        session.results.changed.connect(self._show)

    def offer(self, commands: Mapping[str, QAction]) -> None:
        """Give three of the menu's commands a button each, under a short name."""
        for place, (text, action) in enumerate(commands.items()):
            self._buttons.addWidget(action_button(action, text), *divmod(place, 2))

    def delete_selected(self) -> None:
        doomed = {index.row() for index in self.list.selectionModel().selectedRows()}
        kept = tuple(
            each for n, each in enumerate(self._episodes.demonstrations) if n not in doomed
        )
        self._session.document.edit(
            "Delete episodes", lambda now: replace(now, demonstrations=kept)
        )

    def _show(self) -> None:
        experiment, results = self._session.document.experiment, self._session.results
        episodes = self._episodes
        self.setVisible(experiment.observation.uses_episodes or bool(experiment.demonstrations))
        if episodes.demonstrations is not experiment.demonstrations:
            self.list.selectionModel().clear()
            episodes.beginResetModel()
            episodes.demonstrations, episodes.faults = experiment.demonstrations, {}
            episodes.endResetModel()
            self.list.scrollToBottom()
        if results.forward and results.status.forward.current:
            episodes.faults = results.forward.faults
        self.list.viewport().update()

    def _on_selected(self) -> None:
        selection: QItemSelectionModel = self.list.selectionModel()
        self.delete.setEnabled(selection.hasSelection())
        ranges = selection.selection()
        self._session.insights.single_out(ranges.last().top() if ranges.count() else None)
