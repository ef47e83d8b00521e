"""What running an experiment gives: immutable, and all that any view needs."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from irl_engine.core.features import Features
from irl_engine.core.mdp import MDP
from irl_engine.core.planning import Plan
from irl_engine.core.scores import Scores
from irl_engine.experiments.experiment import Experiment
from irl_engine.experiments.terrain_weights import TerrainWeight, terrain_weights
from irl_engine.experts.demonstrations import Fault, to_trajectories
from irl_engine.experts.evidence import Evidence
from irl_engine.experts.habits import Moves
from irl_engine.methods.base import Fit
from irl_engine.methods.walker import StateWalker, Walker
from irl_engine.support.arrays import Bools, Floats
from irl_engine.worlds.grid import GridWorld


class Summary(NamedTuple):
    """The figures that the command line and sweeps report."""

    n_states: int
    correlation: float | None
    agreement: float | None
    return_lost: float | None
    return_kept: float | None
    explained: float | None
    log_loss: float | None
    counting_loss: float | None
    chance_loss: float | None
    uniform_cost_loss: float | None
    optimal_return: float | None
    lambda_used: float | None
    critical_lambda: float | None
    objective: float | None
    nonzero_cells: int
    contradictions: int
    terrain_weights: dict[str, float | None]
    seconds: float
    message: str


@dataclass(frozen=True, eq=False)
class Forward:
    """The world solved and the expert observed, before any inverse method has run."""

    experiment: Experiment
    mdp: MDP
    reward: Floats
    plan: Plan
    has_truth: bool
    """False when the user supplied the behaviour and painted no reward."""
    evidence: Evidence
    expert_visits: Floats
    faults: Mapping[int, Fault]
    """The demonstrations left out because they do not fit this world."""

    @property
    def features(self) -> Features:
        assert self.evidence.features is not None
        return self.evidence.features

    @property
    def optimal_return(self) -> float:
        """The best true value from the start distribution."""
        return float(self.evidence.start @ self.plan.values)


@dataclass(frozen=True, eq=False)
class Outcome(Forward):
    """A run from end to end: the true ``plan``, the ``fit``, its own plan and its ``scores``."""

    fit: Fit
    recovered_plan: Plan
    recovered_visits: Floats
    scores: Scores
    departures: Bools
    """The states where the recovered policy may do what the expert would not."""
    contradictions: Bools
    """The states where the expert's action is not optimal under the recovered reward."""
    verdict: str
    """In words, how the reward fails to explain the expert. Empty if it does not fail."""
    seconds: float
    """The time that the inverse method took."""
    held_out: str = ""
    """What the log loss is measured on, such as "3 of 9 subjects"."""

    @cached_property
    def walker(self) -> Walker:
        """What predicts moves: the method's own model, or else one fitted around its plan."""
        if self.fit.walker:
            return self.fit.walker
        episodes = self.evidence.trajectories or to_trajectories(
            self.experiment.world, self.mdp, ()
        )
        moves = Moves.of(episodes, self.mdp, self.features)
        return StateWalker.following(self.recovered_plan, self.mdp.allowed, self.features, moves)

    @property
    def terrain_weights(self) -> tuple[TerrainWeight, ...]:
        """What each terrain pays, and what was learnt about it."""
        world = self.experiment.world
        if not (isinstance(world, GridWorld) and world.terrains):
            return ()
        return terrain_weights(world, self.evidence, self.fit)

    def summary(self) -> Summary:
        return Summary(
            n_states=self.mdp.n_states,
            **asdict(self.scores),
            optimal_return=self.optimal_return if self.has_truth else None,
            **self.fit.figures(),
            nonzero_cells=int(np.count_nonzero(self.fit.reward)),
            contradictions=int(self.contradictions.sum()),
            terrain_weights={each.name: each.learnt for each in self.terrain_weights},
            seconds=self.seconds,
            message=" ".join(self.notes),
        )

    @property
    def notes(self) -> list[str]:
        return [note for note in (self.verdict, self.fit.message, *self.caveats) if note]

    @property
    def caveats(self) -> list[str]:
        """What is missing from the evidence."""
        notes = []
        seen = np.any(self.evidence.counts, axis=1)[~self.mdp.terminal]
        if self.fit.walker and self.fit.walker.has_destinations:
            notes.append(
                "The reward is minus a cost. Its arrows lead to the commonest destination."
            )
        elif 0 < 2 * seen.sum() < len(seen):
            notes.append(
                f"The expert was seen in only {seen.sum():,} of {len(seen):,} cells, so very "
                "different rewards fit. Add to the evidence, or compare the methods."
            )
        if self.faults:
            episode, fault = next(iter(self.faults.items()))
            notes.append(
                f"{len(self.faults):,} of {len(self.experiment.demonstrations):,} episodes do not "
                f"fit this world, and are kept but not used. In episode {episode}, step "
                f"{fault.step}: {fault.cause}."
            )
        if self.evidence.untried is not None and (untried := self.evidence.untried.sum()):
            notes.append(f"{untried:,} state-action pairs were never tried, and are left out.")
        return notes
