"""Run worlds × methods × settings × seeds into one CSV. Run it again to resume."""

import argparse
import multiprocessing
import sys
from collections.abc import Iterator
from concurrent.futures import Executor, ProcessPoolExecutor
from contextlib import contextmanager

from irl_engine.cli.options import WORLD_HELP, add_setting_flags, given
from irl_engine.cli.output import progress_bar
from irl_engine.formats.loading import load_experiment
from irl_engine.support.errors import InputError
from irl_engine.support.processes import end_with_parent
from irl_engine.sweep import sweep

_MOST_WORKERS_ON_WINDOWS = 61


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("worlds", nargs="+", metavar="world", help=WORLD_HELP)
    parser.add_argument("-o", "--output", required=True, metavar="CSV", help="the table to write")
    parser.add_argument("--seeds", type=_count, metavar="N", help="run with seeds 0 to N − 1")
    parser.add_argument(
        "--workers", type=_count, metavar="N", help="processes (default: all cores)"
    )
    parser.add_argument("--dask", metavar="ADDRESS", help="run on this Dask scheduler instead")
    add_setting_flags(parser, several=True)


def execute(options: argparse.Namespace) -> None:
    worlds = {name: load_experiment(name) for name in options.worlds}
    settings = given(options)
    if options.seeds:
        if "seed" in settings:
            raise InputError("give --seed or --seeds, not both")
        settings["seed"] = range(options.seeds)
    pool = _cluster(options.dask) if options.dask else _processes(options.workers)
    with pool as executor, progress_bar() as progress:
        tally = sweep(worlds, settings, options.output, executor, progress)
    print(f"Added {tally.added:,} runs to {options.output}")
    for count, column in ((tally.failed, "error"), (tally.remarked, "message")):
        if count:
            print(f"Read the {column} column: {count:,} of its runs have one")


def _count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError("must be a whole number, at least 1")
    return int(text)


@contextmanager
def _processes(workers: int | None) -> Iterator[Executor]:
    if workers and sys.platform == "win32":
        workers = min(workers, _MOST_WORKERS_ON_WINDOWS)
    with ProcessPoolExecutor(
        workers, multiprocessing.get_context("spawn"), end_with_parent
    ) as pool:
        try:
            yield pool
        except BaseException:
            # Otherwise Ctrl+C would wait for the runs that have begun.
            for child in multiprocessing.active_children():
                child.terminate()
            raise


@contextmanager
def _cluster(address: str) -> Iterator[Executor]:
    try:
        from distributed import Client
    except ImportError:
        raise InputError('--dask needs the dask extra: pip install ".[dask]"') from None
    try:
        client = Client(address)
    except ValueError as error:
        raise InputError(f"--dask {address} is not a scheduler's address: {error}") from None
    with client:
        yield client.get_executor(pure=False)
