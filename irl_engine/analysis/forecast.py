"""Where a walker from one cell will go."""

import numpy as np

from irl_engine.experiments.outcome import Outcome
from irl_engine.experts.habits import Situations
from irl_engine.experts.simulation import Simulator
from irl_engine.experts.trajectories import ENDED
from irl_engine.support.arrays import Floats, Ints
from irl_engine.support.errors import InputError
from irl_engine.support.progress import Progress, Step, silent
from irl_engine.worlds.base import Cell

_WALKERS = 600
_NEARBY = 1.5
"""In cells: episodes that pass within about this distance say where a walker may be heading."""
_MOST_DESTINATIONS = 40


def forecast(outcome: Outcome, cell: Cell, *, progress: Progress = silent) -> Floats:
    """S: the chance that a walker from ``cell`` passes through each state, by ``outcome``'s model.

    It is the share of 600 simulated walkers. Their destinations, if they have any, are drawn from
    those of the episodes that pass nearby.
    """
    world, mdp, walker = outcome.experiment.world, outcome.mdp, outcome.walker
    (start,) = world.states_at(cell)
    if start < 0:
        raise InputError(f"{tuple(cell)} is a wall or outside the grid")
    rng, simulator = np.random.default_rng(0), Simulator(mdp)
    targets, whose = np.unique(_destinations(outcome, start, rng), return_inverse=True)
    everywhere = np.arange(mdp.n_states)
    preferences = walker.preferences(
        np.tile(everywhere, len(targets)), targets.repeat(mdp.n_states)
    )
    passes = np.zeros(mdp.n_states)
    paths = np.full((_WALKERS, 1), start)
    for step in range(horizon := max(40, 2 * sum(world.shape))):
        progress(Step("Forecasting", step / horizon))
        here = paths[:, -1]
        situations = Situations.at_ends(paths, outcome.features)
        chances = walker.chances(situations, preferences[whose * mdp.n_states + here])
        actions = (rng.random((len(here), 1)) > chances.cumsum(axis=1)[:, :-1]).sum(axis=1)
        following = simulator.step(here, actions, rng)
        if walker.has_destinations:
            following = outcome.features.arrivals[here, actions]
        done = (following == ENDED) | (here == targets[whose]) | (step == horizon - 1)
        for path in paths[done]:
            passes[path] += 1
        paths, whose = np.column_stack([paths, following])[~done], whose[~done]
        if not len(paths):
            break
    return passes / _WALKERS


def _destinations(outcome: Outcome, start: int, rng: np.random.Generator) -> Ints:
    moves, cells = outcome.evidence.moves, outcome.features.cells
    if not (outcome.walker.has_destinations and moves):
        return np.full(_WALKERS, ENDED)
    seen = moves.situations
    squares = ((cells[seen.states] - cells[start]) ** 2).sum(axis=1)
    weights = np.exp((squares.min() - squares) / (2 * _NEARBY**2))
    return np.resize(
        rng.choice(seen.destinations, _MOST_DESTINATIONS, p=weights / weights.sum()), _WALKERS
    )
