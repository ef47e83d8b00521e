"""Ng and Russell's Algorithm 3, which needs only trajectories and a simulator.

Estimate each φ_j's discounted sum for the expert and for a random policy. Maximise
Σ_k p(V̂_expert − V̂_k) over the policies so far, add that reward's optimal policy, and repeat.
"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from irl_engine.core.mdp import MDP
from irl_engine.core.planning import value_iteration
from irl_engine.experts.evidence import Evidence
from irl_engine.experts.simulation import Simulator, sample_trajectories
from irl_engine.experts.trajectories import (
    Trajectories,
    check_trajectories,
)
from irl_engine.methods.base import NOTHING_TO_RECOVER, Fit
from irl_engine.methods.features import BasisMethod, checked_features
from irl_engine.methods.models import Weights
from irl_engine.methods.weight_program import ZERO_WEIGHTS, best_weights, penalty_setting
from irl_engine.support.arrays import Floats, normalised_rows
from irl_engine.support.memo import Memo
from irl_engine.support.progress import Progress, Step, relabelled, silent
from irl_engine.support.settings import setting

_STEP_BUDGET = 1_000_000
"""Steps simulated for one policy. Rollouts and horizons are cut to fit."""


@dataclass(frozen=True)
class Trajectory(BasisMethod):
    name = "trajectory"
    title = "Trajectories (Algorithm 3)"
    summary = "Needs only trajectories: makes them score better than a growing set of policies."
    history_label = "Decisions matched"

    iterations: int = setting(
        15, "Iterations", "The most steps that the method takes", low=1, high=500
    )
    rollouts: int = setting(
        2000, "Rollouts", "Episodes simulated for each policy", low=1, high=20_000, step=500
    )
    horizon: int = setting(
        50, "Horizon", "Steps in each simulated episode", low=2, high=1000, step=10
    )
    penalty: float = penalty_setting()

    def account(self, evidence: Evidence, fit: Fit) -> dict[str, str]:
        history = fit.history or (0.0,)
        best = len(history) - int(np.argmax(history[::-1]))
        return super().account(evidence, fit) | {
            "The reward": self.basis_account(fit),
            "The loop": "Beginning with a random policy, a linear program finds the α under which "
            "the expert's episodes beat those of every policy so far by the most. The best policy "
            f"for that reward then joins the rivals. This ran {len(fit.history):,} times.",
            "The answer": f"The iterates do not improve steadily. Number {best} was kept, because "
            f"its policy matches the expert's decisions best: {max(history):.0%} of them.",
        }

    def recover(self, evidence: Evidence, memo: Memo, progress: Progress) -> Fit:
        mdp, rng = evidence.mdp, np.random.default_rng(evidence.seed)
        if not evidence.shows_preference:
            return Fit(np.zeros(mdp.n_states), 0.0, NOTHING_TO_RECOVER)
        episodes = min(self.rollouts, _STEP_BUDGET // self.horizon)
        trajectories = evidence.trajectories or sample_trajectories(
            mdp, evidence.counts, evidence.start, episodes, self.horizon, rng, progress
        )
        return self.on_basis(
            evidence, lambda basis: self.fit(mdp, trajectories, basis, rng, progress)
        )

    def fit(
        self,
        mdp: MDP,
        expert: Trajectories,
        features: Any,
        rng: np.random.Generator,
        progress: Progress,
    ) -> Fit:
        check_trajectories(mdp, expert)
        basis, decisions = checked_features(mdp, features), expert.decisions(mdp)
        best = Fit(np.zeros(mdp.n_states), 0.0, ZERO_WEIGHTS, Weights(np.zeros(basis.shape[1])))
        if not decisions.any():
            return replace(best, message=NOTHING_TO_RECOVER)
        # Rivals start where the expert did and are cut off when it was, so the sums compare fairly.
        usual = min(self.horizon, _STEP_BUDGET // len(expert))
        horizons = np.where(expert.truncated, expert.lengths, np.maximum(usual, expert.lengths))
        repeats = max(1, min(self.rollouts // len(expert), _STEP_BUDGET // horizons.sum()))
        starts, horizons = (
            np.tile(expert.states[expert.firsts], repeats),
            np.tile(horizons, repeats),
        )
        simulator, expert_visits = Simulator(mdp), expert.visits(mdp)
        policy = mdp.policy(np.eye(mdp.n_actions)[rng.integers(mdp.n_actions, size=mdp.n_states)])
        gaps, history = [], []
        for iteration in range(self.iterations):
            step = Step(f"Iteration {iteration + 1}", iteration / self.iterations)
            inner = relabelled(progress, step)
            rival = simulator.roll_out(policy, starts, horizons, rng, inner)
            gaps.append((expert_visits - rival.visits(mdp)) @ basis)
            weights, objective = best_weights(
                np.array(gaps), np.arange(len(gaps)), self.penalty, inner
            )
            if not weights.any():
                break
            reward = basis @ weights
            policy = normalised_rows(value_iteration(mdp, reward, progress=inner).optimal_actions)
            history.append(_matched(policy, decisions))
            latest = Fit(reward, objective, function=Weights(weights), history=tuple(history))
            progress(replace(step, preview=latest))
            # The iterates do not improve steadily, so keep the one that is most like the expert.
            if history[-1] == max(history):
                best = latest
        return replace(best, history=tuple(history))


def trajectory_irl(
    mdp: MDP,
    trajectories: Trajectories,
    features: Any,
    *,
    seed: int = 0,
    progress: Progress = silent,
    **settings: Any,
) -> Fit:
    """Ng and Russell's Algorithm 3: weights for ``features`` (S×d), from ``trajectories``.

    Simulation follows ``seed``. ``settings`` are iterations, rollouts, horizon and penalty.
    """
    rng = np.random.default_rng(seed)
    return Trajectory(**settings).fit(mdp, trajectories, features, rng, progress)


def _matched(policy: Floats, decisions: Floats) -> float:
    """How far the policy does as the expert did. A state counts as the root of its visits."""
    seen = decisions.any(axis=1)
    habits = decisions[seen] / decisions[seen].max(axis=1, keepdims=True)
    weights = np.sqrt(decisions[seen].sum(axis=1))
    return float(np.average((policy[seen] * habits).sum(axis=1), weights=weights))
