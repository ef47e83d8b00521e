"""The tool, the ink, the current cell and the selection, and the strokes made with them."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import Enum

from PySide6.QtCore import QObject, Signal

from irl_engine.editing import arranging, painting, shapes
from irl_engine.editing.painting import Ink, Material
from irl_engine.editing.shapes import Region
from irl_engine.experiments.experiment import Experiment
from irl_engine.experts.kinds import Painted
from irl_engine.support.arrays import Bools
from irl_engine.worlds.base import Cell
from irl_engine.worlds.grid import GridWorld
from irl_engine.worlds.terrain import Terrain
from irl_gui.model.document import Document

MAX_BRUSH = 32


class Tool(Enum):
    BRUSH = "brush"
    LINE = "line"
    RECTANGLE = "rectangle"
    FILL = "fill"
    ERASER = "eraser"
    PICKER = "picker"
    SELECT = "select"


@dataclass(eq=False)
class _Stroke:
    base: Experiment
    first: Cell
    last: Cell
    carried: Region | None
    """The selection, if this stroke moves it."""


class Editor(QObject):
    options_changed = Signal()
    """The tool, ink or brush size."""
    marks_changed = Signal()
    """The hovered cell or the selection."""
    cursor_changed = Signal()
    stroke_ended = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.tool = Tool.BRUSH
        self.ink = Ink()
        self.brush_size = 1
        self.arrows_follow = True
        """Brushed arrows point along the stroke, rather than in the ink's direction."""
        self.outline = False
        """Rectangles are hollow, as for a room."""
        self.hover: Cell | None = None
        self.cursor: Cell | None = None
        self.selection: Region | None = None
        self._document = document
        self._stroke: _Stroke | None = None
        self._editing = False
        document.replaced.connect(self._start_afresh)
        document.changed.connect(self._keep_inside)

    @property
    def enabled(self) -> bool:
        return isinstance(self._document.experiment.world, GridWorld)

    @property
    def stroking(self) -> bool:
        return self._stroke is not None

    @property
    def sized(self) -> bool:
        return self.tool in (Tool.BRUSH, Tool.LINE, Tool.ERASER)

    @property
    def inspected(self) -> Cell | None:
        return self.hover or self.cursor

    @property
    def target(self) -> Region | None:
        """What commands act on: the selection, or else the current cell."""
        return self.selection or (self.cursor and Region(*self.cursor, 1, 1))

    def choose(
        self, tool: Tool | None = None, ink: Ink | None = None, brush_size: int | None = None
    ) -> None:
        self.release()
        self.tool, self.ink = tool or self.tool, ink or self.ink
        if brush_size is not None:
            self.brush_size = min(max(brush_size, 1), MAX_BRUSH)
        if self.tool is not Tool.SELECT:
            self.select(None)
        self.options_changed.emit()

    def choose_material(self, material: Material) -> None:
        inkless = self.tool in (Tool.ERASER, Tool.PICKER, Tool.SELECT)
        tool = Tool.BRUSH if inkless else self.tool
        self.choose(tool=tool, ink=replace(self.ink, material=material))

    def choose_terrain(self, terrain: Terrain) -> None:
        self.ink = replace(self.ink, terrain=terrain)
        self.choose_material(Material.TERRAIN)

    def point_at(self, cell: Cell | None) -> None:
        if cell != self.hover:
            self.hover = cell
            self.marks_changed.emit()

    def move_cursor(self, cell: Cell | None) -> None:
        if (cell := cell and self.nearest(cell)) != self.cursor:
            self.cursor = cell
            self.cursor_changed.emit()

    def select(self, region: Region | None) -> None:
        self.selection = region
        self.marks_changed.emit()

    def nearest(self, cell: Cell) -> Cell:
        rows, columns = self._document.experiment.world.shape
        return min(max(cell[0], 0), rows - 1), min(max(cell[1], 0), columns - 1)

    def pick(self, cell: Cell) -> None:
        self.choose(ink=painting.pick(self._document.experiment, cell, self.ink))

    def press(self, cell: Cell, may_carry: bool = True) -> None:
        self.move_cursor(cell)
        if not self.enabled:
            return
        if self.tool is Tool.PICKER:
            self.pick(cell)
            self.choose(tool=Tool.BRUSH)
            return
        carried = (
            self.selection if may_carry and self.selection and self.selection.holds(cell) else None
        )
        self._stroke = _Stroke(self._document.experiment, cell, cell, carried)
        self._extend(self._stroke, cell)

    def drag(self, cell: Cell) -> None:
        if self._stroke is None or cell == self._stroke.last:
            return
        self._extend(self._stroke, cell)
        self.move_cursor(cell)

    def release(self) -> None:
        if self._stroke:
            self._stroke = None
            self.stroke_ended.emit()

    def abort(self) -> None:
        """Take back the stroke in progress, or else drop the selection."""
        if stroke := self._stroke:
            self._edit("", lambda _: stroke.base)
            self.release()
        self.select(stroke.carried if stroke else None)

    def type_value(self, value: float) -> None:
        if region := self.target:
            cells = region.mask(self._document.experiment.world.shape)
            self._edit("Type a value", lambda now: painting.paint(now, cells, Ink(value=value)))

    def _extend(self, stroke: _Stroke, cell: Cell) -> None:
        previous, stroke.last = stroke.last, cell
        shape, inside = stroke.base.world.shape, self.nearest(cell)
        match self.tool:
            case Tool.BRUSH if self.ink.material is Material.ARROW and self.arrows_follow:
                self._route(self.nearest(previous), inside)
            case Tool.BRUSH:
                self._paint(None, shapes.line(shape, previous, cell, self.brush_size))
            case Tool.LINE:
                self._paint(stroke.base, shapes.line(shape, stroke.first, inside, self.brush_size))
            case Tool.RECTANGLE:
                region = Region.between(stroke.first, inside)
                cells = shapes.outline(region, shape) if self.outline else region.mask(shape)
                self._paint(stroke.base, cells)
            case Tool.FILL if cell == previous:
                self._paint(None, painting.patch(stroke.base, cell, self.ink))
            case Tool.ERASER:
                cells = shapes.line(shape, previous, cell, self.brush_size)
                self._edit("Erase", lambda now: painting.erase(now, cells, self.ink.material))
            case Tool.SELECT if stroke.carried:
                self._carry(stroke, stroke.carried)
            case Tool.SELECT:
                self.select(Region.between(stroke.first, inside))

    def _paint(self, base: Experiment | None, cells: Bools) -> None:
        label = f"Paint {self.ink.material.value}"
        self._edit(label, lambda now: self._showing(painting.paint(base or now, cells, self.ink)))

    def _route(self, first: Cell, last: Cell) -> None:
        if self._stroke and self._stroke.last == self._stroke.first == first == last:
            self._edit("Paint arrow", lambda now: self._showing(painting.turn_arrow(now, first)))
        else:
            self._edit(
                "Paint arrow", lambda now: self._showing(painting.paint_route(now, first, last))
            )

    def _showing(self, experiment: Experiment) -> Experiment:
        """Whoever paints arrows means them to be the expert."""
        arrows = self.ink.material is Material.ARROW
        return experiment.with_settings(expert=Painted.name) if arrows else experiment

    def _carry(self, stroke: _Stroke, region: Region) -> None:
        rows, columns = stroke.base.world.shape
        wanted = region.shifted(stroke.last[0] - stroke.first[0], stroke.last[1] - stroke.first[1])
        # Stopping at the edge keeps content from being pushed off the grid.
        target = region._replace(
            top=min(max(wanted.top, 0), rows - region.rows),
            left=min(max(wanted.left, 0), columns - region.columns),
        )
        if self._edit("Move", lambda _: arranging.move(stroke.base, region, target)):
            self.select(target)

    def _edit(self, label: str, change: Callable[[Experiment], Experiment]) -> bool:
        self._editing = True
        try:
            return self._document.edit(label, change, self._stroke)
        finally:
            self._editing = False

    def _start_afresh(self) -> None:
        self.hover = None
        self.select(None)
        self.move_cursor(None)
        palette = self._document.experiment.world.terrains
        self.choose(Tool.BRUSH, Ink(terrain=palette[0]) if palette else Ink())

    def _keep_inside(self) -> None:
        if self._editing:
            return
        # A stroke builds on the experiment it began with, so it cannot outlive another edit.
        self.release()
        self.move_cursor(self.cursor)
        if self.hover and self.nearest(self.hover) != self.hover:
            self.point_at(None)
        if region := self.selection:
            corner = (region.top + region.rows - 1, region.left + region.columns - 1)
            if self.nearest(corner) != corner:
                self.select(None)
