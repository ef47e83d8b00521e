"""Make a world file from a floor plan, x, y tracks, or both."""

import argparse
from pathlib import Path

from irl_engine.cli.options import add_flags, given
from irl_engine.cli.output import printable, progress_bar
from irl_engine.formats.files import checked_extension
from irl_engine.formats.floor_plan import IMAGE_EXTENSIONS, Placement
from irl_engine.formats.loading import load_experiment, save_experiment
from irl_engine.formats.site_import import SiteImport
from irl_engine.formats.track_table import ROLES, TrackTable
from irl_engine.support.errors import InputError
from irl_engine.support.memo import Memo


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
    plan, tracks = (Path(name) if name else None for name in (options.plan, options.tracks))
    placement, onto, columns = given(options, Placement.specs()), None, {}
    if plan and plan.suffix.lower() not in IMAGE_EXTENSIONS:
        if placement:
            raise InputError("a world is placed already: the placement is only for an image")
        plan, onto = None, load_experiment(options.plan)
    if tracks:
        chosen = {role: name or None for role in ROLES if (name := vars(options)[role]) is not None}
        columns = TrackTable.read(tracks).guess() | chosen
        print(printable(", ".join(f"{role}: {name or 'none'}" for role, name in columns.items())))
    with progress_bar() as progress:
        work = SiteImport(plan, tracks, Placement(**placement), columns, onto)
        experiment, lines = work.run(Memo(), progress)
    save_experiment(experiment, options.output)
    print("Wrote {}: {}×{} cells".format(options.output, *experiment.world.shape))
    for line in lines:
        print(printable(line))
