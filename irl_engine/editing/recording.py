"""Making a demonstration by driving the agent, one action at a time."""

import numpy as np

from irl_engine.editing.canvas import grid_world
from irl_engine.experiments.experiment import Experiment
from irl_engine.experiments.observing import with_demonstrations
from irl_engine.experts.demonstrations import Demonstration
from irl_engine.experts.simulation import Simulator
from irl_engine.experts.trajectories import NO_ACTION
from irl_engine.support.errors import InputError
from irl_engine.worlds.actions import GRID_ACTIONS
from irl_engine.worlds.base import Cell


class Recording:
    """One episode in progress. The agent slips as the world says."""

    def __init__(self, experiment: Experiment, start: Cell | None = None) -> None:
        """Without a usable ``start``, one is drawn from the world's start distribution."""
        self._base, self._world = experiment, grid_world(experiment)
        self._cells, self._simulator = self._world.cells, Simulator(self._world.mdp())
        self._rng = np.random.default_rng(
            [experiment.observation.seed, len(experiment.demonstrations)]
        )
        self._steps: list[tuple[int, int, int]] = []
        self._state = int(self._world.states_at(start)[0]) if start else -1
        if self._state < 0 or self.finished:
            chances = self._world.start_distribution()
            self._state = int(self._rng.choice(len(chances), p=chances))
        if self.finished:
            raise InputError("every cell is a terminal, so there is nowhere to drive")

    @property
    def cell(self) -> Cell:
        row, column = self._cells[self._state].tolist()
        return row, column

    @property
    def finished(self) -> bool:
        return bool(self._simulator.mdp.terminal[self._state])

    def drive(self, action: int) -> Experiment:
        """Take one step, and return the experiment with the episode so far."""
        if GRID_ACTIONS[action] not in self._world.allowed_actions:
            raise InputError(f"this world does not allow the action {GRID_ACTIONS[action].name}")
        self._steps.append((*self.cell, action))
        states, actions = np.array([self._state]), np.array([action])
        self._state = int(self._simulator.step(states, actions, self._rng)[0])
        episode = Demonstration(np.array([*self._steps, (*self.cell, NO_ACTION)]), "recorded")
        return with_demonstrations(self._base, (episode,))
