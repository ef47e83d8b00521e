"""The Edit menu: undo, the clipboard and the selection."""

from PySide6.QtCore import QObject
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QApplication, QMenu

from irl_engine.editing import arranging, painting
from irl_engine.editing.canvas import Canvas
from irl_engine.editing.shapes import Region
from irl_engine.experiments.experiment import Experiment
from irl_engine.formats.grid_table import format_cells, parse_cells
from irl_gui.commands.registry import Commands
from irl_gui.model.editor import Tool
from irl_gui.model.session import Session
from irl_gui.panels.demonstrations import DemonstrationList


class Editing(QObject):
    def __init__(
        self, session: Session, commands: Commands, menu: QMenu, episodes: DemonstrationList
    ) -> None:
        super().__init__(commands.window)
        self._document, self._editor, self._episodes = session.document, session.editor, episodes
        self._copied: tuple[str, Canvas] | None = None
        """Our last copy. It has the arrows and terrain, which a spreadsheet has no place for."""
        redo_keys = (QKeySequence.StandardKey.Redo, "Ctrl+Shift+Z", "Ctrl+Y")
        self._undo = commands.add(menu, "&Undo", self._document.undo, "Ctrl+Z")
        self._redo = commands.add(menu, "&Redo", self._document.redo, redo_keys)
        menu.addSeparator()
        self._on_grids = [
            commands.add(menu, "Cu&t", self.cut, "Ctrl+X"),
            commands.add(menu, "&Copy", self.copy, "Ctrl+C", "Copy cells, also for a spreadsheet"),
            commands.add(menu, "&Paste", self.paste, "Ctrl+V", "Paste cells at the current cell"),
            commands.add(menu, "&Delete", self.delete, ("Del", "Backspace")),
            commands.add(menu, "Select &All", self.select_all, "Ctrl+A"),
        ]
        self._document.changed.connect(self._show)
        self._show()

    def copy(self) -> None:
        region = self._editor.target or Region(0, 0, *self._document.experiment.world.shape)
        piece = Canvas.of(self._document.experiment).cut_out(region)
        self._copied = (format_cells(piece), piece)
        QApplication.clipboard().setText(self._copied[0])

    def cut(self) -> None:
        if region := self._editor.target:
            self.copy()
            self._document.edit("Cut", lambda now: Canvas.of(now).cleared(region).onto(now))

    def paste(self) -> None:
        text, (top, left) = QApplication.clipboard().text(), (self._editor.target or (0, 0))[:2]
        pasted: list[Region] = []

        def change(experiment: Experiment) -> Experiment:
            ours = self._copied and self._copied[0] == text
            piece = self._copied[1] if self._copied and ours else parse_cells(text, pasted=True)[0]
            pasted.append(piece.region_at(top, left))
            return arranging.paste(experiment, piece, top, left)

        if self._document.edit("Paste", change):
            self._select(pasted[0])

    def delete(self) -> None:
        if self._episodes.list.hasFocus():
            self._episodes.delete_selected()
        elif region := self._editor.target:
            cells = region.mask(self._document.experiment.world.shape)
            material = self._editor.ink.material
            self._document.edit("Delete", lambda now: painting.erase(now, cells, material))

    def select_all(self) -> None:
        if self._episodes.list.hasFocus():
            self._episodes.list.selectAll()
        else:
            self._select(Region(0, 0, *self._document.experiment.world.shape))

    def _select(self, region: Region) -> None:
        self._editor.choose(tool=Tool.SELECT)
        self._editor.move_cursor((region.top, region.left))
        self._editor.select(region)

    def _show(self) -> None:
        for action, verb, label in (
            (self._undo, "&Undo", self._document.undo_label),
            (self._redo, "&Redo", self._document.redo_label),
        ):
            action.setEnabled(label is not None)
            action.setText(f"{verb} {label or ''}".strip())
        for action in self._on_grids:
            action.setEnabled(self._editor.enabled)
