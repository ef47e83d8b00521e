"""What can be exported, and how each is worked out, drawn and tabulated."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from irl_engine.analysis.comparison import compare_with_kept
from irl_engine.analysis.lambda_path import LambdaPath, lambda_path
from irl_engine.analysis.learning_curve import LearningCurve, learning_curve
from irl_engine.analysis.playback import record_sweeps, record_walks
from irl_engine.analysis.result_tables import (
    comparison_table,
    curve_table,
    path_table,
    weights_table,
)
from irl_engine.experiments.experiment import Experiment
from irl_engine.experiments.outcome import Outcome
from irl_engine.formats.files import PathLike, checked_extension
from irl_engine.formats.table_file import save_table
from irl_engine.support.errors import InputError
from irl_engine.support.table import Table
from irl_gui.figures.animations import Animation, Still, lambda_stills, sweep_stills, walk_stills
from irl_gui.figures.caption_line import caption_line
from irl_gui.figures.charts import Chart
from irl_gui.figures.comparison import ComparisonFigure
from irl_gui.maps import paper
from irl_gui.maps.figure import Figure
from irl_gui.maps.paper import Paper
from irl_gui.model.figure_style import SUBJECT_TITLES, FigureStyle
from irl_gui.pages.lambda_path import PathPlots
from irl_gui.pages.learning_curve import CurvePage, draw_curves
from irl_gui.pages.terrain import TerrainPage, draw_weights
from irl_gui.theme import LIGHT
from irl_gui.widgets.plot import Plot

TABLES = (".csv", ".tex")


@dataclass(frozen=True)
class Subject:
    name: str
    draw: Callable[[Any, Outcome, FigureStyle, str], Paper | Animation]
    """From the findings, the outcome, the style and the caption."""
    find: Callable[..., Any] | None = None
    """Gives the findings for an experiment, a ``memo`` and a ``progress``. It may take long."""
    tabulate: Callable[[Any, Outcome], Table] | None = None
    applies: Callable[[Experiment], bool] = lambda experiment: not experiment.challenge
    animated: bool = False
    has_maps: bool = True
    of_method: bool = True
    """It shows the result of the chosen method, with the chosen settings."""

    @property
    def title(self) -> str:
        return SUBJECT_TITLES[self.name]

    @property
    def extensions(self) -> tuple[str, ...]:
        pictures = (".gif",) if self.animated else paper.EXTENSIONS
        return pictures + (TABLES if self.tabulate else ())

    def checked_extension(self, path: PathLike) -> str:
        return checked_extension(path, f"the export of {self.name}", self.extensions)

    def figure(self, findings: Any, outcome: Outcome, style: FigureStyle) -> Paper | Animation:
        caption = caption_line(outcome, self.of_method) if style.caption else ""
        return self.draw(findings, outcome, style, caption)

    def save(self, findings: Any, outcome: Outcome, style: FigureStyle, path: PathLike) -> None:
        if self.checked_extension(path) in TABLES and self.tabulate:
            save_table(self.tabulate(findings, outcome), path)
        else:
            self.figure(findings, outcome, style).save(path)


def _path(path: LambdaPath, outcome: Outcome, style: FigureStyle, caption: str) -> Paper:
    if not path.points:
        raise InputError("the reward is zero at every λ: there is nothing to recover here")

    def draw() -> Sequence[Plot]:
        (chart := PathPlots("λ")).draw(path, LIGHT)
        chart.mark(outcome)
        return chart.plots

    return Chart("λ path", draw, 2, style, caption)


def _weights(_: None, outcome: Outcome, style: FigureStyle, caption: str) -> Paper:
    def draw() -> Sequence[Plot]:
        draw_weights(plot := Plot(""), outcome, LIGHT)
        return [plot]

    return Chart("Terrain weights", draw, 1, style, caption)


def _curve(curve: LearningCurve, outcome: Outcome, style: FigureStyle, caption: str) -> Paper:
    def draw() -> Sequence[Plot]:
        draw_curves(plots := (Plot(""), Plot("")), curve, LIGHT)
        return plots

    return Chart("Learning curve", draw, 2, style, caption)


def _animated(
    name: str, stills: Callable[[Any, Outcome], list[Still]], find: Callable[..., Any], **rest: Any
) -> Subject:
    def draw(findings: Any, outcome: Outcome, style: FigureStyle, caption: str) -> Animation:
        return Animation(stills(findings, outcome), style, caption)

    return Subject(name, draw, find, animated=True, **rest)


_ALL = (
    Subject("maps", lambda maps, _, *rest: Figure(maps, *rest), applies=lambda _: True),
    Subject(
        "compare",
        ComparisonFigure,
        compare_with_kept,
        lambda entries, _: comparison_table(entries),
        of_method=False,
    ),
    Subject(
        "lambda-path",
        _path,
        lambda_path,
        lambda path, _: path_table(path),
        has_maps=False,
        of_method=False,
    ),
    Subject(
        "terrain-weights",
        _weights,
        tabulate=lambda _, outcome: weights_table(outcome),
        applies=lambda experiment: TerrainPage.applies(experiment) and not experiment.challenge,
        has_maps=False,
    ),
    Subject(
        "learning-curve",
        _curve,
        learning_curve,
        lambda curve, _: curve_table(curve),
        applies=lambda experiment: CurvePage.applies(experiment) and not experiment.challenge,
        has_maps=False,
        of_method=False,
    ),
    _animated("value-iteration", sweep_stills, record_sweeps),
    _animated("walk", walk_stills, partial(record_walks, seed=0)),
    _animated("lambda-sweep", lambda_stills, partial(lambda_path, rewards=True), of_method=False),
)
SUBJECTS = {each.name: each for each in _ALL}
