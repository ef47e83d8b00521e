"""Other people's one-character-per-cell formats: FrozenLake text and MovingAI maps."""

import re

import numpy as np

from irl_engine.formats.files import numbered_lines
from irl_engine.support.errors import InputError
from irl_engine.worlds.base import Tile
from irl_engine.worlds.grid import GridWorld, check_shape, tiles_from_text

_LAKE = {"S": Tile.START, "F": Tile.FLOOR, "H": Tile.TERMINAL, "G": Tile.TERMINAL}
_TERRAIN = dict.fromkeys(".GS", Tile.FLOOR) | dict.fromkeys("@OTW", Tile.WALL)
_LIST_PUNCTUATION = str.maketrans("", "", " \t,;'\"[]")


def parse_frozen_lake(text: str, name: str = "") -> GridWorld:
    """Rows of S, F, H and G, slippery as in gymnasium. A title line above them is the name."""
    lines = numbered_lines(text)
    rows = [(where, bare) for where, line in lines if (bare := line.translate(_LIST_PUNCTUATION))]
    titles = next((n for n, (_, row) in enumerate(rows) if not _is_title(row, len(rows[-1][1]))), 0)
    if titles:
        name, rows = lines[0][1], rows[titles:]
    tiles = tiles_from_text(rows, _LAKE)
    goals = np.array([list(row.upper()) for _, row in rows]) == "G"
    return GridWorld(
        tiles, goals.astype(float), name=name, slip=2 / 3, slip_model="sideways", gamma=0.99
    )


def _is_title(row: str, width: int) -> bool:
    """A row with typing errors must be refused rather than skipped."""
    cells = sum(map(row.upper().count, _LAKE))
    if len(row) == width:
        return cells == 0 and any(map(str.isalpha, row))
    return 2 * cells < len(row) > 2


def parse_moving_ai(text: str, name: str = "") -> GridWorld:
    lines = numbered_lines(text)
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
