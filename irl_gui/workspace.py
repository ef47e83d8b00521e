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
from irl_gui.pages.drawer import PAGES, Drawer
from irl_gui.panels.caption import Caption
from irl_gui.panels.guess_bar import GuessBar
from irl_gui.panels.inspector import Inspector
from irl_gui.panels.lectern import Lectern
from irl_gui.panels.playback_bar import PlaybackBar
from irl_gui.panels.scores import ScoresPanel
from irl_gui.panels.setup import SetupPanel
from irl_gui.panels.shaping_bar import ShapingBar
from irl_gui.widgets.basics import action_button, column, holding, row

_PANEL_CHARACTERS = 33
_PREFERRED = ("maps", "page")


class Workspace(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._insights = session, session.insights
        self.setup, self.board, self.drawer = SetupPanel(session), Board(session), Drawer(session)
        self.scores, self.inspector = ScoresPanel(session), Inspector(session)
        self.caption, self.playback_bar = Caption(session), PlaybackBar(session)
        self._left = _scrolling(self.setup)
        self.guess_bar, self.shaping_bar = GuessBar(session), ShapingBar(session)
        self.lectern: Lectern | None = None
        """Built for the first presentation."""
        self._beside = column(self.scores, self.inspector, None, margin=10)
        self._right = _scrolling(holding(self._beside))
        self._splitter = QSplitter(
            Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=8
        )
        self._splitter.addWidget(self.board)
        self._splitter.addWidget(self.drawer)
        self._splitter.setSizes([620, 380])
        self._switches = row(spacing=2)
        self._switch_bar = holding(self._switches)
        self._switch_bar.setMinimumWidth(1)
        bars = (self.shaping_bar, self.guess_bar, self.playback_bar, self._switch_bar)
        middle = self._middle = column(self.caption, self._splitter, *bars, spacing=4)
        middle.setContentsMargins(0, 8, 0, 4)
        middle.setStretchFactor(self._splitter, 1)
        self._layout = row(self._left, middle, self._right, spacing=0)
        self.setLayout(self._layout)
        self.drawer.switched.connect(self._share_room)
        self.board.rows_changed.connect(self._share_room)
        self.inspector.refreshed.connect(self._make_room_to_inspect)
        session.lesson.look = self.view_state
        session.lesson.view_wanted.connect(self.show_view)
        session.lesson.changed.connect(self._on_lesson_changed)

    def offer(self, pages: Iterable[QAction], shows: Iterable[QAction]) -> None:
        """Put a switch for each page and each show under the maps."""
        for action in pages:
            self._switches.addWidget(_switch(action))
        self._switches.addStretch()
        for action in shows:
            self._switches.addWidget(_switch(action))

    def offer_teaching(
        self, tour: QAction, previous: QAction, following: QAction, reveal: QAction
    ) -> None:
        self.tour = action_button(tour, "Take the twenty-minute lesson")
        self._beside.addWidget(self.tour)
        self.caption.offer(previous, following)
        self.guess_bar.offer(reveal)

    def restyle(self) -> None:
        presenting = self._session.appearance.presenting
        was_presenting = self._left.isHidden()
        if presenting and self.lectern is None:
            self.lectern = Lectern(self._session, self.scores.toggle_kept)
            self._middle.addWidget(self.lectern)
        for part in (self._left, self._right, self._switch_bar):
            part.setVisible(not presenting)
        if self.lectern:
            self.lectern.setVisible(presenting)
        margin = round(10 * self._session.appearance.scale) * presenting
        self._layout.setContentsMargins(margin, 0, margin, 0)
        if presenting or was_presenting:
            self._focus()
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
            rows=board.rows,
            shaping=self._session.shaping.strength,
        )

    def show_view(self, view: ViewState) -> None:
        """Look at ``view``. Open its world first, as that resets the camera and the pin."""
        board = self.board
        self._session.shaping.set_strength(view.shaping)
        board.show_layers(view.maps)
        board.show_rows(view.rows)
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

    def _share_room(self) -> None:
        self.board.setVisible(bool(self.board.rows) or self.drawer.open_title is None)
        if (page := PAGES.get(self.drawer.open_title or "")) and page.least_lines:
            room = self._splitter.height()
            least = min(page.least_lines * self.fontMetrics().height(), room * 3 // 5)
            if self._splitter.sizes()[1] < least:
                self._splitter.setSizes([room - least, least])

    def _make_room_to_inspect(self) -> None:
        """On a small screen, notes and plots give way while the mouse is over a cell."""
        if not self._session.editor.hover:
            self.scores.fold(False)
        elif self._beside.heightForWidth(self._right.width()) > self._right.height():
            self.scores.fold(True)

    def _on_lesson_changed(self) -> None:
        self.tour.setVisible(not self._session.lesson.slots)
        self._focus()

    def _focus(self) -> None:
        """Give the keyboard to what the scene is about."""
        control = self.lectern.first_control if self.lectern and self.lectern.isVisible() else None
        if control := self.shaping_bar.slider if self.shaping_bar.isVisible() else control:
            control.setFocus()
        elif self.board.isHidden() and (page := self.drawer.currentWidget()):
            page.setFocus()
        else:
            self.board.focus()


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
    # Where there are many, they shorten their texts rather than widen the window.
    button.setMinimumWidth(1)
    action.enabledChanged.connect(button.setVisible)
    if not action.isEnabled():
        button.hide()
    action.setToolTip(action.statusTip())
    return button
