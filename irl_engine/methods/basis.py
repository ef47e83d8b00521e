"""Ng and Russell's Algorithm 2, for large state spaces.

R = Σ α_j φ_j with |α_j| ≤ 1. With V the expert's value under R, maximise over a sample of states
Σ_s min_a p(E_π V(s') − E_a V(s')).
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from irl_engine.core.margins import Margins
from irl_engine.core.mdp import MDP
from irl_engine.experts.evidence import Evidence
from irl_engine.methods.base import NOTHING_TO_RECOVER, Fit
from irl_engine.methods.features import BasisMethod, checked_features
from irl_engine.methods.models import Weights
from irl_engine.methods.weight_program import ZERO_WEIGHTS, best_weights, penalty_setting
from irl_engine.support.errors import InputError
from irl_engine.support.memo import Memo
from irl_engine.support.progress import Progress, Step, silent
from irl_engine.support.settings import setting

_COLUMNS_AT_ONCE = 16
_MAX_DENSE_WEIGHTS = 150


@dataclass(frozen=True)
class Basis(BasisMethod):
    name = "basis"
    title = "Basis functions (Algorithm 2)"
    summary = "Fits the weights of basis functions on a sample of states. For large worlds."

    states: int = setting(
        5000, "States", "How many states are sampled, at most", low=1, high=1_000_000, step=500
    )
    penalty: float = penalty_setting()

    def account(self, evidence: Evidence, fit: Fit) -> dict[str, str]:
        sampled = min(self.states, evidence.choices[~evidence.mdp.terminal].any(axis=1).sum())
        return super().account(evidence, fit) | {
            "The reward": self.basis_account(fit),
            "The program": "The expert's values are linear in α, and so is the margin by which its "
            f"action beats each rival. A linear program maximises the sum of the least margins in "
            f"{sampled:,} cells, and a negative margin counts {self.penalty:g} times. The best sum "
            f"here is {fit.objective or 0:.4g}.",
        }

    def recover(self, evidence: Evidence, memo: Memo, progress: Progress) -> Fit:
        seen = np.flatnonzero(evidence.choices.any(axis=1))
        sample = np.random.default_rng(evidence.seed).permutation(seen)[: self.states]
        return self.on_basis(
            evidence,
            lambda features: basis_irl(
                evidence.mdp, evidence.choices, features, sample, self.penalty, progress=progress
            ),
        )


def basis_irl(
    mdp: MDP,
    expert: ArrayLike,
    features: Any,
    states: ArrayLike | None = None,
    penalty: float = 2.0,
    *,
    progress: Progress = silent,
) -> Fit:
    """Ng and Russell's Algorithm 2: weights for ``features`` (S×d, used as given).

    ``expert`` is one action per state or an S×A mask. Margins count in ``states``, by default in
    all of them, and a negative one counts ``penalty`` times.
    """
    penalty = Basis(penalty=penalty).penalty
    basis = checked_features(mdp, features)
    margins = Margins.of(mdp, expert)
    sample = np.arange(mdp.n_states) if states is None else np.asarray(states)
    if sample.dtype == bool or not np.isin(sample, np.arange(mdp.n_states)).all():
        raise InputError(f"sampled states must be numbers from 0 to {mdp.n_states - 1}")
    sampled = np.isin(margins.rival_states, sample)
    rivals, groups = margins.rivals[sampled], margins.rival_states[sampled]
    if not groups.size:
        return Fit(
            np.zeros(mdp.n_states), 0.0, NOTHING_TO_RECOVER, Weights(np.zeros(basis.shape[1]))
        )
    if sparse.issparse(basis) and basis.shape[1] > _MAX_DENSE_WEIGHTS:
        # Each V_j is dense even where φ_j is not, so keep V as a variable, as Algorithm 1 does.
        links = sparse.hstack([basis, -margins.bellman], format="csr")
        weights, objective = best_weights(rivals, groups, penalty, progress, links)
    else:
        gaps = np.empty((len(groups), basis.shape[1]))
        for first in range(0, basis.shape[1], _COLUMNS_AT_ONCE):
            progress(Step("Evaluating the basis", first / basis.shape[1]))
            block: Any = basis[:, first : first + _COLUMNS_AT_ONCE]
            values = margins.solver.values(block.toarray() if sparse.issparse(block) else block)
            gaps[:, first : first + _COLUMNS_AT_ONCE] = rivals @ values
        weights, objective = best_weights(gaps, groups, penalty, progress)
    return Fit(basis @ weights, objective, "" if weights.any() else ZERO_WEIGHTS, Weights(weights))
