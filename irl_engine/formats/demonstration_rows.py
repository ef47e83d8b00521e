"""The rows of a table of demonstrations, gathered into episodes."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from irl_engine.experts.demonstrations import check_amount
from irl_engine.experts.trajectories import NO_ACTION
from irl_engine.formats.demonstration_header import Header
from irl_engine.formats.tables import Row, plain
from irl_engine.support.arrays import Ints
from irl_engine.support.errors import InputError
from irl_engine.worlds.base import Cell, Tile, World

_WHOLE = re.compile(r"[+-]?\d{1,9}(?:[.,]0*)?|\d\.\d+[eE]\+0\d")
_MISSING = ("", "na", "n/a", "nan", "none", "null", "-")
_TRUTH = {"true": True, "false": False, "yes": True, "no": False} | dict.fromkeys(_MISSING, False)


class Entry(NamedTuple):
    line: int
    cell: Cell
    action: int
    next_cell: Cell | None = None
    is_last: bool = False


class EpisodeReader:
    def __init__(self, header: Header, world: World, numbered: Ints) -> None:
        """``numbered`` is the cell of each state number."""
        self._numbered = (
            list(map(tuple, numbered.tolist()))
            if header.places.keys() & {"state", "next_state"}
            else []
        )
        self._header, self._world, self._places = header, world, header.places
        self._here, self._after, self._flags = header.here, header.after, header.end_flags
        self._actions = {action.name: number for number, action in enumerate(world.actions)}
        self.names_actions = False
        """Some action was given by its name, and not by a number."""
        self.subjects: dict[str, str] = {}
        """By the name of the episode."""

    def read(self, rows: Iterator[Row]) -> dict[str, dict[int, Entry]]:
        """For each episode, its steps in order."""
        episodes: dict[str, dict[int, Entry]] = {}
        width, ended = len(self._header.names), 0
        needed = max(self._places.get(name, 0) for name in ("episode", "step", *self._here))
        for count, (line, cells) in enumerate(row for row in rows if any(row[1])):
            if not count:
                self._header.check_actions_are_not_missed(cells, {*self._actions})
            if len(cells) != width:
                if any(cells[width:]) or len(cells) <= needed:
                    raise InputError(
                        f"line {line} has {len(cells)} cells, but the header has {width}"
                    )
                cells += [""] * (width - len(cells))
            try:
                entry, name = self._entry(line, cells), self._episode(cells) or str(ended)
                if subject := self._subject(cells):
                    name = f"{name} of subject {subject}"
                    self.subjects[name] = subject
                steps = episodes.setdefault(name, {})
                step = self._number(cells, "step") if "step" in self._places else len(steps)
                if step in steps:
                    raise InputError(f"episode {name}, step {step} is given twice")
            except InputError as error:
                raise InputError(f"line {line}: {error}") from None
            steps[step] = entry
            ended += entry.is_last
            check_amount(len(episodes), count + 1)
        if not episodes:
            raise InputError("there are no steps below the header")
        _check_names({k: steps for k, steps in episodes.items() if k not in self.subjects})
        return {name: _joined(name, steps) for name, steps in episodes.items()}

    def _episode(self, cells: list[str]) -> str | None:
        if "episode" not in self._places:
            return None
        name = cells[self._places["episode"]]
        if name.lower() in _MISSING:
            raise InputError("the episode is not named")
        # However its number is written, it is one episode.
        return name if (number := _whole(name)) is None else str(number)

    def _subject(self, cells: list[str]) -> str:
        name = cells[self._places["subject"]] if "subject" in self._places else ""
        return plain(name) if (number := _whole(name)) is None else str(number)

    def _entry(self, line: int, cells: list[str]) -> Entry:
        cell, action = self._cell(cells, self._here), self._action(cells)
        if not self._after or cells[self._places[self._after[0]]].lower() in _MISSING:
            return Entry(line, cell, action)
        next_cell = self._cell(cells, self._after)
        raised = [flag for flag in self._flags if self._is_true(cells, flag)]
        if "terminated" in raised and self._tile(next_cell) != Tile.TERMINAL:
            raise InputError(f"the episode terminates at {next_cell}, which is no terminal here")
        return Entry(line, cell, action, next_cell, bool(raised))

    def _tile(self, cell: Cell) -> int | None:
        height, width = self._world.shape
        return self._world.tiles[cell] if 0 <= cell[0] < height and 0 <= cell[1] < width else None

    def _cell(self, cells: list[str], columns: tuple[str, ...]) -> Cell:
        if len(columns) == 2:
            return self._number(cells, columns[0]), self._number(cells, columns[1])
        state, size = self._number(cells, columns[0]), len(self._numbered)
        if not 0 <= state < size:
            raise InputError(f"{columns[0]} must be from 0 to {size - 1}, not {state}")
        return self._numbered[state]

    def _action(self, cells: list[str]) -> int:
        text = cells[self._places["action"]].lower() if "action" in self._places else ""
        if text in self._actions:
            self.names_actions = True
            return self._actions[text]
        return NO_ACTION if text in _MISSING else self._number(cells, "action")

    def _is_true(self, cells: list[str], column: str) -> bool:
        text = cells[self._places[column]]
        if (truth := _TRUTH.get(text.lower(), _whole(text))) not in (0, 1):
            raise InputError(f"{column} must be true or false, not {text!r:.40}")
        return bool(truth)

    def _number(self, cells: list[str], column: str) -> int:
        text = cells[self._places[column]]
        if (number := _whole(text)) is None:
            names = f" or one of {', '.join(self._actions)}" if column == "action" else ""
            raise InputError(f"{column} must be a whole number{names}, not {text!r:.40}")
        return number


@lru_cache(maxsize=4096)
def _whole(text: str) -> int | None:
    if not _WHOLE.fullmatch(text):
        return None
    number = float(text.replace(",", "."))
    return int(number) if number.is_integer() else None


def _check_names(episodes: dict[str, dict[int, Entry]]) -> None:
    """A damaged number, such as #REF!, must not cut an episode in two."""
    named = [name for name in episodes if _whole(name) is None]
    if 0 < len(named) < len(episodes) and len(set(map(min, episodes.values()))) > 1:
        line = next(iter(episodes[named[0]].values())).line
        raise InputError(f"line {line}: the episode {named[0]!r:.40} is no number, as others are")


def _joined(name: str, steps: dict[int, Entry]) -> dict[int, Entry]:
    """The steps in order. In a log of transitions, the last next state is one more."""
    ordered: dict[int, Entry] = {}
    before = None
    for step in range(min(steps), min(steps) + len(steps)):
        if step not in steps:
            raise InputError(f"episode {name}, step {step} is missing")
        entry = ordered[step] = steps[step]
        if before and before.next_cell and (before.is_last or before.next_cell != entry.cell):
            cause = "the episode" if before.is_last else f"at {before.next_cell}"
            raise InputError(
                f"line {entry.line}: episode {name}, step {step} begins at {entry.cell}, "
                f"but the step before it ended {cause}"
            )
        before = entry
    if before and before.next_cell:
        ordered[step + 1] = Entry(before.line, before.next_cell, NO_ACTION)
    return ordered
