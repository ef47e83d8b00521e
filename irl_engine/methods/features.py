"""Basis functions φ_j over the states' coordinates, for rewards of the form Σ α_j φ_j."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from irl_engine.core.mdp import MDP
from irl_engine.experts.evidence import Evidence
from irl_engine.methods.base import NOISE, Ability, Fit, Method
from irl_engine.methods.terrain_basis import terrain_fit
from irl_engine.support.arrays import Floats, Sparse
from irl_engine.support.errors import InputError
from irl_engine.support.settings import Settings, setting

MAX_DENSE_ENTRIES = 40_000_000


def _spread(settings: "BasisSettings") -> bool:
    return settings.basis in ("gaussians", "tiles")


def _gaussian(settings: "BasisSettings") -> bool:
    return settings.basis == "gaussians"


@dataclass(frozen=True)
class BasisSettings(Settings):
    basis: str = setting(
        "gaussians",
        "Basis",
        "The shapes that the reward is built from",
        choices={
            "gaussians": "Gaussians",
            "tiles": "Tiles",
            "cells": "One per cell",
            "terrain": "Terrain",
        },
    )
    across: int = setting(
        10, "Across", "Basis functions from left to right", low=1, high=64, applies=_spread
    )
    down: int = setting(
        10, "Down", "Basis functions from top to bottom", low=1, high=64, applies=_spread
    )
    width: float = setting(
        0.6, "Width σ", "Each Gaussian's σ, in spacings", low=0.1, high=10, applies=_gaussian
    )
    overhang: int = setting(
        0, "Overhang", "Further Gaussians beyond each edge", high=8, applies=_gaussian
    )

    def features(self, mdp: MDP) -> Floats | Sparse:
        """S×d. The functions are in row-major order of ``lattice``."""
        if self.basis == "cells":
            return sparse.eye_array(mdp.n_states, format="csr")
        if self.basis == "terrain":
            raise InputError("an MDP has no terrain: use world.features().indicators()")
        rows, columns = self._profiles(mdp)
        if self.basis == "tiles":
            tiles = rows.argmax(axis=1) * columns.shape[1] + columns.argmax(axis=1)
            return sparse.eye_array(rows.shape[1] * columns.shape[1], format="csr")[tiles]
        return (rows[:, :, None] * columns[:, None, :]).reshape(mdp.n_states, -1)

    def lattice(self, mdp: MDP) -> tuple[int, int]:
        """How many Gaussians or tiles there are down and across."""
        rows, columns = self._profiles(mdp)
        return rows.shape[1], columns.shape[1]

    def function(self, mdp: MDP, row: int, column: int) -> Floats:
        """The Gaussian or tile at one place in the lattice."""
        rows, columns = self._profiles(mdp)
        return rows[:, row] * columns[:, column]

    def _profiles(self, mdp: MDP) -> tuple[Floats, Floats]:
        if mdp.coordinates is None or mdp.coordinates.shape[1] != 2:
            raise InputError("Gaussians and tiles need an MDP with two coordinates per state")
        rows, columns = mdp.coordinates.T
        return self._profile(rows, self.down), self._profile(columns, self.across)

    def _profile(self, positions: Floats, wanted: int) -> Floats:
        """S×n: the functions along one axis, never more of them than there are cells."""
        count = min(wanted, len(np.unique(positions)))
        if count == 1:
            return np.ones((len(positions), 1))
        share = (positions - positions.min()) / np.ptp(positions)
        if self.basis == "tiles":
            return np.eye(count)[np.minimum((share * count).astype(int), count - 1)]
        centres = np.arange(-self.overhang, count + self.overhang)
        return np.exp(-0.5 * ((share[:, None] * (count - 1) - centres) / self.width) ** 2)


@dataclass(frozen=True)
class BasisMethod(BasisSettings, Method):
    """A method that fits weights to a basis."""

    abilities = Ability.BASIS | Ability.RANDOM

    def on_basis(self, evidence: Evidence, fit_weights: Callable[[Any], Fit]) -> Fit:
        """What ``fit_weights`` makes of the chosen basis."""
        if self.basis != "terrain":
            return fit_weights(self.features(evidence.mdp))
        if not ((seen := evidence.features) and seen.has_terrain):
            raise InputError(
                "there is no terrain to learn from: paint some, or choose another basis"
            )
        return terrain_fit(evidence, seen, fit_weights)

    def basis_account(self, fit: Fit) -> str:
        if self.basis == "terrain":
            return (
                "R is a weight for each terrain, a step reward, and a reward for each terminal and "
                "for each other cell where the expert settles. All of them are bounded."
            )
        weights = np.zeros(0) if fit.weights is None else fit.weights
        at_bound = np.count_nonzero(np.abs(weights) > 1 - 10 * NOISE)
        return (
            f"R = Σ αⱼ φⱼ, over {len(weights):,} basis functions φⱼ, with each weight αⱼ "
            f"between −1 and 1. Here {at_bound:,} of the weights lie at a bound."
        )

    def obstacle(self, n_states: int, exact: bool) -> InputError | None:
        count = (self.across + 2 * self.overhang) * (self.down + 2 * self.overhang)
        if self.basis == "gaussians" and count * n_states > MAX_DENSE_ENTRIES:
            return InputError(
                f"{count:,} Gaussians are too many for {n_states:,} states. "
                f"Use at most {MAX_DENSE_ENTRIES // n_states:,}, or tiles."
            )
        return None


def basis_features(mdp: MDP, basis: str = "gaussians", **settings: Any) -> Floats | Sparse:
    """S×d features over the coordinates of ``mdp``: a ``basis`` of gaussians, tiles or cells.

    ``settings`` are ``across`` and ``down`` (counts), ``width`` (σ, in spacings) and ``overhang``.
    """
    return BasisSettings(basis, **settings).features(mdp)


def checked_features(mdp: MDP, features: Any) -> Floats | Sparse:
    is_sparse = sparse.issparse(features)
    matrix = sparse.csr_array(features, dtype=float) if is_sparse else np.asarray(features, float)
    if matrix.ndim != 2 or matrix.shape[0] != mdp.n_states or matrix.shape[1] == 0:
        raise InputError(
            f"features need one row per state ({mdp.n_states}) and at least one column, "
            f"not shape {matrix.shape}"
        )
    if not np.isfinite(matrix.data if is_sparse else matrix).all():
        raise InputError("features must be finite numbers")
    return matrix
