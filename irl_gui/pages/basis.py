"""The fitted weights, and the basis function behind any one of them."""

import numpy as np
from PySide6.QtGui import QMouseEvent, QPainter

from irl_engine.editing.shapes import Region
from irl_engine.experiments.experiment import Experiment
from irl_engine.experiments.outcome import Forward, Outcome
from irl_engine.methods.base import Ability
from irl_engine.methods.features import BasisSettings
from irl_engine.worlds.base import Cell, Tile
from irl_gui.maps.frame import Frame
from irl_gui.maps.overlay import outline
from irl_gui.maps.picture import Picture
from irl_gui.maps.scales import Scale
from irl_gui.maps.state_maps import state_picture
from irl_gui.maps.view import MapView
from irl_gui.model.session import Session
from irl_gui.pages.page import Page
from irl_gui.text import number
from irl_gui.widgets.basics import column, holding, row, text_label


class _Weights(MapView):
    def __init__(self, page: "BasisPage") -> None:
        super().__init__()
        self._page = page

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.frame and self.frame.visible.holds(cell := self.frame.cell_at(event.position())):
            self._page.show_function(cell)


class BasisPage(Page):
    title = "Basis"
    key = "Ctrl+4"
    purpose = "The basis functions and fitted weights of Algorithms 2 and 3"

    def __init__(self, session: Session) -> None:
        self.weights, self.function = _Weights(self), MapView()
        self.caption = text_label(style="muted", elide=True)
        left = column(text_label("Weights α. Point at one.", "muted", elide=True), self.weights)
        super().__init__(session, holding(row(left, column(self.caption, self.function), margin=4)))
        self._outcome: Outcome | None = None
        self._place = (0, 0)
        self.weights.overlay = self._mark_place
        self.restyle()

    @classmethod
    def applies(cls, experiment: Experiment) -> bool:
        has_basis = Ability.BASIS in experiment.method.abilities
        return has_basis and not experiment.kept_reward and _basis_of(experiment).basis != "terrain"

    def refresh(self, forward: Forward) -> None:
        method, outcome = _basis_of(forward.experiment), self.session.results.final
        weights = outcome.fit.weights if outcome else None
        if not (outcome and self.applies(forward.experiment)) or weights is None:
            self.say("Choose Algorithm 2 or 3, with Gaussians or tiles, to see their weights.")
        elif method.basis == "cells":
            self.say("With one function per cell, the weights are the recovered reward itself.")
        else:
            self._outcome, grid = outcome, weights.reshape(method.lattice(outcome.mdp))
            floor = np.full(grid.shape, Tile.FLOOR, np.uint8)
            self.weights.show_picture(Picture("Weights", floor, grid, Scale(-1, 1, 0)))
            self.show_function(divmod(int(grid.argmax()), grid.shape[1]))
            self.reveal()

    def show_function(self, place: Cell) -> None:
        outcome, weights = self._outcome, self.weights.picture
        if outcome and weights:
            method = _basis_of(outcome.experiment)
            self._place, values = place, method.function(outcome.mdp, *place)
            picture = state_picture(outcome.experiment.world, values, Scale(0, 1))
            self.function.show_picture(picture)
            self.caption.setText(f"Its function φ, with α = {number(weights.values[place])}")
            self.weights.refresh_overlay()

    def restyle(self) -> None:
        for view in (self.weights, self.function):
            view.restyle(self.session.appearance.theme, self.session.appearance.scale)

    def _mark_place(self, painter: QPainter, frame: Frame) -> None:
        outline(painter, frame.rect(Region(*self._place, 1, 1)), "#141922")


def _basis_of(experiment: Experiment) -> BasisSettings:
    settings = experiment.method.settings()
    return BasisSettings(
        **{name: settings[name] for name in BasisSettings.specs() if name in settings}
    )
