"""Demonstrations as CSV: ``episode,step,row,col,action``, or a log of transitions."""

import itertools
import re
import warnings
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from irl_engine.experts.demonstrations import MAX_STEPS, Demonstration, check_amount, find_faults
from irl_engine.experts.trajectories import NO_ACTION
from irl_engine.formats.action_numbering import in_our_numbering
from irl_engine.formats.demonstration_header import COLUMNS, find_header
from irl_engine.formats.demonstration_rows import EpisodeReader
from irl_engine.formats.files import PathLike, reading, write_atomically
from irl_engine.formats.minari_dataset import is_dataset, load_dataset
from irl_engine.formats.state_numbering import in_either_numbering
from irl_engine.formats.tables import find_separator, format_rows, inert, table_rows
from irl_engine.support.arrays import Ints
from irl_engine.support.errors import InputError
from irl_engine.worlds.base import World


def load_demonstrations(
    path: PathLike, world: World, notify: Callable[[str], None] = warnings.warn
) -> tuple[Demonstration, ...]:
    """The episodes in the CSV file ``path``, refusing any that cannot happen in ``world``.

    ``path`` may also be the folder of a Minari dataset.
    ``notify`` is told when the actions are, or may be, numbered as in gymnasium's FrozenLake.
    """
    if is_dataset(Path(path)):
        return load_dataset(Path(path), world, notify)
    with reading(path) as text:
        return _parse(text, Path(path).name, world, notify)


def save_demonstrations(demonstrations: Sequence[Demonstration], path: PathLike) -> None:
    """Write ``demonstrations`` to the CSV file ``path``."""
    header = (*COLUMNS, "subject") if any(each.subject for each in demonstrations) else COLUMNS
    rows = (
        (episode, step, row, column, "" if action == NO_ACTION else action, inert(each.subject))[
            : len(header)
        ]
        for episode, each in enumerate(demonstrations)
        for step, (row, column, action) in enumerate(each.steps.tolist())
    )
    write_atomically(path, format_rows(itertools.chain([header], rows)))


def holds_demonstrations(path: PathLike) -> bool:
    """Whether a file has our header, which tells it from a grid."""
    if is_dataset(Path(path)):
        return True
    try:
        with reading(path) as text:
            return bool(find_header(table_rows(text, find_separator(text))))
    except InputError:
        return False


def _parse(
    text: str, source: str, world: World, notify: Callable[[str], None]
) -> tuple[Demonstration, ...]:
    separator = find_separator(text)
    header = find_header(table_rows(text, separator))
    _check_length(text, header.line)
    mdp = world.mdp()

    def read(numbered: Ints, tell: Callable[[str], None]) -> tuple[Demonstration, ...]:
        reader = EpisodeReader(header, world, numbered)
        episodes = reader.read(row for row in table_rows(text, separator) if row[0] > header.line)
        check_amount(len(episodes), sum(map(len, episodes.values())))
        found = tuple(
            Demonstration(
                np.array([(*entry.cell, entry.action) for entry in steps.values()]),
                source,
                reader.subjects.get(name, ""),
            )
            for name, steps in episodes.items()
        )
        if not reader.names_actions and any((each.actions >= 0).any() for each in found):
            found = in_our_numbering(found, world, mdp, header.here == ("state",), tell)
        for number, fault in find_faults(world, mdp, found).items():
            name, steps = list(episodes.items())[number]
            step = min(steps) + fault.step
            raise InputError(f"line {steps[step].line}: episode {name}, step {step}: {fault.cause}")
        return found

    if "state" in header.here or "next_state" in header.after:
        return in_either_numbering(world, read, notify)
    return read(world.cells, notify)


def _check_length(text: str, header_line: int) -> None:
    """Counting the lines that hold something is far quicker than reading them."""
    filled = re.finditer(r"\w.*", text)
    most = MAX_STEPS + header_line
    if text.count("\n") > most and next(itertools.islice(filled, most, None), None):
        raise InputError(f"there are too many steps; the limit is {MAX_STEPS:,}")
