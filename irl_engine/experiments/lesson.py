"""A lesson: scenes to step through, each a whole experiment with a caption."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from irl_engine.experiments.experiment import Experiment
from irl_engine.support.errors import InputError

MAX_SCENES = 200
CONTROLS = {
    "lam": "λ",
    "method": "Method",
    "learn": "What is learnt",
    "expert": "Behaviour",
    "slip": "Slip",
    "gamma": "Discount γ",
    "step_reward": "Step reward",
    "ink": "Ink",
    "keep": "Keep reward",
    "scores": "Scores",
}
"""What a scene may keep on screen while presenting. Most are named after their settings."""
USUAL_CONTROLS = ("ink", "scores")


@dataclass(frozen=True)
class Scene:
    experiment: Experiment
    title: str = ""
    caption: str = ""
    view: Mapping[str, Any] = field(default_factory=dict)
    """What the window looks at, as plain data that only the window reads."""
    controls: tuple[str, ...] = USUAL_CONTROLS
    draft: Experiment | None = None
    """Changes that are not part of the lesson. Only a recovery copy holds any."""

    def __post_init__(self) -> None:
        for name in self.controls:
            if not isinstance(name, str) or name not in CONTROLS:
                raise InputError(f"{name!r:.40} is not a control; use {', '.join(CONTROLS)}")


@dataclass(frozen=True)
class Lesson:
    title: str
    scenes: tuple[Scene, ...]
    extras: Mapping[str, Any] = field(default_factory=dict)
    """Keys of the lesson file that mean nothing to us, kept for whoever put them there."""

    def __post_init__(self) -> None:
        check_scene_count(len(self.scenes))


def check_scene_count(count: int) -> None:
    if not 1 <= count <= MAX_SCENES:
        raise InputError(f"a lesson has from 1 to {MAX_SCENES} scenes, not {count:,}")
