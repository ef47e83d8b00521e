"""Make a world file from a floor plan, x, y tracks, or both."""

import argparse
from pathlib import Path

from irl_engine.cli.options import add_flags, given
from irl_engine.cli.output import printable, progress_bar
from irl_engine.experiments.experiment import Experiment
from irl_engine.experiments.observing import with_tracks
from irl_engine.experts.tracks import episodes_from_points
from irl_engine.formats.files import checked_extension
from irl_engine.formats.floor_plan import IMAGE_EXTENSIONS, Placement, load_floor_plan, open_floor
from irl_engine.formats.loading import load_experiment, save_experiment
from irl_engine.formats.track_table import ROLES, TrackTable
from irl_engine.support.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("tracks", nargs="?", help="a table with a row for each point")
    parser.add_argument("--plan", help="an image, or a world; by default, open floor")
    parser.add_argument("-o", "--output", required=True, metavar="JSON", help="the world to write")
    parser.add_argument("--force", action="store_true", help="replace the file if it exists")
    columns = parser.add_argument_group("columns", "They are guessed. Give '' for none.")
    for role in ROLES:
        columns.add_argument(f"--{role}", metavar="COLUMN")
    add_flags(parser.add_argument_group("placement"), Placement.specs())


def execute(options: argparse.Namespace) -> None:
    checked_extension(options.output, "--output", [".json"])
    if Path(options.output).exists() and not options.force:
        raise InputError(f"{options.output} exists; add --force to replace it")
    if not (options.tracks or options.plan):
        raise InputError("name a table of tracks, a --plan, or both")
    placement, lines, experiment = given(options, Placement.specs()), [], None
    if options.plan and Path(options.plan).suffix.lower() in IMAGE_EXTENSIONS:
        experiment = Experiment(load_floor_plan(options.plan, **placement))
    elif options.plan and placement:
        raise InputError("a world is placed already: the placement is only for an image")
    elif options.plan:
        experiment = load_experiment(options.plan)
    if options.tracks:
        table = TrackTable.read(options.tracks)
        chosen = {role: vars(options)[role] for role in ROLES}
        roles = table.guess() | {k: name or None for k, name in chosen.items() if name is not None}
        with progress_bar() as progress:
            points = table.points(roles, progress)
            experiment = experiment or Experiment(open_floor(points, Placement(**placement)))
            tracks = episodes_from_points(points, experiment.world, progress)
        experiment = with_tracks(experiment, tracks)
        named = ", ".join(f"{role} = {name or 'none'}" for role, name in roles.items())
        lines = [f"Columns: {named}", *tracks.summary]
    assert experiment is not None
    save_experiment(experiment, options.output)
    print("Wrote {}: {}×{} cells".format(options.output, *experiment.world.shape))
    for line in lines:
        print(printable(line))
