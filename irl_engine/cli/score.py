"""Score a folder of answers to a challenge, into one table."""

import argparse
from collections.abc import Iterator
from pathlib import Path

from irl_engine.analysis.comparison import compare_methods
from irl_engine.cli.options import add_experiment_flags, experiment_from
from irl_engine.cli.output import progress_bar
from irl_engine.core.scores import Scores
from irl_engine.experiments.experiment import Experiment
from irl_engine.experiments.guessing import with_guess
from irl_engine.experiments.running import run, run_forward
from irl_engine.formats.loading import load_experiment
from irl_engine.formats.table_file import save_table, table_extension
from irl_engine.support.errors import InputError, IRLError
from irl_engine.support.memo import Memo
from irl_engine.support.table import Row, Table

_SCORES = ("correlation", "agreement", "return_lost", "return_kept", "explained")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("world", help="the world that the challenge was made from")
    parser.add_argument("answers", type=Path, help="a folder of saved guesses, at any depth")
    parser.add_argument("--out", required=True, type=Path, metavar="CSV", help="or a .tex file")
    parser.add_argument("--with-methods", action="store_true", help="add a row for each method")
    add_experiment_flags(parser)


def execute(options: argparse.Namespace) -> None:
    table_extension(options.out)
    if options.out.resolve() == Path(options.world).resolve():
        raise InputError(f"{options.out} holds the true reward, and would be overwritten")
    truth = experiment_from(options)
    truth = (truth.challenge and truth.challenge.truth) or truth
    if not run_forward(truth).has_truth:
        raise InputError(f"{options.world} has no true reward: name the world behind the challenge")
    own = {Path(options.world).resolve(), options.out.resolve()}
    if not (paths := [path for path in _files(options.answers) if path.resolve() not in own]):
        raise InputError(f"{options.answers} is not a folder with answers in it")
    memo = Memo()
    rows = [
        (path.relative_to(options.answers).as_posix(), *_mark(truth, path, memo)) for path in paths
    ]
    failed = sum(bool(row[-1]) for row in rows)
    if options.with_methods:
        with progress_bar() as progress:
            entries = compare_methods(truth, progress=progress)
        rows += [(each.title, *_numbers(each.scores), each.reason) for each in entries]
    save_table(Table(("answer", *_SCORES, "error"), tuple(rows)), options.out)
    print(f"Scored {len(paths) - failed} of {len(paths)} answers into {options.out}")


def _files(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.rglob("*")):
        if path.is_file() and not any(part[0] == "." for part in path.relative_to(folder).parts):
            yield path


def _mark(truth: Experiment, path: Path, memo: Memo) -> Row:
    """One bad file must not hold up the class, so its row says what is wrong with it."""
    try:
        return *_numbers(run(with_guess(truth, load_experiment(path)), memo).scores), ""
    except IRLError as error:
        return *_numbers(None), str(error)


def _numbers(scores: Scores | None) -> Row:
    return tuple(getattr(scores or Scores(), name) for name in _SCORES)
