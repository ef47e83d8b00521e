"""The marks that single out cells."""

from enum import Enum

from irl_gui.maps import colours
from irl_gui.theme import Theme


class Badge(Enum):
    """A mark on a cell. Its value is its legend."""

    DEPARTS = "departs from the expert"
    CONTRADICTS = "the expert acts against this reward"
    IDLE = "makes no difference on its own"
    UNTRIED = "has untried actions"
    UNKNOWN = "the reward is unknown"
    DESTINATION = "episodes end here"

    @property
    def always_shown(self) -> bool:
        """It is drawn in some form however small the cells are."""
        return self in (Badge.DEPARTS, Badge.UNKNOWN, Badge.DESTINATION)

    def colour(self, theme: Theme) -> str | None:
        """None for a badge that is drawn in the cell's own ink."""
        if self is Badge.DESTINATION:
            return colours.FLAG
        return theme.alert if self in (Badge.DEPARTS, Badge.CONTRADICTS) else None
