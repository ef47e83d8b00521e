"""The dialog for a terrain's name, reward and look."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtGui import QColor, QIcon, QPixmap
from PySide6.QtWidgets import QColorDialog, QDialog, QDialogButtonBox, QLineEdit, QWidget

from irl_engine.editing.palette import add_terrain, change_terrain, remove_terrain
from irl_engine.experiments.experiment import Experiment
from irl_engine.support.errors import InputError
from irl_engine.worlds.terrain import MAX_NAME, PATTERNS, REWARD_SPEC, Terrain, named, rarest_look
from irl_gui.maps.terrain import terrain_swatch
from irl_gui.model.session import Session
from irl_gui.text import sentence
from irl_gui.widgets.basics import column, push_button, text_label
from irl_gui.widgets.dialogs import run_dialog
from irl_gui.widgets.form import add_line, form_grid
from irl_gui.widgets.inputs import Choice, NumberBox


def edit_terrain(parent: QWidget, session: Session, terrain: Terrain | None) -> None:
    """Change or delete ``terrain``, or with None make a new one."""
    run_dialog(TerrainDialog(parent, session, terrain))


class TerrainDialog(QDialog):
    def __init__(self, parent: QWidget, session: Session, terrain: Terrain | None) -> None:
        super().__init__(parent)
        self.setWindowTitle("Terrain" if terrain else "New Terrain")
        self.setMinimumWidth(self.fontMetrics().height() * 20)
        self._session, self._old = session, terrain
        look = rarest_look(session.document.experiment.world.terrains)
        self._sample = terrain or Terrain("x", "new", REWARD_SPEC.default, *look)
        self.name = QLineEdit(terrain.name if terrain else "", maxLength=MAX_NAME)
        self.reward = NumberBox(REWARD_SPEC)
        self.reward.show_value(self._sample.reward)
        self.colour = push_button("Choose…")
        self.colour.setAutoDefault(False)
        self.colour.clicked.connect(self._choose_colour)
        self.pattern = Choice({each: each.capitalize() for each in PATTERNS})
        self.pattern.show_value(self._sample.pattern)
        self.problem = text_label(style="warning", wrap=True)
        self.reward.refused.connect(self.problem.setText)
        grid = form_grid(form := QWidget())
        controls = (self.name, self.reward, self.colour, self.pattern)
        for label, control in zip(("Name", "Reward", "Colour", "Pattern"), controls, strict=True):
            add_line(grid, text_label(label, "muted"), control)
        standard = QDialogButtonBox.StandardButton
        buttons = QDialogButtonBox(standard.Ok | standard.Cancel, self)
        buttons.accepted.connect(self._apply)
        buttons.rejected.connect(self.reject)
        if terrain:
            delete = buttons.addButton("Delete", QDialogButtonBox.ButtonRole.ResetRole)
            delete.clicked.connect(self._delete)
        self.setLayout(column(form, self.problem, None, buttons, margin=14, spacing=10))
        self._show_look()

    def _choose_colour(self) -> None:
        if (colour := QColorDialog.getColor(QColor(self._sample.colour), self)).isValid():
            self._sample = replace(self._sample, colour=colour.name())
            self._show_look()

    def _show_look(self) -> None:
        patch = QPixmap(16, 16)
        patch.fill(QColor(self._sample.colour))
        self.colour.setIcon(QIcon(patch))
        for number, pattern in enumerate(PATTERNS):
            sample, theme = replace(self._sample, pattern=pattern), self._session.appearance.theme
            self.pattern.setItemIcon(number, QIcon(terrain_swatch(sample, theme, 18)))

    def _apply(self) -> None:
        self.reward.commit()
        document, name = self._session.document, self.name.text().strip()
        details: dict[str, Any] = {
            "name": name,
            "reward": self.reward.value,
            "colour": self._sample.colour,
            "pattern": self.pattern.currentData(),
        }
        try:
            changed = self._changed(document.experiment, details)
        except InputError as error:
            self.problem.setText(sentence(str(error)))
            return
        document.edit("Change a terrain" if self._old else "Add a terrain", lambda _: changed)
        if terrain := named(changed.world.terrains, name):
            self._session.editor.choose_terrain(terrain)
        self.accept()

    def _changed(self, experiment: Experiment, details: dict[str, Any]) -> Experiment:
        if self._old:
            return change_terrain(experiment, self._old, **details)
        return add_terrain(experiment, **details)

    def _delete(self) -> None:
        assert self._old is not None
        self._session.document.edit("Delete a terrain", partial(remove_terrain, terrain=self._old))
        self.accept()
