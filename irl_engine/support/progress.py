"""The one callback through which long work reports and is cancelled."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Step:
    """Where the work stands. ``preview`` is a provisional result of the type it will return."""

    stage: str
    fraction: float | None = None
    preview: Any = None


Progress = Callable[[Step], None]
"""Called often. It cancels the work by raising ``Cancelled``."""


def silent(step: Step) -> None:
    """The default callback: report nowhere and never cancel."""


def relabelled(progress: Progress, step: Step) -> Progress:
    """For inner work: it can still be cancelled, but reports as the outer ``step``."""
    return lambda inner: progress(step)
