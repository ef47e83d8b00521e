"""The four linked maps."""

from PySide6.QtCore import Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QGridLayout, QWidget

from irl_gui.maps.card import MapCard
from irl_gui.maps.layers import LAYERS, PAINTABLE, Scene, shows_destinations, shows_shaping
from irl_gui.maps.navigation import Navigator
from irl_gui.maps.picture import Picture
from irl_gui.model.playback import Show
from irl_gui.model.session import Session
from irl_gui.model.view_state import DEFAULT_LAYERS

_TWO_ROWS = 420


class Board(QWidget):
    rows_changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setMinimumSize(420, 200)
        self._session = session
        self.navigator = Navigator()
        self.cards = [MapCard(session, self.navigator, layer) for layer in DEFAULT_LAYERS]
        self.enlarged: MapCard | None = None
        self.rows = 2
        """Of maps, where there is room. With none, the board gives way to an open page."""
        self._arranged: list[MapCard] = []
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(8)
        for number, card in enumerate(self.cards):
            self._grid.addWidget(card, *divmod(number, 2))
            card.layer_chosen.connect(self._show)
            card.enlarge.clicked.connect(self._on_enlarge_clicked)
        findings = (session.insights, session.playback, session.forecasts, session.shaping)
        for model in (session.results, *findings):
            model.changed.connect(self._show)
        editor = session.editor
        for signal in (editor.marks_changed, editor.cursor_changed, editor.options_changed):
            signal.connect(self._redraw_overlays)
        session.recorder.changed.connect(self._on_recorder_changed)
        session.document.replaced.connect(self.navigator.reset)
        session.appearance.changed.connect(self._restyle)
        self._restyle()
        self.enlarge(None)

    @property
    def shown(self) -> list[MapCard]:
        """Where two rows would be tiny there is one: the values during playback."""
        if self.enlarged:
            return [self.enlarged]
        if self.rows != 1 and self.height() >= _TWO_ROWS:
            return self.cards
        return (
            self.cards[2:]
            if self._session.playback.show in (Show.SWEEPS, Show.WALK)
            else self.cards[:2]
        )

    @property
    def active(self) -> MapCard:
        """The map under the mouse, or else the one with the keyboard, or else the first."""
        return max(self.shown, key=lambda card: (card.underMouse(), card.view.hasFocus()))

    def show_layers(self, layers: tuple[str, ...]) -> None:
        """Give each map its layer, or its usual one in place of a name that is not known."""
        for card, layer, usual in zip(self.cards, layers, DEFAULT_LAYERS, strict=True):
            card.choose(layer if layer in LAYERS else usual)

    def show_rows(self, rows: int) -> None:
        self.rows = rows
        self._show()
        self.rows_changed.emit()

    def enlarge(self, card: MapCard | None) -> None:
        self.enlarged = card
        for each in self.cards:
            each.enlarge.setChecked(each is card)
        self._show()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self.shown != self._arranged:
            self._show()

    def toggle_enlarged(self) -> None:
        card = self.active
        self.enlarge(None if self.enlarged else card)
        card.view.setFocus()

    def reset(self) -> None:
        self.show_layers(DEFAULT_LAYERS)
        self.show_rows(2)
        self.enlarge(None)
        self.navigator.reset()

    def zoom(self, factor: float) -> None:
        if frame := self.active.view.frame:
            self.navigator.zoom(frame, factor)

    def focus(self) -> None:
        max(self.shown, key=lambda card: card.layer == PAINTABLE).view.setFocus()

    def pictures(self) -> list[Picture]:
        return [card.view.picture for card in self.shown if card.view.picture]

    def _arrange(self) -> None:
        self._arranged = self.shown
        places = [divmod(self.cards.index(card), 2) for card in self.shown]
        for card in self.cards:
            card.setVisible(card in self.shown)
        for line in range(2):
            self._grid.setRowStretch(line, any(row == line for row, _ in places))
            self._grid.setColumnStretch(line, any(column == line for _, column in places))

    def _show(self) -> None:
        if self.shown != self._arranged:
            self._arrange()
        session, layers = self._session, [card.layer for card in self.shown]
        session.shaping.want(shows_shaping(layers))
        scene = Scene(
            session.document.experiment,
            session.results.forward,
            session.results.outcome,
            session.insights.pinned,
            session.insights.idle,
            session.playback.sweep if session.results.final else None,
            session.insights.destinations,
            session.shaping.shaped,
            forecast=session.forecasts.current,
            draw=session.playback.draw if session.results.final else None,
        )
        session.insights.want_destinations(shows_destinations(layers, scene.forward))
        session.forecasts.want("forecast" in layers)
        for card in self.shown:
            card.show_scene(scene)
        self._redraw_overlays()

    def _redraw_overlays(self) -> None:
        for card in self.shown:
            card.view.refresh_overlay()

    def _on_recorder_changed(self) -> None:
        if self._session.recorder.agent:
            self.focus()
        self._redraw_overlays()

    def _on_enlarge_clicked(self, checked: bool) -> None:
        card = next(card for card in self.cards if card.enlarge is self.sender())
        self.enlarge(card if checked else None)

    def _restyle(self) -> None:
        for card in self.cards:
            card.restyle()
