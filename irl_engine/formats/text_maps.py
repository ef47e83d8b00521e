"""Other people's one-character-per-cell formats: FrozenLake, drawn mazes and MovingAI maps."""

import itertools
import re

import numpy as np

from irl_engine.formats.listed_rows import Line, unquoted
from irl_engine.support.errors import InputError
from irl_engine.worlds.base import Tile
from irl_engine.worlds.grid import (
    MAX_CELLS,
    MAX_SIDE,
    SIZE_LIMIT,
    GridWorld,
    check_shape,
    tiles_from_text,
)

_LAKE = {"S": Tile.START, "F": Tile.FLOOR, "H": Tile.TERMINAL, "G": Tile.TERMINAL}
_MAZE = {"#": Tile.WALL, ".": Tile.FLOOR, "S": Tile.START, "G": Tile.TERMINAL, "T": Tile.TERMINAL}
_TERRAIN = dict.fromkeys(".GSE", Tile.FLOOR) | dict.fromkeys("@OTW", Tile.WALL)
_PUNCTUATION = " \t,;'\"[]()"
_WITHOUT_PUNCTUATION = str.maketrans("", "", _PUNCTUATION)
_MAX_CHARACTERS = 8 * MAX_CELLS
_MAX_LINES = 4 * MAX_SIDE


def parse_text_map(text: str, name: str = "") -> GridWorld:
    """A lake, slippery as in gymnasium, or a maze. A title line above the rows is the name."""
    lines = unquoted(_lines(text))
    symbols = [set(_bare(line).upper()) for _, line in lines]
    has_ice = any(row <= {*_LAKE} and row & {*"FH"} for row in symbols)
    is_maze = not has_ice and any(row <= {*_MAZE} and row & {*"#."} for row in symbols)
    if lines and re.fullmatch(r"[-+.e]*\d[-+.e\d]*", _bare(_filled(lines)[-1][1])):
        raise InputError("it holds numbers: if they are rewards, give it the extension .csv")
    title, lines = _split_title(lines, _MAZE if is_maze else _LAKE)
    rows = _maze_rows(lines) if is_maze else _lake_rows(lines)
    tiles = tiles_from_text(rows, _MAZE if is_maze else _LAKE)
    goals = (np.array([list(row.upper()) for _, row in rows]) == "G").astype(float)
    if is_maze:
        return GridWorld(tiles, goals, name=title or name)
    return GridWorld(
        tiles, goals, name=title or name, slip=2 / 3, slip_model="sideways", gamma=0.99
    )


def _lines(text: str) -> list[Line]:
    """The lines that are not empty. Spaces are kept, since they may be floor."""
    numbered = enumerate(text[:_MAX_CHARACTERS].split("\n"), 1)
    filled = ((f"line {number}", line) for number, line in numbered if line)
    lines = list(itertools.islice(filled, _MAX_LINES + 1))
    if len(text) > _MAX_CHARACTERS or len(lines) > _MAX_LINES:
        raise InputError(f"the map is too large; the limit is {SIZE_LIMIT}")
    return lines


def _bare(line: str) -> str:
    return line.strip().translate(_WITHOUT_PUNCTUATION)


def _filled(lines: list[Line]) -> list[Line]:
    if filled := [(where, line) for where, line in lines if _bare(line)]:
        return filled
    raise InputError("the grid has no cells")


def _split_title(lines: list[Line], symbols: dict[str, Tile]) -> tuple[str, list[Line]]:
    """The title, and the lines from the first row to the last."""
    filled = _filled(lines)
    width = len(_bare(filled[-1][1]))
    first = next((row for row in filled if not _is_title(row[1], width, symbols)), filled[0])
    title = "" if first == filled[0] else filled[0][1].strip()
    return title, lines[lines.index(first) : len(lines) - lines[::-1].index(filled[-1])]


def _is_title(line: str, width: int, symbols: dict[str, Tile]) -> bool:
    """A row with typing errors, or with a label before it, must be refused rather than skipped."""
    row = _bare(line)
    cells = sum(map(row.upper().count, symbols))
    words = re.findall(r"[\w#.]+", line)
    if any(len(word) == width > 1 and {*word} <= {*symbols} for word in words):
        return False
    if len(row) == width:
        return cells == 0 and any(map(str.isalpha, row))
    return 2 * cells < len(row) > 2


def _lake_rows(lines: list[Line]) -> list[Line]:
    (where, first), *others = _filled(lines)
    words = re.findall(f"[^{re.escape(_PUNCTUATION)}]+", first)
    if not others and max(map(len, words)) > 1:
        return [(where, word) for word in words]
    return [(where, _bare(line)) for where, line in _filled(lines)]


def _maze_rows(lines: list[Line]) -> list[Line]:
    """Spaces are floor, unless they only indent the maze or stand between all its cells."""
    if any("." in line for _, line in lines):
        lines = _filled(lines)
    drawn = [line.rstrip() for _, line in _filled(lines)]
    indent, end = min(len(line) - len(line.lstrip()) for line in drawn), max(map(len, drawn))
    rows = [(where, line[indent:end]) for where, line in lines if line.strip() or len(line) >= end]
    stride = 1 if any(row[1::2].strip(" \t,;") for _, row in rows) else 2
    return [(where, row[::stride].replace(" ", ".")) for where, row in rows]


def parse_moving_ai(text: str, name: str = "") -> GridWorld:
    lines = [(where, bare) for where, line in _lines(text) if (bare := line.strip())]
    header = [line.lower() for _, line in lines[:10]]
    if "map" not in header:
        raise InputError("line 1: this is not a MovingAI map: no 'map' line ends its header")
    end = header.index("map")
    height, width = (_dimension(key, header[:end], lines[end][0]) for key in ("height", "width"))
    check_shape(height, width)
    rows = lines[end + 1 :]
    for where, row in rows[:height]:
        if len(row) != width:
            raise InputError(f"{where} has {len(row)} cells, but the header says width {width}")
    if len(rows) != height:
        where = lines[-1][0] if len(rows) < height else rows[height][0]
        cause = "is cut short" if len(rows) < height else "is too long"
        raise InputError(f"{where}: the map {cause}: {len(rows)} rows, but height is {height}")
    tiles = tiles_from_text(rows, _TERRAIN)
    return GridWorld(tiles, np.zeros(tiles.shape), name=name)


def _dimension(key: str, header: list[str], where: str) -> int:
    for line in header:
        if found := re.fullmatch(rf"{key}\s+(\d{{1,9}})", line):
            return int(found[1])
    raise InputError(f"{where}: the header above it gives no {key}")
