"""The paintings from which the chains set out. They speed the search, and are no part of the model.

Small changes cannot turn a deep puddle into the wide, shallow marsh that it mimics. So some chains
begin with a tracing of a sketch, which shows wide and faint things though it blurs everything.
"""

import numpy as np

from irl_engine.core.mdp import MDP, PolicySolver
from irl_engine.methods.sparse import amounts
from irl_engine.methods.sparse.painting import Painting
from irl_engine.methods.sparse.prior import Prior
from irl_engine.methods.sparse.shapes import ROW, Shape
from irl_engine.support.arrays import Bools, Floats, Ints, usual_value

_MOST_GOALS = 4
_HILL = 13
"""The side of a first hill."""
_MOST_TRACED, _LONGEST_TRACED = 12, 11
_FAINTEST_TRACED = 0.01
"""A rectangle is traced if it holds this share of what the levels leave, in squares."""


def first_paintings(
    mdp: MDP, prior: Prior, counts: Floats, sketch: Floats, sharp: bool
) -> list[Painting]:
    """One for each of eight chains, from the decisions (S×A) and a levelled ``sketch`` (S).

    A sketch that is not ``sharp`` is mostly noise, which the chains are slow to erase.
    """
    rests = [prior.canvas.sites[state] for state in _resting_places(mdp, counts)]
    goals = [Shape((site,)) for site in rests]
    hills = [Shape((site - _HILL // 2 * (ROW + 1),), _HILL, _HILL, True) for site in rests]
    costly = _plain(prior, goals, -amounts.GOAL.typical, amounts.STEP.typical / 4)
    free = _plain(prior, goals, -amounts.NEXT_TO_NOTHING, -amounts.NEXT_TO_NOTHING)
    tracing = _traced(prior, sketch)
    hilly = _plain(prior, hills, -amounts.NEXT_TO_NOTHING, -amounts.NEXT_TO_NOTHING)
    others = [tracing, tracing] if sharp else [costly, free]
    return [costly, free, costly, free, hilly, tracing, *others]


def shunned_terminals(mdp: MDP, counts: Floats) -> Bools:
    """S: the terminals that the expert heads for less than a random walker would."""
    leaning = mdp.policy(counts) - mdp.policy(np.zeros_like(counts))
    return mdp.terminal & (leaning.T.ravel() @ mdp.stacked < 0)


def _resting_places(mdp: MDP, counts: Floats) -> Ints:
    """The highest peaks of the expert's visits."""
    seen = counts.any(axis=1)
    visits = PolicySolver(mdp.bellman_matrix(mdp.policy(counts))).visits(seen.astype(float))
    highest = ((mdp.predecessors + mdp.predecessors.T > 0) * visits).max(axis=1).toarray()
    rests = np.flatnonzero(seen & (visits >= highest) & (visits * (1 - mdp.gamma) > 1))
    return rests[np.argsort(-visits[rests])][: _MOST_GOALS * (not mdp.terminal.any())]


def _plain(prior: Prior, goals: list[Shape], pit: float, step: float) -> Painting:
    """Only ``goals``, ``pit`` in the shunned terminals, and ``step`` per step and per terrain."""
    usual = {amounts.HOLES: pit, amounts.STEP: step, amounts.TERRAIN: amounts.STEP.typical / 4}
    levels = [
        pit if law is amounts.TERMINAL and prior.shunned[states[0]] else usual.get(law, law.typical)
        for states, _, law in prior.levels
    ]
    patches = [prior.patch(shape, amounts.GOAL.typical) for shape in goals]
    return Painting(prior, [patch for patch in patches if patch], levels)


def levelled(mdp: MDP, reward: Floats) -> Floats:
    """An equivalent reward whose usual value is 0 and whose largest size is 1."""
    forever = usual_value(reward[~mdp.terminal]) / (1 - mdp.gamma)
    level = reward - forever * (1 - mdp.gamma * (1 - mdp.ending.mean(axis=0)))
    return level / (np.abs(level).max() or 1)


def _traced(prior: Prior, sketch: Floats) -> Painting:
    """A painting that resembles a levelled ``sketch`` (S), by matching pursuit."""
    left, levels = sketch.copy(), []
    for states, feature, law in prior.levels:
        amount = float(left[states] @ feature / (feature @ feature or 1))
        if law in (amounts.STEP, amounts.ODD_HOLE) or abs(amount) < _FAINTEST_TRACED:
            amount = -amounts.NEXT_TO_NOTHING
        levels.append(amount)
        left[states] -= amount * feature
    floor = prior.canvas.grid >= 0
    grid = np.where(floor, left[prior.canvas.grid], 0)
    patches, least = [], _FAINTEST_TRACED * np.sum(grid**2)
    for _ in range(_MOST_TRACED):
        gain, top, start, height, width, amount = _best_rectangle(
            grid, floor, prior.canvas.has_geometry
        )
        if gain <= least:
            break
        within = np.s_[top : top + height, start : start + width]
        grid[within] -= amount * floor[within]
        patches.append(prior.patch(Shape((top * ROW + start,), height, width), amount))
    return Painting(prior, [patch for patch in patches if patch], levels)


def _best_rectangle(
    grid: Floats, floor: Bools, wide: bool
) -> tuple[float, int, int, int, int, float]:
    """The squares that it explains; its top, left, height and width; and its mean."""
    table = np.pad(np.array([grid, floor]).cumsum(axis=1).cumsum(axis=2), ((0, 0), (1, 0), (1, 0)))
    rows, columns = np.minimum(grid.shape, _LONGEST_TRACED if wide else 1).tolist()
    options = []
    for height in range(1, rows + 1):
        bands = table[:, height:] - table[:, :-height]
        for width in range(1, columns + 1):
            sums, areas = bands[..., width:] - bands[..., :-width]
            means = sums / np.maximum(areas, 1)
            top, left = divmod(int((sums * means).argmax()), sums.shape[1])
            mean = means.item(top, left)
            options.append((sums.item(top, left) * mean, top, left, height, width, mean))
    return max(options)
