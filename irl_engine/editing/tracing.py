"""Walls from a finer picture, such that cells are connected where the picture's floor is.

Calling every touched cell a wall would close doors, and calling only mostly dark ones walls would
lose thin lines. So a cell stands for its largest patch of floor. Where two neighbours' patches do
not touch, the darker cell becomes a wall. Mostly dark cells follow, unless they are a doorway.
"""

import numpy as np

from irl_engine.support.arrays import Bools

_RING = np.array([(-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1)])


def traced_walls(dark: Bools, detail: int) -> Bools:
    """``dark`` has ``detail`` samples along each side of every cell."""
    rows, columns = dark.shape[0] // detail, dark.shape[1] // detail
    by_cell = dark.reshape(rows, detail, columns, detail).transpose(0, 2, 1, 3)
    cover, floor = by_cell.mean(axis=(2, 3)), ~by_cell
    mixed = (cover > 0) & (cover < 1)
    floor[mixed] = _largest_patches(floor[mixed])
    walls = cover == 1
    for view, shade, patch in (
        (walls, cover, floor),
        (walls.T, cover.T, floor.transpose(1, 0, 3, 2)),
    ):
        apart = ~(patch[:-1, :, -1] & patch[1:, :, 0]).any(axis=2) & ~view[:-1] & ~view[1:]
        view[:-1] |= apart & (shade[:-1] >= shade[1:])
        view[1:] |= apart & (shade[:-1] < shade[1:])
    padded = np.pad(walls, 1, constant_values=True)
    doubtful = np.argwhere(~walls & (cover > 0.5))
    for cell in doubtful[np.argsort(-cover[tuple(doubtful.T)], kind="stable")] + 1:
        padded[tuple(cell)] = not _is_doorway(~padded[tuple((cell + _RING).T)])
    return padded[1:-1, 1:-1]


def _largest_patches(floors: Bools) -> Bools:
    """For n×k×k masks: the largest connected part of each."""
    from scipy import ndimage  # Importing it up front would slow every start.

    within_a_cell = np.zeros((3, 3, 3), dtype=bool)
    within_a_cell[1, 1] = within_a_cell[1, :, 1] = True
    labels, count = ndimage.label(floors, within_a_cell)
    sizes = np.bincount(labels.ravel(), minlength=1)
    # The label breaks ties between patches of one size.
    ranks = (sizes * (count + 1) + np.arange(count + 1))[labels] * floors
    return ranks == ranks.max(axis=(1, 2), keepdims=True, initial=0)


def _is_doorway(free: Bools) -> bool:
    """From the eight cells around one: whether it joins sides that are otherwise apart."""
    sides, corners = free[::2], free[1::2]
    return bool(sides.sum() - (sides & corners & np.roll(sides, -1)).sum() > 1)
