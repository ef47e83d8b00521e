"""One map of costs for walkers who each have their own destination (Ziebart et al., 2009).

Without discount or slip, the soft Bellman equation is linear in z = exp V:

    z(s) = mean_a exp(−length(a) · cost(s)) · z(s′),  that is  z = Mz + (1 at the destination)

So one factorisation of I − M serves every destination, and its transpose gives the gradient. The
logarithm of the cost is a constant, a weight per terrain and a smooth Gaussian field.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy import sparse

from irl_engine.core.features import Features
from irl_engine.core.mdp import PolicySolver
from irl_engine.experts.habits import Moves
from irl_engine.methods.walker import HABIT_PRECISION, LEAST_LAPSE, Walker, chances_of
from irl_engine.support.arrays import Bools, Floats, Ints, Sparse

FIELD_DEVIATION = 0.15
"""Of a cell's log cost. Chosen on the ETH pedestrians, where 0.3 is slower and no better."""
_SMOOTHING = 1.5
_AT_ONCE = 64
_BUDGET = 4_000_000
"""Destinations × states. Beyond it, only the busiest destinations are learnt from."""
_FAINTEST = 1e-290


class _Paths:
    """The soft shortest paths under one map of costs."""

    def __init__(self, features: Features, allowed: Bools, costs: Floats) -> None:
        self._features, self.costs = features, costs
        self.lengths = np.maximum(np.linalg.norm(features.steps, axis=1), 1)
        usable = allowed & ~features.terminal[:, None] & ~features.blocked
        self._weights = usable * np.exp(-np.outer(costs, self.lengths)) / allowed.sum(1)[:, None]
        identity = sparse.eye_array(len(costs), format="csr")
        self.solver = PolicySolver(identity - self._matrix(self._weights))

    def blocks(self, destinations: Ints) -> Iterator[tuple[Ints, Ints, Floats]]:
        """A few destinations at a time: who has them, the column of each, and S×few of z."""
        targets, columns = np.unique(destinations, return_inverse=True)
        for first in range(0, len(targets), _AT_ONCE):
            block = targets[first : first + _AT_ONCE]
            units = np.zeros((len(self.costs), len(block)), order="F")
            units[block, np.arange(len(block))] = 1
            members = np.flatnonzero((columns >= first) & (columns < first + _AT_ONCE))
            yield members, columns[members] - first, self.solver.values(units) + _FAINTEST

    def q_values(self, states: Ints, columns: Ints, z: Floats) -> Floats:
        """n×A, less each row's best."""
        ahead = np.log(z[self._features.arrivals[states], columns[:, None]])
        q = ahead - np.outer(self.costs[states], self.lengths)
        return q - q.max(axis=1, keepdims=True)

    def cost_gradient(self, states: Ints, columns: Ints, z: Floats, by_q: Floats) -> Floats:
        """From the gradient by n×A Q-values to that by each state's cost."""
        places = self._features.arrivals[states] * z.shape[1] + columns[:, None]
        by_z = np.bincount(places.ravel(), by_q.ravel(), z.size).reshape(z.shape) / z
        onward = self._matrix(self._weights * self.lengths) @ z
        direct = np.bincount(states, by_q @ self.lengths, len(z))
        return -(self.solver.visits(by_z) * onward).sum(axis=1) - direct

    def _matrix(self, weights: Floats) -> Sparse:
        size, width = weights.shape
        rows = np.repeat(np.arange(size), width)
        matrix = sparse.csr_array((weights.ravel(), (rows, self._features.arrivals.ravel())))
        matrix.resize((size, size))
        return matrix


@dataclass(frozen=True, eq=False)
class DestinationWalker(Walker):
    costs: Floats
    """S: per unit of length."""
    sharpness: float
    """The factor on Q in the choice."""

    @property
    def has_destinations(self) -> bool:
        return True

    def preferences(self, states: Ints, destinations: Ints) -> Floats:
        paths, q = (
            _Paths(self.features, self.allowed, self.costs),
            np.zeros(self.allowed[states].shape),
        )
        for members, columns, z in paths.blocks(destinations):
            q[members] = paths.q_values(states[members], columns, z)
        return self.sharpness * q


@dataclass(frozen=True, eq=False)
class CostFit:
    """Its parameters: log sharpness, the habits, the constant, terrain weights and the field."""

    features: Features
    allowed: Bools
    states: Ints
    destinations: Ints
    counts: Floats
    habits: dict[str, Bools]
    deviation: float

    @classmethod
    def of(cls, features: Features, allowed: Bools, moves: Moves, deviation: float) -> Self:
        situations, counts = moves.counted(by_destination=True)
        popularity = np.bincount(moves.situations.destinations)
        busiest = np.argsort(-popularity)[: max(_BUDGET // len(allowed), 1)]
        used = np.isin(situations.destinations, busiest)
        kept = situations[used]
        habits = kept.habits(features)
        return cls(
            features, allowed, kept.states, kept.destinations, counts[used], habits, deviation
        )

    def best(self, iterations: int, report: Callable[[DestinationWalker, float], None]) -> Any:
        """``report`` is given each iterate and its loss. Returns the last of them."""
        from scipy.optimize import minimize  # Importing it up front would slow every start.

        def iterate(intermediate_result: Any) -> None:
            report(self._walker(intermediate_result.x), intermediate_result.fun)

        size = self._n_shared + len(self.allowed) * (self.deviation > 0)
        options = {"maxiter": iterations, "ftol": 3e-4, "maxcor": 20}
        found = minimize(
            self._loss,
            np.zeros(size),
            jac=True,
            method="L-BFGS-B",
            callback=iterate,
            options=options,
        )
        return self._walker(found.x), float(found.fun)

    @property
    def _n_shared(self) -> int:
        return 2 + len(self.habits) + len(self.features.names)

    @property
    def _unit(self) -> float:
        """Every decision bears on the shared parameters, so the optimiser sees them magnified."""
        return float(5 / np.sqrt(self.counts.sum() + 25))

    def _walker(self, parameters: Floats) -> DestinationWalker:
        shared, field = self._unit * parameters[: self._n_shared], parameters[self._n_shared :]
        log_sharpness, *strengths, constant = shared[: 2 + len(self.habits)].tolist()
        log_costs = constant + self.features.indicators() @ shared[2 + len(self.habits) :]
        if field.size:
            log_costs = log_costs + self._smoothed(field)
        # On a large map, greater costs would make z underflow far from a destination.
        usual = min(4, 200 / max(self.features.shape))
        costs, habits = (
            usual * np.exp(log_costs.clip(-8, 4)),
            dict(zip(self.habits, strengths, strict=True)),
        )
        return DestinationWalker(
            self.features, self.allowed, habits, LEAST_LAPSE, costs, np.exp(log_sharpness)
        )

    def _smoothed(self, field: Floats) -> Floats:
        """White noise to a field of the chosen deviation. The map is its own transpose."""
        from scipy.ndimage import gaussian_filter

        grid, place = np.zeros(self.features.shape), tuple(self.features.cells.T)
        grid[place] = field * self.deviation * 2 * np.sqrt(np.pi) * _SMOOTHING
        return gaussian_filter(grid, _SMOOTHING, mode="constant")[place]

    def _loss(self, parameters: Floats) -> tuple[float, Floats]:
        walker = self._walker(parameters)
        paths = _Paths(self.features, self.allowed, walker.costs)
        cues = np.array(list(self.habits.values()))
        of_habits = np.tensordot(list(walker.habits.values()), cues, 1)
        loss, by_sharpness, by_costs = 0.0, 0.0, np.zeros(len(walker.costs))
        by_logits = np.zeros(self.counts.shape)
        for members, columns, z in paths.blocks(self.destinations):
            states, counts = self.states[members], self.counts[members]
            q = walker.sharpness * paths.q_values(states, columns, z)
            policy = chances_of(q + of_habits[members], self.allowed[states])
            mixed = (1 - walker.lapse) * policy + walker.lapse / len(paths.lengths)
            loss -= float((counts * np.log(mixed)).sum())
            deliberate = counts * (1 - walker.lapse) * policy / mixed
            by_logits[members] = slope = policy * deliberate.sum(1, keepdims=True) - deliberate
            by_sharpness += float((slope * q).sum())
            by_costs += paths.cost_gradient(states, columns, z, walker.sharpness * slope)
        by_log_costs = by_costs * walker.costs
        by_shared = np.r_[
            by_sharpness,
            np.tensordot(cues, by_logits, 2),
            by_log_costs.sum(),
            by_log_costs @ self.features.indicators(),
        ]
        precisions = np.ones(len(parameters))
        precisions[: self._n_shared] = self._unit**2
        precisions[1 : 1 + len(self.habits)] *= HABIT_PRECISION
        by_field = self._smoothed(by_log_costs) if self.deviation else ()
        gradient = np.r_[self._unit * by_shared, by_field] + precisions * parameters
        return loss + float(precisions @ parameters**2) / 2, gradient
