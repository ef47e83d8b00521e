"""Value iteration, a walk and a sweep of λ, frame by frame."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from irl_engine.analysis.lambda_path import LambdaPath
from irl_engine.analysis.playback import Sweep
from irl_engine.experiments.outcome import Outcome
from irl_engine.formats.files import PathLike
from irl_engine.methods.linear.method import Linear
from irl_engine.support.arrays import Ints
from irl_engine.support.errors import InputError
from irl_gui.figures.gif import save_gif
from irl_gui.maps.figure import Figure
from irl_gui.maps.layers import LAYERS, PAINTABLE, Scene
from irl_gui.maps.picture import Picture
from irl_gui.maps.scales import Scale
from irl_gui.maps.state_maps import state_picture
from irl_gui.model.figure_style import FigureStyle
from irl_gui.text import number

_MOST_FRAMES = 60
_DOTS_PER_INCH = {"natural": 144, "column": 200, "page": 144, "slide": 96}
"""Between 650 and 1,280 pixels across, as suits a web page or a slide."""


class Still(NamedTuple):
    label: str
    pictures: Sequence[Picture]
    trails: Sequence[Ints] = ()


class Animation:
    def __init__(self, stills: Sequence[Still], style: FigureStyle, caption: str) -> None:
        # Every frame gets the room of the longest key, so that the maps stand still.
        lines = max(Figure(still.pictures, style).key_lines for still in stills)
        self.frames = [
            Figure(each.pictures, style, caption, each.label, each.trails, lines) for each in stills
        ]
        self.frame_ms = min(max(10_000 // len(stills), 100), 400)
        self._dots = _DOTS_PER_INCH[style.size]

    def save(self, path: PathLike) -> None:
        save_gif((frame.image(self._dots) for frame in self.frames), self.frame_ms, path)


def sweep_stills(sweeps: Sequence[Sweep], outcome: Outcome) -> list[Still]:
    """Of many sweeps, the early ones are kept, in which most happens."""
    places = np.arange(len(sweeps))
    if len(sweeps) > _MOST_FRAMES:
        places = np.unique(np.geomspace(1, len(sweeps), _MOST_FRAMES).round().astype(int)) - 1
    kept = (sweeps[n] for n in places.tolist())
    return [Still(f"Sweep {sweep.number}", _values(outcome, sweep)) for sweep in kept]


def walk_stills(walks: Sequence[Ints], outcome: Outcome) -> list[Still]:
    last, pictures = max(map(len, walks)) - 1, _values(outcome, None)
    steps = np.linspace(0, last, min(last + 1, _MOST_FRAMES)).round().astype(int)
    return [Still(f"Step {n}", pictures, [walk[: n + 1] for walk in walks]) for n in steps]


def lambda_stills(path: LambdaPath, outcome: Outcome) -> list[Still]:
    """On one colour scale, so that what changes is the reward."""
    if not path.points:
        raise InputError("the reward is zero at every λ: there is nothing to recover here")
    experiment = outcome.experiment
    truth, bound = (
        LAYERS[PAINTABLE].picture(Scene(experiment)),
        experiment.method_settings(Linear).r_max,
    )
    stills = []
    for point in path.points:
        assert point.reward is not None
        picture = state_picture(experiment.world, point.reward, Scale(-bound, bound, 0))
        label = f"λ = {point.lam:.3g}, with λ₀ = {number(path.critical_lambda)}"
        stills.append(Still(label, [truth, replace(picture, title="Recovered reward")]))
    return stills


def _values(outcome: Outcome, sweep: Sweep | None) -> list[Picture]:
    scene = Scene(outcome.experiment, outcome, outcome, sweep=sweep)
    return [LAYERS[name].picture(scene) for name in ("true-value", "recovered-value")]
