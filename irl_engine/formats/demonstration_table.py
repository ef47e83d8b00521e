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
from irl_engine.formats.tables import find_separator, format_rows, table_rows
from irl_engine.support.errors import InputError
from irl_engine.worlds.base import World


def load_demonstrations(
    path: PathLike, world: World, notify: Callable[[str], None] = warnings.warn
) -> tuple[Demonstration, ...]:
    """The episodes in the CSV file ``path``, refusing any that cannot happen in ``world``.

    ``notify`` is told when the actions are, or may be, numbered as in gymnasium's FrozenLake.
    """
    with reading(path) as text:
        return _parse(text, Path(path).name, world, notify)


def save_demonstrations(demonstrations: Sequence[Demonstration], path: PathLike) -> None:
    """Write ``demonstrations`` to the CSV file ``path``."""
    rows = (
        (episode, step, row, column, "" if action == NO_ACTION else action)
        for episode, each in enumerate(demonstrations)
        for step, (row, column, action) in enumerate(each.steps.tolist())
    )
    write_atomically(path, format_rows(itertools.chain([COLUMNS], rows)))


def holds_demonstrations(path: PathLike) -> bool:
    """Whether a file has our header, which tells it from a grid."""
    try:
        with reading(path) as text:
            return bool(find_header(table_rows(text, find_separator(text))))
    except InputError:
        return False


def _parse(
    text: str, source: str, world: World, notify: Callable[[str], None]
) -> tuple[Demonstration, ...]:
    rows = table_rows(text, find_separator(text))
    header = find_header(rows)
    _check_length(text, header.line)
    reader = EpisodeReader(header, world)
    episodes = reader.read(rows)
    check_amount(len(episodes), sum(map(len, episodes.values())))
    demonstrations = tuple(
        Demonstration(np.array([(*entry.cell, entry.action) for entry in steps.values()]), source)
        for steps in episodes.values()
    )
    mdp = world.mdp()
    if not reader.names_actions and any((each.actions >= 0).any() for each in demonstrations):
        numbers_states = header.here == ("state",)
        demonstrations = in_our_numbering(demonstrations, world, mdp, numbers_states, notify)
    for number, fault in find_faults(world, mdp, demonstrations).items():
        name, steps = list(episodes.items())[number]
        step = min(steps) + fault.step
        raise InputError(f"line {steps[step].line}: episode {name}, step {step}: {fault.cause}")
    return demonstrations


def _check_length(text: str, header_line: int) -> None:
    """Counting the lines that hold something is far quicker than reading them."""
    filled = re.finditer(r"\w.*", text)
    most = MAX_STEPS + header_line
    if text.count("\n") > most and next(itertools.islice(filled, most, None), None):
        raise InputError(f"there are too many steps; the limit is {MAX_STEPS:,}")
