"""Where a picture's cells fall on a device."""

import math
from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF

from irl_engine.editing.shapes import Region
from irl_engine.worlds.base import Cell
from irl_gui.maps.picture import Picture
from irl_gui.model.view_state import Camera

KEY_LINE = 16
"""The height of one line of the key, in pixels."""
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
    key: QRectF
    """The room for the key."""

    @classmethod
    def fit(
        cls,
        bounds: QRectF,
        picture: Picture,
        camera: Camera = _WHOLE,
        scale: float = 1,
        density: float | None = None,
        key_lines: int = 1,
    ) -> "Frame":
        """``density`` is device pixels per unit, where cells are to fall on whole pixels."""
        left, top, right, bottom = (side * scale for side in padding(picture, key_lines))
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
        window, height = grid.intersected(area.adjusted(-1, -1, 1, 1)), key_lines * KEY_LINE * scale
        key = QRectF(
            bounds.left(), window.bottom() + bottom - height - scale, bounds.width(), height
        )
        return cls(grid, window, cell, scale, key)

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


def padding(picture: Picture, key_lines: int = 1) -> tuple[float, float, float, float]:
    """Room for the axes, the colour bar and the key: left, top, right and bottom."""
    left, under = (52, 35) if picture.axes else (22, 15)
    return left, 6, 62, under + key_lines * KEY_LINE


def _origin(start: float, room: float, length: float, centre: float) -> float:
    """Centred if the grid fits, and otherwise as near the camera as leaves no gap."""
    if length <= room:
        return start + (room - length) / 2
    return start + min(max(room / 2 - centre * length, room - length), 0)
