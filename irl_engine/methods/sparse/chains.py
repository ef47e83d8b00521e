"""Markov chains over paintings, which step together so that numpy's overhead is shared.

Under a fixed policy, values are linear in the reward. An optimal expert who is seen everywhere
gives the policy away, and then each step is exact Metropolis–Hastings. Otherwise a chain keeps its
policy for a run of steps and then plans again, and the whole run is undone with the chance that the
likelihood lost by planning. That is close to exact, as the tests show by enumeration.
"""

from copy import copy
from math import log
from random import Random

import numpy as np

from irl_engine.core.mdp import MDP
from irl_engine.methods.sparse.likelihood import TEMPERATURE, Choices
from irl_engine.methods.sparse.painting import Change, Painting
from irl_engine.methods.sparse.policies import Policies
from irl_engine.support.arrays import Bools, Floats, Ints

_RESCALING = 0.15
_ATTENTION_TO_SURPRISES = 1.5
"""New patches are proposed near unexplained choices this many times as often as at random."""


class Chains:
    """K chains that begin at ``first``. ``noise`` (3×K) is where their noise begins."""

    def __init__(
        self, mdp: MDP, choices: Choices, first: Painting, policy: Ints, noise: Floats, seed: int
    ) -> None:
        count = noise.shape[1]
        self._rng, self._numbers = Random(seed), np.random.default_rng(seed)
        self._choices = choices
        self._beside = (mdp.predecessors + mdp.predecessors.T > 0).astype(float)
        self.paintings = [first.copy() for _ in range(count)]
        self.policies = Policies(mdp, policy, count)
        self.likelihood = choices.under(noise)
        self.power = 1.0
        """Of the likelihood. Below 1, the chains roam more freely."""
        self.fits: list[float] = []
        """The log-likelihood of each painting."""
        self._refresh()

    def walk(self, steps: int) -> None:
        """Metropolis–Hastings steps under the present policies and noise."""
        rng, solvers = self._rng, self.policies.solvers
        for _ in range(steps):
            trials = []
            values = self.values.copy()
            for chain, painting in enumerate(self.paintings):
                if (change := painting.propose(rng)) is None:
                    continue
                needed = self.fits[chain] + (log(1 - rng.random()) - change.log_ratio) / self.power
                if needed < 0:
                    reward = self.rewards[chain].copy()
                    painting.paint(change, reward)
                    values[chain] = solvers[chain].values(reward)
                    trials.append((chain, change, reward, needed))
            fits = self.likelihood(self._choices.advantages(values)).tolist()
            for chain, change, reward, needed in trials:
                if fits[chain] > needed:
                    self.paintings[chain].accept(change)
                    self.rewards[chain], self.values[chain] = reward, values[chain]
                    self.fits[chain] = fits[chain]

    def walk_and_plan(self, steps: int) -> None:
        """``walk``, for an expert whose policy is not known."""
        paintings, old = [painting.copy() for painting in self.paintings], copy(self.policies)
        old.actions, old.solvers = old.actions[:], old.solvers[:]
        self.walk(steps)
        hoped = self.fits
        self.plan()
        for chain in np.flatnonzero(~self._accepted(np.subtract(self.fits, hoped) * self.power)):
            self.paintings[chain] = paintings[chain]
            self.policies.actions[chain] = old.actions[chain]
            self.policies.solvers[chain] = old.solvers[chain]
        self._refresh()

    def plan(self) -> None:
        self.policies.improve(self.rewards, self.values)
        self.fits = self.likelihood(self._choices.advantages(self.values)).tolist()

    def set_noise(self, noise: Floats) -> None:
        self.likelihood = self._choices.under(noise)
        self.fits = self.likelihood(self._choices.advantages(self.values)).tolist()

    def infer_noise(self, least: Floats, most: Floats) -> None:
        """Metropolis steps for the noise, whose prior is log-uniform between these 3×1 bounds."""
        advantages, numbers = self._choices.advantages(self.values), self._numbers
        noise = self.likelihood.noise.clip(least, most)
        fits = self._choices.under(noise)(advantages)
        for row in range(len(noise)):
            tried = noise.copy()
            tried[row] *= np.exp(numbers.normal(0, np.exp(numbers.uniform(-2, 1, len(fits)))))
            tried = np.where((least <= tried) & (tried <= most), tried, noise)
            tried_fits = self._choices.under(tried)(advantages)
            better = self._accepted(tried_fits - fits)
            noise, fits = np.where(better, tried, noise), np.where(better, tried_fits, fits)
        self.likelihood, self.fits = self._choices.under(noise), fits.tolist()

    def rescale(self, least: Floats, most: Floats) -> None:
        """Scale each painting with its temperature. Only the prior has a say in that."""
        noise = self.likelihood.noise.copy()
        for chain, old in enumerate(self.paintings):
            factor = self._rng.lognormvariate(0, _RESCALING)
            new, temperature = old.scaled(factor), factor * noise[TEMPERATURE, chain]
            within = least[TEMPERATURE, 0] <= temperature <= most[TEMPERATURE, 0]
            if within and log(1 - self._rng.random()) < new.log_density() - old.log_density():
                self.paintings[chain], noise[TEMPERATURE, chain] = new, temperature
        self.likelihood = self._choices.under(noise)
        self._refresh()

    def attend(self) -> None:
        """Have the chains propose new patches near the choices that they fail to explain."""
        surprises = np.zeros(self.values.T.shape)
        advantages = self._choices.advantages(self.values)
        surprises[self._choices.states] = self.likelihood.surprises(advantages)
        nearby = self._beside @ (self._beside @ surprises)
        for painting, weights in zip(self.paintings, nearby.T, strict=True):
            painting.attend(_ATTENTION_TO_SURPRISES * weights + weights.mean() + 1e-9)

    def indifference(self, level: int) -> float:
        """The chance that a chain would accept a fresh draw of this level from its prior."""
        values = self.values.copy()
        for chain, painting in enumerate(self.paintings):
            amount, reward = painting.prior.levels[level].law.draw(self._rng), painting.reward()
            painting.paint(Change(0, level=level, amount=amount), reward)
            values[chain] = self.policies.solvers[chain].values(reward)
        gains = self.likelihood(self._choices.advantages(values)) - self.fits
        return float(np.exp(gains.clip(max=0)).mean())

    def replace(self, chain: int, other: int) -> None:
        """Restart a chain from where another is."""
        self.paintings[chain] = self.paintings[other].copy()
        self.policies.actions[chain] = self.policies.actions[other]
        self.policies.solvers[chain] = self.policies.solvers[other]
        noise = self.likelihood.noise.copy()
        noise[:, chain] = noise[:, other]
        self.likelihood = self._choices.under(noise)
        self._refresh()

    def _refresh(self) -> None:
        self.rewards = np.array([painting.reward() for painting in self.paintings])
        pairs = zip(self.policies.solvers, self.rewards, strict=True)
        self.values = np.array([solver.values(reward) for solver, reward in pairs])
        self.fits = self.likelihood(self._choices.advantages(self.values)).tolist()

    def _accepted(self, log_ratios: Floats) -> Bools:
        return -self._numbers.exponential(size=len(log_ratios)) < log_ratios
