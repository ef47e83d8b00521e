"""Scores and sparsity against λ. A click sets λ."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt

from irl_engine.analysis.lambda_path import LambdaPath, lambda_path
from irl_engine.experiments.experiment import Experiment
from irl_engine.experiments.outcome import Forward, Outcome
from irl_engine.methods.linear.method import Linear, LinearFit
from irl_gui.model.session import Session
from irl_gui.pages.page import Page
from irl_gui.theme import Theme
from irl_gui.widgets.basics import holding, row
from irl_gui.widgets.plot import Plot, colour_line

_SCORES = {
    "correlation": ("o", "#2f7de1"),
    "agreement": ("s", "#e07b1a"),
    "explained": ("t", "#2fa58a"),
}


class PathPlots:
    """The scores and the sparsity, for the page and for figures alike."""

    def __init__(self, across: str) -> None:
        self.plots = Plot(across, "score"), Plot(across, "non-zero cells")
        self._legend = self.plots[0].addLegend(offset=(8, 1), colCount=2, horSpacing=24)
        self._lines = {
            name: self.plots[0].add_line(symbol=style[0]) for name, style in _SCORES.items()
        }
        self._sparsity = self.plots[1].add_line(symbol="o")
        on_the_right = {"position": 0.5, "anchors": [(0, 0.5)] * 2}
        self._critical = [
            plot.addLine(x=0, label="λ₀", labelOpts=on_the_right) for plot in self.plots
        ]
        self._chosen = [plot.addLine(x=0) for plot in self.plots]
        for line in (self._critical[0], self._chosen[0]):
            line.setSpan(0, 0.82)  # Clear of the legend.
        self.plots[0].setYRange(0, 1.25, padding=0.04)
        self.plots[0].getAxis("left").setTicks([[(tick, f"{tick:g}") for tick in (0, 0.5, 1)]])
        self.plots[1].getViewBox().setDefaultPadding(0.12)

    def draw(self, path: LambdaPath, theme: Theme) -> None:
        points, lams = path.points, [point.lam for point in path.points]
        has_truth = any(point.scores.agreement is not None for point in points)
        shown = ["correlation", "agreement"] if has_truth else ["explained"]
        self._legend.clear()
        self._legend.setLabelTextColor(theme.muted)
        for name, line in self._lines.items():
            scores = np.array([getattr(point.scores, name) for point in points], dtype=float)
            known = np.isfinite(scores) & (name in shown)
            line.setData(np.compress(known, lams), scores[known])
            colour_line(line, _SCORES[name][1])
            if name in shown:
                self._legend.addItem(line, name)
        self._sparsity.setData(lams, [point.nonzero_cells for point in points])
        colour_line(self._sparsity, theme.muted)
        for plot, critical, chosen in zip(self.plots, self._critical, self._chosen, strict=True):
            plot.setXRange(0, 1.15 * path.critical_lambda, padding=0.03)
            critical.setValue(path.critical_lambda)
            critical.setPen(pg.mkPen(theme.muted, style=Qt.PenStyle.DashLine))
            critical.label.setColor(theme.text)
            chosen.setPen(pg.mkPen(theme.alert, width=2))
            plot.restyle(theme)

    def mark(self, outcome: Outcome | None) -> None:
        """Show the λ that ``outcome`` was found with."""
        fit = outcome.fit if outcome else None
        # An adjusted program's answer does not lie on the paper's path.
        lam = fit.lam if isinstance(fit, LinearFit) and not fit.adjustments else None
        for line in self._chosen:
            line.setVisible(lam is not None)
            line.setValue(lam or 0)


class LambdaPage(Page):
    title = "λ path"
    key = "Ctrl+2"
    purpose = "Algorithm 1's scores and sparsity at every λ"

    def __init__(self, session: Session) -> None:
        self._chart = PathPlots("λ (click to set it)")
        self.plots = self._chart.plots
        super().__init__(session, holding(row(*self.plots)))
        self.path: LambdaPath | None = None
        for plot in self.plots:
            plot.setCursor(Qt.CursorShape.PointingHandCursor)
            plot.scene().sigMouseClicked.connect(self._on_clicked)
        session.results.changed.connect(self._mark_chosen)

    def subject(self, experiment: Experiment) -> Experiment:
        return replace(experiment.with_settings(method=Linear.name, lam=None), shelved={})

    def refresh(self, forward: Forward) -> None:
        self.ask_about_algorithm_1(partial(lambda_path, forward.experiment), self._take)

    def restyle(self) -> None:
        if self.path and self.path.critical_lambda:
            self._chart.draw(self.path, self.session.appearance.theme)
            self._mark_chosen()

    def _take(self, path: LambdaPath) -> None:
        self.path = path
        if path.critical_lambda:
            self.restyle()
            self.reveal(path.complete, findings=path)
        else:
            self.say("The reward is zero at every λ: there is nothing to recover here.")

    def _mark_chosen(self) -> None:
        self._chart.mark(self.session.results.outcome)

    def _on_clicked(self, click: Any) -> None:
        plot = next(plot for plot in self.plots if plot.scene() is self.sender())
        lam = float(f"{max(plot.getViewBox().mapSceneToView(click.scenePos()).x(), 0):.4g}")
        self.session.document.edit(
            "Change λ", lambda now: now.with_settings(method=Linear.name, lam=lam)
        )
