"""Write a world's behaviour without its reward, for others to guess."""

import argparse
from pathlib import Path

from irl_engine.cli.options import WORLD_HELP, add_experiment_flags, experiment_from
from irl_engine.experiments.guessing import challenge_of
from irl_engine.formats.loading import save_experiment
from irl_engine.support.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("world", help=WORLD_HELP)
    parser.add_argument("--out", required=True, metavar="JSON", help="the challenge file")
    add_experiment_flags(parser)


def execute(options: argparse.Namespace) -> None:
    if Path(options.out).resolve() == Path(options.world).resolve():
        raise InputError(f"{options.out} holds the true reward, and would be overwritten")
    save_experiment(challenge_of(experiment_from(options)), options.out)
