"""Spreadsheet text, whatever its separator."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from irl_engine.support.errors import InputError

_SEPARATORS = "\t;|,"
_EXCEL_HINT = re.compile(r'\s*+"?sep=([^\w"\r\n])', re.IGNORECASE)
_MAX_LINES = 2_100_000
"""Room for a million steps, double-spaced."""
_MAX_CELLS = 25_000_000
_MAX_ROW_CHARACTERS = 100_000

Row = tuple[int, list[str]]
"""The line's number, and its stripped cells."""


def find_separator(text: str) -> str:
    if hint := _EXCEL_HINT.match(text):
        return hint[1]
    # csv.Sniffer takes the comma in "0;0;1,5", and gives up on titles and on ragged rows.
    lines = text[-20_000:].strip("\n ").rsplit("\n", 20)
    body = lines[1:] or lines
    uses = {separator: sum(separator in line for line in body) for separator in _SEPARATORS}
    return max(_SEPARATORS, key=uses.__getitem__) if any(uses.values()) else ","


def table_rows(text: str, separator: str) -> Iterator[Row]:
    """Each line that holds anything, if only separators."""
    if text.count("\n") > _MAX_LINES:
        raise InputError(f"there are too many lines; the limit is {_MAX_LINES:,}")
    if text.count(separator) > _MAX_CELLS:
        raise InputError(f"there are too many cells; the limit is {_MAX_CELLS:,}")
    row_length = 0

    def lines() -> Iterator[str]:
        nonlocal row_length
        for line in io.StringIO(text, newline=None):
            row_length += len(line)
            if row_length > _MAX_ROW_CHARACTERS:
                raise InputError(
                    f"line {reader.line_num + 1}: the row is longer than the limit of "
                    f"{_MAX_ROW_CHARACTERS:,} characters; is a quotation mark left open?"
                )
            yield line

    reader = csv.reader(lines(), delimiter=separator, skipinitialspace=True)
    try:
        for row in reader:
            row_length = 0
            cells = list(map(str.strip, row)) if any(row) else row
            if (len(cells) > 1 or any(cells)) and cells[0][:4].lower() != "sep=":
                yield reader.line_num, cells
    except csv.Error as error:
        raise InputError(f"line {reader.line_num}: {error}") from None


def format_rows(rows: Iterable[Sequence[Any]], separator: str = ",") -> str:
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator="\n").writerows(rows)
    return text.getvalue()


def inert(text: str) -> str:
    """Text that a spreadsheet will not run as a formula, on one line."""
    line = " ".join(text.splitlines())
    return "'" + line if line.lstrip().startswith(tuple("=+-@")) else line


def plain(cell: str) -> str:
    """The text that ``inert`` was given."""
    return cell[1:] if inert(cell[1:]) == cell else cell
