"""The marks that a person makes, and how likely each is.

A shape is a rectangular brush, dragged along a path of sites. A spot or a rectangle has a path of
one site. A site is row · ROW + column, so that moving is adding. The laws below follow the window's
tools and the tuning worlds of ``benchmarks/painted_worlds.py``.
"""

from bisect import bisect
from collections.abc import Iterable, Sequence
from enum import IntEnum
from functools import cache
from itertools import accumulate, pairwise, product
from math import exp, inf, log
from random import Random
from typing import NamedTuple, TypeVar

ROW = 1 << 20
HEADINGS = (1, ROW + 1, ROW, ROW - 1, -1, -ROW - 1, -ROW, -ROW + 1)
"""The steps to the eight neighbours, clockwise."""
_HEADING_OF = {step: heading for heading, step in enumerate(HEADINGS)}
_BLOCK_SIDE, LONGEST_SIDE, _LONGEST_STROKE = 4, 24, 40


_T = TypeVar("_T")


def pick(options: Sequence[_T], rng: Random) -> _T:
    """``rng.choice``, in a third of the time."""
    return options[int(rng.random() * len(options))]


class Kind(IntEnum):
    GOAL = 0
    PIT = 1
    BLOCK = 2
    """A rectangle of up to 4×4."""
    FIELD = 3
    """A larger rectangle."""
    STROKE = 4
    HILL = 5
    """A rectangle whose reward fades smoothly towards its edges."""


_GOAL, _PIT, _BLOCK, _FIELD, _STROKE, _HILL = Kind


class Shape(NamedTuple):
    path: tuple[int, ...]
    """Where the top left of the brush goes."""
    height: int = 1
    width: int = 1
    fades: bool = False

    @property
    def is_spot(self) -> bool:
        return len(self.path) == self.height == self.width == 1

    def sites(self) -> list[int]:
        """Every site under the brush, once for each time that it is painted."""
        brush = _brush(self.height, self.width)
        return [place + bristle for place in self.path for bristle in brush]

    def draw_site(self, rng: Random) -> int:
        """One of ``sites``."""
        return pick(self.path, rng) + pick(_brush(self.height, self.width), rng)

    def moved(self, step: int) -> "Shape":
        return Shape(tuple([place + step for place in self.path]), *self[1:])


class _Table:
    """A distribution over whole numbers, from their relative chances."""

    def __init__(self, weights: Iterable[tuple[int, float]]) -> None:
        self._values, chances = zip(*weights, strict=True)
        total = sum(chances)
        self._logs = {value: log(c / total) for value, c in zip(self._values, chances, strict=True)}
        self._bounds = [bound / total for bound in accumulate(chances)][:-1]

    def draw(self, rng: Random) -> int:
        return self._values[bisect(self._bounds, rng.random())]

    def log_chance(self, value: int) -> float:
        return self._logs.get(value, -inf)


def _rectangles(side_weights: list[float], beyond: int) -> _Table:
    """Over height · ROW + width, for the rectangles that have a side longer than ``beyond``."""
    sides = list(enumerate(side_weights, 1))
    return _Table((h * ROW + w, a * b) for h, a in sides for w, b in sides if max(h, w) > beyond)


_TURNS = _Table(enumerate([0.45, 0.17, 0.09, 0.012, 0.006, 0.012, 0.09, 0.17]))
_LENGTHS = _Table((n, n * exp(-n / 3.5) + 0.003) for n in range(2, _LONGEST_STROKE + 1))
_NIBS = _Table([(ROW + 1, 2), (2 * ROW + 2, 1)])
_BRUSHES = {
    Kind.BLOCK: _rectangles([0.4, 1, 1, 0.8], 1),
    Kind.FIELD: _rectangles([max(n, 4) ** -2 for n in range(1, LONGEST_SIDE + 1)], _BLOCK_SIDE),
    Kind.STROKE: _NIBS,
    Kind.HILL: _Table(
        (h * ROW + w, exp(-abs(h - w) / 2))
        for h, w in product(range(5, LONGEST_SIDE + 1), repeat=2)
    ),
}


def kind_of(shape: Shape, amount: float) -> Kind:
    path, height, width, fades = shape
    if fades:
        return _HILL
    if len(path) > 1:
        return _STROKE
    if height == width == 1:
        return _GOAL if amount > 0 else _PIT
    return _BLOCK if height <= _BLOCK_SIDE >= width else _FIELD


def log_chance(shape: Shape) -> float:
    """Among the shapes of its kind, wherever they lie. −∞ if no tool makes it."""
    if shape.is_spot:
        return 0.0
    path, brush = shape.path, shape.height * ROW + shape.width
    if min(shape.height, shape.width) < 1:
        return -inf
    of_brush = _BRUSHES[kind_of(shape, 0)].log_chance(brush)
    if len(path) == 1:
        return of_brush
    return of_brush + _LENGTHS.log_chance(len(path)) + log_chance_of_end(path, len(path) - 1)


def draw_shape(kind: Kind, site: int, rng: Random) -> Shape:
    """A shape of this kind, placed so that a random one of its sites is ``site``."""
    if kind not in _BRUSHES:
        return Shape((site,))
    height, width = divmod(_BRUSHES[kind].draw(rng), ROW)
    path = extended((0,), _LENGTHS.draw(rng) - 1, rng) if kind is Kind.STROKE else (0,)
    shape = Shape(path, height, width, kind is _HILL)
    return shape.moved(site - shape.draw_site(rng))


def extended(path: tuple[int, ...], steps: int, rng: Random) -> tuple[int, ...]:
    """The path, continued as a hand would."""
    sites = list(path)
    heading = _HEADING_OF[sites[-1] - sites[-2]] if len(sites) > 1 else rng.getrandbits(3)
    for _ in range(steps):
        heading = (heading + _TURNS.draw(rng)) % 8
        sites.append(sites[-1] + HEADINGS[heading])
    return tuple(sites)


def log_chance_of_end(path: tuple[int, ...], steps: int) -> float:
    """That ``extended`` makes the last ``steps`` steps of this path."""
    headings = [
        _HEADING_OF.get(after - before, -1) for before, after in pairwise(path[-steps - 2 :])
    ]
    if -1 in headings:
        return -inf
    turns = sum([_TURNS.log_chance((after - before) % 8) for before, after in pairwise(headings)])
    return turns - log(8) * (0 < steps == len(path) - 1)


@cache
def _brush(height: int, width: int) -> tuple[int, ...]:
    return tuple(row * ROW + column for row in range(height) for column in range(width))
