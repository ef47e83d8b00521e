"""One spreadsheet cell of a grid.

A number is a reward, ``#`` a wall and an empty cell floor. ``S`` and ``T`` mark starts and
terminals, and may be followed by a reward, as in ``T 1``.
"""

import re
from functools import lru_cache

import numpy as np

from irl_engine.formats.tables import Row
from irl_engine.support.errors import InputError
from irl_engine.worlds.base import Tile

_CELL = re.compile(r"([ST]?)[ :]*([+-]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:E[+-]?\d+)?)?", re.ASCII)
_THOUSANDS = re.compile(r"[^\d.,]*[1-9]\d{0,2}[.,]\d{3}")


@lru_cache(maxsize=4096)
def parse_cell(text: str) -> tuple[int, float] | None:
    """The tile and the reward, or None if the text is no cell."""
    if text in ("#", "."):
        return ord(text), 0.0
    found = _CELL.fullmatch(text.upper().replace("−", "-")) if len(text) < 400 else None
    return (ord(found[1] or "."), float((found[2] or "0").replace(",", "."))) if found else None


@lru_cache(maxsize=4096)
def format_cell(tile: int, reward: float) -> str:
    number = np.format_float_positional(reward or 0.0, trim="-")
    # A trailing zero shows that 1.234 is no thousand.
    number += "0" if _THOUSANDS.fullmatch(number) else ""
    if tile == Tile.FLOOR:
        return number
    return f"{chr(tile)} {number}" if reward else chr(tile)


def check_decimal_marks(rows: list[Row], separator: str) -> None:
    """Refuse 1,234 or 1.234 where it could as well be a thousand."""
    cells = {cell: line for line, row in reversed(rows) for cell in row}
    doubtful = [cell for cell in cells if _THOUSANDS.fullmatch(cell)]
    clear = "".join(cells.keys() - {*doubtful, "."})
    shown = next((mark for mark in ",." if mark in clear), None)
    decimal_mark = shown or ("," if separator == ";" else ".")
    is_certain = shown or (separator == "," and len(rows[0][1]) > 1)
    for cell in doubtful:
        # A fraction is seldom written with zeros at its end, and a thousand often is.
        if decimal_mark not in cell or (cell.endswith("0") and not is_certain):
            raise InputError(
                f"line {cells[cell]}: {cell} could be a fraction or a thousand; "
                "write it without a separator, or add a trailing zero"
            )
