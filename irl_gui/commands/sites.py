"""Bringing in floor plans and tracks, and showing where a walker will go."""

from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QMenu

from irl_engine.formats.floor_plan import IMAGE_EXTENSIONS
from irl_gui.commands.files import Files
from irl_gui.commands.registry import Commands
from irl_gui.commands.site_dialog import SiteDialog
from irl_gui.maps.board import Board
from irl_gui.model.session import Session
from irl_gui.widgets.dialogs import run_dialog


class Sites(QObject):
    def __init__(
        self, session: Session, commands: Commands, menu: QMenu, files: Files, board: Board
    ) -> None:
        super().__init__(commands.window)
        self._session, self._window, self._files, self._board = (
            session,
            commands.window,
            files,
            board,
        )
        menu.addSeparator()
        commands.add(menu, "Import a &Floor Plan…", self.choose_plan, help="A picture, as walls")
        commands.add(
            menu, "Import &Tracks…", self.choose_tracks, "Ctrl+T", "A table of x, y points"
        )
        where = "Show where a walker from the current cell will go"
        commands.add(menu, "Forecast from a &Cell", self.show_forecast, "Ctrl+F", where)

    def choose_plan(self) -> None:
        if path := self._files.ask_path(
            "Import a Floor Plan", {"Images": " ".join(IMAGE_EXTENSIONS)}
        ):
            self.bring_in(path, None)

    def choose_tracks(self) -> None:
        if path := self._files.ask_path("Import Tracks", {"Tables": ".csv .tsv .txt"}):
            self.bring_in(None, path)

    def bring_in(self, plan: Path | None, tracks: Path | None) -> None:
        self._files.attempt("Cannot Import", lambda: self._ask(plan, tracks))

    def show_forecast(self) -> None:
        self._board.shown[-1].choose("forecast")

    def _ask(self, plan: Path | None, tracks: Path | None) -> None:
        dialog, document = (
            SiteDialog(self._window, self._session, plan, tracks),
            self._session.document,
        )
        if not (run_dialog(dialog) and (imported := dialog.imported)):
            return
        if dialog.onto.isChecked():
            document.edit("Import tracks", lambda _: imported.experiment)
        elif self._files.may_discard():
            document.open(imported.experiment, unsaved=True)
        else:
            return
        if tracks:
            self.show_forecast()
