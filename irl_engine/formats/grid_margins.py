"""What surrounds the cells of a saved grid: a title, an empty border, and row and column labels."""

import itertools
import re
import string

from irl_engine.formats.grid_cells import parse_cell
from irl_engine.formats.tables import Row
from irl_engine.support.errors import InputError
from irl_engine.worlds.base import Tile

MAX_MARGIN = 10
_LONGEST_TYPO = 2
_CELL_WORDS = re.compile(
    r"(?<![a-z])(?:[stghr]|start|goal|end|exit|terminal|wall|pit|hole|reward"
    r"|nan|inf|none|null|true|false|n/a)(?![a-z])|^#\S+[!?]$"
)
_COLUMN_LETTERS = [
    first + last for first in ("", *string.ascii_uppercase) for last in string.ascii_uppercase
]
_FEWEST_DOUBTFUL_LABELS = 3


def split_title(rows: list[Row]) -> tuple[str, list[Row]]:
    first, width = 0, len(rows[-1][1])
    for number, (_, cells) in enumerate(rows[: min(MAX_MARGIN, len(rows) - 1)]):
        if _is_title(cells, width):
            first = number + 1
        elif any(cells):
            break
    titles = (", ".join(filter(None, cells)) for _, cells in rows[:first] if any(cells))
    return next(titles, ""), rows[first:]


def without_margins(rows: list[Row]) -> list[Row]:
    """The cells alone, from rows of equal length."""
    inner = _without_empty_border(rows)
    if _has_both_labels(inner):
        return [(line, cells[1:]) for line, cells in inner[1:]]
    texts = {cell for _, cells in inner for cell in cells}
    # Where floor is written as 0 and never left empty, an empty border is no part of the grid.
    if "" not in texts and parse_cell("") in map(parse_cell, texts):
        rows = inner
    line, top = rows[0]
    if _are_labels(top, [cells for _, cells in rows[1:]], f"line {line}"):
        rows = rows[1:]
    left = [cells[0] for _, cells in rows]
    if _are_labels(left, [cells[1:] for _, cells in rows], "the first column"):
        rows = [(line, cells[1:]) for line, cells in rows]
    return rows


def check_no_headings(rows: list[Row]) -> None:
    line, cells = rows[0]
    headings = cells if cells[0] else cells[1:]
    if min(len(rows), len(headings)) > 1 and not any(map(parse_cell, headings)):
        raise InputError(
            f"line {line} holds column headings, such as {cells[-1]!r:.40}: this is a table, "
            "not a grid of cells; if it is a grid, save it without its labels"
        )


def _is_title(cells: list[str], width: int) -> bool:
    """A mistyped cell must be refused, and not skipped as a title."""
    words = [cell for cell in cells if cell]
    if len(words) == width > 1 or any(map(parse_cell, words)):
        return False
    if len(cells) != width:
        return len(cells[0]) > _LONGEST_TYPO or len(words) == len(cells) > 1
    text, letters = cells[0], _name_letters(cells[0])
    is_name = letters > 1 or (letters == 1 and text[0].isalpha()) or re.match(r"\d+[x×]\d", text)
    return len(text) > _LONGEST_TYPO and bool(is_name)


def _is_word(text: str) -> bool:
    return not parse_cell(text) and _name_letters(text) > 0


def _name_letters(text: str) -> int:
    """How many letters are left without the words that people type into cells."""
    return sum(map(str.isalpha, _CELL_WORDS.sub("", text.lower())))


def _without_empty_border(rows: list[Row]) -> list[Row]:
    filled = [number for number, (_, cells) in enumerate(rows) if any(cells)]
    if not filled:
        return rows
    used = {place for _, cells in rows for place, cell in enumerate(cells) if cell}
    columns = slice(min(used), max(used) + 1)
    return [(line, cells[columns]) for line, cells in rows[filled[0] : filled[-1] + 1]]


def _has_both_labels(rows: list[Row]) -> bool:
    """As pandas and R write them: above and beside the cells, with no cell in the corner."""
    (line, (corner, *top)), left = rows[0], [cells[0] for _, cells in rows[1:]]
    if not (top and left) or len(top + left) < 3 or (corner and not _is_word(corner)):
        return False
    labels_rows = _counts(left) or _is_named_series(left) or all(map(_is_word, left))
    if _is_named_series(top):
        return not corner or (labels_rows and not _is_named_series([corner, *top]))
    if _counts(top) and labels_rows and (min(len(top), len(left)) > 1 or top[0] == "0"):
        return True
    if _is_scale(top) and (_is_scale(left) or (top[0] == "0" and _counts(top))):
        raise _doubtful(f"line {line} and the first column", "write 0 in the corner")
    return False


def _are_labels(edge: list[str], body: list[list[str]], where: str) -> bool:
    """Whether the first row, or the first column, only numbers the others."""
    texts = {cell for cells in body for cell in cells}
    if len(edge) < 2 or not texts:
        return False
    if _is_named_series(edge):
        return True
    if not _counts(edge):
        return False
    # Whatever writes every reward like 1.0 did not write these as rewards.
    all_decimals = all(re.fullmatch(r"-?\d+[.,]\d+(?:e[+-]\d+)?", text) for text in texts)
    if all_decimals and any(re.search(r"[.,]0+$", text) for text in texts):
        return True
    if edge[0] == "0" and len(edge) >= _FEWEST_DOUBTFUL_LABELS:
        raise _doubtful(f"{where} (0, 1, 2, …)", "write the first as 0.0")
    return False


def _counts(labels: list[str]) -> bool:
    return any(labels == [str(first + n) for n in range(len(labels))] for first in (0, 1))


def _is_named_series(labels: list[str]) -> bool:
    """Such as A, B, C or V1, V2, V3. Other names are more likely the headings of a table."""
    prefix = labels[0].rstrip(string.digits)
    # "T=1, T=2" and "goal 1, goal 2" are mistyped cells, but "r0, r1" are rows.
    if prefix.lower() != "r" and not _name_letters(prefix):
        return False
    numbers = [label.removeprefix(prefix) for label in labels]
    is_lettered = [label.upper() for label in labels] == _COLUMN_LETTERS[: len(labels)]
    return is_lettered or _counts(numbers)


def _is_scale(labels: list[str]) -> bool:
    """Evenly spaced numbers, such as coordinates."""
    cells = [parse_cell(label) for label in labels if label[-1:].isdigit()]
    values = [cell[1] for cell in cells if cell and cell[0] == Tile.FLOOR]
    gaps = {round(second - first, 9) for first, second in itertools.pairwise(values)}
    is_even = len(gaps) == 1 and 0 not in gaps
    return is_even and len(values) == len(labels) >= _FEWEST_DOUBTFUL_LABELS


def _doubtful(where: str, remedy: str) -> InputError:
    return InputError(
        f"{where} could be labels or rewards; delete labels, or if they are rewards, {remedy}"
    )
