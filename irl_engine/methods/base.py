"""What an inverse method is, and what it returns."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from irl_engine.experts.evidence import Evidence
from irl_engine.support.arrays import Floats
from irl_engine.support.errors import InputError, TooLarge
from irl_engine.support.memo import Memo
from irl_engine.support.progress import Progress
from irl_engine.support.settings import Settings

NOISE = 1e-6
NEVER_STRICT = "There is nothing to recover: no reward makes the expert's actions strictly best."
NOTHING_TO_RECOVER = (
    "There is nothing to recover: the expert is never seen to prefer one action to another."
)


@dataclass(frozen=True, eq=False)
class Fit:
    """A recovered reward. A field that does not apply to a method is None or empty."""

    reward: Floats
    objective: float | None = None
    message: str = ""
    """Why the reward is zero, or anything else that the user should know."""
    lam: float | None = None
    critical_lambda: float | None = None
    weights: Floats | None = None
    """One per basis function."""
    uncertainty: Floats | None = None
    """The standard deviation of each state's reward."""
    history: tuple[float, ...] = ()
    """One number per iteration, named by the method's ``history_label``."""

    @property
    def degenerate(self) -> bool:
        """The reward is zero everywhere, which makes every policy optimal."""
        return not self.reward.any()


@dataclass(frozen=True)
class Method(Settings, ABC):
    """A method's settings, as ``setting`` fields, and the way to run it."""

    name: ClassVar[str]
    title: ClassVar[str]
    summary: ClassVar[str]
    history_label: ClassVar[str] = ""

    def obstacle(self, n_states: int, exact: bool) -> InputError | None:
        """Why the method cannot run on a world of this size, with such evidence."""
        return None

    def size_obstacle(self, n_states: int, most: int) -> InputError | None:
        if n_states <= most:
            return None
        return TooLarge(
            f"{self.title} handles up to {most:,} states and this world has {n_states:,}: "
            "use Algorithm 2."
        )

    @abstractmethod
    def recover(self, evidence: Evidence, memo: Memo, progress: Progress) -> Fit: ...


def without_noise(values: Floats, noise: float = NOISE) -> Floats:
    """Exact zeros in place of solver noise, for values bounded by 1."""
    return np.where(np.abs(values) < noise, 0.0, np.clip(values, -1, 1))
