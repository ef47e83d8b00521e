"""Spreadsheet text, whatever its separator."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from irl_engine.support.errors import InputError

_SEPARATORS = "\t;|,"


def find_separator(text: str) -> str:
    # csv.Sniffer takes the comma in "0;0;1,5", and gives up on titles and on ragged rows.
    lines = text[-20_000:].strip("\n ").rsplit("\n", 20)
    body = lines[1:] or lines
    uses = {separator: sum(separator in line for line in body) for separator in _SEPARATORS}
    return max(_SEPARATORS, key=uses.__getitem__) if any(uses.values()) else ","


def table_rows(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    """(line number, stripped cells) for each line that holds anything, if only separators."""
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)
    try:
        for row in reader:
            cells = [cell.strip() for cell in row]
            if (len(cells) > 1 or any(cells)) and not cells[0].lower().startswith("sep="):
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
