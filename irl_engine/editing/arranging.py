"""Moving content about. Demonstrations and a kept reward follow when the whole world moves."""

from dataclasses import dataclass

import numpy as np

from irl_engine.editing.canvas import Canvas, grid_world, overlaid
from irl_engine.editing.shapes import Region
from irl_engine.editing.turns import Turn
from irl_engine.experiments.experiment import Experiment
from irl_engine.support.settings import Settings, setting
from irl_engine.worlds.base import Axis
from irl_engine.worlds.grid import MAX_SIDE, GridWorld, check_shape
from irl_engine.worlds.site import MAX_BACKDROP, Site

_ANCHORS = [
    f"{vertical}-{horizontal}"
    for vertical in ("top", "middle", "bottom")
    for horizontal in ("left", "centre", "right")
]


@dataclass(frozen=True)
class Size(Settings):
    rows: int = setting(12, "Rows", "Cells from top to bottom", low=1, high=MAX_SIDE)
    columns: int = setting(12, "Columns", "Cells from left to right", low=1, high=MAX_SIDE)


@dataclass(frozen=True)
class Resizing(Size):
    anchor: str = setting(
        "top-left",
        "Keep content at",
        "The side or corner that stays in place",
        choices={anchor: anchor.replace("-", " ").capitalize() for anchor in _ANCHORS},
    )

    def frame(self, shape: tuple[int, int]) -> Region:
        """The new grid, in the cells of the old one."""
        vertical, horizontal = divmod(_ANCHORS.index(self.anchor), 3)
        top, left = (
            (shape[0] - self.rows) * vertical / 2,
            (shape[1] - self.columns) * horizontal / 2,
        )
        return Region(int(top), int(left), self.rows, self.columns)


def reframe(experiment: Experiment, frame: Region) -> Experiment:
    """Crop or grow the world to ``frame``, which may reach beyond it."""
    check_shape(frame.rows, frame.columns)
    canvas = Canvas.blank(frame.rows, frame.columns)
    kept = experiment.kept_reward and experiment.kept_reward.rearranged(
        lambda grid, fill: overlaid(np.full(frame[2:], fill), grid, -frame.top, -frame.left)
    )
    moved = tuple(
        each.with_steps(each.cells - frame[:2], each.actions) for each in experiment.demonstrations
    )
    canvas = canvas.pasted(Canvas.of(experiment), -frame.top, -frame.left)
    site = _reframed_site(grid_world(experiment), frame)
    return canvas.onto(experiment, site, demonstrations=moved, kept_reward=kept)


def _reframed_site(world: GridWorld, frame: Region) -> Site | None:
    if not (site := world.site):
        return None
    (rows, columns), across, up, backdrop = world.shape, site.across, site.up, site.backdrop
    left, right = (across.at(edge / columns) for edge in (frame.left, frame.left + frame.columns))
    top, bottom = (up.at(1 - edge / rows) for edge in (frame.top, frame.top + frame.rows))
    if backdrop is not None:
        detail = len(backdrop) // rows
        while detail > 1 and detail**2 * frame.rows * frame.columns > MAX_BACKDROP:
            detail, backdrop = detail // 2, backdrop[::2, ::2]
        blank = np.zeros((detail * frame.rows, detail * frame.columns), np.uint8)
        backdrop = overlaid(blank, backdrop, -detail * frame.top, -detail * frame.left)
    return Site(Axis(across.name, left, right), Axis(up.name, bottom, top), backdrop)


def painted_outside(experiment: Experiment, frame: Region) -> int:
    painted = Canvas.of(experiment).painted
    return int(painted.sum() - painted[frame.slices].sum())


def turn_world(experiment: Experiment, turn: Turn) -> Experiment:
    shape, kept = experiment.world.shape, experiment.kept_reward
    turned = tuple(
        each.with_steps(turn.cells(each.cells, shape), turn.actions(each.actions))
        for each in experiment.demonstrations
    )
    canvas = Canvas.of(experiment).turned(turn)
    kept = kept and kept.rearranged(lambda grid, _: turn.grid(grid))
    site = grid_world(experiment).site
    return canvas.onto(
        experiment, site and turn.site(site), demonstrations=turned, kept_reward=kept
    )


def paste(experiment: Experiment, piece: Canvas, top: int, left: int) -> Experiment:
    """Lay ``piece`` down, growing the world if it would not fit."""
    (rows, columns), target = experiment.world.shape, piece.region_at(top, left)
    frame = Region(0, 0, max(rows, top + target.rows), max(columns, left + target.columns))
    grown = experiment if frame[2:] == (rows, columns) else reframe(experiment, frame)
    return Canvas.of(grown).pasted(piece, top, left).onto(grown)


def move(experiment: Experiment, region: Region, target: Region) -> Experiment:
    canvas = Canvas.of(experiment)
    moved = canvas.cleared(region).pasted(canvas.cut_out(region), target.top, target.left)
    return moved.onto(experiment)


def covered_by_turn(experiment: Experiment, region: Region, turn: Turn) -> int:
    """How many painted cells beside a region it would cover, once turned."""
    return int(Canvas.of(experiment).cleared(region).painted[turn.region(region).slices].sum())


def turn_region(experiment: Experiment, region: Region, turn: Turn) -> Experiment:
    """The region turned about its top left corner."""
    canvas = Canvas.of(experiment)
    piece = canvas.cut_out(region).turned(turn)
    emptied = canvas.cleared(region).onto(experiment)
    return paste(emptied, piece, region.top, region.left)
