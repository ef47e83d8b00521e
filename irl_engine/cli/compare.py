"""Run every method on a world."""

import argparse

from irl_engine.analysis.comparison import compare_methods
from irl_engine.cli.options import WORLD_HELP, add_experiment_flags, experiment_from
from irl_engine.cli.output import print_table, progress_bar
from irl_engine.core.scores import Scores
from irl_engine.methods import METHODS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("world", help=WORLD_HELP)
    add_experiment_flags(parser)


def execute(options: argparse.Namespace) -> None:
    with progress_bar() as progress:
        entries = compare_methods(experiment_from(options, every_method=True), progress=progress)
    rows = [
        (METHODS[entry.method].title, *entry.scores.readable().values(), f"{entry.seconds:.2f}")
        for entry in entries
        if entry.scores
    ]
    print_table(
        [
            (
                "Method",
                *next((e.scores for e in entries if e.scores), Scores()).readable(),
                "Seconds",
            ),
            *rows,
        ]
    )
    for entry in entries:
        if entry.reason:
            print(f"\n{METHODS[entry.method].title} was left out. {entry.reason}")
        if entry.verdict:
            print(f"\n{METHODS[entry.method].title}: {entry.verdict}")
