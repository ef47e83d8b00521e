"""From counted decisions to a ``Fit``, for each form that the reward can take."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from irl_engine.core.features import Features
from irl_engine.core.mdp import MDP
from irl_engine.experts.evidence import Evidence
from irl_engine.experts.habits import Moves, shows_habits
from irl_engine.methods.base import NOTHING_TO_RECOVER, Fit
from irl_engine.methods.maxent import network
from irl_engine.methods.maxent.choices import Choices
from irl_engine.methods.maxent.destinations import FIELD_DEVIATION, CostFit, DestinationWalker
from irl_engine.methods.maxent.likelihood import Likelihood
from irl_engine.methods.maxent.newton import Estimate, Newton, Optimum
from irl_engine.methods.maxent.per_state import fit_per_state, step_feature
from irl_engine.methods.maxent.per_terrain import fit_per_terrain, terrain_deviations
from irl_engine.methods.models import RewardFunction, Weights
from irl_engine.methods.walker import LEAST_LAPSE, StateWalker
from irl_engine.support.arrays import Floats, Ints
from irl_engine.support.progress import Progress, Step, relabelled

_STAGE = Step("Maximising the likelihood")
_WEIGHT_SHRINKAGE = 0.1
"""The automatic prior on the weights of a caller's features: a deviation of about 3."""


@dataclass(frozen=True, eq=False)
class Fitting:
    mdp: MDP
    counts: Floats
    """S×A."""
    shrinkage: float | None
    iterations: int
    progress: Progress
    evidence: Evidence | None = None
    """With it, habits are learnt too, and the fit can predict moves."""
    _history: list[float] = field(default_factory=list)

    def per_state(self) -> Fit:
        newton = self._newton(step_feature(self.mdp))
        best = fit_per_state(newton, self.shrinkage)
        return self._fit_at(newton, best)

    def per_terrain(self, indicators: Floats, names: tuple[str, ...] = ()) -> Fit:
        newton = self._newton(np.hstack([step_feature(self.mdp), indicators]))
        best = fit_per_terrain(newton, self.shrinkage)
        weights = Weights(best.estimate.weights[1:], terrain_deviations(best), terrains=names)
        return replace(self._fit_at(newton, best), function=weights)

    def to_destinations(self, moves: Moves, features: Features, uniform: bool = False) -> Fit:
        """The reward is minus the cost, which is the same everywhere if it is ``uniform``."""
        deviation = FIELD_DEVIATION if self.shrinkage is None else max(self.shrinkage, 0.25) ** -0.5
        if uniform:
            deviation, features = 0.0, replace(features, names=())
        fitting = CostFit.of(features, self.mdp.allowed, moves, deviation)

        def fit_of(walker: DestinationWalker, loss: float) -> Fit:
            share = fitting.counts.sum() / len(moves)
            partly = (
                f"To save time, only the busiest destinations ({share:.0%} of moves) were used."
            )
            message = partly if share < 0.999 else ""
            return replace(self._fit(-walker.costs, -loss), walker=walker, message=message)

        def report(walker: DestinationWalker, loss: float) -> None:
            self._history.append(-loss / fitting.counts.sum())
            self.progress(replace(_STAGE, preview=fit_of(walker, loss)))

        return fit_of(*fitting.best(self.iterations, report))

    def by_network(self, inputs: Floats, free: Ints, seed: int, names: tuple[str, ...] = ()) -> Fit:
        """The states ``free`` have a reward of their own as well."""

        def fit_of(trained: network.Trained) -> Fit:
            function = replace(trained.network, terrains=names)
            return self._fit(trained.reward, trained.log_likelihood, function=function)

        def report(trained: network.Trained) -> None:
            self._report(trained.reward, trained.log_likelihood)

        def waiting(_: Step) -> None:
            self.progress(Step("Training networks", len(self._history) / network.MEMBERS))

        return fit_of(
            network.train(
                self.mdp, self.counts, inputs, free, self.iterations, seed, report, waiting
            )
        )

    def weighted_sum(self, features: Any) -> Fit:
        """Exactly features · weights, by L-BFGS."""
        from scipy.optimize import minimize  # Importing it up front would slow every start.

        shrinkage = _WEIGHT_SHRINKAGE if self.shrinkage is None else self.shrinkage
        likelihood = Likelihood(self.mdp, self.counts)

        def loss(weights: Floats) -> tuple[float, Floats]:
            value, gradient = likelihood(features @ weights, relabelled(self.progress, _STAGE))
            pull = shrinkage * weights
            return float(pull @ weights) / 2 - value, pull - gradient @ features

        def report(intermediate_result: Any) -> None:
            weights, value = intermediate_result.x, intermediate_result.fun
            self._report(features @ weights, shrinkage * weights @ weights / 2 - value)

        best = minimize(
            loss,
            np.zeros(features.shape[1]),
            jac=True,
            method="L-BFGS-B",
            callback=report,
            options={"maxiter": self.iterations, "ftol": 1e-9 if shrinkage else 1e-14},
        )
        return self._fit(features @ best.x, -best.fun, best.success, Weights(best.x))

    def _newton(self, features: Floats) -> Newton:
        def report(estimate: Estimate) -> None:
            self._report(estimate.reward, estimate.log_likelihood)

        choices = Choices.in_states(self.mdp, self.counts)
        seen, moves = (
            (self.evidence.features, self.evidence.moves) if self.evidence else (None, None)
        )
        if seen and moves and shows_habits(moves, seen):
            choices = Choices.with_habits(self.mdp, moves, seen)
        return Newton(self.mdp, choices, features, self.iterations, report)

    def _fit_at(self, newton: Newton, best: Optimum) -> Fit:
        mdp, names, estimate = self.mdp, newton.choices.habits, best.estimate
        fit = self._fit(estimate.reward, -estimate.loss, best.converged)
        if not (names and self.evidence and self.evidence.features):
            return fit
        habits = dict(zip(names, estimate.variables[mdp.n_states :].tolist(), strict=False))
        lapse, logits = max(best.lapse, LEAST_LAPSE), estimate.log_policy.T
        return replace(
            fit, walker=StateWalker(self.evidence.features, mdp.allowed, habits, lapse, logits)
        )

    def _report(self, reward: Floats, log_likelihood: float) -> None:
        self._history.append(log_likelihood / self.counts.sum())
        self.progress(replace(_STAGE, preview=self._fit(reward, log_likelihood)))

    def _fit(
        self,
        reward: Floats,
        objective: float,
        converged: bool = True,
        function: RewardFunction | None = None,
    ) -> Fit:
        message = "" if reward.any() else NOTHING_TO_RECOVER
        if not converged:
            message = f"The likelihood had not settled within {self.iterations:,} iterations."
        return Fit(reward, objective, message, function, history=tuple(self._history))
