"""The control for potential shaping, which shows while a map of the shaped reward does."""

from PySide6.QtWidgets import QWidget

from irl_gui.model.session import Session
from irl_gui.widgets.basics import row, text_label
from irl_gui.widgets.inputs import Slider

_STEPS = 20


class ShapingBar(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__(visible=False)
        self._shaping = session.shaping
        self.slider = Slider(_STEPS)
        self.slider.setAccessibleName("Shaping")
        self.slider.setToolTip("Adds γΦ(s′) − Φ(s) to every move, for a landscape of hills Φ")
        self.slider.slid.connect(self._on_slid)
        self.tally = text_label(style="score")
        layout = row(
            text_label("Height of Φ", "muted"), self.slider, self.tally, margin=4, spacing=12
        )
        layout.setStretchFactor(self.slider, 1)
        self.setLayout(layout)
        self._shaping.changed.connect(self._show)

    def _on_slid(self, position: int) -> None:
        self._shaping.set_strength(position / _STEPS)

    def _show(self) -> None:
        shaping = self._shaping
        self.setVisible(shaping.wanted)
        self.slider.show_value(round(shaping.strength * _STEPS))
        changed = f"{shaping.shaped.changed.sum():,}" if shaping.shaped else "–"
        self.tally.setText(f"Cells whose arrows changed: {changed}")
