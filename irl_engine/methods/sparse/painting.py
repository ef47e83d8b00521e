"""One chain's painting, and the changes that it proposes to itself.

A change carries the log of its Metropolis–Hastings ratio without the likelihood: the prior's ratio,
times the chance of the way back over that of the way there. Adding and erasing a patch are each
other's way back (Geyer and Møller, 1994).
"""

from copy import copy
from math import exp, log
from random import Random
from typing import NamedTuple

import numpy as np

from irl_engine.methods.sparse.prior import Patch, Prior
from irl_engine.methods.sparse.reshaping import reshaped
from irl_engine.methods.sparse.shapes import HEADINGS, pick
from irl_engine.support.arrays import Floats

_ADD, _ERASE, _REPAINT, _RETOUCH, _RESHAPE = 0.2, 0.06, 0.15, 0.12, 0.47
"""How often each change to the patches is proposed."""
_TICKETS = (3, 3, 4, 2, 5, 1)
"""How often a new patch is proposed to be of each kind."""
_SHARE_PER_LEVEL, _MOST_FOR_LEVELS = 0.04, 0.3
_REDRAWN_LEVELS = 0.25
_FINEST_RETOUCH = 3.5
"""An amount is scaled by a factor whose log has a deviation between exp(−3.5) and 1."""
_JITTER = 0.3
_HOPS = (0,) * 8 + HEADINGS
"""From the place of a patch to that of its replacement."""


class Change(NamedTuple):
    log_ratio: float
    erased: Patch | None = None
    added: Patch | None = None
    level: int | None = None
    amount: float = 0.0
    """The level's new amount."""


class Painting:
    def __init__(self, prior: Prior, patches: list[Patch], levels: list[float]) -> None:
        self.prior, self.patches, self.levels = prior, patches, levels
        self._for_levels = min(_SHARE_PER_LEVEL * len(levels), _MOST_FOR_LEVELS)
        self._counts = [sum(patch.kind == kind for patch in patches) for kind in prior.kinds]
        self._tickets = [kind for kind in prior.kinds for _ in range(_TICKETS[kind])]
        self.attend(np.ones(prior.n_states))

    def copy(self) -> "Painting":
        twin = copy(self)
        twin.patches, twin.levels, twin._counts = self.patches[:], self.levels[:], self._counts[:]
        return twin

    def reward(self) -> Floats:
        return self.prior.reward(self.patches, self.levels)

    def attend(self, weights: Floats) -> None:
        """From now on, propose new patches at each state in proportion to its weight."""
        self._attention = weights / weights.sum()
        self._bounds = self._attention.cumsum()[:-1]

    def propose(self, rng: Random) -> Change | None:
        """None stands for a change that the prior rules out."""
        if rng.random() < self._for_levels:
            return self._change_level(rng)
        if (luck := rng.random() - _ADD) < 0:
            state = int(self._bounds.searchsorted(rng.random()))
            new = self.prior.draw_patch(pick(self._tickets, rng), state, rng)
            return new and Change(self._log_odds_of_adding(new, state, 0), None, new)
        if not self.patches:
            return None
        old = pick(self.patches, rng)
        if (luck := luck - _ERASE) < 0:
            return Change(-self._log_odds_of_adding(old, self.prior.draw_place(old, rng), 1), old)
        if (luck := luck - _REPAINT) < 0:
            site = self.prior.canvas.sites[self.prior.draw_place(old, rng)] + pick(_HOPS, rng)
            if (state := self.prior.canvas.state_at.get(site, -1)) < 0:
                return None
            new = self.prior.draw_patch(pick(self._tickets, rng), state, rng)
            if new is None:
                return None
            back = log(_TICKETS[old.kind] / _TICKETS[new.kind])
            return Change(back + self._log_rate_ratio(old, new), old, new)
        if luck < _RETOUCH or not self.prior.canvas.has_geometry:
            shape, log_ratio, amount = old.shape, 0.0, _retouched(old.amount, rng)
        else:
            shape, log_ratio = reshaped(old.shape, rng)
            amount = old.amount * exp(rng.gauss(0, _JITTER)) if rng.getrandbits(1) else old.amount
        if (new := self.prior.patch(shape, amount)) is None:
            return None
        log_ratio += new.log_density - old.log_density + self._log_rate_ratio(old, new)
        return Change(log_ratio, old, new)

    def paint(self, change: Change, reward: Floats) -> None:
        """Make the change in ``reward``, and not yet in the painting."""
        _, erased, added, level, amount = change
        if erased:
            reward[erased.states] -= erased.amount * erased.profile
        if added:
            reward[added.states] += added.amount * added.profile
        if level is not None:
            states, feature, _ = self.prior.levels[level]
            reward[states] += (amount - self.levels[level]) * feature

    def accept(self, change: Change) -> None:
        _, erased, added, level, amount = change
        if erased:
            self.patches = [patch for patch in self.patches if patch is not erased]
            self._counts[erased.kind] -= 1
        if added:
            self.patches.append(added)
            self._counts[added.kind] += 1
        if level is not None:
            self.levels[level] = amount

    def scaled(self, factor: float) -> "Painting":
        twin = self.copy()
        patches = (self.prior.patch(old.shape, factor * old.amount) for old in self.patches)
        twin.patches = [patch for patch in patches if patch]
        twin.levels = [factor * amount for amount in self.levels]
        return twin

    def log_density(self) -> float:
        """Of the shapes and amounts, given how many patches there are of each kind."""
        levels = zip(self.prior.levels, self.levels, strict=True)
        of_levels = sum(level.law.log_density(amount) for level, amount in levels)
        return of_levels + sum(patch.log_density for patch in self.patches)

    def _change_level(self, rng: Random) -> Change:
        level = rng.randrange(len(self.levels))
        law, old = self.prior.levels[level].law, self.levels[level]
        if rng.random() < _REDRAWN_LEVELS:
            return Change(0.0, level=level, amount=law.draw(rng))
        new = _retouched(old, rng)
        return Change(law.log_density(new) - law.log_density(old), level=level, amount=new)

    def _log_odds_of_adding(self, patch: Patch, state: int, present: int) -> float:
        """``present`` is 1 if the patch is in the painting already."""
        prior = self.prior
        there = _ADD * self._attention.item(state) * _TICKETS[patch.kind] / len(self._tickets)
        back = _ERASE / (len(self.patches) + 1 - present)
        rate = prior.log_rate(patch.kind, self._counts[patch.kind] - present)
        return rate + log(back / there / len(prior.canvas.paintable))

    def _log_rate_ratio(self, old: Patch, new: Patch) -> float:
        if new.kind is old.kind:
            return 0.0
        rate, counts = self.prior.log_rate, self._counts
        return rate(new.kind, counts[new.kind]) - rate(old.kind, counts[old.kind] - 1)


def _retouched(amount: float, rng: Random) -> float:
    return amount * exp(rng.gauss(0, exp(-_FINEST_RETOUCH * rng.random())))
