"""The search for simple paintings that explain the expert.

A painting costs its misfit plus the surprise of its patches. From the places where the expert
comes to rest, the search adds, nudges, merges and removes patches while the cost falls. Then it
repeatedly wipes a part of the painting and grows it again.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from math import inf
from operator import attrgetter

import numpy as np

from irl_engine.methods.sparse.conditions import Conditions
from irl_engine.methods.sparse.patches import Patch
from irl_engine.methods.sparse.proposals import promising, resting_places
from irl_engine.support.arrays import Floats

MISFIT_WEIGHT = 2.0
"""The surprise of one unexplained choice."""
_FITS = 3000
_MAX_WIPES = 60
_MAX_PATCHES = 40
_WIPE_RADII = (-inf, 1, 3, 6)
_WIPE_NOTHING = 0.25
_NEARLY_AS_GOOD = 6.0
_SLACK = 3.0


@dataclass(frozen=True, eq=False)
class Painting:
    patches: tuple[Patch, ...]
    amplitudes: Floats
    cost: float


_cost = attrgetter("cost")


class Search:
    """``report`` is called with the share of the work done, after every fit."""

    def __init__(
        self, conditions: Conditions, rng: np.random.Generator, report: Callable[[float], None]
    ) -> None:
        self._conditions = conditions
        self._lattice = conditions.lattice
        self._rng = rng
        self._report = report
        self._fitted: dict[frozenset[Patch], Painting] = {}
        self._beaten: dict[frozenset[Patch], float] = {}
        self._fits = 0

    @property
    def done(self) -> float:
        return min(self._fits / _FITS, 1)

    def improvements(self) -> Iterator[Painting]:
        """Run the search, yielding a first painting at once and then each better one."""
        cells = resting_places(self._conditions)
        yield (best := self._fit(cells, np.ones(len(cells))))
        yield (best := self._grown(self._pruned(best)))
        for _ in range(_MAX_WIPES):
            if self._fits >= _FITS or not best.patches:
                return
            if (rival := self._repainted(best)).cost < best.cost:
                yield (best := rival)

    def cheapest(self, count: int) -> list[Painting]:
        return sorted((each for each in self._fitted.values() if each.patches), key=_cost)[:count]

    def _repainted(self, painting: Painting) -> Painting:
        centre = painting.patches[self._rng.integers(len(painting.patches))]
        radius = self._rng.choice(_WIPE_RADII)
        wiped = [p for p in painting.patches if p == centre or p.distance(centre) <= radius]
        if self._rng.random() < _WIPE_NOTHING:
            wiped = []
        grown = self._grown(self._changed(painting, wiped), avoid=centre)
        if grown.cost > painting.cost + _NEARLY_AS_GOOD:
            return grown
        return self._polished(grown, grown.patches)

    def _grown(self, painting: Painting, avoid: Patch | None = None) -> Painting:
        while len(painting.patches) < _MAX_PATCHES and self._fits < 2 * _FITS:
            ideas = promising(self._conditions, painting.patches, painting.amplitudes, self._rng)
            offers = [((), new) for new in ideas if new != avoid]
            if (larger := self._best_change(painting, offers, inf)) is painting:
                break
            [new] = set(larger.patches) - set(painting.patches)
            larger = self._polished(larger, [p for p in larger.patches if p.distance(new) <= 1])
            if larger.cost >= painting.cost:
                break
            painting, avoid = larger, None
        return painting

    def _polished(self, painting: Painting, patches: Iterable[Patch]) -> Painting:
        """Nudge and merge these patches for as long as it pays."""
        waiting = list(patches)
        while waiting and self._fits < 2 * _FITS:
            if (patch := waiting.pop()) not in painting.patches:
                continue
            changes: list[tuple[tuple[Patch, ...], Patch | None]]
            changes = [((patch,), moved) for moved in self._lattice.nudged(patch)]
            changes += [
                ((patch, other), patch.joined(other))
                for other in painting.patches
                if self._lattice.mergeable(patch, other)
            ]
            better = self._best_change(painting, changes, painting.cost)
            waiting += [each for each in better.patches if each not in painting.patches]
            painting = better
        return self._pruned(painting)

    def _pruned(self, painting: Painting) -> Painting:
        while True:
            removals = [((patch,), None) for patch in painting.patches]
            if (smaller := self._best_change(painting, removals, painting.cost)) is painting:
                return painting
            painting = smaller

    def _best_change(
        self,
        painting: Painting,
        changes: Iterable[tuple[tuple[Patch, ...], Patch | None]],
        to_beat: float,
    ) -> Painting:
        """The cheapest result of a (removed, added) change, or ``painting`` if none is cheap."""
        best = painting
        for removed, added in changes:
            if added not in painting.patches:
                changed = self._changed(painting, removed, added, to_beat)
                if changed.cost < to_beat:
                    best, to_beat = changed, changed.cost
        return best

    def _changed(
        self,
        painting: Painting,
        removed: Iterable[Patch],
        added: Patch | None = None,
        to_beat: float = inf,
    ) -> Painting:
        amplitudes = dict(zip(painting.patches, painting.amplitudes, strict=True))
        freed = [amplitudes.pop(patch) for patch in removed]
        if added:
            amplitudes[added] = freed[0] if freed else 0.0
        return self._fit(tuple(amplitudes), np.array(list(amplitudes.values())), to_beat)

    def _fit(self, patches: tuple[Patch, ...], start: Floats, to_beat: float = inf) -> Painting:
        key = frozenset(patches)
        if key in self._fitted:
            return self._fitted[key]
        allowance = (to_beat + _SLACK - sum(map(self._lattice.surprise, patches))) / MISFIT_WEIGHT
        if allowance <= 0 or to_beat <= self._beaten.get(key, -inf):
            return Painting(patches, start, inf)
        self._fits += 1
        self._report(self.done)
        amplitudes, misfit = self._conditions.on(patches).solve(start, allowance)
        if misfit > allowance:
            self._beaten[key] = to_beat + _SLACK
            return Painting(patches, start, inf)
        surprise = sum(map(self._lattice.surprise, patches, (amplitudes > 0).tolist()))
        # A faint patch had to hit a narrow range of amplitudes, which is a surprise in itself.
        strengths = np.abs(amplitudes) + 1e-9
        faintness = float(np.log(strengths.max(initial=0) / strengths).sum())
        cost = MISFIT_WEIGHT * misfit + surprise + faintness
        self._fitted[key] = Painting(patches, amplitudes, cost)
        return self._fitted[key]
