"""Figures and numbers out of the window."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QApplication, QMenu

from irl_engine.experiments.outcome import Outcome
from irl_engine.formats.numbers import export_numbers
from irl_gui.commands.files import Files
from irl_gui.commands.registry import Commands
from irl_gui.figures.caption_line import caption_line
from irl_gui.maps.board import Board
from irl_gui.maps.figure import Figure
from irl_gui.model.figure_style import SUBJECT_TITLES, FigureStyle
from irl_gui.model.playback import Show
from irl_gui.model.session import Session
from irl_gui.pages.drawer import Drawer
from irl_gui.widgets import dialogs

_SUCCESS_MS = 4000
_SHOWS = {Show.SWEEPS: "value-iteration", Show.WALK: "walk"}
_NUMBERS = {"Table of cells": ".csv", "NumPy arrays, with transitions": ".npz"}


class Exports(QObject):
    def __init__(
        self,
        session: Session,
        commands: Commands,
        menu: QMenu,
        files: Files,
        board: Board,
        drawer: Drawer,
    ) -> None:
        super().__init__(commands.window)
        self._session, self._window = session, commands.window
        self._files, self._board, self._drawer = files, board, drawer
        self._style = FigureStyle()
        anything = "Whatever is on show, as a figure, a table or an animation"
        commands.add(menu, "&Export…", self.export, "Ctrl+E", anything)
        shown = "The maps that are shown, as they were last exported"
        commands.add(menu, "&Copy Maps", self.copy_maps, "Ctrl+Shift+C", shown)
        commands.add(menu, "Export Nu&mbers…", self.export_numbers, "Ctrl+Shift+E")
        menu.addSeparator()

    def export(self) -> None:
        # Only now, so that starting the program does not wait for every kind of figure.
        from irl_gui.figures.dialog import ExportDialog

        if not (outcome := self._outcome()):
            return
        playback, pages = self._session.playback, self._drawer.pages
        names = {title: name for name, title in SUBJECT_TITLES.items()}
        at_hand = {names[k]: page.findings for k, page in pages.items() if k in names}
        at_hand["maps"] = self._board.pictures()
        subject = names.get(self._drawer.open_title or "", "maps")
        if playback.show:
            at_hand[subject := _SHOWS[playback.show]] = playback.recording
        findings = {name: each for name, each in at_hand.items() if each}
        dialog = ExportDialog(self._window, self._session, outcome, findings, subject, self._style)
        # Not run_dialog, which would delete it while the file is being chosen.
        if dialog.exec() and (kinds := dialog.kinds):
            ending = f"-{dialog.subject.name}"
            if path := self._files.ask_path("Export", kinds, save=True, ending=ending):
                self._attempt(partial(dialog.write, path), f"Exported {path.name}")
        self._style = dialog.style_chosen
        dialog.deleteLater()

    def copy_maps(self) -> None:
        def copy(outcome: Outcome) -> None:
            caption = caption_line(outcome) if self._style.caption else ""
            figure = Figure(self._board.pictures(), self._style, caption)
            QApplication.clipboard().setImage(figure.image())

        if outcome := self._outcome():
            self._attempt(partial(copy, outcome), "The maps are on the clipboard")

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
