"""Values as colours. Both scales are safe for colour-blind readers."""

from functools import cache

import numpy as np
import pyqtgraph as pg
from PySide6.QtGui import QColor

from irl_engine.support.arrays import Bools, Bytes, Floats
from irl_gui.theme import Theme

LEVELS = 253
"""An odd number, so that zero has a level of its own. The next three are not values."""
BLANK, WALL, ALERT = LEVELS, LEVELS + 1, LEVELS + 2
BRIGHTNESS = np.array([0.299, 0.587, 0.114])
"""The weights of red, green and blue, from ITU-R BT.601."""
INKS = ("#141922", "#ffffff")
"""For marks on light and on dark cells."""
FLAG = "#ff8a1f"
"""For destinations. Viridis has no colour near it."""
EARLY_TO_LATE = ("#12b886", "#12a0a8", "#4a7fd6", "#7a5ce0", "#a63fd0")
"""For the steps of an episode. Each shows on the floor of either theme."""


@cache
def colour_table(theme: Theme, diverging: bool) -> Bytes:
    """256×3: the colour of each level."""
    scale = pg.ColorMap(None, list(theme.diverging)) if diverging else pg.colormap.get("viridis")
    others = [pg.mkColor(name).getRgb()[:3] for name in (theme.card, theme.wall, theme.alert)]
    return np.vstack([scale.getLookupTable(nPts=LEVELS, alpha=False), others]).astype(np.uint8)


@cache
def qt_colours(theme: Theme, diverging: bool) -> list[QColor]:
    return [QColor(*rgb) for rgb in colour_table(theme, diverging).tolist()]


@cache
def dark_levels(theme: Theme, diverging: bool) -> Bools:
    return colour_table(theme, diverging) @ BRIGHTNESS < 135


def levels_of(shares: Floats) -> Bytes:
    """The level of each share of the colour bar. For speed, it overwrites ``shares``."""
    shares *= LEVELS - 1
    shares += 0.5
    shares.clip(0, LEVELS - 1, out=shares)
    shares[np.isnan(shares)] = BLANK
    return shares.astype(np.uint8)
