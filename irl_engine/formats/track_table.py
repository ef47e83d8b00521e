"""A table of x, y tracks, and which of its columns holds what."""

import itertools
import re
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from operator import itemgetter
from pathlib import Path
from typing import Any

import numpy as np

from irl_engine.experts.tracks import Points, TrackImport, episodes_from_points
from irl_engine.formats.files import PathLike, reading
from irl_engine.formats.tables import Row, find_separator, plain, table_rows
from irl_engine.support.arrays import Floats, Ints
from irl_engine.support.errors import InputError
from irl_engine.support.progress import Progress, Step, silent
from irl_engine.worlds.base import World

MAX_POINTS = 2_000_000
ROLES = {
    "subject": "subject|person|pedestrian|ped|participant|animal|rat|agent|user|track|object|",
    "trial": "trial|episode|run|session|trip|trajectory",
    "time": "time|t|timestamp|frame|datetime|seconds|sec|step",
    "x": "x|posx|xpos|positionx|xposition|xcenter|easting",
    "y": "y|posy|ypos|positiony|yposition|ycenter|northing",
}
"""The usual names of each kind of column, which may be followed by "id" or by a unit.

The empty name is a column that is called just "id".
"""
_LINES_BEFORE_HEADER = 20
_MOST_COLUMNS = 200
_AT_ONCE = 10_000


@dataclass(frozen=True, eq=False)
class TrackTable:
    name: str
    text: str
    separator: str
    first_line: int
    """Of the data."""
    columns: tuple[str, ...]

    @classmethod
    def read(cls, path: PathLike) -> "TrackTable":
        """Only as far as the header."""
        with reading(path) as text:
            if text.count("\n") > MAX_POINTS + _LINES_BEFORE_HEADER:
                raise InputError(f"there are too many points; the limit is {MAX_POINTS:,}")
            separator = find_separator(text)
            if separator not in text[-200:]:
                separator = " "
            head = list(itertools.islice(table_rows(text, separator), _LINES_BEFORE_HEADER))
            return cls(Path(path).name, text, separator, *_header(head))

    def guess(self) -> dict[str, str | None]:
        """The column that each role seems to have."""
        bare = [re.sub(r"[(\[].*|[\W_]", "", name.lower()) for name in self.columns]
        guessed: dict[str, str | None] = {}
        for role, names in ROLES.items():
            patterns = (
                f"{name}(id|number|m|cm|mm|px|s|ms)?" if name else "id" for name in names.split("|")
            )
            found = (
                c
                for p in patterns
                for c, b in zip(self.columns, bare, strict=True)
                if re.fullmatch(p, b)
            )
            guessed[role] = next(found, None)
        return guessed

    def points(self, roles: dict[str, str | None], progress: Progress = silent) -> Points:
        places = {role: self._place(role, name) for role, name in roles.items() if name is not None}
        if missing := [role for role in ("x", "y") if role not in places]:
            raise InputError(f"say which column is {missing[0]}: one of {', '.join(self.columns)}")
        if len(set(places.values())) < len(places):
            raise InputError("one column cannot have two roles")
        lines, width = self.text.count("\n") + 1, max(places.values()) + 1
        # One flat list: a million kept rows would keep the garbage collector busy for seconds.
        wanted, flat = itemgetter(*places.values()), list[str]()
        for line, row in table_rows(self.text, self.separator):
            if line % _AT_ONCE == 0:
                progress(Step("Reading the tracks", line / lines))
            if line >= self.first_line and any(row):
                flat += wanted(row if len(row) >= width else row + [""] * width)
        cells = {role: flat[number :: len(places)] for number, role in enumerate(places)}
        x, y = _numbers(cells["x"]), _numbers(cells["y"])
        time = _times(cells["time"]) if "time" in cells else np.arange(len(x), dtype=float)
        for role, values in (("x", x), ("y", y), ("time", time)):
            texts = cells.get(role, [])
            if 2 * np.isfinite(values).sum() <= len(texts) - texts.count(""):
                raise InputError(f"the column {roles[role]!r:.40} does not hold {role} as numbers")
        (subjects, subject), (_, trial) = (
            _labels(cells.get(k, [""] * len(x))) for k in ("subject", "trial")
        )
        return Points(x, y, time, subject, trial, subjects, self.name)

    def _place(self, role: str, name: str) -> int:
        folded = [each.casefold() for each in self.columns]
        if role not in ROLES:
            raise InputError(f"{role} is not one of {', '.join(ROLES)}")
        if folded.count(name.casefold()) != 1:
            raise InputError(
                f"{role} needs exactly one column {name!r:.40} among {', '.join(self.columns)}"
            )
        return folded.index(name.casefold())


def load_tracks(
    path: PathLike, world: World, *, progress: Progress = silent, **columns: str | None
) -> TrackImport:
    """The x, y tracks in the table ``path``, as episodes in ``world`` with a summary of changes.

    ``columns`` names the column of x, y, time, subject or trial, where it is not the usual one.
    """
    table = TrackTable.read(path)
    return episodes_from_points(table.points(table.guess() | columns, progress), world, progress)


def holds_tracks(path: PathLike) -> bool:
    """Whether a table has columns named like x and y."""
    try:
        guessed = TrackTable.read(path).guess()
    except InputError:
        return False
    return bool(guessed["x"] and guessed["y"])


def _header(head: list[Row]) -> tuple[int, tuple[str, ...]]:
    """The line where the numbers begin, and the names above them. Nameless columns are counted."""
    for number, (line, cells) in enumerate(head):
        if len(cells) > _MOST_COLUMNS:
            raise InputError(f"line {line} has more than the limit of {_MOST_COLUMNS} columns")
        if np.isfinite(_numbers(cells)).sum() >= 2:
            # A first row with gaps in it must not be taken for the header.
            above = (row for row in head[:number][::-1] if sum(map(bool, row[1])) >= 2)
            named = [row for row in above if not np.isfinite(_numbers(row[1])).any()]
            # A row of units may lie between the names and the numbers.
            header_line = named[0][0] if named else line - 1
            names = max((row[1] for row in named), key=lambda row: len({*row} - {""}), default=[])
            padded = itertools.zip_longest(names, cells, fillvalue="")
            return header_line + 1, tuple(n or str(k) for k, (n, _) in enumerate(padded, 1))
    raise InputError("there are no rows with an x and a y")


def _numbers(cells: list[str]) -> Floats:
    """NaN where a cell is no number."""
    try:
        return np.array(cells, dtype=float)
    except ValueError:
        return _each(cells, lambda cell: float(cell.replace(",", ".").replace("−", "-")))


def _times(cells: list[str]) -> Floats:
    """Numbers, times of day, or ISO dates with times."""

    def seconds(cell: str) -> float:
        cell = cell.replace(",", ".")
        if "-" in cell[1:8]:
            moment: Any = np.datetime64(cell, "us") - np.datetime64(0, "us")
            return moment / np.timedelta64(1, "s")
        return sum(float(part) * 60**k for k, part in enumerate(cell.split(":")[::-1]))

    # NumPy warns that it turns a time zone into UTC, which is just what is wanted.
    with warnings.catch_warnings(action="ignore"):
        dated = any(":" in cell or "-" in cell[4:5] for cell in cells[:100])
        return _each(cells, seconds) if dated else _numbers(cells)


def _each(cells: list[str], number: Callable[[str], float]) -> Floats:
    def or_nan(cell: str) -> float:
        try:
            return number(cell)
        except (ValueError, OverflowError):
            return np.nan

    return np.fromiter(map(or_nan, cells), float, len(cells))


def _labels(cells: list[str]) -> tuple[tuple[str, ...], Ints]:
    """The distinct names in order of appearance, and each cell's. 7 and 7.0 are one name."""
    names: dict[str, int] = {}
    numbers = {
        cell: names.setdefault(re.sub(r"^(\d+)[.,]0*$", r"\1", plain(cell)), len(names))
        for cell in dict.fromkeys(cells)
    }
    return tuple(names), np.fromiter(map(numbers.__getitem__, cells), np.intp, len(cells))
