"""What the window is looking at, as a value that can be saved. It knows nothing of Qt."""

from dataclasses import asdict, dataclass, fields
from typing import Any

from irl_engine.experiments.experiment import Experiment
from irl_engine.formats.json_fields import unique
from irl_engine.formats.world_file import experiment_fields, experiment_from_fields
from irl_engine.support.errors import InputError

MAP_COUNT = 4
DEFAULT_LAYERS = ("true-reward", "recovered-reward", "true-value", "recovered-value")
LARGEST_ZOOM = 10_000


@dataclass(frozen=True)
class Camera:
    """Where all the maps look. It does not depend on their size on screen."""

    zoom: float = 1.0
    """1 fits the whole grid."""
    x: float = 0.5
    y: float = 0.5
    """The centre of the view, as shares of the grid's width and height."""

    def __post_init__(self) -> None:
        for name, low, high in (("zoom", 1, LARGEST_ZOOM), ("x", 0, 1), ("y", 0, 1)):
            value = getattr(self, name)
            if not (isinstance(value, int | float) and low <= value <= high):
                raise InputError(f'the camera\'s "{name}" must be a number from {low} to {high:,}')


@dataclass(frozen=True)
class ViewState:
    """Read it with ``Workspace.view_state`` and apply it with ``Workspace.show_view``."""

    maps: tuple[str, ...] = DEFAULT_LAYERS
    """The layer that each map shows, in reading order."""
    enlarged: int | None = None
    """The place in ``maps`` of the one that fills the board."""
    page: str | None = None
    """The title of the drawer's open page."""
    camera: Camera = Camera()
    pinned: Experiment | None = None
    """The experiment whose outcome is held for comparison."""
    rows: int = 2
    """Of maps. With none, an open page has the room to itself."""
    shaping: float = 0.5
    """The strength of the shaping on the maps of the shaped reward."""

    def __post_init__(self) -> None:
        names = self.maps if isinstance(self.maps, tuple) else ()
        if len(names) != MAP_COUNT or not all(isinstance(name, str) for name in names):
            raise InputError(f'a view\'s "maps" must be a list of {MAP_COUNT} names')
        if self.enlarged is not None and not (
            isinstance(self.enlarged, int) and 0 <= self.enlarged < MAP_COUNT
        ):
            raise InputError(f'a view\'s "enlarged" must be null or from 0 to {MAP_COUNT - 1}')
        if not isinstance(self.page, str | None):
            raise InputError('a view\'s "page" must be null or the title of a page')
        if type(self.rows) is not int or not 0 <= self.rows <= 2:
            raise InputError('a view\'s "rows" must be 0, 1 or 2')
        if not (isinstance(self.shaping, int | float) and 0 <= self.shaping <= 1):
            raise InputError('a view\'s "shaping" must be a number from 0 to 1')

    def to_json(self) -> dict[str, Any]:
        """Plain data for ``json.dumps``. The pin takes the form of a world file."""
        return {
            "maps": list(self.maps),
            "enlarged": self.enlarged,
            "page": self.page,
            "camera": asdict(self.camera),
            "pinned": self.pinned and experiment_fields(self.pinned),
            "rows": self.rows,
            "shaping": self.shaping,
        }

    @classmethod
    def from_json(cls, data: Any) -> "ViewState":
        """The view that ``to_json`` gave ``data`` for. Missing keys take their defaults.

        Raises ``InputError``, naming the key, for anything else.
        """
        given = _fields_of(cls, data, "a view")
        if isinstance(given.get("maps"), list):
            given["maps"] = tuple(given["maps"])
        for key in ("enlarged", "rows"):
            if isinstance(value := given.get(key), float) and value.is_integer():
                given[key] = int(value)
        given["camera"] = Camera(**_fields_of(Camera, given.get("camera", {}), "the camera"))
        if given.get("pinned") is not None:
            try:
                given["pinned"] = experiment_from_fields(given["pinned"])
            except InputError as error:
                raise InputError(f'in a view\'s "pinned": {error}') from error
        return cls(**given)


def _fields_of(kind: type, data: Any, what: str) -> dict[str, Any]:
    if not isinstance(data, dict):
        raise InputError(f"{what} must be an object")
    given = unique((key.lower(), value) for key, value in data.items())
    if unknown := given.keys() - {field.name for field in fields(kind)}:
        raise InputError(f'{what} has no "{min(unknown):.40}"')
    return given
