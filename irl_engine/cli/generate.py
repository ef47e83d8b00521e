"""Write a maze, rooms or random obstacles to a world file."""

import argparse

from irl_engine.cli.options import add_flags, given
from irl_engine.editing.generators import Generator
from irl_engine.formats.loading import save_world


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("output", help="the .json file to write")
    add_flags(parser, Generator.specs())


def execute(options: argparse.Namespace) -> None:
    save_world(Generator(**given(options, Generator.specs())).world(), options.output)
