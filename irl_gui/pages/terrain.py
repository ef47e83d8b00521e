"""What each terrain pays, beside what was learnt about it."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QBrush, QColor

from irl_engine.experiments.experiment import Experiment
from irl_engine.experiments.outcome import Forward, Outcome
from irl_engine.experiments.terrain_weights import cost_ratio
from irl_engine.methods.models import Weights
from irl_gui.model.session import Session
from irl_gui.pages.page import Page
from irl_gui.theme import Theme
from irl_gui.widgets.basics import column, holding, text_label
from irl_gui.widgets.plot import Plot

_BAR = 0.3


def draw_weights(plot: Plot, outcome: Outcome, theme: Theme) -> None:
    """True weights are hatched and learnt ones solid, with bars of two deviations."""
    weights = outcome.terrain_weights
    true, learnt, deviations = np.array([each[1:] for each in weights], dtype=float).T
    places, has_truth = np.arange(len(weights)), not np.isnan(true).all()
    legend = plot.restart(theme, "", "reward per step" if has_truth else "learnt reward")
    plot.getAxis("bottom").setTicks([[(n, each.name[:24]) for n, each in enumerate(weights)]])
    plot.addLine(y=0, pen=theme.faint)
    if has_truth:
        hatching = QBrush(QColor(theme.muted), Qt.BrushStyle.BDiagPattern)
        bars = pg.BarGraphItem(
            x=places - _BAR / 2, height=true, width=_BAR, brush=hatching, pen=theme.muted
        )
        plot.addItem(bars)
        legend.addItem(bars, "true")
    middles, heights = places + has_truth * _BAR / 2, np.nan_to_num(learnt)
    bars = pg.BarGraphItem(
        x=middles, height=heights, width=_BAR, brush=theme.accent, pen=theme.accent
    )
    plot.addItem(bars)
    barred = ~np.isnan(deviations)
    legend.addItem(bars, "learnt, ± 2 deviations" if barred.any() else "learnt")
    doubt = {"x": middles[barred], "y": heights[barred], "height": 4 * deviations[barred]}
    plot.addItem(pg.ErrorBarItem(**doubt, beam=_BAR / 3, pen=pg.mkPen(theme.text, width=1.5)))
    for middle in middles[np.isnan(learnt)]:
        mark = pg.TextItem("? no evidence", theme.warning, anchor=(0.2, 1))
        mark.setPos(middle, 0)
        plot.addItem(mark)
    spread = 2 * np.nan_to_num(deviations)
    ends = np.nan_to_num([true, heights - spread, heights + spread, 0 * heights])
    room = 0.35 * (np.ptp(ends) or 1)
    plot.setRange(xRange=(-0.5, len(weights) - 0.5), yRange=(ends.min(), ends.max() + room))
    plot.fit_type()


class TerrainPage(Page):
    title = "Terrain weights"
    key = "Ctrl+7"
    purpose = "What each terrain pays, beside what was learnt"
    least_lines = 13

    def __init__(self, session: Session) -> None:
        self.plot, self.caption = Plot(""), text_label(style="muted", wrap=True)
        super().__init__(session, holding(column(self.caption, self.plot, margin=4, spacing=0)))
        self._outcome: Outcome | None = None

    @classmethod
    def applies(cls, experiment: Experiment) -> bool:
        return bool(experiment.world.terrains)

    def refresh(self, forward: Forward) -> None:
        self._outcome = outcome = self.session.results.final
        if outcome and (weights := outcome.terrain_weights):
            scaled = "Behaviour fixes no scale, so the learnt weights are brought to the true one."
            sentences = [cost_ratio(weights), scaled * (weights[0].true is not None)]
            if not (isinstance(function := outcome.fit.function, Weights) and function.terrains):
                sentences.append("This method learns no weights: these are means over the cells.")
            self.caption.setText(" ".join(filter(None, sentences)))
            self.restyle()
            self.reveal()
        else:
            self._outcome = None
            self.say(
                self.session.results.status.failure or "Paint some terrain to see its weights."
            )

    def restyle(self) -> None:
        if self._outcome:
            draw_weights(self.plot, self._outcome, self.session.appearance.theme)
