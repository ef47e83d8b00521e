"""How far the solve of the open experiment has come, and what that means for a view."""

from dataclasses import dataclass, replace
from enum import Enum, IntEnum, auto


class Reached(IntEnum):
    """The most that is known about the open experiment. Each stage includes those before it."""

    NOTHING = auto()
    FORWARD = auto()
    PROVISIONAL_OUTCOME = auto()
    FINAL_OUTCOME = auto()


class Freshness(Enum):
    """How a result on screen relates to the open experiment. The value is its label."""

    SETTLED = ""
    REFINING = "refining…"
    UPDATING = "updating…"
    OUT_OF_DATE = "out of date"

    @property
    def current(self) -> bool:
        """Whether the result describes the open experiment, if only provisionally."""
        return self in (Freshness.SETTLED, Freshness.REFINING)


@dataclass(frozen=True)
class SolveStatus:
    reached: Reached = Reached.NOTHING
    failure: str = ""
    """Why the solve ended without a final outcome, as a sentence."""
    too_large: bool = False
    """The failure is one that Algorithm 2 would avoid."""
    seconds: float = 0.0
    """From the edit to the final outcome."""

    @property
    def solving(self) -> bool:
        return not self.failure and self.reached < Reached.FINAL_OUTCOME

    @property
    def forward(self) -> Freshness:
        """Of the true values and the expert's behaviour."""
        return Freshness.SETTLED if self.reached >= Reached.FORWARD else self.outcome

    @property
    def outcome(self) -> Freshness:
        """Of the recovered reward and all that follows from it."""
        if self.failure:
            return Freshness.OUT_OF_DATE
        if self.reached < Reached.PROVISIONAL_OUTCOME:
            return Freshness.UPDATING
        return Freshness.REFINING if self.solving else Freshness.SETTLED

    def failed(self, failure: str, too_large: bool = False) -> "SolveStatus":
        """The status after ``failure``. A provisional outcome no longer counts."""
        reached = min(self.reached, Reached.FORWARD)
        return replace(self, reached=reached, failure=failure, too_large=too_large)
