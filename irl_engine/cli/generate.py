"""Write a maze, rooms or random obstacles to a world file."""

import argparse
from pathlib import Path

from irl_engine.cli.options import add_flags, given
from irl_engine.editing.generators import Generator
from irl_engine.formats.loading import save_world
from irl_engine.support.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("output", help="the .json file to write")
    parser.add_argument("--force", action="store_true", help="replace the file if it exists")
    add_flags(parser, Generator.specs())


def execute(options: argparse.Namespace) -> None:
    if Path(options.output).exists() and not options.force:
        raise InputError(f"{options.output} exists; add --force to replace it")
    save_world(Generator(**given(options, Generator.specs())).world(), options.output)
