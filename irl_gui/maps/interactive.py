"""A map that answers the mouse and the keyboard."""

from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent, QPainter, QWheelEvent
from PySide6.QtWidgets import QWidget

from irl_engine.editing.shapes import Region
from irl_engine.worlds.base import Cell
from irl_gui.maps.frame import Frame
from irl_gui.maps.keyboard import edit_key, record_key
from irl_gui.maps.layers import PAINTABLE
from irl_gui.maps.navigation import Navigator
from irl_gui.maps.overlay import draw_overlay
from irl_gui.maps.view import MapView
from irl_gui.model.editor import Tool
from irl_gui.model.session import Session
from irl_gui.widgets.value_popup import ValuePopup

_Button = Qt.MouseButton


class InteractiveMap(MapView):
    """The true reward map paints. On the others, a click inspects and a drag pans."""

    def __init__(self, session: Session, navigator: Navigator) -> None:
        super().__init__()
        self.layer = PAINTABLE
        self._session, self._editor, self._navigator = session, session.editor, navigator
        self._pan_from: QPointF | None = None
        self._painting = False
        self._space_held = False
        self._popup = ValuePopup(self)
        self._popup.entered.connect(self._editor.type_value)
        self._popup.refused.connect(session.document.remarked)
        self.overlay = self._draw_overlay
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAcceptDrops(False)
        navigator.moved.connect(self.look)
        session.document.changed.connect(self._popup.hide)

    @property
    def paintable(self) -> bool:
        return self.layer == PAINTABLE and self._editor.enabled

    @property
    def steady(self) -> bool:
        return self._painting

    def cell_at(self, point: QPointF) -> Cell | None:
        if self.frame is None or not self.frame.window.contains(point):
            return None
        return self._editor.nearest(self.frame.cell_at(point))

    def type_value(self, first_keys: str = "") -> None:
        if not (self.frame and self._editor.enabled and (cell := self._editor.cursor)):
            return
        self._editor.release()
        self._navigator.reveal(self.frame, cell)
        painted = self._session.document.experiment.world.rewards[cell]  # type: ignore[attr-defined]
        self._popup.open_over(self.frame.rect(Region(*cell, 1, 1)), first_keys, painted)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.setFocus()
        cell, button = self.cell_at(event.position()), event.button()
        if button == _Button.MiddleButton or (button == _Button.LeftButton and self._space_held):
            self._pan_from = event.position()
        elif cell is None:
            return
        elif self._session.recorder.agent:
            self._session.recorder.begin_episode(cell)
        elif button == _Button.RightButton and self.paintable:
            self._editor.move_cursor(cell)
            self._editor.pick(cell)
        elif button == _Button.LeftButton and self.paintable:
            self._painting = True
            self._editor.press(cell)
        else:
            self._editor.move_cursor(cell)
            self._pan_from = event.position()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        selecting = self._editor.tool is Tool.SELECT or not self.paintable
        if selecting and event.button() == _Button.LeftButton and self.cell_at(event.position()):
            self.type_value()
        else:
            self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point = event.position()
        if self.frame and self._pan_from is not None:
            self._navigator.pan(self.frame, point - self._pan_from)
            self._pan_from = point
        elif self.frame and self._painting:
            self._editor.drag(self.frame.cell_at(point))
        self._editor.point_at(self.cell_at(point))
        self._show_pointer()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._pan_from, self._painting = None, False
        self._editor.release()
        if self._key_lines != self._wanted_key_lines():
            self._lay_out()
        self._show_pointer()

    def leaveEvent(self, event: QEvent) -> None:
        self._editor.point_at(None)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self.frame:
            self._navigator.zoom(self.frame, 1.002 ** event.angleDelta().y(), event.position())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        recorder = self._session.recorder
        if record_key(recorder, event) if recorder.agent else edit_key(self._editor, event):
            if self.frame and (cell := recorder.agent or self._editor.cursor):
                self._navigator.reveal(self.frame, cell)
        elif event.key() == Qt.Key.Key_Space:
            self._space_held = True
            self._show_pointer()
        elif event.key() == Qt.Key.Key_F2 or event.text() in tuple("0123456789+-.,"):
            self.type_value(event.text())
        else:
            QWidget.keyPressEvent(self, event)

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space and not event.isAutoRepeat():
            self._space_held = False
            self._show_pointer()
        elif event.key() == Qt.Key.Key_Shift and not self._painting:
            self._editor.release()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._space_held = False
        super().focusOutEvent(event)

    def _show_pointer(self) -> None:
        shape = Qt.CursorShape.CrossCursor if self.paintable else Qt.CursorShape.ArrowCursor
        panning = self._space_held or self._pan_from is not None
        self.viewport().setCursor(Qt.CursorShape.OpenHandCursor if panning else shape)

    def _draw_overlay(self, painter: QPainter, frame: Frame) -> None:
        draw_overlay(painter, frame, self._session, self.layer)
