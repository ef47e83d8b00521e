"""What an inverse method is, and what it returns."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from enum import Flag, auto
from typing import Any, ClassVar

import numpy as np
from scipy import sparse

from irl_engine.core.features import Features
from irl_engine.experts.evidence import Evidence
from irl_engine.methods.models import RewardFunction, RewardModel, Weights
from irl_engine.methods.walker import Walker
from irl_engine.support.arrays import Floats
from irl_engine.support.errors import InputError, TooLarge
from irl_engine.support.memo import Memo
from irl_engine.support.progress import Progress
from irl_engine.support.settings import Settings

NOISE = 1e-6
"""The accuracy to which linear programs are checked. Smaller rewards are solver noise."""
NEVER_STRICT = "There is nothing to recover: no reward makes the expert's actions strictly best."
NOTHING_TO_RECOVER = (
    "There is nothing to recover: the expert is never seen to prefer one action to another."
)


@dataclass(frozen=True, eq=False)
class Fit:
    """A recovered reward. Only ``reward`` must be given."""

    reward: Floats
    """S."""
    objective: float | None = None
    """What the method maximised."""
    message: str = ""
    """Why the reward is zero, or anything else that the user should know."""
    function: RewardFunction | None = None
    """The part of the reward that was learnt as a function of features."""
    uncertainty: Floats | None = None
    """S: the standard deviation of each reward."""
    history: tuple[float, ...] = ()
    """One number per iteration, named by the method's ``history_label``."""
    model: RewardModel | None = None
    """The reward in terms of cells and terrain. ``run`` fills it in."""
    walker: Walker | None = None
    """Predicts moves, if the method has its own model of habits or destinations."""
    draws: Floats | None = None
    """n×S: rewards drawn from the posterior, on the scale of ``reward``."""

    @property
    def degenerate(self) -> bool:
        """The reward is zero everywhere, which makes every policy optimal."""
        return not self.reward.any()

    @property
    def weights(self) -> Floats | None:
        """d: one per feature, if the function is their weighted sum."""
        return self.function.weights if isinstance(self.function, Weights) else None

    def predict(self, features: Any) -> Floats:
        """The learnt reward (S) of another world, from its S×d ``features``.

        A fit that comes from ``run`` also takes ``world.features()``.
        """
        if isinstance(features, Features):
            if self.model is None:
                raise InputError("this fit knows no world: give it S×d features, or use run")
            return self.model.reward(features)
        if self.function is None:
            raise InputError("this reward was learnt per state, and not from features")
        inputs = features if sparse.issparse(features) else np.asarray(features, dtype=float)
        if inputs.ndim != 2 or inputs.shape[1] != self.function.n_inputs:
            raise InputError(
                f"features need {self.function.n_inputs} columns, not shape {inputs.shape}"
            )
        return self.function(inputs)

    def figures(self) -> dict[str, float | None]:
        """Its columns in a summary."""
        return {"objective": self.objective, "lambda_used": None, "critical_lambda": None}


class Ability(Flag):
    """What a method declares about itself. Combine several with ``|``."""

    NONE = 0
    RANDOM = auto()
    """It draws on ``evidence.seed``, so the Seed control is shown."""
    UNCERTAINTY = auto()
    """Its fits have an ``uncertainty``."""
    LAMBDA = auto()
    """It is Algorithm 1's program, with the λ control and its page in How it works."""
    BASIS = auto()
    """It has the settings of a basis, and its weights have a page."""
    QUICK = auto()
    """On small worlds it never holds the GIL for long, so the window needs no child process."""


@dataclass(frozen=True)
class Method(Settings, ABC):
    """An inverse method. Its ``setting`` fields are its own, whatever other methods call theirs."""

    name: ClassVar[str]
    """One lower-case word, for files and flags."""
    title: ClassVar[str]
    summary: ClassVar[str] = ""
    history_label: ClassVar[str] = ""
    abilities: ClassVar[Ability] = Ability.NONE

    @property
    def random(self) -> bool:
        """Whether its answer, with these settings, depends on the seed."""
        return Ability.RANDOM in self.abilities

    def obstacle(self, n_states: int, exact: bool) -> InputError | None:
        """Why it cannot run on ``n_states`` states with ``exact`` evidence or other, or None."""
        return None

    def account(self, evidence: Evidence, fit: Fit) -> dict[str, str]:
        """How it got from ``evidence`` to ``fit``: plain paragraphs, by their headings."""
        return {self.title: self.summary, "The evidence": evidence.description()}

    def size_obstacle(self, n_states: int, most: int) -> InputError | None:
        if n_states <= most:
            return None
        return TooLarge(
            f"{self.title} handles up to {most:,} states and this world has {n_states:,}: "
            "use Algorithm 2."
        )

    @abstractmethod
    def recover(self, evidence: Evidence, memo: Memo, progress: Progress) -> Fit:
        """The reward that explains ``evidence``.

        ``memo`` is the method's own, and lasts from one run to the next. Long work calls
        ``progress(Step(...))`` often, which is how it is cancelled.
        """


def without_noise(values: Floats, noise: float = NOISE) -> Floats:
    """Exact zeros in place of solver noise, for values bounded by 1."""
    return np.where(np.abs(values) < noise, 0.0, np.clip(values, -1, 1))
