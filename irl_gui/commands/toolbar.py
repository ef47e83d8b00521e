"""The tools and inks."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QActionGroup
from PySide6.QtWidgets import QCheckBox, QMenu, QToolBar, QToolButton, QWidget

from irl_engine.editing.painting import Material
from irl_engine.support.settings import Spec
from irl_engine.worlds.actions import GRID_ACTIONS
from irl_gui.commands.registry import Commands
from irl_gui.model.editor import MAX_BRUSH, Tool
from irl_gui.model.session import Session
from irl_gui.panels.terrain import TerrainChoice
from irl_gui.theme import icon
from irl_gui.widgets.basics import holding, row, text_label
from irl_gui.widgets.inputs import Choice, NumberBox
from irl_gui.widgets.value_popup import REWARD_SPEC

_TOOLS = {
    Tool.BRUSH: ("B", "Paint freehand"),
    Tool.LINE: ("L", "Drag a straight line"),
    Tool.RECTANGLE: ("P", "Drag a rectangle, filled or as an outline"),
    Tool.FILL: ("F", "Fill the adjoining cells that look alike"),
    Tool.ERASER: ("E", "Make cells plain floor; with the Arrow or Terrain ink, erase only that"),
    Tool.PICKER: ("I", "Pick up a cell's ink"),
    Tool.SELECT: ("R", "Drag to select, and drag the selection to move it"),
}
_INKS = {
    Material.REWARD: ("V", "Paint the value as a reward"),
    Material.TERRAIN: ("D", "Paint grass, mud and other ground, with one reward for each kind"),
    Material.WALL: ("W", "Paint walls"),
    Material.TERMINAL: ("T", "Paint goals and pits that pay the value and end the episode"),
    Material.START: ("S", "Paint the cells where episodes begin"),
    Material.ARROW: ("A", "Paint the expert's policy yourself"),
}
_ALONG = -1


class ToolBar(QToolBar):
    def __init__(self, session: Session, commands: Commands, menu: QMenu) -> None:
        super().__init__("Tools", movable=False)
        self._session, self._editor = session, session.editor
        self.setIconSize(QSize(20, 20))
        self.toggleViewAction().setVisible(False)
        self.choices: dict[Tool | Material, QAction] = {}
        self.size_box = NumberBox(Spec(1, "Size", "The brush's width in cells", 1, MAX_BRUSH), 2)
        self.value = NumberBox(REWARD_SPEC, 6)
        directions = {n: action.name.capitalize() for n, action in enumerate(GRID_ACTIONS)}
        self.direction = Choice({_ALONG: "Along the stroke"} | directions)
        self.direction.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToContents)
        self._add_choices(_TOOLS, commands, menu)
        self._size_slot = self._add_option("Brush", self.size_box)
        self.outline = QCheckBox("Outline")
        self.outline.setToolTip("Draw only the edge, as for a room (O)")
        self._outline_slot = self._add_option("", self.outline)
        self.addSeparator()
        self._add_choices(_INKS, commands, menu)
        self._value_slot = self._add_option("Value", self.value)
        self._direction_slot = self._add_option("Points", self.direction)
        self.terrain = TerrainChoice(session)
        self._terrain_slot = self._add_option("", self.terrain)
        commands.add(menu, "Outline or Filled Rectangle", self._toggle_outline, "O")
        self.outline.clicked.connect(self._toggle_outline)
        commands.add(menu, "Flip the Value's Sign", self._negate, "N")
        commands.add(menu, "Larger Brush", partial(self._grow, 1), "]")
        commands.add(menu, "Smaller Brush", partial(self._grow, -1), "[")
        self.size_box.edited.connect(self._set_size)
        self.value.edited.connect(self._set_value)
        self.direction.opening.connect(self._mark_missing_actions)
        self.direction.chosen.connect(self._set_direction)
        for box in (self.size_box, self.value):
            box.refused.connect(session.document.remarked)
        self._editor.options_changed.connect(self._show)
        session.document.replaced.connect(self._show)
        session.appearance.changed.connect(self._restyle)
        self._restyle()
        self._show()

    def _add_choices(
        self,
        table: dict[Tool, tuple[str, str]] | dict[Material, tuple[str, str]],
        commands: Commands,
        menu: QMenu,
    ) -> None:
        group = QActionGroup(self)
        for choice, (key, help) in table.items():
            name = choice.value.capitalize()
            action = commands.add(
                menu, name, partial(self._choose, choice), key, help, checkable=True
            )
            action.setToolTip(f"{name} ({key}): {help[0].lower()}{help[1:]}")
            self.choices[choice] = group.addAction(action)
            self.addAction(action)
            if isinstance(choice, Material) and isinstance(
                button := self.widgetForAction(action), QToolButton
            ):
                button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        menu.addSeparator()

    def _add_option(self, text: str, control: QWidget) -> QAction:
        layout = row(text_label(text, "muted"), control, None)
        layout.setContentsMargins(10, 0, 0, 0)
        holder = holding(layout)
        holder.setSizePolicy(holder.sizePolicy().Policy.Fixed, holder.sizePolicy().Policy.Preferred)
        return self.addWidget(holder)

    def _choose(self, choice: Tool | Material) -> None:
        if isinstance(choice, Tool):
            self._editor.choose(tool=choice)
        else:
            self._editor.choose_material(choice)

    def _toggle_outline(self) -> None:
        self._editor.outline = self._editor.tool is not Tool.RECTANGLE or not self._editor.outline
        self._editor.choose(tool=Tool.RECTANGLE)

    def _grow(self, by: int) -> None:
        self._set_size(self._editor.brush_size + by)

    def _set_size(self, size: int) -> None:
        self._editor.choose(brush_size=size)

    def _negate(self) -> None:
        self._set_value(0 - self._editor.ink.value)

    def _set_value(self, value: float) -> None:
        self._editor.choose(ink=replace(self._editor.ink, value=value))

    def _mark_missing_actions(self) -> None:
        present = self._session.document.experiment.world.allowed_actions
        for number, action in enumerate(GRID_ACTIONS):
            reason = None if action in present else "Allow this action under World first"
            self.direction.set_obstacle(number, reason)

    def _set_direction(self, action: int) -> None:
        ink = self._editor.ink if action == _ALONG else replace(self._editor.ink, action=action)
        self._editor.arrows_follow = action == _ALONG
        self._editor.choose(ink=ink)

    def _show(self) -> None:
        editor, ink = self._editor, self._editor.ink
        self.setEnabled(editor.enabled)
        self.choices[editor.tool].setChecked(True)
        self.choices[ink.material].setChecked(True)
        self._size_slot.setEnabled(editor.sized)
        self._size_slot.setVisible(editor.tool is not Tool.RECTANGLE)
        self._outline_slot.setVisible(editor.tool is Tool.RECTANGLE)
        self._terrain_slot.setVisible(ink.material is Material.TERRAIN)
        self.outline.setChecked(editor.outline)
        self._value_slot.setVisible(ink.material in (Material.REWARD, Material.TERMINAL))
        self._direction_slot.setVisible(ink.material is Material.ARROW)
        self.size_box.show_value(editor.brush_size)
        self.value.show_value(ink.value)
        self.direction.show_value(
            _ALONG if editor.arrows_follow and editor.tool is Tool.BRUSH else ink.action
        )

    def _restyle(self) -> None:
        appearance = self._session.appearance
        for choice, action in self.choices.items():
            action.setIcon(icon(choice.value, appearance.theme))
