"""List the example worlds."""

import argparse

from irl_engine.cli.output import print_table
from irl_engine.formats.loading import load_world
from irl_engine.support.bundled import example_files


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """It takes none."""


def execute(options: argparse.Namespace) -> None:
    worlds = {name: load_world(path) for name, path in example_files().items()}
    print_table([(name, "{}×{}".format(*each.shape), each.name) for name, each in worlds.items()])
