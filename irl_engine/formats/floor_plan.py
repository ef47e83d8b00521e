"""A picture of a floor plan as a world."""

import math
import warnings
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from irl_engine.editing.tracing import traced_walls
from irl_engine.experts.tracks import Points
from irl_engine.formats.files import PathLike
from irl_engine.support.arrays import Bytes
from irl_engine.support.errors import InputError
from irl_engine.support.settings import Settings, setting
from irl_engine.worlds.base import Axis, Tile
from irl_engine.worlds.grid import GridWorld, check_shape
from irl_engine.worlds.site import MAX_BACKDROP, Site

IMAGE_EXTENSIONS = (".png", ".jpg", ".jpeg", ".bmp", ".gif", ".tif", ".tiff", ".pgm", ".webp")
MAX_PIXELS = 50_000_000
_USUAL_CELLS = 48
"""Along the longer side, when no cell size is given."""
_MOST_SAMPLES = 16_000_000
_FAR = 1e12
_WALKING: dict[str, Any] = {"slip": 0, "gamma": 0.95, "diagonals": True}


def _edge(default: float | None, label: str, help: str) -> Any:
    return setting(default, label, help, low=-_FAR, high=_FAR, step=1)


@dataclass(frozen=True)
class Placement(Settings):
    """Where a picture lies in the tracks' units, and how it is cut into cells."""

    x_min: float = _edge(0.0, "x from", "x at the picture's left edge")
    x_max: float | None = _edge(None, "x to", "x at its right edge; automatic is a unit per pixel")
    y_min: float = _edge(0.0, "y from", "The least y in the picture")
    y_max: float | None = _edge(None, "y to", "The greatest y; automatic keeps its proportions")
    y_points: str = setting(
        "up",
        "y points",
        "Up on maps, and down in pixel coordinates",
        choices={"up": "Up", "down": "Down"},
    )
    cell: float | None = setting(
        None, "Cell size", "The side of a cell, in the units of x and y", low=1e-9, high=_FAR
    )
    darkness: float = setting(0.3, "Wall darkness", "Anything darker is a wall", step=0.05)
    light_walls: bool = setting(False, "Walls are light", "For a plan that is drawn white on black")
    backdrop: bool = setting(True, "Show the plan", "Keep the picture on the maps")

    def site(self, pixels: tuple[int, ...]) -> tuple[Site, tuple[int, int], tuple[float, float]]:
        """For a picture of ``pixels``: the site, the grid's shape, and the picture's, in cells."""
        width = pixels[1] if self.x_max is None else self.x_max - self.x_min
        height = width * pixels[0] / pixels[1] if self.y_max is None else self.y_max - self.y_min
        if min(width, height) <= 0:
            raise InputError("x and y must each run from a smaller number to a larger one")
        cell = self.cell or _round_number(max(width, height) / _USUAL_CELLS)
        rows, columns = (math.ceil(side / cell - 1e-6) for side in (height, width))
        check_shape(rows, columns)
        top = self.y_min + height * (self.y_points == "up")
        bottom = top + rows * cell * (-1 if self.y_points == "up" else 1)
        across = Axis("x", self.x_min, self.x_min + columns * cell)
        return Site(across, Axis("y", bottom, top)), (rows, columns), (height / cell, width / cell)


def load_floor_plan(path: PathLike, **placement: Any) -> GridWorld:
    """The image ``path`` as walls, with eight moves and no slip.

    ``placement`` has x_min, x_max, y_min and y_max (the picture's edges), y_points ("up" or
    "down"), cell (its size), darkness (from which a pixel is a wall), light_walls and backdrop.
    """
    return plan_world(read_darkness(path), Placement(**placement), Path(path).stem)


def open_floor(points: Points, placement: Placement) -> GridWorld:
    """A world without walls. It lies around ``points``, unless ``placement`` has far edges."""
    spans = [(v[np.isfinite(v)].min(), v[np.isfinite(v)].max()) for v in (points.x, points.y)]
    cell = placement.cell or _round_number(max(np.ptp(spans, axis=1).max(), 1e-6) / _USUAL_CELLS)
    edges: dict[str, Any] = {"cell": cell}
    for name, (least, most) in zip("xy", spans, strict=True):
        if getattr(placement, f"{name}_max") is None:
            edges |= {
                f"{name}_min": (least // cell - 1) * cell,
                f"{name}_max": (most // cell + 2) * cell,
            }
    site, shape, _ = replace(placement, **edges).site((1, 1))
    return GridWorld.blank(*shape, name=Path(points.source).stem, site=site, **_WALKING)


def read_darkness(path: PathLike) -> Bytes:
    """Rows × columns of pixels, from 0 for white or transparent to 255 for black."""
    from PIL import Image, ImageOps  # Importing it up front would slow every start.

    try:
        with warnings.catch_warnings(action="ignore"), Image.open(path) as image:
            if image.width * image.height > MAX_PIXELS:
                raise InputError(f"it has more than the limit of {MAX_PIXELS:,} pixels")
            upright = ImageOps.exif_transpose(image)
            if upright.mode.startswith("I"):
                return (255 - np.asarray(upright).clip(0, 65535) // 257).astype(np.uint8)
            grey, opacity = np.moveaxis(np.asarray(upright.convert("RGBA").convert("LA")), 2, 0)
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"{path} cannot be read as a floor plan: {cause}") from None
    return ((255 - grey).astype(np.uint16) * opacity // 255).astype(np.uint8)


def plan_world(darkness: Bytes, placement: Placement, name: str = "") -> GridWorld:
    site, shape, covered = placement.site(darkness.shape)
    if placement.light_walls:
        darkness = 255 - darkness
    detail = next(k for k in (16, 8, 4, 2) if k**2 * math.prod(shape) <= _MOST_SAMPLES)
    samples = _resampled(darkness, covered, shape, detail)
    walls = traced_walls(samples > 255 * placement.darkness, detail)
    if walls.all():
        raise InputError(
            "the whole plan is dark; raise the wall darkness, or say that walls are light"
        )
    shown = next(k for k in (8, 4, 2, 1) if k**2 * walls.size <= MAX_BACKDROP)
    backdrop = _resampled(samples, shape, shape, shown) if placement.backdrop else None
    return GridWorld(
        np.where(walls, Tile.WALL, Tile.FLOOR),
        np.zeros(shape),
        name=name,
        site=Site(site.across, site.up, backdrop),
        **_WALKING,
    )


def _resampled(
    darkness: Bytes, covered: tuple[float, float], shape: tuple[int, int], detail: int
) -> Bytes:
    """``detail`` samples along each cell. Each is its darkest pixel, so that no line is lost."""
    for axis in (0, 1):
        pixels = darkness.shape[axis]
        starts = (np.arange(shape[axis] * detail) * pixels / (covered[axis] * detail)).astype(int)
        # Past the picture, its edge goes on, so that no way leads round a wall that reaches it.
        darkness = np.maximum.reduceat(darkness, starts.clip(max=pixels - 1), axis)
    return darkness


def _round_number(about: float) -> float:
    power = 10.0 ** math.floor(math.log10(about))
    return min((power * step for step in (1, 2, 2.5, 5, 10)), key=lambda size: abs(size - about))
