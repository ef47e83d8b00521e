"""A grid as spreadsheet cells, in a CSV file or on the clipboard.

A number is a reward, ``#`` a wall and an empty cell floor. ``S`` and ``T`` mark starts and
terminals, and may be followed by a reward, as in ``T 1``.
"""

import re
from functools import lru_cache

import numpy as np

from irl_engine.editing.canvas import Canvas
from irl_engine.formats.tables import find_separator, format_rows, table_rows
from irl_engine.support.errors import InputError
from irl_engine.worlds.base import Tile
from irl_engine.worlds.grid import MAX_SIDE, GridWorld

_CELL = re.compile(r"([ST]?)[ :]*([+-]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:E[+-]?\d+)?)?", re.ASCII)
_THOUSANDS = re.compile(r"[^\d.,]*[1-9]\d{0,2}[.,]\d{3}")
_MAX_TITLES = 10
_LONGEST_TYPO = 2

Row = tuple[int, list[str]]


def parse_grid_table(text: str, name: str = "") -> GridWorld:
    canvas, title = parse_cells(text)
    return GridWorld(canvas.layout, canvas.rewards, name=title or name)


def parse_cells(text: str, pasted: bool = False) -> tuple[Canvas, str]:
    """The cells, and the title above them."""
    separator = find_separator(text)
    if pasted and _is_one_column(text):
        # Spreadsheets paste with tabs, so here "1,5" is one cell and an empty line is floor.
        separator, text = "\t", "\n".join(line.strip() or "." for line in text.splitlines())
    titles, rows = _split_titles(_limited_rows(text, separator))
    rows = rows if pasted else _without_padding(rows)
    first_line, width = rows[0][0], len(rows[0][1])
    for line, cells in titles:
        if width > 1 and sum(map(bool, cells)) == width:
            raise InputError(
                f"line {line} holds column headings: this is a table, not a grid of cells"
            )
    for line, cells in rows:
        if len(cells) != width:
            raise InputError(
                f"line {line} has {len(cells)} cells, but line {first_line} has {width}"
            )
    if len(rows) > MAX_SIDE:
        raise _too_large(rows[MAX_SIDE][0])
    _check_decimal_marks(rows, separator)
    canvas = Canvas.blank(len(rows), width)
    for row, (line, cells) in enumerate(rows):
        parsed = list(map(_cell, cells))
        if None in parsed:
            column = parsed.index(None)
            raise InputError(
                f"line {line}, cell {column + 1}: {cells[column]!r:.40} is not a number, #, S or T"
            )
        canvas.layout[row], canvas.rewards[row] = zip(*parsed, strict=True)
    title = next((", ".join(filter(None, cells)) for _, cells in titles if any(cells)), "")
    return canvas, title


def format_cells(canvas: Canvas) -> str:
    """Tab-separated, as spreadsheets paste it."""

    def text(tile: int, value: float) -> str:
        number = np.format_float_positional(value, trim="-")
        # A trailing zero shows that 1.234 is no thousand.
        number += "0" if _THOUSANDS.fullmatch(number) else ""
        if tile == Tile.FLOOR:
            return number
        return f"{chr(tile)} {number}" if value else chr(tile)

    cached = lru_cache(text)
    rows = zip(canvas.layout.tolist(), canvas.rewards.tolist(), strict=True)
    return format_rows((list(map(cached, *row)) for row in rows), "\t")


@lru_cache(maxsize=4096)
def _cell(text: str) -> tuple[int, float] | None:
    if text in ("#", "."):
        return ord(text), 0.0
    found = _CELL.fullmatch(text.upper().replace("−", "-")) if len(text) < 400 else None
    return (ord(found[1] or "."), float((found[2] or "0").replace(",", "."))) if found else None


def _is_one_column(text: str) -> bool:
    return "\t" not in text and all(_cell(line.strip()) for line in text.splitlines())


def _too_large(line: int) -> InputError:
    return InputError(f"line {line}: the grid is larger than the limit of {MAX_SIDE}×{MAX_SIDE}")


def _limited_rows(text: str, separator: str) -> list[Row]:
    rows = []
    for line, cells in table_rows(text, separator):
        rows.append((line, cells))
        if len(cells) > MAX_SIDE or len(rows) > MAX_SIDE + _MAX_TITLES:
            raise _too_large(line)
    if not rows:
        raise InputError("there are no cells")
    return rows


def _split_titles(rows: list[Row]) -> tuple[list[Row], list[Row]]:
    def is_title(cells: list[str]) -> bool:
        words = [cell for cell in cells if cell]
        # A mistyped cell must be refused, and not skipped as a title.
        named = len(cells[0]) > _LONGEST_TYPO and _cell(cells[0]) is None
        return (named or len(words) == len(cells) > 1) and not any(map(_cell, words))

    first = 0
    for number, (_, cells) in enumerate(rows[: min(_MAX_TITLES, len(rows) - 1)]):
        if is_title(cells):
            first = number + 1
        elif any(cells):
            break
    return rows[:first], rows[first:]


def _without_padding(rows: list[Row]) -> list[Row]:
    """Where floor is written as 0 and never left empty, an empty border is no part of the grid."""
    filled = [number for number, (_, cells) in enumerate(rows) if any(cells)]
    used = [place for _, cells in rows for place, cell in enumerate(cells) if cell]
    if not filled:
        return rows
    inner = [(n, cells[min(used) : max(used) + 1]) for n, cells in rows[filled[0] : filled[-1] + 1]]
    cells = {cell for _, row in inner for cell in row}
    return inner if "" not in cells and _cell("") in map(_cell, cells) else rows


def _check_decimal_marks(rows: list[Row], separator: str) -> None:
    """Refuse 1,234 or 1.234 where it could as well be a thousand."""
    cells = {cell: line for line, row in reversed(rows) for cell in row}
    doubtful = [cell for cell in cells if _THOUSANDS.fullmatch(cell)]
    clear = "".join(cells.keys() - {*doubtful, "."})
    commas = "," in clear or (separator == ";" and "." not in clear and "," in "".join(doubtful))
    for cell in doubtful:
        if ("," in cell) != commas:
            raise InputError(
                f"line {cells[cell]}: {cell} could be a fraction or a thousand; "
                "write it without a separator, or add a trailing zero"
            )
