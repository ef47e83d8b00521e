"""The View and Explore menus."""

from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QActionGroup
from PySide6.QtWidgets import QMenu

from irl_engine.methods.base import Ability
from irl_gui.commands.registry import Commands
from irl_gui.maps.board import Board
from irl_gui.model.appearance import SCHEMES
from irl_gui.model.playback import Show
from irl_gui.model.session import Session
from irl_gui.pages.drawer import PAGES, Drawer

_ZOOM_STEP = 1.5
_ROWS = {
    2: ("&Four Maps", "Alt+4"),
    1: ("&Two Maps", "Alt+2"),
    0: ("The &Page Alone", "Alt+0"),
}
_SHOWS = {
    Show.SWEEPS: ("Ctrl+5", "Watch value iteration sweep by sweep"),
    Show.WALK: ("Ctrl+6", "Watch the expert and the recovered policy walk side by side"),
    Show.DRAWS: ("Ctrl+Shift+W", "Step through draws from the posterior, which all fit the expert"),
}


class Viewing(QObject):
    def __init__(self, session: Session, commands: Commands, menu: QMenu, board: Board) -> None:
        super().__init__(commands.window)
        self._session, self._window, self._board = session, commands.window, board
        appearance = session.appearance
        commands.add(menu, "Zoom &In", partial(board.zoom, _ZOOM_STEP), ("Ctrl++", "Ctrl+="))
        commands.add(menu, "Zoom &Out", partial(board.zoom, 1 / _ZOOM_STEP), "Ctrl+-")
        commands.add(menu, "&Fit", board.navigator.reset, "Ctrl+0")
        menu.addSeparator()
        commands.add(menu, "&Enlarge a Map", board.toggle_enlarged, "M", "The one under the mouse")
        rows, group = menu.addMenu("&Show"), QActionGroup(self)
        self._rows = {
            count: group.addAction(
                commands.add(rows, text, partial(board.show_rows, count), key, checkable=True)
            )
            for count, (text, key) in _ROWS.items()
        }
        commands.add(menu, "&Reset the Maps", board.reset, "Ctrl+Shift+M")
        commands.add(
            menu, "&Go to the Map", board.focus, "G", "Give the keyboard to the painted map"
        )
        menu.addSeparator()
        themes, group = menu.addMenu("&Theme"), QActionGroup(self)
        for scheme, text in SCHEMES.items():
            action = commands.add(themes, text, partial(appearance.choose, scheme), checkable=True)
            group.addAction(action).setChecked(scheme == appearance.scheme)
        self._present = commands.add(
            menu, "&Presentation", self._toggle, "F11", "Only the maps and the caption", True
        )
        appearance.changed.connect(self._show)
        board.rows_changed.connect(self._show)
        self._show()

    def _toggle(self) -> None:
        appearance = self._session.appearance
        appearance.present(not appearance.presenting, self._window.screen().size())

    def _show(self) -> None:
        self._present.setChecked(self._session.appearance.presenting)
        self._rows[self._board.rows].setChecked(True)


class Exploring(QObject):
    def __init__(self, session: Session, commands: Commands, menu: QMenu, drawer: Drawer) -> None:
        super().__init__(commands.window)
        self._playback, self._drawer = session.playback, drawer
        self._document = session.document
        self.pages: dict[str, QAction] = {
            title: commands.add(
                menu, title, partial(drawer.toggle, title), page.key, page.purpose, True
            )
            for title, page in PAGES.items()
        }
        menu.addSeparator()
        self.shows: dict[Show, QAction] = {
            show: commands.add(menu, show.value, partial(self._toggle, show), key, help, True)
            for show, (key, help) in _SHOWS.items()
        }
        commands.add(menu, "Play or Pause", self._playback.toggle, "K")
        drawer.switched.connect(self._show)
        self._playback.changed.connect(self._show)
        self._document.changed.connect(self._show)
        self._show()

    def _toggle(self, show: Show) -> None:
        if self._playback.show is show:
            self._playback.stop()
        else:
            self._playback.start(show)

    def _show(self) -> None:
        experiment = self._document.experiment
        for title, action in self.pages.items():
            action.setChecked(title == self._drawer.open_title)
            applies = PAGES[title].applies(experiment) and not experiment.challenge
            action.setEnabled(action.isChecked() or applies)
        for show, action in self.shows.items():
            action.setChecked(show is self._playback.show)
        has_draws = (
            Ability.UNCERTAINTY in experiment.method.abilities and not experiment.kept_reward
        )
        self.shows[Show.DRAWS].setEnabled(has_draws or self._playback.show is Show.DRAWS)
