"""Demonstrations summed up as the distinct steps that they take, for drawing."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from irl_engine.experts.demonstrations import Demonstration
from irl_engine.support.arrays import Floats, Ints


class Footsteps(NamedTuple):
    """One row for each of n distinct steps."""

    origins: Ints
    """n×2: the row and column that it leaves."""
    targets: Ints
    """n×2: those that it reaches."""
    counts: Ints
    """How often it was taken."""
    lateness: Floats
    """When it was taken, on average: 0 is an episode's first step and 1 its last."""


def footsteps(demonstrations: Sequence[Demonstration], shape: tuple[int, int]) -> Footsteps:
    """The steps of ``demonstrations`` that lie inside a grid of ``shape``."""
    cells = np.concatenate([np.empty((0, 2), np.intp), *(each.cells for each in demonstrations)])
    lengths = np.array([len(each) for each in demonstrations], dtype=np.intp)
    places = np.arange(len(cells)) - np.repeat(lengths.cumsum() - lengths, lengths)
    moves = np.repeat(lengths - 1, lengths)
    inside = ((cells >= 0) & (cells < shape)).all(axis=1)
    taken = inside & np.roll(inside, -1) & (places < moves)
    pairs = np.hstack([cells, np.roll(cells, -1, axis=0)])[taken]
    codes, which, counts = np.unique(
        np.ravel_multi_index(tuple(pairs.T), shape * 2), return_inverse=True, return_counts=True
    )
    ends = np.column_stack(np.unravel_index(codes, shape * 2))
    lateness = np.bincount(which, (places / np.maximum(moves - 1, 1))[taken]) / counts
    return Footsteps(ends[:, :2], ends[:, 2:], counts, lateness)
