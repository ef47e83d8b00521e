"""A grid as spreadsheet cells, in a CSV file or on the clipboard."""

import re

from irl_engine.editing.canvas import Canvas
from irl_engine.formats.grid_cells import check_decimal_marks, format_cell, parse_cell
from irl_engine.formats.grid_margins import (
    MAX_MARGIN,
    check_no_headings,
    split_title,
    without_margins,
)
from irl_engine.formats.tables import Row, find_separator, format_rows, table_rows
from irl_engine.support.errors import InputError
from irl_engine.worlds.grid import MAX_CELLS, MAX_SIDE, SIZE_LIMIT, GridWorld

_SPACED_NUMBERS = re.compile(r"[-+]?\d\S*(?: +[-+]?\d\S*)+")


def parse_grid_table(text: str, name: str = "") -> GridWorld:
    canvas, title = parse_cells(text)
    return GridWorld(canvas.layout, canvas.rewards, name=title or name)


def parse_cells(text: str, pasted: bool = False) -> tuple[Canvas, str]:
    """The cells, and the title above them."""
    separator = find_separator(text)
    if pasted and _is_one_column(text):
        # Spreadsheets paste with tabs, so here "1,5" is one cell and an empty line is floor.
        separator, text = "\t", "\n".join(line.strip() or "." for line in text.splitlines())
    title, rows = split_title(_split_at_spaces(_limited_rows(text, separator)))
    first_line, width = rows[0][0], len(rows[0][1])
    for line, cells in rows:
        if len(cells) != width:
            raise InputError(
                f"line {line} has {len(cells)} cells, but line {first_line} has {width}"
            )
    if width == 1:
        rows = _with_empty_lines(rows)
    if not pasted:
        rows = without_margins(rows)
    if max(len(rows), len(rows[0][1])) > MAX_SIDE or len(rows) * len(rows[0][1]) > MAX_CELLS:
        raise _too_large(rows[-1][0])
    check_no_headings(rows)
    canvas = Canvas.blank(len(rows), len(rows[0][1]))
    for row, (line, cells) in enumerate(rows):
        parsed = list(map(parse_cell, cells))
        if None in parsed:
            column = parsed.index(None)
            raise InputError(
                f"line {line}, cell {column + 1}: {cells[column]!r:.40} is not a number, #, S or T"
            )
        canvas.layout[row], canvas.rewards[row] = zip(*parsed, strict=True)
    check_decimal_marks(rows, separator)
    return canvas, title


def format_cells(canvas: Canvas) -> str:
    """Tab-separated, as spreadsheets paste it."""
    rows = zip(canvas.layout.tolist(), canvas.rewards.tolist(), strict=True)
    return format_rows((list(map(format_cell, *row)) for row in rows), "\t")


def _is_one_column(text: str) -> bool:
    lines = text.split("\n", MAX_SIDE)
    return "\t" not in text and all(parse_cell(line.strip()) for line in lines)


def _too_large(line: int) -> InputError:
    return InputError(f"line {line}: the grid is larger than the limit of {SIZE_LIMIT}")


def _limited_rows(text: str, separator: str) -> list[Row]:
    rows, count = [], 0
    for line, cells in table_rows(text, separator):
        rows.append((line, cells))
        count += len(cells)
        if max(len(cells), len(rows)) > MAX_SIDE + MAX_MARGIN or count > 2 * MAX_CELLS:
            raise _too_large(line)
    if not rows:
        raise InputError("there are no cells")
    return rows


def _split_at_spaces(rows: list[Row]) -> list[Row]:
    """NumPy's savetxt puts spaces between numbers, unless it is told otherwise."""
    if len(rows[-1][1]) > 1 or not _SPACED_NUMBERS.fullmatch(rows[-1][1][0]):
        return rows
    return [
        (line, cells[0].split(maxsplit=MAX_SIDE + 1) + cells[1:])
        if _SPACED_NUMBERS.fullmatch(cells[0])
        else (line, cells)
        for line, cells in rows
    ]


def _with_empty_lines(rows: list[Row]) -> list[Row]:
    """In a single column, an empty cell is an empty line."""
    by_line = dict(rows)
    lines = range(rows[0][0], rows[-1][0] + 1)
    writes_floor = any(cell and parse_cell(cell) == parse_cell("") for _, (cell,) in rows)
    if writes_floor and list(by_line) == list(lines[::2]):
        return rows  # It is only double-spaced.
    if len(lines) > MAX_SIDE + MAX_MARGIN:
        raise _too_large(lines[-1])
    return [(line, by_line.get(line, [""])) for line in lines]
