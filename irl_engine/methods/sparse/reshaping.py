"""Small random changes to a shape.

Each returns the new shape and log(chance of the way back / chance of the way there), which is what
Metropolis–Hastings needs. A change may give a shape that no tool makes; the prior then refuses it.
"""

from math import log
from random import Random

from irl_engine.methods.sparse.shapes import HEADINGS, ROW, Shape, extended, log_chance_of_end, pick

_SHIFT, _BEND, _SPLICE, _NIB = 0.12, 0.30, 0.44, 0.5
"""Where each change's share of [0, 1) ends. The rest redraws an end of a stroke."""


def reshaped(shape: Shape, rng: Random) -> tuple[Shape, float]:
    luck = rng.random()
    if luck < _SHIFT:
        return shape.moved(pick(HEADINGS, rng)), 0.0
    # A spot is both the smallest rectangle and the shortest stroke, so it shares its luck.
    if len(shape.path) == 1 and (luck < _NIB or not shape.is_spot):
        return _with_edge_moved(shape, rng)
    if _SPLICE <= luck < _NIB:
        return _with_other_nib(shape, rng), 0.0
    order = 1 if rng.random() < 0.5 else -1
    change = _bent if luck < _BEND else _spliced if luck < _SPLICE else _with_new_end
    path, log_ratio = change(shape.path[::order], rng)
    if len(path) == 1 < shape.height:
        return shape, 0.0
    return Shape(path[::order], shape.height, shape.width), log_ratio


def _with_edge_moved(shape: Shape, rng: Random) -> tuple[Shape, float]:
    (corner,), height, width, fades = shape
    growth, leading = pick((-1, 1), rng), rng.getrandbits(1)
    if rng.random() < 0.5:
        new = Shape((corner - leading * growth * ROW,), height + growth, width, fades)
    else:
        new = Shape((corner - leading * growth,), height, width + growth, fades)
    return new, (new.is_spot - shape.is_spot) * log((_NIB - _SHIFT) / (1 - _SHIFT))


def _with_other_nib(shape: Shape, rng: Random) -> Shape:
    step, nib = pick((0, 1, ROW, ROW + 1), rng), 3 - shape.width
    return Shape(shape.path, nib, nib).moved(step if nib == 1 else -step)


def _bent(path: tuple[int, ...], rng: Random) -> tuple[tuple[int, ...], float]:
    first = int(rng.random() * len(path))
    last, step = first + 1 + int(4 * rng.random() ** 2), HEADINGS[2 * rng.getrandbits(2)]
    return (*path[:first], *[site + step for site in path[first:last]], *path[last:]), 0.0


def _spliced(path: tuple[int, ...], rng: Random) -> tuple[tuple[int, ...], float]:
    """One more site in the middle of the path, or one fewer."""
    if rng.random() < 0.5:
        place = rng.randrange(1, len(path))
        return (*path[:place], path[place - 1] + pick(HEADINGS, rng), *path[place:]), log(8)
    if len(path) == 2:
        return path, 0.0
    place = rng.randrange(1, len(path) - 1)
    return path[:place] + path[place + 1 :], -log(8)


def _with_new_end(path: tuple[int, ...], rng: Random) -> tuple[tuple[int, ...], float]:
    cut, added = divmod(1 + rng.getrandbits(3), 3)
    if cut >= len(path):
        return path, 0.0
    new = extended(path[: len(path) - cut], added, rng)
    return new, log_chance_of_end(path, cut) - log_chance_of_end(new, added)
