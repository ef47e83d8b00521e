"""Demonstrations as CSV: ``episode,step,row,col,action``, the action optional."""

import itertools
import re
from collections.abc import Iterator, Sequence

import numpy as np

from irl_engine.experts.demonstrations import Demonstration, check_amount, find_faults
from irl_engine.experts.trajectories import NO_ACTION
from irl_engine.formats.files import PathLike, reading, write_atomically
from irl_engine.formats.tables import find_separator, format_rows, table_rows
from irl_engine.support.errors import InputError
from irl_engine.worlds.base import World

COLUMNS = ("episode", "step", "row", "col", "action")
_WHOLE = re.compile(r"([+-]?\d{1,9})(?:[.,]0*)?")
_MISSING = ("", "na", "n/a", "nan", "none", "null", "-")
_LINES_BEFORE_HEADER = 10

Rows = Iterator[tuple[int, list[str]]]


def load_demonstrations(path: PathLike, world: World) -> tuple[Demonstration, ...]:
    """Read demonstrations, refusing any that could not have happened in ``world``."""
    with reading(path) as text:
        return parse_demonstrations(text, world)


def save_demonstrations(demonstrations: Sequence[Demonstration], path: PathLike) -> None:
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
            return bool(_header(table_rows(text, find_separator(text))))
    except InputError:
        return False


def parse_demonstrations(text: str, world: World) -> tuple[Demonstration, ...]:
    episodes = _episodes(table_rows(text, find_separator(text)), world)
    if not episodes:
        raise InputError("there are no steps below the header")
    demonstrations = []
    for name, steps in episodes.items():
        numbers = range(min(steps), min(steps) + len(steps))
        if (
            missing := next((number for number in numbers if number not in steps), None)
        ) is not None:
            raise InputError(f"episode {name}, step {missing} is missing")
        demonstrations.append(Demonstration(np.array([steps[number][1:] for number in numbers])))
    for number, fault in find_faults(world, world.mdp(), demonstrations).items():
        name, steps = list(episodes.items())[number]
        step = min(steps) + fault.step
        raise InputError(f"line {steps[step][0]}: episode {name}, step {step}: {fault.cause}")
    return tuple(demonstrations)


def _names(cells: list[str]) -> list[str]:
    return ["col" if cell.lower() == "column" else cell.lower() for cell in cells]


def _header(rows: Rows) -> list[str]:
    for line, cells in itertools.islice(rows, _LINES_BEFORE_HEADER):
        names = _names(cells)
        if len({*names} & {*COLUMNS}) > 1:
            for name in COLUMNS:
                if names.count(name) > 1 or (name not in names and name != "action"):
                    raise InputError(f"line {line}: the header needs exactly one '{name}' column")
            return names
    raise InputError(f"line 1: the header {','.join(COLUMNS)} is missing")


def _episodes(rows: Rows, world: World) -> dict[str, dict[int, tuple[int, int, int, int]]]:
    """For each episode and step: the line, row, column and action."""
    names = _header(rows)
    places = [names.index(name) if name in names else len(names) for name in COLUMNS]
    actions = dict.fromkeys(_MISSING, NO_ACTION)
    actions |= {action.name: number for number, action in enumerate(world.actions)}
    episodes: dict[str, dict[int, tuple[int, int, int, int]]] = {}
    for count, (line, cells) in enumerate(row for row in rows if any(row[1])):
        check_amount(len(episodes), count + 1)
        if any(cells[len(names) :]) or len(cells) <= max(places[:4]):
            raise InputError(f"line {line} has {len(cells)} cells, but the header has {len(names)}")
        name, *numbers, action = (cells[place] if place < len(cells) else "" for place in places)
        if name.lower() in _MISSING:
            raise InputError(f"line {line}: the episode is not named")
        # However its number is written, it is one episode.
        name = str(int(found[1])) if (found := _WHOLE.fullmatch(name)) else name
        step, row, column = map(_whole, [line] * 3, COLUMNS[1:4], numbers)
        taken = (
            actions[action.lower()] if action.lower() in actions else _whole(line, "action", action)
        )
        if step in episodes.setdefault(name, {}):
            raise InputError(f"line {line}: episode {name}, step {step} is given twice")
        episodes[name][step] = (line, row, column, taken)
    return episodes


def _whole(line: int, column: str, text: str) -> int:
    if found := _WHOLE.fullmatch(text):
        return int(found[1])
    allowed = "a whole number" + (" or an action's name" if column == "action" else "")
    raise InputError(f"line {line}: {column} must be {allowed}, not {text!r:.40}")
