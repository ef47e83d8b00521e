"""Potential shaping (Ng, Harada and Russell, 1999): another reward, and the same best actions."""

from dataclasses import dataclass

import numpy as np

from irl_engine.core.mdp import MDP
from irl_engine.core.planning import Plan
from irl_engine.core.scores import RECOVERED_TIE_TOLERANCE, plan_recovered
from irl_engine.experiments.experiment import Experiment
from irl_engine.experiments.outcome import Forward
from irl_engine.experiments.running import run_forward
from irl_engine.support.arrays import Bools, Floats
from irl_engine.support.memo import Memo
from irl_engine.support.progress import Progress, silent


@dataclass(frozen=True, eq=False)
class Shaped:
    forward: Forward
    reward: Floats
    """S×A."""
    plan: Plan
    """Found afresh from ``reward``, so that it puts the theorem to the test."""

    @property
    def changed(self) -> Bools:
        """The states whose best actions are not those of the true reward."""
        before, after = self.forward.plan, self.plan
        gained = after.optimal_actions & ~before.within(RECOVERED_TIE_TOLERANCE)
        return np.any(gained | (before.optimal_actions & ~after.optimal_actions), axis=1)


def shaped_reward(mdp: MDP, reward: Floats, potential: Floats) -> Floats:
    """S×A: R(s) + γ E[Φ(s′) | s, a] − Φ(s), for a ``reward`` R and a ``potential`` Φ (each S).

    The bonus depends on where an action leads, slips included, so it cannot be put on states.
    Φ is zero once an episode has ended. Every Q(s, a) then falls by exactly Φ(s).
    """
    return (reward - potential)[:, None] + mdp.gamma * mdp.expected(potential).T


def shape(
    experiment: Experiment, strength: float, memo: Memo | None = None, progress: Progress = silent
) -> Shaped:
    """The true reward, shaped by hills that are ``strength`` times as high as its largest value."""
    forward = run_forward(experiment, memo)
    world, mdp = experiment.world, forward.mdp
    down, across = ((world.cells + 0.5) / world.shape).T
    # Any potential would do. This one has two hills and two hollows, wherever the goals are.
    hills = np.sin(2 * np.pi * down) * np.sin(2 * np.pi * across)
    potential = strength * np.abs(forward.plan.values).max() * hills
    reward = shaped_reward(mdp, forward.reward, potential)
    return Shaped(forward, reward, plan_recovered(mdp, reward, progress))
