"""The little box in which a cell's value is typed."""

from PySide6.QtCore import QEvent, QRectF, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QApplication, QLineEdit, QWidget

from irl_engine.support.errors import InputError
from irl_engine.support.settings import Spec
from irl_engine.worlds.terrain import MAX_REWARD
from irl_gui.widgets.inputs import NumberBox

REWARD_SPEC = Spec(
    1.0, "Value", "The reward that is painted", low=-MAX_REWARD, high=MAX_REWARD, step=0.1
)


class ValuePopup(QLineEdit):
    entered = Signal(float)
    refused = Signal(str)

    def __init__(self, over: QWidget) -> None:
        super().__init__(over, alignment=Qt.AlignmentFlag.AlignCenter)
        self._over = over
        self.hide()

    def open_over(self, cell: QRectF, first_keys: str, present: float) -> None:
        self.setText(first_keys or f"{present:.12g}")
        self.setModified(bool(first_keys))
        if not first_keys:
            self.selectAll()
        self.resize(max(round(cell.width()), 72), self.sizeHint().height())
        corner = cell.center().toPoint() - self.rect().center()
        self.move(min(max(corner.x(), 0), self._over.width() - self.width()), max(corner.y(), 0))
        self.show()
        self.setFocus()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride:
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.setModified(False)
        if event.key() in (Qt.Key.Key_Escape, Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.commit()
            self._over.setFocus()
        else:
            super().keyPressEvent(event)
            event.accept()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if self.isVisible():
            self.commit()

    def commit(self) -> None:
        typed = self.isModified()
        self.setModified(False)
        self.hide()
        try:
            if typed:
                self.entered.emit(REWARD_SPEC.parsed("A reward", self.text()))
        except InputError as error:
            self.refused.emit(f"{error}.")


def commit_typing() -> None:
    """A number that is typed but not yet entered is part of the work."""
    if isinstance(box := QApplication.focusWidget(), NumberBox | ValuePopup):
        box.commit()
