"""The linear program that Algorithms 2 and 3 share.

Maximise Σ_groups min_rows p(row · α) with |α_j| ≤ 1, where p(x) = min(x, penalty · x).
"""

from typing import Any

import numpy as np
from scipy import sparse

from irl_engine.core.lp import LinearProgram, maximise
from irl_engine.methods.base import NOISE, without_noise
from irl_engine.methods.tall_program import tall_optimum
from irl_engine.support.arrays import Floats, Ints, Sparse
from irl_engine.support.progress import Progress
from irl_engine.support.settings import setting

_NEGLIGIBLE = 1e-9
_TALL, _FEW = 3, 8
"""With so many rows to a weight, and more than a few weights, dense algebra is quicker."""
ZERO_WEIGHTS = (
    "The fit is degenerate: no weights do better than all zeros, so this basis cannot express "
    "the expert's preferences. Try a finer one."
)


def penalty_setting() -> Any:
    help = "How many times a preference counts when the reward gets it wrong"
    return setting(2.0, "Penalty p", help, low=1, high=1000, step=0.5)


def best_weights(
    gaps: Floats | Sparse,
    groups: Ints,
    penalty: float,
    progress: Progress,
    links: Sparse | None = None,
) -> tuple[Floats, float]:
    """The optimal α and objective.

    ``gaps`` acts on α. With ``links`` it acts on further variables y, tied by links · (α, y) = 0.
    """
    scale = float(abs(gaps).max()) if gaps.shape[0] else 0.0
    n_further = 0 if links is None else gaps.shape[1]
    n_weights = gaps.shape[1] if links is None else links.shape[1] - n_further
    if scale == 0:
        return np.zeros(n_weights), 0.0
    names, group_of_row = np.unique(groups, return_inverse=True)
    if (
        isinstance(gaps, np.ndarray)
        and links is None
        and len(gaps) >= _TALL * n_weights > _TALL * _FEW
    ):
        found = tall_optimum(gaps / scale, group_of_row, penalty, progress)
        if found:
            return _cleaned(*found, scale)
    width = n_weights + n_further
    rows = sparse.csr_array(gaps / scale) @ sparse.eye_array(
        gaps.shape[1], width, k=width - gaps.shape[1]
    )
    # Far from a Gaussian its gaps are tiny but not zero, which would make the program dense.
    rows.data[np.abs(rows.data) < _NEGLIGIBLE] = 0
    rows.eliminate_zeros()
    each_group, each_weight = (
        sparse.eye_array(len(names), format="csr"),
        sparse.eye_array(n_weights, width),
    )
    ties = sparse.csr_array((0, width)) if links is None else links
    # The group's worst gap is t − w with t, w ≥ 0, and p(t − w) = t − penalty · w at the optimum.
    matrix = sparse.block_array(
        [
            [ties, None, None],
            [-rows, each_group[group_of_row], -each_group[group_of_row]],
            [None, -each_group, None],
            [None, None, -each_group],
            [each_weight, None, None],
            [-each_weight, None, None],
        ],
        format="csr",
    )
    limits = np.zeros(matrix.shape[0])
    limits[-2 * n_weights :] = 1
    gain = np.concatenate([np.zeros(width), np.ones(len(names)), np.full(len(names), -penalty)])
    x = maximise(LinearProgram(gain, matrix, limits, ties.shape[0]), "Fitting weights", progress).x
    return _cleaned(x[:n_weights], float(gain @ x), scale)


def _cleaned(weights: Floats, objective: float, scale: float) -> tuple[Floats, float]:
    if objective < NOISE:
        return np.zeros(len(weights)), 0.0
    return without_noise(weights), objective * scale
