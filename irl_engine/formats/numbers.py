"""An outcome's numbers as CSV, and as NPZ together with the transitions."""

import io
import itertools
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from irl_engine.core.mdp import MDP
from irl_engine.experiments.outcome import Outcome
from irl_engine.formats.files import PathLike, checked_extension, write_atomically
from irl_engine.formats.tables import format_rows, inert
from irl_engine.support.arrays import Bools

NUMBER_EXTENSIONS = (".csv", ".npz")
MAX_DENSE_STATES = 1600


def state_arrays(outcome: Outcome) -> dict[str, NDArray[Any]]:
    """One entry per state. The true reward and value are absent where there is no truth."""
    arrays: dict[str, NDArray[Any]] = {}
    if outcome.has_truth:
        arrays |= {"true_reward": outcome.reward, "true_value": outcome.plan.values}
    arrays |= {
        "recovered_reward": outcome.fit.reward,
        "recovered_value": outcome.recovered_plan.values,
        "expert_actions": outcome.evidence.choices,
        "recovered_actions": outcome.recovered_plan.optimal_actions,
        "expert_visits": outcome.expert_visits,
        "recovered_visits": outcome.recovered_visits,
    }
    if outcome.fit.uncertainty is not None:
        arrays["uncertainty"] = outcome.fit.uncertainty
    return arrays


def export_numbers(outcome: Outcome, path: PathLike) -> None:
    """Write the numbers of ``outcome`` to ``path``: a .csv table, or a .npz with transitions."""
    as_table = checked_extension(path, "an export of numbers", NUMBER_EXTENSIONS) == ".csv"
    write_atomically(path, _csv(outcome) if as_table else _npz(outcome))


def transitions_with_sink(mdp: MDP) -> list[sparse.csr_matrix]:
    """An (S+1)×(S+1) matrix per action of ``mdp``, with rows that sum to 1.

    Ended episodes rest in state S.
    """
    # pymdptoolbox needs the older matrix class, whose columns stay two-dimensional.
    return [
        sparse.csr_matrix(sparse.block_array([[matrix, ending[:, None]], [None, np.ones((1, 1))]]))
        for matrix, ending in zip(mdp.transitions, mdp.ending, strict=True)
    ]


def _csv(outcome: Outcome) -> str:
    world = outcome.experiment.world

    def action_names(masks: Bools) -> NDArray[Any]:
        names = [
            " ".join(action.name for a, action in enumerate(world.actions) if bits >> a & 1)
            for bits in range(1 << masks.shape[1])
        ]
        return np.array(names)[masks @ (1 << np.arange(masks.shape[1]))]

    columns: dict[str, NDArray[Any]] = {
        "row": world.cells[:, 0],
        "col": world.cells[:, 1],
        "terminal": outcome.mdp.terminal.astype(int),
    }
    if names := outcome.features.names:
        columns["terrain"] = np.array([*map(inert, names), ""])[outcome.features.terrain]
    for name, array in state_arrays(outcome).items():
        columns[name] = action_names(array) if array.ndim == 2 else array
    rows = zip(*(column.tolist() for column in columns.values()), strict=True)
    return format_rows(itertools.chain([tuple(columns)], rows))


def _npz(outcome: Outcome) -> bytes:
    mdp = outcome.mdp
    arrays: dict[str, Any] = state_arrays(outcome)
    matrices = transitions_with_sink(mdp)
    stacked = sparse.vstack(matrices, format="csr")
    arrays |= {
        "cells": outcome.experiment.world.cells,
        "gamma": mdp.gamma,
        "start": outcome.evidence.start,
        "reward": np.append(outcome.reward, 0),
        "transitions_data": stacked.data,
        "transitions_indices": stacked.indices,
        "transitions_indptr": stacked.indptr,
    }
    if mdp.n_states <= MAX_DENSE_STATES:
        arrays["transitions"] = np.array([matrix.toarray() for matrix in matrices])
    if outcome.fit.weights is not None:
        arrays["weights"] = outcome.fit.weights
    if names := outcome.features.names:
        arrays |= {"terrain": outcome.features.terrain, "terrain_names": np.array(names)}
    content = io.BytesIO()
    np.savez_compressed(content, **arrays)
    return content.getvalue()
