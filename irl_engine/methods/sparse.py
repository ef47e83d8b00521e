"""The most plausible reward for a world that a person painted."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from irl_engine.errors import InputError
from irl_engine.experts.evidence import Evidence
from irl_engine.margins import Margins, action_mask
from irl_engine.mdp import MDP
from irl_engine.memo import Memo
from irl_engine.methods.base import NOISE, NOTHING_TO_RECOVER, Fit, Method
from irl_engine.methods.sparse_repair import repair
from irl_engine.progress import Progress, silent

MAX_STATES = 64 * 64


@dataclass(frozen=True)
class Sparse(Method):
    name = "sparse"
    title = "Sparse Bayesian"
    summary = "The average of the simple paintings, a few spots and patches, that fit the expert."

    def obstacle(self, n_states: int, exact: bool) -> str | None:
        if n_states > MAX_STATES:
            return (
                f"{self.title} handles up to {MAX_STATES:,} states and this world has "
                f"{n_states:,}: use Algorithm 1 or Algorithm 2."
            )
        if not exact:
            return (
                f"{self.title} needs an optimal expert seen in every cell, and known dynamics: "
                "use Algorithm 1 for imperfect evidence."
            )
        return None

    def recover(self, evidence: Evidence, memo: Memo, progress: Progress) -> Fit:
        return sparse_irl(evidence.mdp, evidence.choices, seed=evidence.seed, progress=progress)


def sparse_irl(mdp: MDP, expert: ArrayLike, *, seed: int = 0, progress: Progress = silent) -> Fit:
    """Recover a reward from one action per state or an S×A mask of all optimal actions."""
    chosen = action_mask(mdp, expert)
    seen = chosen.any(axis=1) | mdp.terminal
    if obstacle := Sparse().obstacle(mdp.n_states, bool(seen.all())):
        raise InputError(obstacle)
    margins, zeros = Margins.of(mdp, chosen), np.zeros(mdp.n_states)
    reward = repair(margins, zeros, 1, progress) if margins.rival_states.size else zeros
    if np.abs(reward).max() < NOISE:
        return Fit(zeros, message=NOTHING_TO_RECOVER, uncertainty=zeros)
    return Fit(reward / np.abs(reward).max(), uncertainty=zeros)
