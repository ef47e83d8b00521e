"""Which column of a table of demonstrations holds what."""

import difflib
import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass

from irl_engine.formats.tables import Row
from irl_engine.support.errors import InputError

COLUMNS = ("episode", "step", "row", "col", "action")
_LINES_BEFORE_HEADER = 10
_SPELLINGS = {
    "episode": ("episode", "episodes", "episodeid", "ep", "trajectory", "traj", "trial"),
    "subject": ("subject", "subjectid", "participant", "person", "animal"),
    "step": ("step", "steps", "timestep", "t"),
    "row": ("row", "rows"),
    "col": ("col", "column", "cols", "columns"),
    "action": ("action", "actions", "act"),
    "state": ("state", "states", "obs", "observation", "observations"),
    "next_row": ("nextrow",),
    "next_col": ("nextcol", "nextcolumn"),
    "next_state": ("nextstate", "nextstates", "newstate", "nextobs", "nextobservation"),
    "terminated": ("terminated", "terminations"),
    "truncated": ("truncated", "truncations"),
    "done": ("done", "dones"),
}
_END_FLAGS = ("terminated", "truncated", "done")


@dataclass(frozen=True)
class Header:
    line: int
    names: list[str]
    places: dict[str, int]
    """Where each column that we know stands, by our name for it."""

    @property
    def here(self) -> tuple[str, ...]:
        """The columns that say where a step begins."""
        return self._either(("row", "col"), ("state",))

    @property
    def after(self) -> tuple[str, ...]:
        """The columns that say where it ends, in a log of transitions."""
        return self._either(("next_row", "next_col"), ("next_state",))

    @property
    def end_flags(self) -> tuple[str, ...]:
        """Without a next state, nothing says whether a flag is about a step or the one after."""
        return tuple(flag for flag in _END_FLAGS if flag in self.places and self.after)

    def check_actions_are_not_missed(self, first_row: list[str], action_names: set[str]) -> None:
        if "action" in self.places:
            return
        for place, (name, cell) in enumerate(zip(self.names, first_row, strict=False)):
            words = re.findall("[a-z]+", name.lower())
            is_alike = difflib.get_close_matches("action", words, cutoff=0.8) and not any(
                word.endswith("action") and word != "action" for word in words
            )
            seems_so = is_alike or cell.lower() in action_names or words in (["a"], ["move"])
            if seems_so and place not in self.places.values():
                raise InputError(
                    f"line {self.line}: the column {name!r:.40} would not be used; "
                    "name it 'action' if it holds the actions, or else delete it"
                )

    def _either(self, *choices: tuple[str, ...]) -> tuple[str, ...]:
        return next((names for names in choices if {*names} <= self.places.keys()), ())


def find_header(rows: Iterator[Row]) -> Header:
    """Consume ``rows`` up to the header."""
    incomplete = None
    for line, cells in itertools.islice(rows, _LINES_BEFORE_HEADER):
        header = Header(line, cells, _places(line, cells))
        if header.here and (header.places.keys() & {"episode", "subject"} or header.end_flags):
            return header
        if len(header.places) > 1:
            incomplete = incomplete or header
    if incomplete is None:
        raise InputError(f"line 1: the header {','.join(COLUMNS)} is missing")
    needed = "an 'episode' column" if incomplete.here else "'row' and 'col' columns, or 'state'"
    raise InputError(f"line {incomplete.line}: the header needs {needed}")


def _places(line: int, cells: list[str]) -> dict[str, int]:
    names = [re.sub(r"[\s_.#-]", "", cell.lower()) for cell in cells]
    places = {}
    for column, spellings in _SPELLINGS.items():
        if name := next((spelling for spelling in spellings if spelling in names), None):
            places[column] = names.index(name)
    for column, place in places.items():
        if len(places) > 1 and names.count(names[place]) > 1:
            raise InputError(f"line {line}: the header needs exactly one '{column}' column")
    return places
