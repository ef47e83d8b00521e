"""Which patches are worth trying.

With shortfalls r on the rows A that fall short, a new patch with response c would lower the misfit
by (r·c)² / ‖c⊥‖², where c⊥ is the part of c that A cannot imitate: a score test. Random probes
estimate ‖c⊥‖. One transposed solve per probe covers every cell and a summed-area table covers
every rectangle, so no S×S matrix is ever formed.
"""

from collections.abc import Sequence

import numpy as np

from irl_engine.methods.sparse.conditions import RIDGE, Conditions, System
from irl_engine.methods.sparse.patches import STEP_COST, Patch
from irl_engine.support.arrays import Floats

_FIRST_CELLS = 8
_NEW_CELLS = 8
_NEW_RECTANGLES = 16
_RECTANGLES_PER_SHAPE = 2
_PROBES = 16


def resting_places(conditions: Conditions) -> tuple[Patch, ...]:
    """The likely goals: the local peaks of the expert's visits, terminals included."""
    mdp = conditions.mdp
    visits = conditions.solver.visits(np.ones(mdp.n_states))
    visits[mdp.terminal] /= 1 - mdp.gamma
    pairs, successors = mdp.stacked.nonzero()
    states = pairs % mdp.n_states
    peaks = np.setdiff1d(np.arange(mdp.n_states), states[visits[successors] > visits[states]])
    return tuple(map(conditions.lattice.cell, peaks[_highest(visits[peaks], _FIRST_CELLS)]))


def promising(
    conditions: Conditions, patches: Sequence[Patch], amplitudes: Floats, rng: np.random.Generator
) -> list[Patch]:
    """The cells and rectangles that do best in the score test, and the step cost."""
    lattice = conditions.lattice
    responses = conditions.cell_responses(_probes(conditions.on(patches), amplitudes, rng))
    cells = [lattice.cell(state) for state in _highest(_gains(responses), _NEW_CELLS)]
    scored = []
    for height, width, sums in lattice.rectangle_sums(responses):
        gains = _gains(sums)
        for place in _highest(gains.ravel(), _RECTANGLES_PER_SHAPE):
            top, left = divmod(place, gains.shape[1])
            scored.append((gains[top, left], Patch(top, top + height, left, left + width)))
    rectangles = lattice.trimmed(patch for _, patch in sorted(scored)[::-1][:_NEW_RECTANGLES])
    return cells + rectangles + [STEP_COST] * lattice.has_step_cost


def _probes(system: System, amplitudes: Floats, rng: np.random.Generator) -> Floats:
    """M×(1 + probes): the shortfalls, then random vectors orthogonal to the present patches."""
    shortfalls = system.shortfalls(amplitudes)
    mixtures = np.zeros((len(shortfalls), 1 + _PROBES))
    if (short := np.flatnonzero(shortfalls)).size:
        rows, sizes = system.rows[short], system.sizes[short]
        probes = rng.standard_normal((len(short), _PROBES))
        gram = rows.T @ rows + RIDGE * np.eye(len(amplitudes))
        probes -= rows @ np.linalg.solve(gram, rows.T @ probes)
        # A new patch enlarges the smallest rows, by an amount that can only be guessed.
        sizes = sizes + rng.choice(sizes)
        weights = sizes.min() / sizes
        mixtures[short] = np.column_stack([shortfalls[short], probes]) * weights[:, None]
    return mixtures


def _gains(responses: Floats) -> Floats:
    along, across = responses[..., 0], responses[..., 1:]
    novelty = np.einsum("...k,...k->...", across, across)
    return along**2 / (novelty + 1e-12 * novelty.max() + 1e-200)


def _highest(scores: Floats, count: int) -> list[int]:
    best = np.argpartition(-scores, min(count, len(scores)) - 1)[:count]
    return best[np.argsort(-scores[best])].tolist()
