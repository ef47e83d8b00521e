"""The arrangement of the panels, the maps and the drawer."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

from PySide6.QtCore import QByteArray, QSettings, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QScrollArea, QSplitter, QToolButton, QWidget

from irl_engine.support.errors import InputError
from irl_gui.maps.board import Board
from irl_gui.model.session import Session
from irl_gui.model.view_state import ViewState
from irl_gui.pages.drawer import Drawer
from irl_gui.panels.caption import Caption
from irl_gui.panels.inspector import Inspector
from irl_gui.panels.playback_bar import PlaybackBar
from irl_gui.panels.scores import ScoresPanel
from irl_gui.panels.setup import SetupPanel
from irl_gui.widgets.basics import column, holding, row

_PANEL_CHARACTERS = 33
_PREFERRED = ("maps", "page")


class Workspace(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._appearance, self._insights = session.appearance, session.insights
        self.setup, self.board, self.drawer = SetupPanel(session), Board(session), Drawer(session)
        self.scores, self.inspector = ScoresPanel(session), Inspector(session)
        self.caption, self.playback_bar = Caption(session), PlaybackBar(session)
        self._left = _scrolling(self.setup)
        self._right = _scrolling(holding(column(self.scores, self.inspector, None, margin=10)))
        self._splitter = QSplitter(
            Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=8
        )
        self._splitter.addWidget(self.board)
        self._splitter.addWidget(self.drawer)
        self._splitter.setSizes([620, 380])
        self._switches = row(spacing=2)
        middle = column(self.caption, self._splitter, self.playback_bar, self._switches, spacing=4)
        middle.setContentsMargins(0, 8, 0, 4)
        middle.setStretchFactor(self._splitter, 1)
        self._layout = row(self._left, middle, self._right, spacing=0)
        self.setLayout(self._layout)

    def offer(self, pages: Iterable[QAction], shows: Iterable[QAction]) -> None:
        """Put a switch for each page and each show under the maps."""
        for action in pages:
            self._switches.addWidget(_switch(action))
        self._switches.addStretch()
        for action in shows:
            self._switches.addWidget(_switch(action))

    def restyle(self) -> None:
        presenting = self._appearance.presenting
        self._right.setVisible(not presenting)
        self.caption.setVisible(presenting)
        self._layout.setContentsMargins(0, 0, 8 * presenting, 0)
        for panel in (self._left, self._right):
            panel.ensurePolished()
            panel.setFixedWidth(
                round(panel.fontMetrics().horizontalAdvance("0" * _PANEL_CHARACTERS))
            )

    def view_state(self) -> ViewState:
        """What is being looked at now."""
        board = self.board
        return ViewState(
            maps=tuple(card.layer for card in board.cards),
            enlarged=board.cards.index(board.enlarged) if board.enlarged else None,
            page=self.drawer.open_title,
            camera=board.navigator.camera,
            pinned=self._insights.pinned_experiment,
        )

    def show_view(self, view: ViewState) -> None:
        """Look at ``view``. Open its world first, as that resets the camera and the pin."""
        board = self.board
        board.show_layers(view.maps)
        board.enlarge(None if view.enlarged is None else board.cards[view.enlarged])
        board.navigator.move(view.camera)
        self.drawer.open(view.page)
        self._insights.pin_experiment(view.pinned)

    def store(self, preferences: QSettings) -> None:
        """Keep in ``preferences`` the parts of the view that suit any world."""
        view = replace(self.view_state(), pinned=None).to_json()
        for key in _PREFERRED:
            preferences.setValue(key, view[key] or "")
        preferences.setValue("split", self._splitter.saveState())

    def restore(self, preferences: QSettings) -> None:
        """Return to what ``store`` kept. Damaged preferences leave the usual view."""
        if isinstance(split := preferences.value("split"), QByteArray):
            self._splitter.restoreState(split)
        stored = {key: value for key in _PREFERRED if (value := preferences.value(key))}
        with suppress(InputError):
            if (view := ViewState.from_json(stored)) != self.view_state():
                self.show_view(view)


def _scrolling(panel: QWidget) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    # Whatever its texts ask for, a panel is as wide as its area.
    panel.setMinimumWidth(1)
    area.setWidget(panel)
    return area


def _switch(action: QAction) -> QToolButton:
    button = QToolButton()
    button.setDefaultAction(action)
    action.enabledChanged.connect(button.setVisible)
    if not action.isEnabled():
        button.hide()
    action.setToolTip(action.statusTip())
    return button
