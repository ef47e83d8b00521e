"""The Examples menu and the gallery."""

from functools import partial

import numpy as np
from PySide6.QtCore import QObject, QSize, Qt
from PySide6.QtGui import QIcon, QPixmap
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QListWidget,
    QListWidgetItem,
    QMenu,
    QWidget,
)

from irl_engine.experiments.experiment import Experiment
from irl_engine.experiments.running import run_forward
from irl_engine.formats.loading import load_experiment
from irl_engine.support.bundled import example_files
from irl_gui.commands.files import Files
from irl_gui.commands.registry import Commands
from irl_gui.maps.figure import thumbnail
from irl_gui.maps.layers import LAYERS, PAINTABLE, Scene
from irl_gui.maps.picture import Picture
from irl_gui.model.session import Session
from irl_gui.theme import Theme
from irl_gui.widgets.basics import column, text_label
from irl_gui.widgets.dialogs import run_dialog

_THUMBNAIL = QSize(150, 100)


def _portrait(example: Experiment) -> Picture:
    """Its true reward, or its values if the reward would be a blank square."""
    picture = LAYERS[PAINTABLE].picture(Scene(example))
    if picture.footsteps or np.ptp(picture.levels):
        return picture
    return LAYERS["true-value"].picture(Scene(example, run_forward(example)))


class Gallery(QDialog):
    def __init__(self, parent: QWidget, examples: list[Experiment], theme: Theme) -> None:
        super().__init__(parent)
        self.setWindowTitle("Examples")
        self._examples = examples
        self.list = QListWidget()
        self.list.setViewMode(QListWidget.ViewMode.IconMode)
        self.list.setIconSize(_THUMBNAIL)
        self.list.setWordWrap(True)
        self.list.setMovement(QListWidget.Movement.Static)
        self.list.setResizeMode(QListWidget.ResizeMode.Adjust)
        for example in examples:
            image = thumbnail(_portrait(example), _THUMBNAIL, theme, self.devicePixelRatioF())
            icon = QIcon(pixmap := QPixmap.fromImage(image))
            icon.addPixmap(pixmap, QIcon.Mode.Selected)
            item = QListWidgetItem(icon, example.world.name, self.list)
            text = self.fontMetrics().size(0, example.world.name)
            item.setSizeHint(
                QSize(190, _THUMBNAIL.height() + 20 + text.height() * (1 + (text.width() > 176)))
            )
        self.note = text_label(wrap=True)
        self.note.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.note.setMinimumHeight(self.fontMetrics().height() * 3)
        standard = QDialogButtonBox.StandardButton
        buttons = QDialogButtonBox(standard.Open | standard.Cancel)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.setLayout(column(self.list, self.note, buttons, margin=14, spacing=10))
        self.list.currentRowChanged.connect(self._show_note)
        self.list.itemDoubleClicked.connect(self.accept)
        self.list.setCurrentRow(0)
        self.resize(1020, 580)

    @property
    def chosen(self) -> Experiment:
        return self._examples[self.list.currentRow()]

    def _show_note(self) -> None:
        self.note.setText(self.chosen.world.notes)


class Examples(QObject):
    def __init__(self, session: Session, commands: Commands, menu: QMenu, files: Files) -> None:
        super().__init__(commands.window)
        self._session, self._window, self._files = session, commands.window, files
        self._examples = {name: load_experiment(path) for name, path in example_files().items()}
        commands.add(menu, "&Gallery…", self.show_gallery, "Ctrl+L")
        menu.addSeparator()
        for name, example in self._examples.items():
            hint = f"On the command line and in Python, this example is {name}"
            commands.add(menu, example.world.name, partial(files.start, example), help=hint)

    def show_gallery(self) -> None:
        gallery = Gallery(
            self._window, list(self._examples.values()), self._session.appearance.theme
        )
        if run_dialog(gallery):
            self._files.start(gallery.chosen)
