"""Learnt rewards in a form that applies to other worlds too."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from irl_engine.core.features import Features
from irl_engine.support.arrays import Bools, ComparedByValue, Floats, frozen, usual_value
from irl_engine.support.errors import InputError


@dataclass(frozen=True, eq=False)
class RewardFunction(ComparedByValue, ABC):
    """From each state's d features to its reward."""

    terrains: tuple[str, ...] = field(default=(), kw_only=True)
    """The names from which any world's features are made. Empty if the caller made them."""

    @property
    @abstractmethod
    def n_inputs(self) -> int: ...

    @abstractmethod
    def __call__(self, inputs: Any) -> Floats:
        """S rewards for S×d ``inputs``."""

    @abstractmethod
    def inputs(self, features: Features) -> Floats:
        """S×d, for a world."""


@dataclass(frozen=True, eq=False)
class Weights(RewardFunction):
    """A weighted sum of the features."""

    weights: Floats
    deviations: Floats | None = field(default=None, compare=False)
    """Of each weight, where the method knows. Infinite if the behaviour says nothing about it."""

    @property
    def n_inputs(self) -> int:
        return len(self.weights)

    def __call__(self, inputs: Any) -> Floats:
        return inputs @ self.weights

    def inputs(self, features: Features) -> Floats:
        return features.indicators(self.terrains)


@dataclass(frozen=True, eq=False)
class Network(RewardFunction):
    """Layers of tanh units, and then a linear one. It sees each feature by its rank."""

    knots: Floats
    """d×k: rising values of each feature."""
    ranks: Floats
    """d×k: what the first layer is given for them. In between, it is interpolated."""
    layers: tuple[Floats, ...]
    """Each is members × (inputs + 1) × units, with the biases last. Members are averaged."""

    @property
    def n_inputs(self) -> int:
        return len(self.knots)

    def __call__(self, inputs: Any) -> Floats:
        return activations(self.layers, self.ranked(inputs))[-1][..., 0].mean(axis=0)

    def ranked(self, inputs: Any) -> Floats:
        columns = (inputs.toarray() if sparse.issparse(inputs) else inputs).T
        return np.column_stack(list(map(np.interp, columns, self.knots, self.ranks)))

    def inputs(self, features: Features) -> Floats:
        return features.surroundings(self.terrains)


def activations(layers: Sequence[Floats], inputs: Floats) -> list[Floats]:
    """The inputs, and then the output of each layer."""
    outputs = [inputs]
    for layer in layers:
        sums = outputs[-1] @ layer[..., :-1, :] + layer[..., -1:, :]
        outputs.append(sums if layer is layers[-1] else np.tanh(sums))
    return outputs


@dataclass(frozen=True, eq=False)
class RewardModel(ComparedByValue):
    """A reward per cell, plus a function of the terrain if one was learnt."""

    cells: Floats
    """Rows × columns."""
    function: RewardFunction | None = None
    terminals: Bools | None = None
    """Beside a function: the cells that were terminal. Their rewards are not for plain floor."""
    usual: float = 0.0
    """Beside a function: what it adds where nothing was learnt."""
    goal: float = 0.0
    """Beside a function: what it adds in a new terminal, which is taken for a goal."""
    guessed: bool = False
    """A person painted it, and no method."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "cells", frozen(self.cells, float))
        if not np.isfinite(self.cells).all():
            raise InputError("the kept reward must be one finite number per cell")

    @classmethod
    def of(cls, reward: Floats, function: RewardFunction | None, features: Features) -> Self:
        """The model that gives ``reward`` (S) in the world with these ``features``."""
        place = tuple(features.cells.T)
        if function is None or not function.terrains:
            # A wall that is opened later gets the usual reward, as nothing was learnt about it.
            cells = np.full(features.shape, usual_value(reward))
            cells[place] = reward
            return cls(cells)
        rest = reward - function(function.inputs(features))
        usual = usual_value(rest[~features.terminal])
        cells, terminals = np.full(features.shape, usual), np.zeros(features.shape, dtype=bool)
        cells[place], terminals[place] = rest, features.terminal
        goal = float(max(rest[features.terminal], default=0))
        return cls(cells, function, terminals, usual, goal)

    def reward(self, features: Features) -> Floats:
        """S: the reward in the world with these ``features``."""
        fitted = self if features.shape == self.cells.shape else self.apart_from_cells(features)
        place = tuple(features.cells.T)
        if self.function is None or fitted.terminals is None:
            return fitted.cells[place]
        unchanged = fitted.terminals[place] == features.terminal
        otherwise = np.where(features.terminal, self.goal, self.usual)
        by_terrain = self.function(self.function.inputs(features))
        return by_terrain + np.where(unchanged, fitted.cells[place], otherwise)

    def suits(self, features: Features) -> bool:
        """Whether it says anything about the world with these ``features``."""
        if self.function is None:
            return features.shape == self.cells.shape
        return bool(features.indicators(self.function.terrains).any())

    def carried(self, source: Features, target: Features) -> Self:
        """For another world. A terrain's reward travels alone, unless the layout is the same."""
        if self.function is None:
            return self if source.shape == target.shape else self.apart_from_cells(target)
        return self if source.same_layout(target) else self.apart_from_cells(target)

    def apart_from_cells(self, target: Features) -> Self:
        if self.function is None:
            raise InputError(
                "a reward per cell can only be transferred between worlds of the same size"
            )
        nowhere = np.zeros(target.shape, dtype=bool)
        return replace(self, cells=np.full(target.shape, self.usual), terminals=nowhere)

    def rearranged(self, move: Callable[[NDArray[Any], Any], NDArray[Any]]) -> Self:
        """With each grid turned or reframed by ``move(grid, what fills new cells)``."""
        if self.terminals is None:
            return replace(self, cells=move(self.cells, usual_value(self.cells)))
        return replace(
            self, cells=move(self.cells, self.usual), terminals=move(self.terminals, False)
        )
