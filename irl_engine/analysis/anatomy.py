"""Algorithm 1's linear program, taken apart for one world."""

from dataclasses import dataclass, replace

import numpy as np

from irl_engine.experiments.experiment import Experiment
from irl_engine.experiments.running import run
from irl_engine.methods.base import NOISE
from irl_engine.methods.linear.method import Linear, LinearFit
from irl_engine.support.memo import Memo
from irl_engine.support.progress import Progress, Step, relabelled, silent
from irl_engine.worlds.base import Cell

_LISTED = 12


@dataclass(frozen=True)
class Constraint:
    """One margin, written out as Σ weight · V(cell)."""

    cell: Cell
    expert_action: str
    rival_action: str
    terms: tuple[tuple[float, Cell], ...]
    margin: float


@dataclass(frozen=True)
class Anatomy:
    """The first program that was solved, and its optimum."""

    states: int
    contested_states: int
    rivals: int
    ties: int
    soft: bool
    lam: float
    critical_lambda: float
    r_max: float
    other_price: float
    """The price of reward outside terminal goals, as a multiple of λ."""
    rounds: tuple[tuple[int, int], ...]
    """For each further round: the cells left unexplained before it, and those that it added."""
    margin_sum: float
    reward_norm: float
    nonzero_cells: int
    cells_at_bound: int
    binding_count: int
    """The margins that are zero, or with soft constraints zero or less."""
    binding: tuple[Constraint, ...]
    """The first few of them."""
    widest: Constraint | None

    @property
    def objective(self) -> float:
        return self.margin_sum - self.lam * self.reward_norm

    @property
    def variables(self) -> int:
        return 2 * self.states + self.contested_states


def dissect(
    experiment: Experiment, memo: Memo | None = None, progress: Progress = silent
) -> Anatomy:
    memo = memo or Memo()
    linear = replace(experiment, kept_reward=None).with_settings(method=Linear.name)
    outcome = run(linear, memo, relabelled(progress, Step("Solving the program")))
    method, world, fit = linear.method_settings(Linear), linear.world, outcome.fit
    assert isinstance(fit, LinearFit)
    programs = method.programs(outcome.evidence, memo.section(method.name))
    problem, reward = method.optima(programs).problem, fit.optimum
    margins, cells = problem.margins, world.cells
    values = margins.solver.values(reward)
    gaps = margins.rivals @ values
    # Far from any reward a margin is tiny without being zero, so compare it with its own terms.
    binding = np.flatnonzero(gaps <= 10 * NOISE * (abs(margins.rivals) @ np.abs(values)))

    def cell(state: int) -> Cell:
        return int(cells[state, 0]), int(cells[state, 1])

    def constraint(index: int) -> Constraint:
        state, row = margins.rival_states[index], margins.rivals[[index]]
        pairs = sorted(zip(row.data.tolist(), row.indices.tolist(), strict=True), reverse=True)
        return Constraint(
            cell(state),
            world.actions[outcome.evidence.choices[state].argmax()].name,
            world.actions[margins.rival_actions[index]].name,
            tuple((weight, cell(other)) for weight, other in pairs),
            float(gaps[index]),
        )

    return Anatomy(
        states=len(reward),
        contested_states=len(margins.states),
        rivals=len(gaps),
        ties=0 if problem.soft else margins.ties.shape[0],
        soft=problem.soft,
        lam=fit.lam,
        critical_lambda=fit.critical_lambda or 0.0,
        r_max=method.r_max,
        other_price=fit.other_price,
        rounds=tuple((each.unexplained, int(np.count_nonzero(each.reward))) for each in fit.rounds),
        margin_sum=problem.margin_sum(values),
        reward_norm=problem.norm(reward),
        nonzero_cells=int(np.count_nonzero(reward)),
        cells_at_bound=int((np.abs(reward) > (1 - 10 * NOISE) * method.r_max).sum()),
        binding_count=len(binding),
        binding=tuple(map(constraint, binding[:_LISTED])),
        widest=constraint(int(gaps.argmax())) if gaps.size else None,
    )
