"""The rows of a map that was copied out of a program, as a list or tuple of quoted strings."""

import re

from irl_engine.support.errors import InputError
from irl_engine.worlds.grid import MAX_SIDE, SIZE_LIMIT

Line = tuple[str, str]
"""Where it is, such as "line 3", and its text."""

_ASSIGNMENT = re.compile(
    r"""\s*["']?[\w.]+["']?\s*[=:]\s*(?:[\w.]*array)?(?=[\[(]+\s*(?:b?["']|#|$)|["']{3})"""
)
_QUOTED = re.compile(r"""b?["']([^"']+)["']""")
_ONLY_PUNCTUATION = re.compile(r"[\s,;\[\]()]*(?:#.*)?")


def unquoted(lines: list[Line]) -> list[Line]:
    """One line per row, without the program around it. Other lines stay as they are."""
    rows: list[Line] = []
    assigned = False
    for where, line in lines:
        if assignment := _ASSIGNMENT.match(line):
            if assigned:
                raise InputError(f"{where} begins a second map; a file holds one")
            assigned, line = True, line[assignment.end() :]
        rows += [(where, row) for row in _rows_in(line)]
        if len(rows) > 4 * MAX_SIDE:
            raise InputError(f"{where}: the map is too large; the limit is {SIZE_LIMIT}")
    return rows


def _rows_in(line: str) -> list[str]:
    strings = _QUOTED.findall(line)
    if not strings or not _ONLY_PUNCTUATION.fullmatch(_QUOTED.sub("", line)):
        return [line]
    if max(map(len, strings)) > 1:
        return [row for string in strings for row in string.split("\\n") if row]
    # Each string is one cell, so a closing bracket ends the row.
    return [row for part in re.split(r"[\])]", line) if (row := "".join(_QUOTED.findall(part)))]
