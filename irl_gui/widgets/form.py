"""A form made from the declarations of settings."""

from collections.abc import Mapping
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QGridLayout, QSizePolicy, QWidget

from irl_engine.support.settings import Spec
from irl_gui.widgets.basics import row, text_label
from irl_gui.widgets.inputs import Choice, NumberBox, Slider, TextBox

_SLIDER_STEPS = 100


class Field(QWidget):
    """The controls of one setting."""

    edited = Signal(str, object, object)
    """The setting's name, its new value, and the gesture if it is being dragged."""
    refused = Signal(str)

    def __init__(self, name: str, spec: Spec) -> None:
        super().__init__(toolTip=spec.help)
        self.name, self.spec = name, spec
        self.label = text_label("" if isinstance(spec.default, bool) else spec.label, "muted")
        self.label.setToolTip(spec.help)
        self.slider: Slider | None = None
        self.control: Choice | QCheckBox | NumberBox | TextBox
        if spec.choices:
            self.control = Choice(spec.choices)
            self.control.chosen.connect(self.take)
        elif spec.is_text:
            self.control = TextBox()
            self.control.edited.connect(self.take)
        elif isinstance(spec.default, bool):
            self.control = QCheckBox(spec.label)
            self.control.clicked[bool].connect(self.take)  # type: ignore[index]
        else:
            self.control = NumberBox(spec, characters=5)
            self.control.edited.connect(self.take)
            self.control.refused.connect(self.refused)
            if isinstance(spec.default, float) and (spec.low, spec.high) == (0, 1):
                self.slider = Slider(_SLIDER_STEPS - spec.below_high)
                self.slider.setAccessibleName(spec.label)
                self.slider.slid.connect(self._on_slid)
        self.control.setAccessibleName(spec.label)
        layout = row(self.control)
        if self.slider:
            layout.insertWidget(0, self.slider, 1)
        self.setLayout(layout)

    def show_value(self, value: Any) -> None:
        if isinstance(self.control, QCheckBox):
            self.control.setChecked(value)
        elif value is None and isinstance(self.control, NumberBox):
            self.control.show_automatic()
        else:
            self.control.show_value(value)
        if self.slider:
            self.slider.show_value(round(value * _SLIDER_STEPS))

    def take(self, value: Any) -> None:
        self.edited.emit(self.name, value, None)

    def _on_slid(self, position: int, gesture: object) -> None:
        self.edited.emit(self.name, position / _SLIDER_STEPS, gesture)


class Form(QWidget):
    """A control is shown only while its setting applies."""

    edited = Signal(str, object, object)
    refused = Signal(str)

    def __init__(self, specs: Mapping[str, Spec]) -> None:
        super().__init__()
        self.fields = {name: Field(name, spec) for name, spec in specs.items()}
        grid = form_grid(self)
        for field in self.fields.values():
            add_line(grid, field.label, field)
            field.edited.connect(self.edited)
            field.refused.connect(self.refused)

    def show_values(self, applicable: Mapping[str, Any]) -> None:
        for name, field in self.fields.items():
            field.setVisible(name in applicable)
            field.label.setVisible(name in applicable)
            if name in applicable:
                field.show_value(applicable[name])


def form_grid(widget: QWidget) -> QGridLayout:
    """Two columns that line up from one form to the next."""
    grid = QGridLayout(widget)
    grid.setContentsMargins(0, 0, 0, 0)
    grid.setSpacing(5)
    grid.setColumnStretch(0, 4)
    grid.setColumnStretch(1, 7)
    return grid


def add_line(grid: QGridLayout, label: QWidget, controls: QWidget) -> None:
    line = grid.count() // 2
    for place, widget in enumerate((label, controls)):
        # The columns' shares decide the widths, not what happens to be in them.
        widget.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        grid.addWidget(widget, line, place)
