"""The palette of terrains, and the choice of which one to paint."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QGridLayout, QWidget

from irl_engine.editing.painting import Material
from irl_engine.editing.palette import change_terrain
from irl_engine.worlds.terrain import REWARD_SPEC, STOCK_TERRAINS, Terrain, named
from irl_gui.maps.terrain import terrain_swatch
from irl_gui.model.session import Session
from irl_gui.panels.terrain_dialog import edit_terrain
from irl_gui.widgets.basics import column, text_label, tool_button
from irl_gui.widgets.inputs import Choice, NumberBox

_SWATCH = 18


class TerrainChoice(Choice):
    """The world's terrains, the stock ones that it lacks, and a way to make another."""

    def __init__(self, session: Session) -> None:
        super().__init__({})
        self.setAccessibleName("Terrain")
        self.setMinimumContentsLength(12)
        self._session = session
        self._offered: tuple[Terrain, ...] = ()
        self.chosen.connect(self._choose)
        session.document.changed.connect(self._show)
        session.editor.options_changed.connect(self._show)
        session.appearance.changed.connect(self._fill)
        self._show()

    def _show(self) -> None:
        palette = self._session.document.experiment.world.terrains
        offered = (*palette, *(each for each in STOCK_TERRAINS if not named(palette, each.name)))
        if offered != self._offered:
            self._offered = offered
            self._fill()
        current = named(offered, self._session.editor.ink.terrain.name)
        self.setCurrentIndex(offered.index(current) if current else -1)

    def _fill(self) -> None:
        current, theme = self.currentIndex(), self._session.appearance.theme
        self.clear()
        for number, terrain in enumerate(self._offered):
            self.addItem(QIcon(terrain_swatch(terrain, theme, _SWATCH)), terrain.name, number)
        self.addItem("New terrain…", len(self._offered))
        self.setCurrentIndex(current)

    def _choose(self, number: int) -> None:
        if number < len(self._offered):
            self._session.editor.choose_terrain(self._offered[number])
        else:
            edit_terrain(self.window(), self._session, None)
        self._show()


class PaletteRow:
    def __init__(self) -> None:
        self.swatch = tool_button("Paint with this terrain", checkable=True)
        self.name = text_label(elide=True)
        self.reward = NumberBox(REWARD_SPEC, 6)
        self.edit = tool_button("Change its name or look, or delete it")
        self.edit.setText("…")
        self.widgets = (self.swatch, self.name, self.reward, self.edit)


class Palette(QWidget):
    """Shown only while the world has terrains."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.rows: list[PaletteRow] = []
        self._shown: object = None
        self._grid = QGridLayout()
        self._grid.setSpacing(2)
        self._grid.setColumnStretch(1, 1)
        self.setLayout(column(text_label("Terrain", "heading"), self._grid, spacing=4))
        session.document.changed.connect(self._show)
        session.editor.options_changed.connect(self._show)
        session.appearance.changed.connect(self._show)
        self.hide()
        self._show()

    @property
    def _terrains(self) -> tuple[Terrain, ...]:
        return self._session.document.experiment.world.terrains

    def _show(self) -> None:
        terrains, ink, theme = (
            self._terrains,
            self._session.editor.ink,
            self._session.appearance.theme,
        )
        if (terrains, ink, theme) == self._shown:
            return
        self._shown = (terrains, ink, theme)
        while len(self.rows) < len(terrains):
            self._add_row()
        painting = named(terrains, ink.terrain.name) if ink.material is Material.TERRAIN else None
        for number, line in enumerate(self.rows):
            for widget in line.widgets:
                widget.setVisible(number < len(terrains))
        for line, terrain in zip(self.rows, terrains, strict=False):
            line.swatch.setIcon(QIcon(terrain_swatch(terrain, theme, _SWATCH)))
            line.swatch.setChecked(terrain is painting)
            line.name.setText(terrain.name)
            line.reward.setAccessibleName(f"Reward of {terrain.name}")
            line.reward.show_value(terrain.reward)
        self.setHidden(not terrains)

    def _add_row(self) -> None:
        line, number = PaletteRow(), len(self.rows)
        for place, widget in enumerate(line.widgets):
            self._grid.addWidget(widget, number, place, Qt.AlignmentFlag.AlignVCenter)
        line.swatch.clicked.connect(partial(self._paint_with, number))
        line.reward.edited.connect(partial(self._set_reward, number))
        line.reward.refused.connect(self._session.document.remarked)
        line.edit.clicked.connect(partial(self._edit, number))
        self.rows.append(line)

    def _paint_with(self, number: int, *_: object) -> None:
        self._shown = None
        self._session.editor.choose_terrain(self._terrains[number])

    def _set_reward(self, number: int, reward: float) -> None:
        change = partial(change_terrain, terrain=self._terrains[number], reward=reward)
        self._session.document.edit("Change a terrain's reward", change)

    def _edit(self, number: int, *_: object) -> None:
        edit_terrain(self.window(), self._session, self._terrains[number])
