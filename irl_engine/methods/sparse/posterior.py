"""The posterior over rewards, given the paintings that the search found.

The amplitudes w that explain the expert form a cone, Aw > 0. Hit-and-run samples it under the
prior Π |w| exp(−w²), which says that people paint values of comparable size. A painting's weight
is its prior probability times the prior mass of its cone, estimated from the samples as
E log prior + ½ log det(2πe · covariance). Behaviour says nothing of scale, so every sampled reward
is brought to the same length before averaging.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from irl_engine.methods.sparse.conditions import Conditions
from irl_engine.methods.sparse.search import MISFIT_WEIGHT, Painting
from irl_engine.support.arrays import Floats

_CHAINS = 16
_ROUNDS = 4
_STEPS_PER_ROUND = 12
_POINTS_PER_CHORD = 12
_LARGEST_AMPLITUDE = 4.0
_INSIDE = 1e-9
_TIED = 1e-4
_COINCIDENCE_SURPRISE = 2.0
"""Of amplitudes in the exact ratio that a tie needs, such as two equal goals."""
_TEMPERATURE = 1.5
"""Softens the weights, which are only estimates."""


@dataclass(frozen=True, eq=False)
class _Moments:
    mean: Floats
    mean_square: Floats
    log_weight: float


def posterior(
    conditions: Conditions,
    paintings: Sequence[Painting],
    rng: np.random.Generator,
    report: Callable[[float], None],
) -> tuple[Floats, Floats]:
    """The mean and the standard deviation of each state's reward."""
    parts = [
        _moments(conditions, painting, rng, partial(report, done / len(paintings)))
        for done, painting in enumerate(paintings)
    ]
    log_weights = np.array([part.log_weight for part in parts]) / _TEMPERATURE
    weights = np.exp(log_weights - np.logaddexp.reduce(log_weights))
    mean = weights @ np.array([part.mean for part in parts])
    mean_square = weights @ np.array([part.mean_square for part in parts])
    return mean, np.sqrt(np.maximum(mean_square - mean**2, 0))


def _moments(
    conditions: Conditions, painting: Painting, rng: np.random.Generator, tick: Callable[[], None]
) -> _Moments:
    lattice, patches = conditions.lattice, painting.patches
    system = conditions.on(patches)
    start = np.where(painting.amplitudes == 0, _INSIDE, painting.amplitudes)
    start /= np.sqrt(np.mean(start**2))
    # What the painting cannot explain is left out of the cone, and paid for instead.
    explained = (system.rows @ start > _INSIDE) & (system.targets > 0)
    unexplained = system.shortfalls(painting.amplitudes)[~explained]
    walls = np.vstack([system.rows[explained], np.diag(np.sign(start))])
    ties = system.rows[conditions.n_rivals :]
    stiffness, axes = np.linalg.eigh(ties.T @ ties)
    free = axes[:, stiffness < _TIED**2]
    samples = _hit_and_run(walls, start, free, rng, tick) if free.size else start[None]
    log_weight = (
        _log_mass(samples, free)
        - _COINCIDENCE_SURPRISE * (len(start) - free.shape[1])
        - sum(map(lattice.surprise, patches, (start > 0).tolist()))
        - MISFIT_WEIGHT * unexplained @ unexplained
    )
    shapes = lattice.rewards(patches)
    lengths = np.sqrt(np.sum(samples @ (shapes @ shapes.T) * samples, axis=1).clip(1e-24))
    samples = samples / lengths[:, None]
    mean_square = np.sum(samples.T @ samples @ shapes * shapes, axis=0) / len(samples)
    return _Moments(samples.mean(axis=0) @ shapes, mean_square, float(log_weight))


def _hit_and_run(
    walls: Floats, start: Floats, free: Floats, rng: np.random.Generator, tick: Callable[[], None]
) -> Floats:
    """Samples of the prior where walls · w > 0, moving from ``start`` along the ``free`` axes."""
    points = np.tile(start, (_CHAINS, 1))
    visited = []
    for _ in range(_ROUNDS):
        # Dikin's ellipsoid has the cone's shape, however thin that is.
        nearness = walls @ free / (walls @ points.mean(axis=0))[:, None]
        _, narrowness, axes = np.linalg.svd(nearness, full_matrices=False)
        stretch = axes @ free.T / np.hypot(narrowness, 1)[:, None]
        for _ in range(_STEPS_PER_ROUND):
            tick()
            directions = rng.standard_normal((_CHAINS, len(stretch))) @ stretch
            points = _along_chords(walls, points, directions, rng)
            visited.append(points)
    return np.concatenate(visited[len(visited) // 2 :])


def _along_chords(
    walls: Floats, points: Floats, directions: Floats, rng: np.random.Generator
) -> Floats:
    """Redraw each point from the prior, on its line between the nearest walls."""
    rates = (directions @ walls.T) / (points @ walls.T)
    slowest = np.abs(directions).max(axis=1) / _LARGEST_AMPLITUDE
    back, forth = -1 / rates.max(axis=1).clip(slowest), 1 / (-rates.min(axis=1)).clip(slowest)
    shares = (
        np.arange(_POINTS_PER_CHORD) + rng.uniform(0.01, 0.99, (len(points), 1))
    ) / _POINTS_PER_CHORD
    steps = back[:, None] + (forth - back)[:, None] * shares
    options = points[:, None] + steps[..., None] * directions[:, None]
    drawn = np.argmax(_log_prior(options) + rng.gumbel(size=steps.shape), axis=1)
    return options[np.arange(len(points)), drawn]


def _log_prior(amplitudes: Floats) -> Floats:
    return np.sum(np.log(np.abs(amplitudes)) - amplitudes**2, axis=-1)


def _log_mass(samples: Floats, free: Floats) -> float:
    centred = (samples - samples.mean(axis=0)) @ free
    variances = np.linalg.eigvalsh(centred.T @ centred / len(samples)).clip(1e-24)
    return float(_log_prior(samples).mean() + np.log(2 * np.pi * np.e * variances).sum() / 2)
