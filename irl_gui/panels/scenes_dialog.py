"""Ordering the scenes of a lesson, and writing their captions."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QGridLayout,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QPlainTextEdit,
    QWidget,
)

from irl_engine.experiments.lesson import CONTROLS
from irl_gui.model.open_lesson import OpenLesson
from irl_gui.widgets.basics import column, push_button, row, text_label

_ORIGIN = Qt.ItemDataRole.UserRole
"""A row's place in the lesson when the dialog opened."""


class ScenesDialog(QDialog):
    """It works on copies, so Cancel takes everything back."""

    def __init__(self, parent: QWidget, lesson: OpenLesson) -> None:
        super().__init__(parent)
        self.setWindowTitle("Scenes")
        self._lesson, self._scenes = lesson, [slot.scene for slot in lesson.slots]
        self.name = QLineEdit(lesson.title, placeholderText="Untitled")
        self.list = QListWidget()
        self.list.setDragDropMode(QListWidget.DragDropMode.InternalMove)
        self.list.setAccessibleName("Scenes")
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        for place, scene in enumerate(self._scenes):
            QListWidgetItem(scene.title or "Untitled", self.list).setData(_ORIGIN, place)
        self.up, self.down, self.delete = map(push_button, ("Move &Up", "Move &Down", "De&lete"))
        self.title, self.caption = QLineEdit(), QPlainTextEdit(tabChangesFocus=True)
        self.controls = {name: QCheckBox(label) for name, label in CONTROLS.items()}
        self._lay_out()
        self.up.clicked.connect(partial(self._move, -1))
        self.down.clicked.connect(partial(self._move, 1))
        self.delete.clicked.connect(self._delete)
        self.title.textEdited.connect(self._take)
        self.caption.textChanged.connect(self._take)
        for box in self.controls.values():
            box.clicked.connect(self._take)
        self.list.currentRowChanged.connect(self._show)
        self.list.model().rowsMoved.connect(self._show)
        self.list.setCurrentRow(lesson.position)
        self.title.setFocus()
        self.title.selectAll()

    def apply(self) -> None:
        slots = self._lesson.slots
        places = [self.list.item(line).data(_ORIGIN) for line in range(self.list.count())]
        scenes = [(slots[place], self._scenes[place]) for place in places]
        self._lesson.arrange(self.name.text(), scenes, slots[self._place])

    @property
    def _place(self) -> int:
        return self.list.currentItem().data(_ORIGIN)

    def _lay_out(self) -> None:
        boxes, form = QGridLayout(), QFormLayout()
        for number, box in enumerate(self.controls.values()):
            boxes.addWidget(box, *divmod(number, 3))
        form.setRowWrapPolicy(QFormLayout.RowWrapPolicy.WrapAllRows)
        form.addRow("Scene's &title", self.title)
        form.addRow("&Caption", self.caption)
        form.addRow("Controls while presenting", boxes)
        standard = QDialogButtonBox.StandardButton
        buttons = QDialogButtonBox(standard.Ok | standard.Cancel, self)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        for button in (self.up, self.down, self.delete):
            button.setAutoDefault(False)
        self.name.setAccessibleName("Lesson's title")
        order = row(self.up, self.down, self.delete)
        body = row(
            column(text_label("Lesson's title"), self.name, self.list, order), form, spacing=16
        )
        body.setStretch(0, 2)
        body.setStretch(1, 3)
        self.setLayout(column(body, buttons, margin=14, spacing=10))
        self.resize(self.fontMetrics().height() * 54, self.fontMetrics().height() * 30)

    def _show(self) -> None:
        scene, line, count = self._scenes[self._place], self.list.currentRow(), self.list.count()
        self.title.setText(scene.title)
        with QSignalBlocker(self.caption):
            self.caption.setPlainText(scene.caption)
        for name, box in self.controls.items():
            box.setChecked(name in scene.controls)
        self.up.setEnabled(line > 0)
        self.down.setEnabled(line < count - 1)
        self.delete.setEnabled(count > 1)

    def _take(self) -> None:
        self._scenes[self._place] = replace(
            self._scenes[self._place],
            title=self.title.text(),
            caption=self.caption.toPlainText(),
            controls=tuple(name for name, box in self.controls.items() if box.isChecked()),
        )
        self.list.currentItem().setText(self.title.text() or "Untitled")

    def _move(self, by: int) -> None:
        line = self.list.currentRow()
        with QSignalBlocker(self.list):
            self.list.insertItem(line + by, self.list.takeItem(line))
            self.list.setCurrentRow(line + by)
        self._show()

    def _delete(self) -> None:
        with QSignalBlocker(self.list):
            self.list.takeItem(self.list.currentRow())
        self._show()
