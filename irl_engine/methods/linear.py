"""Ng and Russell's Algorithm 1.

Maximise Σ_s min_a margin(s, a) − λ‖R‖₁, with every margin ≥ 0 and |R(s)| ≤ R_max. Above a
critical λ₀ the optimum is R = 0, and the paper advises a λ just below it.

Imperfect evidence softens the constraints: a negative margin is allowed, and counts double.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from irl_engine.core.margins import Margins
from irl_engine.core.mdp import MDP
from irl_engine.experts.evidence import Evidence
from irl_engine.methods.base import NEVER_STRICT, NOTHING_TO_RECOVER, Fit, Method
from irl_engine.methods.margin_optima import MarginOptima
from irl_engine.support.memo import Memo
from irl_engine.support.progress import Progress, silent
from irl_engine.support.settings import setting

AUTOMATIC_SHARE = 0.95
"""Automatic λ, as a share of λ₀."""


@dataclass(frozen=True)
class Linear(Method):
    name = "linear"
    title = "Algorithm 1"
    summary = "Ng and Russell's linear program: widest margins, fewest non-zero cells."

    lam: float | None = setting(
        None, "Sparsity λ", "Price of each unit of reward; automatic is just below λ₀", high=1e9
    )
    r_max: float = setting(
        1.0, "R max", "Largest size of a recovered reward", low=1e-9, high=1e12, step=0.5
    )
    constraints: str = setting(
        "auto",
        "Constraints",
        "Whether the expert must be optimal; automatic is hard only for a perfect expert",
        choices={"auto": "Automatic", "hard": "Hard", "soft": "Soft"},
    )

    def recover(self, evidence: Evidence, memo: Memo, progress: Progress) -> Fit:
        optima = self.optima(evidence, memo)
        optima.critical_lambda(progress)
        return self.fit(optima, progress)

    def optima(self, evidence: Evidence, memo: Memo) -> MarginOptima:
        soft = not evidence.exact if self.constraints == "auto" else self.constraints == "soft"
        mdp, choices = evidence.mdp, evidence.choices
        return memo.recall(
            "optima", (mdp, choices, soft), lambda: MarginOptima(Margins.of(mdp, choices), soft)
        )

    def fit(self, optima: MarginOptima, progress: Progress) -> Fit:
        lam = AUTOMATIC_SHARE * optima.critical_lambda(progress) if self.lam is None else self.lam
        reward, objective = optima.solve(lam, progress)
        critical = optima.known_critical_lambda
        return Fit(
            self.r_max * reward,
            self.r_max * objective,
            "" if np.any(reward) else _why_zero(optima, lam),
            lam,
            critical,
        )


def linear_irl(
    mdp: MDP,
    expert: ArrayLike,
    lam: float | None = None,
    r_max: float = 1.0,
    *,
    soft: bool = False,
    progress: Progress = silent,
) -> Fit:
    """Recover a reward from one action per state or an S×A mask. ``lam=None`` is automatic."""
    return Linear(lam, r_max).fit(MarginOptima(Margins.of(mdp, expert), soft), progress)


def critical_lambda(
    mdp: MDP, expert: ArrayLike, *, soft: bool = False, progress: Progress = silent
) -> float:
    """λ₀: above it, Algorithm 1's optimum is R = 0."""
    return MarginOptima(Margins.of(mdp, expert), soft).critical_lambda(progress)


def _why_zero(optima: MarginOptima, lam: float) -> str:
    critical = optima.known_critical_lambda
    if not optima.margins.rival_states.size:
        return NOTHING_TO_RECOVER
    if critical == 0:
        return NEVER_STRICT
    threshold = "λ₀" if critical is None else f"λ₀ = {critical:.4g}"
    return (
        f"The reward is zero because λ = {lam:.4g} is not below {threshold}: "
        "any reward would cost more than the margins it earns."
    )
