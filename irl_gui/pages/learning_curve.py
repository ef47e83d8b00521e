"""Each method's scores against the number of episodes."""

from dataclasses import replace
from functools import partial
from itertools import cycle

import numpy as np
import pyqtgraph as pg

from irl_engine.analysis.learning_curve import LearningCurve, learning_curve
from irl_engine.experiments.experiment import Experiment
from irl_engine.experiments.outcome import Forward
from irl_engine.methods import METHODS
from irl_engine.methods.linear.method import Linear
from irl_gui.model.session import Session
from irl_gui.pages.page import Page
from irl_gui.theme import Theme
from irl_gui.widgets.basics import holding, row
from irl_gui.widgets.plot import Plot, colour_line

_SCORES = {"correlation": "correlation", "return_kept": "return kept"}
_LOWEST_SHOWN = -1
"""Return kept has no lower limit. Anything worse is drawn here."""
_LOOKS = (
    ("o", "#2f7de1"),
    ("s", "#e07b1a"),
    ("t", "#2fa58a"),
    ("d", "#b455c8"),
    ("t1", "#d6455d"),
    ("x", "#7a7f8a"),
)


def draw_curves(plots: tuple[Plot, Plot], curve: LearningCurve, theme: Theme) -> None:
    """Means over the seeds, with bars of one deviation. The key is shared between the plots."""
    counts = sorted({trial.episodes for trial in curve.trials})
    legends = [
        plot.restart(theme, "episodes", up)
        for plot, up in zip(plots, _SCORES.values(), strict=True)
    ]
    for side, (plot, score) in enumerate(zip(plots, _SCORES, strict=True)):
        lowest = 0.0
        for number, (method, (symbol, colour)) in enumerate(zip(METHODS, cycle(_LOOKS))):
            episodes, means, deviations = curve.summary(method, score).T
            means = means.clip(_LOWEST_SHOWN)
            lowest = means.min(initial=lowest)
            # Each a little to the side, so that the bars do not hide one another.
            places = np.log10(episodes) + 0.012 * (number - len(METHODS) / 2)
            plot.addItem(pg.ErrorBarItem(x=places, y=means, height=2 * deviations, pen=colour))
            colour_line(line := plot.add_line(symbol), colour)
            line.setData(places, means)
            if (2 * number > len(METHODS)) == side:
                legends[side].addItem(line, _short_title(METHODS[method].title))
        plot.getAxis("bottom").setTicks([[(np.log10(count), str(count)) for count in counts]])
        plot.getAxis("left").setTicks([[(tick, f"{tick:g}") for tick in (-1, -0.5, 0, 0.5, 1)]])
        # The top fifth is for the key.
        plot.setYRange(lowest, 1 + (1 - lowest) / 4, padding=0.04)
        plot.fit_type()


def _short_title(title: str) -> str:
    return title.partition("(")[2].rstrip(")") or title


class CurvePage(Page):
    title = "Learning curve"
    key = "Ctrl+9"
    purpose = "Each method's scores against the number of episodes, over three seeds"
    least_lines = 15

    def __init__(self, session: Session) -> None:
        self.plots = Plot("episodes"), Plot("episodes")
        super().__init__(session, holding(row(*self.plots)))
        self.curve = LearningCurve()

    @classmethod
    def applies(cls, experiment: Experiment) -> bool:
        return bool(experiment.demonstrations and experiment.world.state_rewards().any())

    def subject(self, experiment: Experiment) -> Experiment:
        return replace(experiment.with_settings(method=Linear.name), kept_reward=None)

    def refresh(self, forward: Forward) -> None:
        if forward.reward.any():
            work = partial(learning_curve, forward.experiment)
            self.session.results.ask(self.title, work, self._take, slow=True)
        else:
            self.say("A learning curve needs a true reward, to sample from and to score by.")

    def restyle(self) -> None:
        draw_curves(self.plots, self.curve, self.session.appearance.theme)

    def _take(self, curve: LearningCurve) -> None:
        self.curve = curve
        if curve.trials:
            self.restyle()
            self.reveal(curve.complete, findings=curve)
