"""Our own format: JSON, small enough to type, that holds a whole experiment."""

import difflib
import json
from collections.abc import Iterable
from typing import Any, TypeVar

import numpy as np

from irl_engine.experiments.experiment import METHOD_SPEC, Experiment
from irl_engine.experts.demonstrations import MAX_EPISODES, MAX_STEPS, Demonstration, check_amount
from irl_engine.experts.observation import Observation
from irl_engine.methods import METHODS
from irl_engine.support.arrays import Floats
from irl_engine.support.errors import InputError
from irl_engine.support.settings import Settings
from irl_engine.worlds.actions import GRID_ACTIONS, Arrows
from irl_engine.worlds.base import World
from irl_engine.worlds.continuous import CONTINUOUS_WORLDS, ContinuousWorld
from irl_engine.worlds.grid import MAX_SIDE, GridWorld, grid_from_triples

FORMAT = "irl-world"
VERSION = 1
_KEYS = (
    *("format", "version", "name", "notes", "layout", "rewards", "continuous", "task"),
    *("observation", "method", "method_settings", "arrows", "demonstrations", "kept_reward"),
    *GridWorld.specs(),
)
_MISPLACED = dict.fromkeys(Observation.specs(), "observation") | {
    name: "method_settings" for method in METHODS.values() for name in method.specs()
}
_LETTERS = "".join(action.letter for action in GRID_ACTIONS)
_KIND_NAMES: dict[type, str] = {list: "a list", dict: "an object", str: "text"}
# The largest experiment has 1.8 million lists and 5.4 million values. The rest is for foreign keys.
_MOST_PARTS = {"[{": 2_100_000, ",": 6_500_000, ":": 600_000}
_MAX_KEYS = 1000

S = TypeVar("S", bound=Settings)


def parse_experiment(text: str) -> Experiment:
    fields = _top_level(text)
    world = _world(fields)
    methods = {
        METHOD_SPEC.checked("a key of method_settings", name): values
        for name, values in _take(fields, "method_settings", dict, {}).items()
    }
    shelved = {name: _settings(METHODS[name], name, values) for name, values in methods.items()}
    chosen = METHOD_SPEC.checked("method", fields.pop("method", METHOD_SPEC.default))
    kept = _take_cells(fields, "kept_reward", None)
    return Experiment(
        world,
        _settings(Observation, "observation", fields.pop("observation", {})),
        shelved.pop(chosen, METHODS[chosen]()),
        _arrows(_take_cells(fields, "arrows", []), world.shape),
        _demonstrations(_take(fields, "demonstrations", list, [])),
        None if kept is None else grid_from_triples(kept, world.shape),
        shelved,
        _extras(fields),
    )


def format_experiment(experiment: Experiment) -> str:
    """Every setting is written out, so that a file never depends on later defaults."""
    world = experiment.world
    fields: dict[str, Any] = {"format": FORMAT, "version": VERSION, "name": world.name}
    if world.notes:
        fields["notes"] = world.notes
    if isinstance(world, GridWorld):
        fields["layout"] = [row.tobytes().decode() for row in world.layout]
        fields["rewards"] = _triples(world.rewards)
    elif isinstance(world, ContinuousWorld):
        fields["continuous"] = world.kind
    methods = (experiment.method, *experiment.shelved.values())
    fields |= world.settings() | {
        "observation": experiment.observation.settings(),
        "method": experiment.method.name,
        "method_settings": {method.name: method.settings() for method in methods},
    }
    if experiment.arrows.any():
        fields["arrows"] = [
            (row, column, "".join(c for a, c in enumerate(_LETTERS) if bits >> a & 1))
            for row, column, bits in _triples(experiment.arrows)
        ]
    if experiment.demonstrations:
        fields["demonstrations"] = [each.steps.tolist() for each in experiment.demonstrations]
    if experiment.kept_reward is not None:
        fields["kept_reward"] = _triples(experiment.kept_reward)
    entries = (_entry(key, value) for key, value in {**fields, **experiment.extras}.items())
    return "{\n" + ",\n".join(entries) + "\n}\n"


def _entry(key: str, value: Any) -> str:
    """One line per key, except that a layout is drawn row by row."""
    encode = json.JSONEncoder(ensure_ascii=False).encode
    if key in ("layout", "demonstrations"):
        return f'  "{key}": [\n    ' + ",\n    ".join(map(encode, value)) + "\n  ]"
    return f"  {encode(key)}: {encode(value)}"


def _triples(grid: Floats | Arrows) -> list[tuple[int, int, Any]]:
    rows, columns = np.nonzero(grid)
    return list(zip(rows.tolist(), columns.tolist(), grid[rows, columns].tolist(), strict=True))


def _top_level(text: str) -> dict[str, Any]:
    # Parsed JSON takes many times the room of its text, so its parts are counted first.
    if any(sum(map(text.count, marks)) > most for marks, most in _MOST_PARTS.items()):
        raise InputError(
            f"the file holds too many values; the limit is {MAX_SIDE}×{MAX_SIDE} cells, "
            f"and {MAX_EPISODES:,} episodes with {MAX_STEPS:,} steps"
        )
    try:
        document = json.loads(text, object_pairs_hook=_unique)
    except InputError:
        raise
    except json.JSONDecodeError as error:
        cause = "the file is cut short" if error.pos >= len(text.rstrip()) else error.msg
        raise InputError(f"line {error.lineno}, column {error.colno}: not JSON: {cause}") from None
    except (RecursionError, ValueError):
        raise InputError("the JSON is nested too deeply, or holds an enormous number") from None
    pairs = document.items() if isinstance(document, dict) else ()
    if len(pairs) > _MAX_KEYS:
        raise InputError(f"the file has {len(pairs):,} keys; the limit is {_MAX_KEYS:,}")
    fields = _unique((key.lower() if key.lower() in _KEYS else key, value) for key, value in pairs)
    if str(fields.pop("format", None)).lower() != FORMAT:
        raise InputError(f'this is not a world file: it lacks "format": "{FORMAT}"')
    version = fields.pop("version", None)
    if type(version) in (int, float) and version > VERSION:
        raise InputError(
            f"this is a version {version} file, from a newer IRL Workbench; "
            f"this one reads up to version {VERSION}"
        )
    if version != VERSION:
        raise InputError(f'"version" must be {VERSION}')
    return fields


def _unique(pairs: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for key, value in pairs:
        if key in fields:
            raise InputError(f"the key {key!r:.40} is given twice")
        fields[key] = value
    return fields


def _take(fields: dict[str, Any], key: str, kind: type, default: Any = ...) -> Any:
    if key not in fields and default is ...:
        raise InputError(f'"{key}" is missing')
    value = fields.pop(key, default)
    if value is not default and not isinstance(value, kind):
        raise InputError(f'"{key}" must be {_KIND_NAMES[kind]}')
    return value


def _take_cells(fields: dict[str, Any], key: str, default: Any = ...) -> Any:
    """A list with at most one entry per cell."""
    entries = _take(fields, key, list, default)
    if entries and len(entries) > MAX_SIDE**2:
        raise InputError(f'"{key}" has {len(entries):,} entries; the limit is {MAX_SIDE**2:,}')
    return entries


def _world(fields: dict[str, Any]) -> World:
    def settings_of(kind: type[World]) -> dict[str, Any]:
        return {key: fields.pop(key) for key in ("name", "notes", *kind.specs()) if key in fields}

    if (name := _take(fields, "continuous", str, None)) is not None:
        if name not in CONTINUOUS_WORLDS:
            raise InputError(f'"continuous" must be one of {", ".join(CONTINUOUS_WORLDS)}')
        return CONTINUOUS_WORLDS[name](**settings_of(CONTINUOUS_WORLDS[name]))
    layout, rewards = _take(fields, "layout", list), _take_cells(fields, "rewards")
    if len(layout) > MAX_SIDE:
        raise InputError(f'"layout" has {len(layout):,} rows; the limit is {MAX_SIDE}×{MAX_SIDE}')
    if not all(isinstance(row, str) for row in layout):
        raise InputError('"layout" must be a list of rows, each a piece of text such as "S..T"')
    return GridWorld.from_rows([row.strip() for row in layout], rewards, **settings_of(GridWorld))


def _settings(kind: type[S], where: str, values: Any) -> S:
    if not isinstance(values, dict):
        raise InputError(f'"{where}" must be an object')
    lowered = _unique((key.lower(), value) for key, value in values.items())
    if unknown := sorted(lowered.keys() - kind.specs()):
        raise InputError(f'"{where}" has no setting {unknown[0]!r:.40}')
    return kind(**lowered)


def _arrows(triples: list[Any], shape: tuple[int, int]) -> Arrows:
    arrows = np.zeros(shape, np.uint16)
    for triple in triples:
        match triple:
            case [int(row), int(column), str(letters)] if (
                0 <= row < shape[0]
                and 0 <= column < shape[1]
                and set(letters.upper()) <= {*_LETTERS}
            ):
                arrows[row, column] |= sum(1 << _LETTERS.index(c) for c in set(letters.upper()))
            case _:
                raise InputError(
                    f"an arrow must be [row, column, letters of {_LETTERS}] inside the grid, "
                    f"not {triple!r:.60}"
                )
    return arrows


def _demonstrations(episodes: list[Any]) -> tuple[Demonstration, ...]:
    check_amount(len(episodes), sum(len(steps) for steps in episodes if isinstance(steps, list)))
    demonstrations = []
    for number, steps in enumerate(episodes):
        try:
            demonstrations.append(Demonstration(steps))
        except ValueError:
            raise InputError(
                f"episode {number} must be a list of [row, column, action] whole numbers"
            ) from None
    return tuple(demonstrations)


def _extras(fields: dict[str, Any]) -> dict[str, Any]:
    """Foreign keys are kept, but one that looks like ours would silently change the result."""
    for key in fields:
        if key in _KEYS:
            raise InputError(f'"{key}" does not apply to this kind of world')
        if key in _MISPLACED.keys() - {"seed", "width", "states"}:
            raise InputError(f'"{key}" belongs inside "{_MISPLACED[key]}"')
        if close := difflib.get_close_matches(key.lower()[:40], _KEYS, n=1, cutoff=0.8):
            raise InputError(f'unknown key {key!r:.40}: did you mean "{close[0]}"?')
    return fields
