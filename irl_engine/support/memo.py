"""Keeps each stage of the last run, so that what an edit leaves unchanged is not redone."""

from collections.abc import Callable
from typing import Any, TypeVar

from irl_engine.support.arrays import same

T = TypeVar("T")


class Memo:
    """One remembered result per stage. Not thread-safe: give each worker its own."""

    def __init__(self) -> None:
        self._stages: dict[str, tuple[tuple[Any, ...], Any]] = {}

    def section(self, name: str) -> "Memo":
        """A memo that lasts as long as this one, but gives no access to it."""
        return self.recall(f"section {name}", (), Memo)

    def recall(self, stage: str, inputs: tuple[Any, ...], compute: Callable[[], T]) -> T:
        """The stage's last result if its inputs are the same, and otherwise ``compute()``."""
        if stage in self._stages:
            last_inputs, result = self._stages[stage]
            if len(inputs) == len(last_inputs) and all(map(same, inputs, last_inputs)):
                return result
        result = compute()
        self._stages[stage] = (inputs, result)
        return result
