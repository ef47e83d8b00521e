"""Input controls with the habits that the whole window shares."""

import math
from collections.abc import Mapping
from decimal import Decimal
from typing import Any

from PySide6.QtCore import QEvent, QSignalBlocker, Qt, Signal
from PySide6.QtGui import (
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QStandardItemModel,
    QValidator,
    QWheelEvent,
)
from PySide6.QtWidgets import (
    QAbstractSpinBox,
    QComboBox,
    QLineEdit,
    QSlider,
)

from irl_engine.support.errors import InputError
from irl_engine.support.settings import AUTOMATIC, Spec

_Keys = QKeySequence.StandardKey
_CLIPBOARD_KEYS = (_Keys.SelectAll, _Keys.Cut, _Keys.Copy, _Keys.Paste)
_HISTORY_KEYS = (_Keys.Undo, _Keys.Redo)


class Choice(QComboBox):
    chosen = Signal(object)
    opening = Signal()
    """The user is about to choose: the moment to bring obstacles up to date."""

    def __init__(self, options: Mapping[Any, str]) -> None:
        super().__init__(maxVisibleItems=20, minimumContentsLength=8)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        for value, text in options.items():
            self.addItem(text, value)
        self.activated.connect(self._on_activated)

    def show_value(self, value: Any) -> None:
        self.setCurrentIndex(self.findData(value))

    def set_obstacle(self, value: Any, reason: object) -> None:
        """Disable an option, with the reason as its tooltip."""
        model = self.model()
        assert isinstance(model, QStandardItemModel)
        item = model.item(self.findData(value))
        item.setEnabled(not reason)
        item.setToolTip(str(reason or ""))

    def showPopup(self) -> None:
        self.opening.emit()
        self.view().setMinimumWidth(self.view().sizeHintForColumn(0) + 16)
        super().showPopup()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self.opening.emit()
        super().keyPressEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        # Scrolling a panel must not change whatever passes under the mouse.
        event.ignore()

    def _on_activated(self) -> None:
        self.chosen.emit(self.currentData())


class NumberBox(QAbstractSpinBox):
    """Shows a number exactly as it is, and takes any way of typing one."""

    edited = Signal(object)
    refused = Signal(str)

    def __init__(self, spec: Spec, characters: int = 6) -> None:
        super().__init__()
        self.setToolTip(spec.help)
        self.setAccessibleName(spec.label)
        self.value: Any = spec.default or 0
        self._spec, self._characters = spec, characters
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        # The line edit's own "modified" flag is cleared by Enter, before we hear of it.
        self._typing = False
        self.lineEdit().textEdited.connect(self._on_typed)
        self.editingFinished.connect(self.commit)
        self.show_value(self.value)

    def show_value(self, value: float, digits: int = 12) -> None:
        if value != self.value or not self._typing:
            self.value, self._typing = value, False
            self.lineEdit().setText(f"{value:.{digits}g}")
            self.lineEdit().setCursorPosition(0)

    def show_automatic(self) -> None:
        """Until the number that was chosen automatically is known."""
        if not self._typing:
            self.lineEdit().setText(AUTOMATIC)

    def commit(self) -> None:
        """Take what has been typed."""
        if not self._typing:
            return
        self._typing = False
        try:
            self._take(self._spec.parsed(self._spec.label, self.text()))
        except InputError as error:
            self.show_value(self.value)
            self.refused.emit(f"{error}.")

    def stepBy(self, steps: int) -> None:
        self.commit()
        spec = self._spec
        whole = isinstance(spec.default, int)
        step = math.ceil(spec.step) if whole else spec.step
        # Decimal steps keep 0.1 + 0.2 from showing its binary tail.
        value = float(Decimal(str(self.value)) + steps * Decimal(str(step)))
        if not (spec.below_high and value >= spec.high):
            self._take(spec.checked(spec.label, min(max(value, spec.low), spec.high)))

    def stepEnabled(self) -> QAbstractSpinBox.StepEnabledFlag:
        flag = QAbstractSpinBox.StepEnabledFlag
        return flag.StepUpEnabled | flag.StepDownEnabled

    def validate(self, text: str, position: int) -> tuple[QValidator.State, str, int]:
        return QValidator.State.Acceptable, text, position

    def sizeHint(self) -> Any:
        size = super().sizeHint()
        size.setWidth(self.fontMetrics().horizontalAdvance("0" * self._characters) + 28)
        return size

    def minimumSizeHint(self) -> Any:
        return self.sizeHint()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self.hasFocus():
            super().wheelEvent(event)
        else:
            event.ignore()

    def event(self, event: QEvent) -> bool:
        claiming = event.type() == QEvent.Type.ShortcutOverride
        if claiming and isinstance(event, QKeyEvent) and not self._wants(event):
            return False
        return super().event(event)

    def _wants(self, event: QKeyEvent) -> bool:
        """Keys that mean nothing in a number belong to the window's shortcuts."""
        if any(map(event.matches, _CLIPBOARD_KEYS)):
            return True
        if any(map(event.matches, _HISTORY_KEYS)):
            return self._typing
        if not Qt.Key.Key_A <= event.key() <= Qt.Key.Key_Z:
            return True
        automatic = self._spec.default is None and event.key() == Qt.Key.Key_A
        control = event.modifiers() & Qt.KeyboardModifier.ControlModifier
        return not control and (self._typing or automatic)

    def _on_typed(self) -> None:
        self._typing = True

    def _take(self, value: Any) -> None:
        self.show_value(self.value if value is None else value)
        if value is None:
            self.show_automatic()
        self.edited.emit(value)


class TextBox(QLineEdit):
    edited = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.editingFinished.connect(self._commit)

    def show_value(self, text: str) -> None:
        self.setText(text)

    def _commit(self) -> None:
        self.edited.emit(self.text())


class Slider(QSlider):
    """Jumps to a click. One drag is one gesture."""

    slid = Signal(int, object)

    def __init__(self, steps: int) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setMaximum(steps)
        self._gesture: object = None
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.valueChanged.connect(self._on_changed)

    def show_value(self, position: int) -> None:
        if self._gesture is None:
            with QSignalBlocker(self):
                self.setValue(min(position, self.maximum()))

    def x_of(self, position: float) -> float:
        return 7 + (self.width() - 14) * position / max(self.maximum(), 1)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._gesture = object()
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._gesture is not None:
            share = (event.position().x() - self.x_of(0)) / max(
                self.x_of(self.maximum()) - self.x_of(0), 1
            )
            self.setValue(round(share * self.maximum()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._gesture = None

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def _on_changed(self, position: int) -> None:
        self.slid.emit(position, self._gesture)
