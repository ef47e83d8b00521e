"""Figures and numbers out of the window."""

from collections.abc import Callable

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QApplication, QMenu

from irl_engine.experiments.outcome import Outcome
from irl_engine.formats.numbers import export_numbers
from irl_gui.commands.files import Files
from irl_gui.commands.registry import Commands
from irl_gui.maps.board import Board
from irl_gui.model.session import Session
from irl_gui.widgets import dialogs

_SUCCESS_MS = 4000
_FIGURES = {"PDF": ".pdf", "SVG": ".svg", "PNG at 300 dpi": ".png"}
_NUMBERS = {"Table of cells": ".csv", "NumPy arrays, with transitions": ".npz"}


class Exports(QObject):
    def __init__(
        self, session: Session, commands: Commands, menu: QMenu, files: Files, board: Board
    ) -> None:
        super().__init__(commands.window)
        self._session, self._window = session, commands.window
        self._files, self._board = files, board
        shown = "The maps that are shown. Enlarge one to export it alone."
        commands.add(menu, "Export &Figure…", self.export_figure, "Ctrl+E", shown)
        commands.add(menu, "&Copy Figure", self.copy_figure, "Ctrl+Shift+C", shown)
        commands.add(menu, "Export Nu&mbers…", self.export_numbers, "Ctrl+Shift+E")
        menu.addSeparator()

    def export_figure(self) -> None:
        if self._outcome() and (
            path := self._files.ask_path("Export a Figure", _FIGURES, save=True)
        ):
            self._attempt(lambda: self._board.figure().save(path), f"Exported {path.name}")

    def copy_figure(self) -> None:
        def copy() -> None:
            QApplication.clipboard().setImage(self._board.figure().image())

        if self._outcome():
            self._attempt(copy, "The figure is on the clipboard")

    def export_numbers(self) -> None:
        if not (outcome := self._outcome()):
            return
        if path := self._files.ask_path("Export the Numbers", _NUMBERS, True, ending="-numbers"):
            self._attempt(lambda: export_numbers(outcome, path), f"Exported {path.name}")

    def _attempt(self, work: Callable[[], None], success: str) -> None:
        if self._files.attempt("Cannot Export", work):
            self._window.statusBar().showMessage(success, _SUCCESS_MS)

    def _outcome(self) -> Outcome | None:
        results = self._session.results
        if results.final is None:
            cause = results.status.failure or "The solver is still at work."
            dialogs.tell(self._window, "Cannot Export", f"The maps are out of date. {cause}")
        return results.final
