"""The things that a map can show. Each turns a scene into a picture."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import Any

from irl_engine.analysis.destinations import Destinations
from irl_engine.analysis.playback import Sweep
from irl_engine.analysis.shaping import Shaped
from irl_engine.experiments.experiment import Experiment
from irl_engine.experiments.outcome import Forward, Outcome
from irl_engine.support.arrays import Bools, Floats
from irl_gui.maps.picture import Picture
from irl_gui.maps.policy_maps import (
    EXPERT_VISITS,
    expert_visits,
    margins,
    q_values,
    recovered_value,
    recovered_visits,
    true_value,
)
from irl_gui.maps.reward_maps import (
    difference,
    fitted_reward,
    recovered_reward,
    true_reward,
    uncertainty,
)
from irl_gui.maps.shaped_maps import shaped_reward, shaped_value
from irl_gui.maps.state_maps import empty_picture, without_truth
from irl_gui.maps.walker_maps import change_from_pinned, forecast_map
from irl_gui.model.forecasts import Forecast


@dataclass(frozen=True, eq=False)
class Scene:
    experiment: Experiment
    forward: Forward | None = None
    outcome: Outcome | None = None
    pinned: Outcome | None = None
    idle: Bools | None = None
    sweep: Sweep | None = None
    destinations: Destinations | None = None
    forecast: Forecast | None = field(default=None, kw_only=True)
    shaped: Shaped | None = None
    draw: Floats | None = None
    """From the posterior, shown in place of its mean."""


@dataclass(frozen=True)
class Layer:
    title: str
    draw: Callable[..., Picture]
    parts: tuple[str, ...]
    """The fields of the scene that ``draw`` takes. Without the first there is nothing to draw."""
    walker: int | None = None
    """Whose walk it shows: 0 for the expert and 1 for the recovered policy."""

    def inputs(self, scene: Scene) -> tuple[Any, ...]:
        inputs = tuple(getattr(scene, part) for part in self.parts)
        # An empty map shows the walls, which need not keep up with every move of a stroke.
        return inputs if inputs[0] is not None else (None, scene.forward or scene.experiment)

    def picture(self, scene: Scene) -> Picture:
        inputs = self.inputs(scene)
        if inputs[0] is None:
            hint = "Pin a result to see it here." if self.parts == ("pinned",) else ""
            picture = empty_picture(scene.experiment.world, hint)
        else:
            picture = self.draw(*inputs)
        scale = picture.scale
        title = (picture.title or self.title) + " (log)" * (
            scale.logarithmic or bool(scale.stretch)
        )
        kept = scene.experiment.kept_reward
        if scene.experiment.challenge or (kept and kept.guessed):
            title = title.replace("Recovered", "Guessed")
        return replace(picture, title=title)


def _with_truth(draw: Callable[[Any], Picture]) -> Callable[[Any], Picture]:
    return lambda each: draw(each) if each.has_truth else without_truth(each)


LAYERS = {
    "true-reward": Layer("True reward", true_reward, ("experiment", "idle")),
    "recovered-reward": Layer("Recovered reward", recovered_reward, ("outcome", "draw")),
    "true-value": Layer(
        "True value", true_value, ("forward", "outcome", "sweep", "destinations"), 0
    ),
    "recovered-value": Layer("Recovered value", recovered_value, ("outcome", "sweep"), 1),
    "true-q": Layer("True Q-values", _with_truth(lambda f: q_values(f, f.plan)), ("forward",)),
    "recovered-q": Layer(
        "Recovered Q-values", lambda o: q_values(o, o.recovered_plan), ("outcome",)
    ),
    "true-margin": Layer("True margins", _with_truth(lambda f: margins(f, f.plan)), ("forward",)),
    "recovered-margin": Layer(
        "Recovered margins", lambda o: margins(o, o.recovered_plan), ("outcome",)
    ),
    "expert-visits": Layer(EXPERT_VISITS, expert_visits, ("forward", "destinations"), 0),
    "recovered-visits": Layer(
        "Recovered discounted visits", recovered_visits, ("outcome", "destinations"), 1
    ),
    "forecast": Layer("Forecast", forecast_map, ("outcome", "forecast")),
    "difference": Layer("Recovered − true", _with_truth(difference), ("outcome",)),
    "uncertainty": Layer("Uncertainty", uncertainty, ("outcome",)),
    "pinned": Layer("Pinned reward", fitted_reward, ("pinned",)),
    "change": Layer("Recovered − pinned", change_from_pinned, ("outcome", "pinned")),
    "shaped-reward": Layer("Shaped reward", shaped_reward, ("shaped",)),
    "shaped-value": Layer("Shaped value", shaped_value, ("shaped",)),
}
PAINTABLE = "true-reward"


def shows_destinations(layers: Iterable[str], forward: Forward | None) -> bool:
    """Whether any of these layers is a map of visits. Only then are destinations worth a solve."""
    stands_in = {"true-value"} if forward and not forward.has_truth else set()
    return bool({"expert-visits", "recovered-visits", *stands_in}.intersection(layers))


def shows_shaping(layers: Iterable[str]) -> bool:
    return any("shaped" in LAYERS[name].parts for name in layers)
