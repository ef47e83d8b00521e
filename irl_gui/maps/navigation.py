"""The one camera that all maps share."""

from PySide6.QtCore import QObject, QPointF, Signal

from irl_engine.editing.shapes import Region
from irl_engine.worlds.base import Cell
from irl_gui.maps.frame import Frame
from irl_gui.model.view_state import LARGEST_ZOOM, Camera

_LARGEST_CELL = 220


class Navigator(QObject):
    moved = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.camera = Camera()

    def reset(self) -> None:
        self.move(Camera())

    def zoom(self, frame: Frame, factor: float, about: QPointF | None = None) -> None:
        """Zoom, keeping the point ``about`` over the same place in the world."""
        zoom = max(self.camera.zoom * min(factor, max(_LARGEST_CELL / frame.cell, 1)), 1)
        centre = frame.window.center()
        about = centre if about is None else about
        self._centre_on(frame, about + (centre - about) * (self.camera.zoom / zoom), zoom)

    def pan(self, frame: Frame, by: QPointF) -> None:
        self._centre_on(frame, frame.window.center() - by, self.camera.zoom)

    def reveal(self, frame: Frame, cell: Cell) -> None:
        rect = frame.rect(Region(*cell, 1, 1))
        if not frame.window.adjusted(-1, -1, 1, 1).contains(rect):
            self._centre_on(frame, rect.center(), self.camera.zoom)

    def _centre_on(self, frame: Frame, point: QPointF, zoom: float) -> None:
        offset = point - frame.grid.topLeft()
        shares = offset.x() / frame.grid.width(), offset.y() / frame.grid.height()
        self.move(Camera(min(zoom, LARGEST_ZOOM), *(min(max(share, 0), 1) for share in shares)))

    def move(self, camera: Camera) -> None:
        self.camera = camera
        self.moved.emit(camera)
