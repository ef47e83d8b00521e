"""Rerun the experiments of Ng and Russell (2000), and print our figures beside theirs."""

import argparse
import textwrap

from irl_engine.cli.output import print_table, progress_bar
from irl_engine.paper import EXPERIMENTS
from irl_engine.support.progress import Step, relabelled


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--seeds", type=int, default=5, choices=range(1, 101), metavar="N", help="default: 5"
    )


def execute(options: argparse.Namespace) -> None:
    for title, experiment in EXPERIMENTS.items():
        with progress_bar() as progress:
            report = experiment(range(options.seeds), relabelled(progress, Step(title)))
        print(f"{title}\n{'─' * len(title)}")
        print_table([("", "Ours", "Paper"), *report.rows])
        print(f"\n{textwrap.fill(report.differences, 88)}\n", flush=True)
