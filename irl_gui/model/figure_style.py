"""The choices that shape a figure. It knows nothing of Qt, so that ``--help`` can list them."""

from dataclasses import dataclass

from irl_engine.support.settings import Settings, setting

SUBJECT_TITLES = {
    "maps": "The maps",
    "compare": "Compare",
    "lambda-path": "λ path",
    "terrain-weights": "Terrain weights",
    "learning-curve": "Learning curve",
    "value-iteration": "Value iteration, animated",
    "walk": "A walk, animated",
    "lambda-sweep": "A λ sweep, animated",
}
MARKS = ("numbers", "arrows", "badges", "footsteps", "patterns", "key")
"""The settings that apply only to maps."""


@dataclass(frozen=True)
class FigureStyle(Settings):
    size: str = setting(
        "natural",
        "Size",
        "A column is 3.25 inches wide, a page 6.75, and a slide is 16:9",
        choices={"natural": "To fit", "column": "A column", "page": "A page", "slide": "A slide"},
    )
    numbers: bool = setting(True, "Numbers", "Print values in the cells, where they fit")
    arrows: bool = setting(True, "Arrows", "Draw the best actions")
    badges: bool = setting(True, "Marks on cells", "Mark departures, unknown rewards and the like")
    footsteps: bool = setting(True, "Episodes", "Draw the demonstrations")
    patterns: bool = setting(True, "Terrain", "Draw each terrain's pattern and border")
    key: bool = setting(True, "Key", "Explain the marks under each map")
    caption: bool = setting(False, "Caption line", "State the method, the settings and the scores")
