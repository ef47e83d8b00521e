"""The part of a kept reward that is a function of the terrain, as it stands in a world file."""

from typing import Any

import numpy as np

from irl_engine.core.features import SURROUNDINGS_PER_TERRAIN
from irl_engine.formats.json_fields import Fields
from irl_engine.methods.models import Network, RewardFunction, RewardModel, Weights
from irl_engine.support.arrays import Floats
from irl_engine.support.errors import InputError
from irl_engine.worlds.grid import grid_from_triples


def model_fields(model: RewardModel) -> Fields:
    assert model.function is not None
    assert model.terminals is not None
    function = {k: _plain(value) for k, value in vars(model.function).items() if k != "deviations"}
    terminals = np.argwhere(model.terminals).tolist()
    return function | {"usual": model.usual, "goal": model.goal, "terminals": terminals}


def parse_model(cells: Floats, given: Fields) -> RewardModel:
    try:
        terminals = grid_from_triples(((*cell, 1) for cell in given["terminals"]), cells.shape)
        usual, goal = _numbers([given["usual"], given["goal"]], (2,)).tolist()
        return RewardModel(cells, _function(given), terminals != 0, usual, goal)
    except KeyError as error:
        raise InputError(f'"kept_model" lacks {error}') from None
    except (TypeError, ValueError, IndexError, OverflowError) as error:
        raise InputError(f'"kept_model" is damaged: {error}') from None


def _function(given: Fields) -> RewardFunction:
    names = tuple(given["terrains"])
    if not (names and all(isinstance(name, str) for name in names)):
        raise ValueError("terrains must be a list of names")
    if "weights" in given:
        return Weights(_numbers(given["weights"], (len(names),)), terrains=names)
    width = SURROUNDINGS_PER_TERRAIN * len(names)
    knots = _numbers(given["knots"], (width, len(given["knots"][0])))
    layers = []
    for layer in given["layers"]:
        units = 1 if layer is given["layers"][-1] else len(layer[0][0])
        layers.append(_numbers(layer, (len(given["layers"][0]), width + 1, units)))
        width = units
    if not (layers and knots.size):
        raise ValueError("the network is empty")
    return Network(knots, _numbers(given["ranks"], knots.shape), tuple(layers), terrains=names)


def _plain(value: Any) -> Any:
    if isinstance(value, tuple):
        return list(map(_plain, value))
    return value.tolist() if isinstance(value, np.ndarray) else value


def _numbers(values: Any, shape: tuple[int, ...]) -> Floats:
    array = np.array(values, dtype=float)
    if array.shape != shape or not np.isfinite(array).all():
        raise ValueError(f"{'×'.join(map(str, shape))} finite numbers were expected")
    return array
