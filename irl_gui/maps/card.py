"""A map with its heading: the choice of what to show, and any message about it."""

from operator import is_
from typing import Any

from PySide6.QtCore import QSize, Qt, QTimer, Signal
from PySide6.QtWidgets import QFrame, QGridLayout, QPushButton, QSizePolicy

from irl_engine.methods.basis import Basis
from irl_gui.maps.interactive import InteractiveMap
from irl_gui.maps.layers import LAYERS, Scene
from irl_gui.maps.navigation import Navigator
from irl_gui.maps.picture import Remedy
from irl_gui.model.session import Session
from irl_gui.model.solve_status import Freshness
from irl_gui.theme import icon
from irl_gui.widgets.basics import column, row, text_label, tool_button
from irl_gui.widgets.inputs import Choice

_VEIL_DELAY_MS = 200
"""A quick solve is only labelled as updating, because fading the map as well would flicker."""


class _Title(Choice):
    """As wide as the chosen layer's name, so that it reads as a heading."""

    def __init__(self) -> None:
        super().__init__({name: each.title for name, each in LAYERS.items()})
        self.setObjectName("layer")
        self.setToolTip("Choose what this map shows")
        self.currentTextChanged.connect(self.updateGeometry)

    def rename(self, title: str, layer: str) -> None:
        if self.itemText(index := self.findData(layer)) != title:
            self.setItemText(index, title)

    def sizeHint(self) -> QSize:
        width = self.fontMetrics().horizontalAdvance(self.currentText()) + 36
        return QSize(width, super().sizeHint().height())

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()


class MapCard(QFrame):
    layer_chosen = Signal()

    def __init__(self, session: Session, navigator: Navigator, layer: str) -> None:
        super().__init__()
        self.setObjectName("card")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._session = session
        self._inputs: tuple[Any, ...] = ()
        self._remedy: Remedy | None = None
        self.view = InteractiveMap(session, navigator)
        self.chooser = _Title()
        self.chooser.chosen.connect(self.choose)
        self.state = text_label(style="hint", elide=True)
        self.state.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.enlarge = tool_button("Enlarge this map (M)", checkable=True)
        self.notice = QFrame()
        self.notice.setObjectName("notice")
        self.message = text_label(wrap=True)
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.remedy = QPushButton()
        self.remedy.clicked.connect(self._apply_remedy)
        self.notice.setLayout(column(self.message, row(None, self.remedy, None), margin=10))
        self._veil_timer = QTimer(self, singleShot=True, interval=_VEIL_DELAY_MS)
        self._veil_timer.timeout.connect(self._veil)
        stack = QGridLayout()
        stack.addWidget(self.view, 0, 0)
        stack.addLayout(column(None, row(None, self.notice, None), None, margin=12), 0, 0)
        heading = row(self.chooser, self.state, self.enlarge)
        heading.setStretchFactor(self.state, 1)
        self.setLayout(column(heading, stack, margin=4, spacing=0))
        self.choose(layer)

    @property
    def layer(self) -> str:
        return self.view.layer

    def hasHeightForWidth(self) -> bool:
        """Or a wrapped message would take room from the other maps."""
        return False

    def choose(self, layer: str) -> None:
        self.chooser.rename(LAYERS[self.layer].title, self.layer)
        self.view.layer, self._inputs = layer, ()
        self.view.setAccessibleName(LAYERS[layer].title)
        self.chooser.show_value(layer)
        self.layer_chosen.emit()

    def restyle(self) -> None:
        appearance = self._session.appearance
        self.view.restyle(appearance.theme, appearance.scale)
        self.enlarge.setIcon(icon("enlarge", appearance.theme))

    def show_scene(self, scene: Scene) -> None:
        layer = LAYERS[self.layer]
        inputs = layer.inputs(scene)
        redrawn = not self._inputs or not all(map(is_, inputs, self._inputs))
        if redrawn:
            self._inputs = inputs
            picture = layer.picture(scene)
            self.view.show_picture(picture)
            self.chooser.rename(picture.title, self.layer)
        self._show_state(layer.parts[0], redrawn)

    def _show_state(self, source: str, redrawn: bool) -> None:
        status, picture = self._session.results.status, self.view.picture
        by_source = {"forward": status.forward, "outcome": status.outcome}
        freshness = by_source.get(source, Freshness.SETTLED)
        stale, failed = not freshness.current, freshness is Freshness.OUT_OF_DATE
        self.state.setText(freshness.value or ("paint here" if self.view.paintable else ""))
        if failed or redrawn or not stale:
            self._veil_timer.stop()
            self.view.veil(failed)
        if stale and not self._veil_timer.isActive():
            self._veil_timer.start()
        message = picture.message if picture and not stale else ""
        message = status.failure if failed and self.layer == "recovered-reward" else message
        self.message.setText(message.replace(" = ", "\N{NO-BREAK SPACE}=\N{NO-BREAK SPACE}"))
        self._remedy = picture.remedy if picture and not stale else None
        if failed and status.too_large:
            self._remedy = ("Use Algorithm 2", "method", Basis.name)
        retry = failed and not self._session.document.experiment.obstacle()
        self.remedy.setText(self._remedy[0] if self._remedy else "Solve again")
        self.remedy.setVisible(bool(self._remedy) or retry)
        self.notice.setVisible(bool(message))

    def _veil(self) -> None:
        self.view.veil(True)

    def _apply_remedy(self) -> None:
        if self._remedy:
            self._session.document.set(*self._remedy[1:])
        else:
            self._session.results.solve()
