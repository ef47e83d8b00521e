"""Algorithm 1's settings, its result and its public functions."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from irl_engine.core.margins import Margins
from irl_engine.core.mdp import MDP
from irl_engine.experts.evidence import Evidence
from irl_engine.methods.base import NEVER_STRICT, NOTHING_TO_RECOVER, Ability, Fit, Method
from irl_engine.methods.linear.automatic import (
    AUTOMATIC_SHARE,
    Round,
    automatic_problem,
    further_rounds,
)
from irl_engine.methods.linear.optima import MAX_STATES, Optima
from irl_engine.methods.linear.problem import Problem
from irl_engine.support.arrays import Floats
from irl_engine.support.errors import InputError
from irl_engine.support.memo import Memo
from irl_engine.support.progress import Progress, Step, silent
from irl_engine.support.settings import setting

_SKETCHED = 5000
"""From so many states, the wait is long enough to show a first guess."""


@dataclass(frozen=True, eq=False, kw_only=True)
class LinearFit(Fit):
    """``lam``, ``critical_lambda`` and ``objective`` are those of the first program solved."""

    lam: float
    critical_lambda: float | None
    """None if it was not needed."""
    optimum: Floats
    """That program's reward, to which the ``rounds`` were added."""
    other_price: float = 1.0
    """The price of reward outside terminal goals, as a multiple of λ. In the paper it is 1."""
    rounds: tuple[Round, ...] = ()

    @property
    def adjustments(self) -> str:
        """How the automatic mode departed from the paper's program at ``lam``, if it did."""
        sentences = []
        if self.other_price != 1:
            sentences.append(f"Cells other than terminal goals cost {self.other_price:.3g} λ.")
        if count := len(self.rounds):
            rounds = "One more round" if count == 1 else f"{count} more rounds"
            sentences.append(f"{rounds} explained further cells.")
        return " ".join(sentences)

    def figures(self) -> dict[str, float | None]:
        return super().figures() | {
            "lambda_used": self.lam,
            "critical_lambda": self.critical_lambda,
        }


class Programs:
    """The paper's program and the automatic mode's, for one expert."""

    def __init__(self, mdp: MDP, expert: ArrayLike, soft: bool) -> None:
        self._mdp = mdp
        self.of_the_paper = Optima(Problem.of_the_paper(Margins.of(mdp, expert), soft))

    @cached_property
    def automatic(self) -> Optima:
        papers = self.of_the_paper.problem
        problem = automatic_problem(self._mdp, papers.margins, papers.soft)
        return self.of_the_paper if problem.prices.max() == 1 else Optima(problem)


@dataclass(frozen=True)
class Linear(Method):
    name = "linear"
    title = "Linear program (Algorithm 1)"
    summary = "Ng and Russell's linear program: widest margins, fewest non-zero cells."
    abilities = Ability.LAMBDA | Ability.QUICK

    lam: float | None = setting(
        None,
        "Sparsity λ",
        "Price of each unit of reward; automatic seeks a sparse reward that explains the expert",
        high=1e9,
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

    def obstacle(self, n_states: int, exact: bool) -> InputError | None:
        soft = not exact if self.constraints == "auto" else self.constraints == "soft"
        return self.size_obstacle(n_states, MAX_STATES) if soft else None

    def recover(self, evidence: Evidence, memo: Memo, progress: Progress) -> LinearFit:
        if self.lam is None and evidence.mdp.n_states > _SKETCHED and evidence.shows_preference:
            progress(Step("Recovering the reward", preview=self._sketch(evidence)))
        programs = self.programs(evidence, memo)
        if self.lam is not None:
            programs.of_the_paper.critical_lambda(progress)
        return self.fit(programs, progress)

    def _sketch(self, evidence: Evidence) -> Fit:
        """All the reward where the expert most often ends or settles."""
        arrivals = evidence.arrivals()
        return Fit(np.where(np.arange(len(arrivals)) == arrivals.argmax(), self.r_max, 0.0))

    def programs(self, evidence: Evidence, memo: Memo) -> Programs:
        soft = not evidence.exact if self.constraints == "auto" else self.constraints == "soft"
        inputs = (evidence.mdp, evidence.choices, soft)
        return memo.recall("programs", inputs, lambda: Programs(*inputs))

    def optima(self, programs: Programs) -> Optima:
        return programs.automatic if self.lam is None else programs.of_the_paper

    def fit(self, programs: Programs, progress: Progress) -> LinearFit:
        optima = self.optima(programs)
        critical: float | None
        if self.lam is None:
            optimum, objective, critical = optima.below_critical(AUTOMATIC_SHARE, progress)
            lam = AUTOMATIC_SHARE * critical
        else:
            lam, critical = self.lam, optima.known_critical_lambda
            optimum, objective = optima.solve(lam, progress)
        rounds: tuple[Round, ...] = ()
        if self.lam is None and optimum.any():
            rounds = further_rounds(optima.problem, optimum, progress)
        reward = sum((each.reward for each in rounds), optimum)
        return LinearFit(
            self.r_max * reward / max(np.abs(reward).max(), 1),
            self.r_max * objective,
            "" if reward.any() else _why_zero(optima, lam),
            lam=lam,
            critical_lambda=critical,
            optimum=self.r_max * optimum,
            other_price=float(optima.problem.prices.max()),
            rounds=rounds,
        )


def linear_irl(
    mdp: MDP,
    expert: ArrayLike,
    lam: float | None = None,
    r_max: float = 1.0,
    *,
    soft: bool = False,
    progress: Progress = silent,
) -> LinearFit:
    """Ng and Russell's Algorithm 1, for an ``expert`` of one action per state or an S×A mask.

    A number for ``lam`` gives exactly the paper's program, and None the automatic mode. No reward
    is larger than ``r_max``. With ``soft`` constraints, the expert need not be optimal everywhere.
    """
    return Linear(lam, r_max).fit(Programs(mdp, expert, soft), progress)


def critical_lambda(
    mdp: MDP, expert: ArrayLike, *, soft: bool = False, progress: Progress = silent
) -> float:
    """λ₀, from which upwards the paper's program gives R = 0.

    ``expert`` and ``soft`` are as in ``linear_irl``.
    """
    return Programs(mdp, expert, soft).of_the_paper.critical_lambda(progress)


def _why_zero(optima: Optima, lam: float) -> str:
    critical = optima.known_critical_lambda
    if not optima.problem.counted.size:
        return NOTHING_TO_RECOVER
    if critical == 0:
        return NEVER_STRICT
    threshold = "λ₀" if critical is None else f"λ₀ = {critical:.4g}"
    return (
        f"The reward is zero because λ = {lam:.4g} is not below {threshold}: "
        "any reward would cost more than the margins it earns."
    )
