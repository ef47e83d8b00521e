"""The controls for watching value iteration or a walk."""

from PySide6.QtWidgets import QWidget

from irl_gui.model.playback import Show
from irl_gui.model.session import Session
from irl_gui.theme import icon
from irl_gui.widgets.basics import row, text_label, tool_button
from irl_gui.widgets.inputs import Slider


class PlaybackBar(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__(visible=False)
        self._session, self._playback = session, session.playback
        self.play = tool_button("Play or pause (K). At the end of a walk, take another.")
        self.play.clicked.connect(self._playback.toggle)
        self.slider = Slider(0)
        self.slider.setAccessibleName("Position")
        self.slider.slid.connect(self._on_slid)
        self.counter = text_label(style="muted")
        layout = row(self.play, self.slider, self.counter)
        layout.setStretchFactor(self.slider, 1)
        self.setLayout(layout)
        self._playback.changed.connect(self._show)
        session.appearance.changed.connect(self._show)

    def _on_slid(self, position: int) -> None:
        self._playback.scrub(position)

    def _show(self) -> None:
        playback = self._playback
        self.setVisible(playback.show is not None)
        self.play.setIcon(
            icon("pause" if playback.playing else "play", self._session.appearance.theme)
        )
        self.slider.blockSignals(True)
        self.slider.setMaximum(max(playback.length - 1, 0))
        self.slider.blockSignals(False)
        self.slider.show_value(playback.position)
        self.counter.setMinimumWidth(self.counter.fontMetrics().horizontalAdvance("Sweep 0000"))
        if playback.show is Show.WALK:
            self.counter.setText(f"Step {playback.position}")
        elif playback.show is Show.DRAWS:
            self.counter.setText(f"Draw {playback.position + 1}")
        else:
            self.counter.setText(f"Sweep {playback.sweep.number}" if playback.sweep else "")
