"""The main window, which puts a session's views and commands together."""

from itertools import zip_longest
from pathlib import Path

from PySide6.QtCore import QByteArray, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeyEvent
from PySide6.QtWidgets import QApplication, QMainWindow

from irl_engine.formats.demonstration_table import holds_demonstrations
from irl_engine.formats.floor_plan import IMAGE_EXTENSIONS
from irl_engine.formats.track_table import holds_tracks
from irl_gui.commands.editing import Editing
from irl_gui.commands.episodes import Episodes
from irl_gui.commands.examples import Examples
from irl_gui.commands.exports import Exports
from irl_gui.commands.files import Files
from irl_gui.commands.help import Help
from irl_gui.commands.registry import Commands
from irl_gui.commands.sites import Sites
from irl_gui.commands.teaching import Teaching
from irl_gui.commands.toolbar import ToolBar
from irl_gui.commands.viewing import Exploring, Viewing
from irl_gui.commands.world import WorldCommands
from irl_gui.model.session import Session
from irl_gui.panels.status import StatusBar
from irl_gui.theme import palette, style_sheet
from irl_gui.workspace import Workspace

_ROOMY = QSize(1500, 940)
_WINDOW_FRAME = QSize(8, 40)


class MainWindow(QMainWindow):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setAcceptDrops(True)
        self.session = session
        self._state_before_presenting: Qt.WindowState | None = None
        self.workspace, self.status = Workspace(session), StatusBar(session)
        self.setCentralWidget(self.workspace)
        self.setStatusBar(self.status)
        self.commands = Commands(self)
        self._add_commands()
        self._restyle()
        self.resize(_ROOMY.boundedTo(self.screen().availableSize() - _WINDOW_FRAME))
        if isinstance(geometry := session.preferences.value("geometry"), QByteArray):
            self.restoreGeometry(geometry)
        self.workspace.restore(session.preferences)
        session.appearance.changed.connect(self._restyle)
        session.document.changed.connect(self._show_title)
        session.document.saved.connect(self._show_title)
        session.lesson.changed.connect(self._show_title)
        self._show_title()
        session.results.solve()
        self.workspace.board.focus()

    def _add_commands(self) -> None:
        session, commands, space = self.session, self.commands, self.workspace
        menu = commands.menu("&File")
        self.files = Files(session, commands, menu)
        Exports(session, commands, menu, self.files, space.board, space.drawer)
        commands.add(menu, "&Quit", self.close, "Ctrl+Q")
        Editing(session, commands, commands.menu("&Edit"), space.setup.demonstrations)
        self.toolbar = ToolBar(session, commands, commands.menu("&Tools"))
        self.addToolBar(self.toolbar)
        WorldCommands(session, commands, commands.menu("&World"))
        menu = commands.menu("&Demonstrations")
        self._episodes = Episodes(session, commands, menu, self.files)
        self.sites = Sites(session, commands, menu, self.files, space.board)
        space.setup.demonstrations.offer(self._episodes.buttons)
        Viewing(session, commands, commands.menu("&View"), space.board)
        menu = commands.menu("Ex&plore")
        exploring = Exploring(session, commands, menu, space.drawer)
        space.offer(exploring.pages.values(), exploring.shows.values())
        menu.addSeparator()
        commands.add(menu, "Pin or Unpin the Result", space.scores.toggle_pin, "Ctrl+P")
        commands.add(menu, "Keep or Release the Reward", space.scores.toggle_kept, "Ctrl+K")
        menu = commands.menu("&Lesson")
        teaching = Teaching(session, commands, menu, self.files, space.board, space.drawer)
        space.offer_teaching(teaching.tour, teaching.previous, teaching.next, teaching.reveal)
        Examples(session, commands, commands.menu("E&xamples"), self.files)
        self.help = Help(commands, commands.menu("&Help"))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() != Qt.Key.Key_Escape:
            super().keyPressEvent(event)
        elif self.session.recorder.agent:
            self.session.recorder.stop()
        elif self.status.cancel.isVisible():
            self.session.results.cancel()
        elif self.session.appearance.presenting:
            self.session.appearance.present(False)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        event.acceptProposedAction()
        # A dialog opened during the drop would freeze the program that it came from.
        QTimer.singleShot(0, self, lambda: self._take_files(paths))

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.files.may_quit():
            event.ignore()
            return
        if not self.session.appearance.presenting:
            self.session.preferences.setValue("geometry", self.saveGeometry())
        self.session.lesson.leave()
        self.workspace.store(self.session.preferences)
        self.session.close()

    def _take_files(self, paths: list[Path]) -> None:
        """The first world among them is opened, and then a floor plan, tracks and episodes."""
        episodes = [path for path in paths if holds_demonstrations(path)]
        plans = [path for path in paths if path.suffix.lower() in IMAGE_EXTENSIONS]
        tracks = [path for path in paths if path not in episodes + plans and holds_tracks(path)]
        worlds = [path for path in paths if path not in episodes + plans + tracks]
        if not worlds or self.files.open(worlds[0]):
            for plan, table in zip_longest(plans[:1], tracks):
                self.sites.bring_in(plan, table)
            for path in episodes:
                self._episodes.import_from(path)

    def _show_title(self) -> None:
        document, lesson = self.session.document, self.session.lesson
        title, modified = document.title, document.modified
        if lesson.current:
            title = lesson.path.name if lesson.path else lesson.title or "Untitled lesson"
            modified = lesson.unsaved
        self.setWindowTitle(title[:80].replace("[*]", "[*][*]") + "[*] – IRL Workbench")
        if self.isWindowModified() != modified:
            self.setWindowModified(modified)

    def _restyle(self) -> None:
        appearance = self.session.appearance
        QApplication.setPalette(palette(appearance.theme))
        points = QApplication.font().pointSizeF() * appearance.scale
        self.setStyleSheet(style_sheet(appearance.theme, points))
        for bar in (self.menuBar(), self.toolbar, self.status):
            bar.setVisible(not appearance.presenting)
        self.workspace.restyle()
        if appearance.presenting and self._state_before_presenting is None:
            self._state_before_presenting = self.windowState()
            self.showFullScreen()
        elif not appearance.presenting and self._state_before_presenting is not None:
            self.setWindowState(self._state_before_presenting)
            self._state_before_presenting = None
