"""The sets of cells that the drawing tools cover."""

from typing import NamedTuple

import numpy as np

from irl_engine.support.arrays import Bools, Ints
from irl_engine.worlds.base import Cell


class Region(NamedTuple):
    """A rectangle of cells."""

    top: int
    left: int
    rows: int
    columns: int

    @classmethod
    def between(cls, first: Cell, second: Cell) -> "Region":
        (top, bottom), (left, right) = (sorted(pair) for pair in zip(first, second, strict=True))
        return cls(top, left, bottom - top + 1, right - left + 1)

    @property
    def slices(self) -> tuple[slice, slice]:
        """Of a grid. The parts above or left of it are dropped, not wrapped round."""
        return (
            slice(max(self.top, 0), max(self.top + self.rows, 0)),
            slice(max(self.left, 0), max(self.left + self.columns, 0)),
        )

    def holds(self, cell: Cell) -> bool:
        return 0 <= cell[0] - self.top < self.rows and 0 <= cell[1] - self.left < self.columns

    def shifted(self, down: int, right: int) -> "Region":
        return self._replace(top=self.top + down, left=self.left + right)

    def mask(self, shape: tuple[int, int]) -> Bools:
        cells = np.zeros(shape, dtype=bool)
        cells[self.slices] = True
        return cells


def outline(region: Region, shape: tuple[int, int], width: int = 1) -> Bools:
    """The cells along the inside of a region's edge."""
    top, left, rows, columns = region
    inner = Region(top + width, left + width, max(rows - 2 * width, 0), max(columns - 2 * width, 0))
    return region.mask(shape) & ~inner.mask(shape)


def brush(cell: Cell, size: int) -> Region:
    return Region(cell[0] - (size - 1) // 2, cell[1] - (size - 1) // 2, size, size)


def path(first: Cell, last: Cell) -> Ints:
    """n×2: a straight run of cells, each sharing a side with the next."""
    gap = np.subtract(last, first)
    length = int(np.abs(gap).sum())
    taken = np.arange(length + 1)
    down = np.floor(taken * abs(gap[0]) / max(length, 1) + 0.5).astype(np.intp)
    return first + np.sign(gap) * np.column_stack([down, taken - down])


def line(shape: tuple[int, int], first: Cell, last: Cell, size: int = 1) -> Bools:
    cells = np.zeros(shape, dtype=bool)
    for row, column in path(first, last).tolist():
        cells[brush((row, column), size).slices] = True
    return cells


def connected(alike: Bools, cell: Cell) -> Bools:
    """The cells of ``alike`` that can be reached from ``cell`` without leaving it."""
    from scipy.ndimage import label  # Importing it up front would slow every start.

    patches, _ = label(alike)
    return patches == patches[cell]
