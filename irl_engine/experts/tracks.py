"""Real x, y tracks as episodes on a grid, with an account of all that was changed on the way."""

from collections import Counter
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from irl_engine.experts.demonstrations import Demonstration, check_amount
from irl_engine.experts.routes import Router
from irl_engine.experts.trajectories import NO_ACTION
from irl_engine.support.arrays import Bools, Floats, Ints
from irl_engine.support.errors import InputError
from irl_engine.support.progress import Progress, Step, silent
from irl_engine.worlds.base import World
from irl_engine.worlds.grid import GridWorld

_LEAVES = 0.9
"""How far from a cell's centre a walker has left it. Past its edge, so that jitter is no step."""
_JUMP_FACTOR, _LEAST_JUMP = 5, 4.0
"""A move is a jump if it is so many times the usual one, and at least so many cells."""
_SILENCE_FACTOR = 10
_CHANGES = {
    "blank": "{} with no position or time: left out",
    "outside": "{} outside the world: left out",
    "stray": "{} far from both neighbours: left out",
    "deep": "{} deep inside a wall: left out",
    "moved": "{} just inside a wall: moved beside it",
    "late": "{} after a terminal: left out",
    "short": "{} in tracks that never leave one cell: left out",
    "still": "{} in the same cell as the one before, as in a pause: merged",
}


class Points(NamedTuple):
    x: Floats
    y: Floats
    time: Floats
    subject: Ints
    """A place in ``subjects``."""
    trial: Ints
    subjects: tuple[str, ...]
    source: str


@dataclass(frozen=True, eq=False)
class TrackImport:
    """The episodes that were made of some tracks."""

    demonstrations: tuple[Demonstration, ...]
    counts: dict[str, int]
    """How often each kind of change was made."""
    summary: tuple[str, ...]
    """The same in words."""


def episodes_from_points(points: Points, world: World, progress: Progress = silent) -> TrackImport:
    """Without a site, x is the column and y the row, and whole numbers are cells' centres."""
    if not isinstance(world, GridWorld):
        raise InputError("tracks need a grid world")
    counts = Counter[str]()
    rows, columns = (
        world.site.places(points.x, points.y, world.shape)
        if world.site
        else (points.y + 0.5, points.x + 0.5)
    )
    order = np.flatnonzero(np.isfinite([rows, columns, points.time]).all(axis=0))
    counts["blank"] = len(rows) - len(order)
    order = order[np.lexsort((points.time[order], points.trial[order], points.subject[order]))]
    tracks = int(_new_tracks(points, order).sum())
    inside = (rows >= 0) & (rows <= world.shape[0]) & (columns >= 0) & (columns <= world.shape[1])
    counts["outside"], order = int((~inside[order]).sum()), order[inside[order]]
    places = np.column_stack([rows, columns])
    new_track, jumps = _breaks(points, places, order)
    stray = jumps & np.roll(jumps, -1) & ~_jumps_over(places[order])
    counts["stray"], order = int(stray.sum()), order[~stray]
    new_track, jumps = _breaks(points, places, order)
    counts["gaps"] = int(jumps.sum())
    walker, episodes, steps = _Tracer(world, counts), [], 0
    for first, last in pairwise([*np.flatnonzero(new_track | jumps).tolist(), len(order)]):
        progress(Step("Following the tracks", first / len(order)))
        subject = points.subjects[points.subject[order[first]]]
        for walk in walker.walks(places[order[first:last]]):
            episodes.append(Demonstration(walk, points.source, subject))
            check_amount(len(episodes), steps := steps + len(walk))
    summary = _summary(len(rows), tracks, len(episodes), steps, counts)
    if counts["outside"]:
        x, y = (f"{np.nanmin(each):.4g} to {np.nanmax(each):.4g}" for each in (points.x, points.y))
        summary += (f"In the table, x runs from {x} and y from {y}",)
    return TrackImport(tuple(episodes), dict(+counts), summary)


def _new_tracks(points: Points, order: Ints) -> Bools:
    subjects, trials = (np.diff(each[order], prepend=-1) for each in (points.subject, points.trial))
    return (subjects != 0) | (trials != 0)


def _breaks(points: Points, places: Floats, order: Ints) -> tuple[Bools, Bools]:
    """For each point in ``order``: whether it begins a track, and whether it follows a gap."""
    new_track = _new_tracks(points, order)
    moves = np.linalg.norm(np.diff(places[order], axis=0, prepend=[(0, 0)]), axis=1) * ~new_track
    waits = np.diff(points.time[order], prepend=0) * ~new_track
    usual_move, usual_wait = (np.median(v[v > 0]) if v.any() else 0 for v in (moves, waits))
    too_far = moves > max(_JUMP_FACTOR * usual_move, _LEAST_JUMP)
    return new_track, too_far | ((waits > _SILENCE_FACTOR * usual_wait) & (moves > _LEAST_JUMP))


def _jumps_over(places: Floats) -> Bools:
    """Whether a point's two neighbours are as far apart as it is from them."""
    before, after = np.roll(places, 1, axis=0), np.roll(places, -1, axis=0)
    return np.linalg.norm(after - before, axis=1) > np.linalg.norm(places - before, axis=1) / 2


class _Tracer:
    """Follows one unbroken track from cell to cell."""

    def __init__(self, world: GridWorld, counts: Counter[str]) -> None:
        self._router, self._counts = Router(world), counts

    def walks(self, places: Floats) -> list[Ints]:
        """Each is n×3: row, column and action."""
        router, counts = self._router, self._counts
        walks: list[list[int]] = []
        sizes: list[int] = []
        here, last = None, len(places) - 1
        for number, (row, column) in enumerate(places.tolist()):
            if here and router.is_terminal(here):
                counts["late"] += len(places) - number
                break
            if (
                here
                and number < last
                and (row - here[0] - 0.5) ** 2 + (column - here[1] - 0.5) ** 2 < _LEAVES**2
            ):
                cell = here
            elif not router.is_free(cell := router.cell_of(row, column)):
                if not (beside := router.beside(row, column, here)):
                    counts["deep"] += 1
                    continue
                counts["moved"], cell = counts["moved"] + 1, beside
            if cell == here:
                counts["still"] += 1
            elif here and (route := router.route(here, cell)):
                counts["filled"] += len(route) > 1
                for action, here in route:
                    walks[-1][-1:] = action, *here, NO_ACTION
            else:
                counts["walls"] += here is not None
                walks.append([*cell, NO_ACTION])
                sizes.append(0)
                here = cell
            sizes[-1] += 1
        for walk, size in zip(walks, sizes, strict=True):
            if len(walk) == 3:
                counts["short"] += size
                counts["still"] -= size - 1
        return [np.reshape(walk, (-1, 3)) for walk in walks if len(walk) > 3]


def _summary(
    points: int, tracks: int, episodes: int, steps: int, counts: Counter[str]
) -> tuple[str, ...]:
    lines = [
        f"{points:,} points in {tracks:,} tracks gave {episodes:,} episodes, "
        f"with {steps - episodes:,} moves in all"
    ]
    for kind, text in _CHANGES.items():
        if counts[kind]:
            lines.append(text.format(f"{counts[kind]:,} point{'s' * (counts[kind] > 1)}"))
    for kind, text in (
        ("filled", "Longer steps, filled in by the shortest way"),
        ("gaps", "Gaps, at which a track was split"),
        ("walls", "Steps through a wall, at which a track was split"),
    ):
        if counts[kind]:
            lines.append(f"{text}: {counts[kind]:,}")
    return tuple(lines)
