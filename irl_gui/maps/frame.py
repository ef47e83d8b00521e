"""Where a picture's cells fall on a device."""

import math
from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF

from irl_engine.editing.shapes import Region
from irl_engine.worlds.base import Cell
from irl_gui.maps.picture import Picture
from irl_gui.model.view_state import Camera

_LARGEST_FITTED_CELL = 150
_WHOLE = Camera()


@dataclass(frozen=True)
class Frame:
    grid: QRectF
    """The whole grid, which may reach beyond ``window``."""
    window: QRectF
    """The visible part of it."""
    cell: float
    scale: float
    """Of type and of margins."""

    @classmethod
    def fit(
        cls,
        bounds: QRectF,
        picture: Picture,
        camera: Camera = _WHOLE,
        scale: float = 1,
        density: float | None = None,
    ) -> "Frame":
        """``density`` is device pixels per unit, where cells are to fall on whole pixels."""
        left, top, right, bottom = (side * scale for side in padding(picture))
        area = bounds.adjusted(left, top, -right, -bottom)
        rows, columns = picture.tiles.shape
        fitted = min(area.width() / columns, area.height() / rows, _LARGEST_FITTED_CELL * scale)
        cell = max(fitted, 0.01) * camera.zoom
        if density and cell * density >= 12:
            cell = math.floor(cell * density) / density
        x = _origin(area.left(), area.width(), cell * columns, camera.x)
        y = _origin(area.top(), area.height(), cell * rows, camera.y)
        if density:
            x, y = round(x * density) / density, round(y * density) / density
        grid = QRectF(x, y, cell * columns, cell * rows)
        return cls(grid, grid.intersected(area.adjusted(-1, -1, 1, 1)), cell, scale)

    @property
    def visible(self) -> Region:
        inner = self.window.adjusted(1e-3, 1e-3, -1e-3, -1e-3)
        return Region.between(self.cell_at(inner.topLeft()), self.cell_at(inner.bottomRight()))

    def cell_at(self, point: QPointF) -> Cell:
        """The cell under a point, which may lie outside the grid."""
        offset = (point - self.grid.topLeft()) / self.cell
        return math.floor(offset.y()), math.floor(offset.x())

    def point(self, row: float, column: float) -> QPointF:
        return QPointF(self.grid.x() + column * self.cell, self.grid.y() + row * self.cell)

    def rect(self, region: Region) -> QRectF:
        corner = self.point(region.top + region.rows, region.left + region.columns)
        return QRectF(self.point(region.top, region.left), corner)


def padding(picture: Picture) -> tuple[float, float, float, float]:
    """Room for the axes, the colour bar and the legend: left, top, right and bottom."""
    return (52, 6, 62, 52) if picture.axes else (8, 6, 62, 22)


def _origin(start: float, room: float, length: float, centre: float) -> float:
    """Centred if the grid fits, and otherwise as near the camera as leaves no gap."""
    if length <= room:
        return start + (room - length) / 2
    return start + min(max(room / 2 - centre * length, room - length), 0)
