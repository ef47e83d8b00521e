"""A floor plan and tracks, brought in together."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from irl_engine.experiments.experiment import Experiment
from irl_engine.experiments.observing import with_tracks
from irl_engine.experts.tracks import episodes_from_points
from irl_engine.formats.floor_plan import Placement, open_floor, plan_world, read_darkness
from irl_engine.formats.track_table import TrackTable
from irl_engine.support.errors import InputError
from irl_engine.support.memo import Memo
from irl_engine.support.progress import Progress


class Imported(NamedTuple):
    experiment: Experiment
    summary: tuple[str, ...]


@dataclass(frozen=True)
class SiteImport:
    plan: Path | None
    tracks: Path | None
    placement: Placement = field(default_factory=Placement)
    columns: Mapping[str, str | None] = field(default_factory=dict)
    """By role."""
    onto: Experiment | None = None
    """Takes the tracks, in place of a new world."""

    def run(self, memo: Memo, progress: Progress) -> Imported:
        """With one ``memo``, the files are read once however often the placement changes."""
        experiment, plan, tracks = self.onto, self.plan, self.tracks
        if plan:
            darkness = memo.recall("plan picture", _version(plan), lambda: read_darkness(plan))
            experiment = Experiment(plan_world(darkness, self.placement, plan.stem))
        if not tracks:
            if not experiment:
                raise InputError("name a table of tracks, a floor plan, or both")
            return Imported(experiment, ())
        points = memo.recall(
            "track points",
            (*_version(tracks), self.columns),
            lambda: TrackTable.read(tracks).points(dict(self.columns), progress),
        )
        experiment = experiment or Experiment(open_floor(points, self.placement))
        found = episodes_from_points(points, experiment.world, progress)
        return Imported(with_tracks(experiment, found), found.summary)


def _version(path: Path) -> tuple[Path, int]:
    return path, path.stat().st_mtime_ns
