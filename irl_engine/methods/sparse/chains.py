"""Markov chains over paintings, which step together so that numpy's overhead is shared.

Under a fixed policy, values are linear in the reward. An optimal expert who is seen everywhere
gives the policy away, and then each step is exact Metropolis–Hastings. Otherwise a chain keeps its
policy for a run of steps, looking only a little way ahead, and then plans again. The whole run is
undone with the chance that the likelihood lost by planning. That is close to exact, but not exact.
"""

from copy import copy
from math import log
from random import Random

import numpy as np

from irl_engine.core.mdp import MDP
from irl_engine.core.planning import value_iteration
from irl_engine.methods.sparse.likelihood import TEMPERATURE, Choices, Likelihood, Singles
from irl_engine.methods.sparse.painting import Change, Painting
from irl_engine.methods.sparse.policies import Policies
from irl_engine.support.arrays import Bools, Floats

_LOOKAHEAD = 2
"""Steps of free choice before the kept policy takes over. With none, enumeration shows a bias."""
_RESCALING = 0.15
_ATTENTION_TO_SURPRISES = 1.5
"""New patches are proposed near unexplained choices this many times as often as at random."""


class Chains:
    """One chain for each of the paintings ``firsts``, given the decisions in ``counts`` (S×A).

    ``optimal`` says that they are an optimal expert's, in every state.
    """

    def __init__(
        self, mdp: MDP, counts: Floats, optimal: bool, firsts: list[Painting], seed: int
    ) -> None:
        self._rng, self._numbers = Random(seed), np.random.default_rng(seed)
        self.choices = Choices(mdp, counts, optimal)
        self._beside = (mdp.predecessors + mdp.predecessors.T > 0).astype(float)
        self.paintings = [first.copy() for first in firsts]
        policies = {
            first: counts.argmax(axis=1) if optimal else value_iteration(mdp, first.reward()).policy
            for first in set(firsts)
        }
        self.policies = Policies(mdp, [policies[first] for first in firsts])
        self.likelihood = Likelihood(self.choices, np.ones((3, len(firsts))))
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
            rewards, values = self.rewards.copy(), self.values.copy()
            for chain, painting in enumerate(self.paintings):
                if (change := painting.propose(rng)) is None:
                    continue
                needed = self.fits[chain] + (log(1 - rng.random()) - change.log_ratio) / self.power
                if needed < 0:
                    reward = rewards[chain]
                    painting.paint(change, reward)
                    values[chain] = solvers[chain].values(reward)
                    trials.append((chain, change, reward, needed))
            fits = self.likelihood(self._advantages(rewards, values)).tolist()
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
        self._plan()
        for chain in np.flatnonzero(~self._accepted(np.subtract(self.fits, hoped) * self.power)):
            self.paintings[chain] = paintings[chain]
            self.policies.actions[chain] = old.actions[chain]
            self.policies.solvers[chain] = old.solvers[chain]
        self._refresh()

    def _plan(self) -> None:
        self.policies.improve(self.rewards, self.values)
        self._refit()

    def set_noise(self, noise: Floats) -> None:
        """Give every chain this ε, temperature and blur (3×1)."""
        self.likelihood = Likelihood(self.choices, np.tile(noise, len(self.paintings)))
        self._refit()

    def infer_noise(self, least: Floats, most: Floats) -> None:
        """Metropolis steps for the noise, whose prior is log-uniform between these 3×1 bounds."""
        advantages, numbers = self._advantages(self.rewards, self.values), self._numbers
        noise = self.likelihood.noise
        fits = Likelihood(self.choices, noise)(advantages)
        for row in range(len(noise)):
            tried = noise.copy()
            tried[row] *= np.exp(numbers.normal(0, np.exp(numbers.uniform(-2, 1, len(fits)))))
            tried = np.where((least <= tried) & (tried <= most), tried, noise)
            tried_fits = Likelihood(self.choices, tried)(advantages)
            better = self._accepted(tried_fits - fits)
            noise, fits = np.where(better, tried, noise), np.where(better, tried_fits, fits)
        self.likelihood, self.fits = Likelihood(self.choices, noise), fits.tolist()

    def rescale(self, least: float, most: float) -> None:
        """Scale each painting with its temperature, which has these bounds. No choice changes."""
        noise = self.likelihood.noise.copy()
        for chain, old in enumerate(self.paintings):
            factor = self._rng.lognormvariate(0, _RESCALING)
            new, temperature = old.scaled(factor), factor * noise[TEMPERATURE, chain]
            within = least <= temperature <= most
            if within and log(1 - self._rng.random()) < new.log_density() - old.log_density():
                self.paintings[chain], noise[TEMPERATURE, chain] = new, temperature
        self.likelihood = Likelihood(self.choices, noise)
        self._refresh()

    def attend(self) -> None:
        """Have the chains propose new patches near the choices that they fail to explain."""
        surprises = np.zeros(self.values.T.shape)
        advantages = self._advantages(self.rewards, self.values)
        surprises[self.choices.states] = self.likelihood.surprises(advantages)
        nearby = self._beside @ (self._beside @ surprises)
        for painting, weights in zip(self.paintings, nearby.T, strict=True):
            painting.attend(_ATTENTION_TO_SURPRISES * weights + weights.mean() + 1e-9)

    def indifference(self, level: int) -> float:
        """The chance that a chain would accept a fresh draw of this level from its prior."""
        rewards, values = self.rewards.copy(), self.values.copy()
        for chain, painting in enumerate(self.paintings):
            amount, reward = painting.prior.levels[level].law.draw(self._rng), rewards[chain]
            painting.paint(Change(0, level=level, amount=amount), reward)
            values[chain] = self.policies.solvers[chain].values(reward)
        gains = self.likelihood(self._advantages(rewards, values)) - self.fits
        return float(np.exp(gains.clip(max=0)).mean())

    def restart(self, chain: int, other: int) -> None:
        """Restart a chain from where another is."""
        self.paintings[chain] = self.paintings[other].copy()
        self.policies.actions[chain] = self.policies.actions[other]
        self.policies.solvers[chain] = self.policies.solvers[other]
        noise = self.likelihood.noise.copy()
        noise[:, chain] = noise[:, other]
        self.likelihood = Likelihood(self.choices, noise)
        self._refresh()

    def _refresh(self) -> None:
        self.rewards = np.array([painting.reward() for painting in self.paintings])
        pairs = zip(self.policies.solvers, self.rewards, strict=True)
        self.values = np.array([solver.values(reward) for solver, reward in pairs])
        self._refit()

    def _refit(self) -> None:
        self.fits = self.likelihood(self._advantages(self.rewards, self.values)).tolist()

    def _advantages(self, rewards: Floats, values: Floats) -> Singles:
        if not self.choices.optimal:
            values = self.policies.ahead(rewards, values, _LOOKAHEAD)
        return self.choices.advantages(values)

    def _accepted(self, log_ratios: Floats) -> Bools:
        return -self._numbers.exponential(size=len(log_ratios)) < log_ratios
