"""Our own format: JSON, small enough to type, that holds a whole experiment."""

import json
from dataclasses import asdict
from typing import Any

import numpy as np

from irl_engine.experiments.experiment import METHOD_SPEC, Challenge, Experiment
from irl_engine.experts.demonstrations import Demonstration, check_amount
from irl_engine.experts.kinds import EXPERTS
from irl_engine.experts.observation import Observation
from irl_engine.formats import world_keys
from irl_engine.formats.json_fields import (
    Fields,
    known_keys,
    parse_json,
    take,
    take_version,
    unique,
)
from irl_engine.formats.kept_model import model_fields, parse_model
from irl_engine.formats.site_fields import parse_site, site_fields
from irl_engine.methods import METHODS
from irl_engine.methods.base import Method
from irl_engine.methods.models import RewardModel
from irl_engine.support.arrays import Bytes, Floats
from irl_engine.support.errors import InputError
from irl_engine.worlds.actions import GRID_ACTIONS, Arrows
from irl_engine.worlds.base import World
from irl_engine.worlds.continuous import CONTINUOUS_WORLDS, ContinuousWorld
from irl_engine.worlds.grid import MAX_CELLS, MAX_SIDE, SIZE_LIMIT, GridWorld, grid_from_triples
from irl_engine.worlds.terrain import Terrain

FORMAT = "irl-world"
VERSION = 2
_LETTERS = "".join(action.letter for action in GRID_ACTIONS)
_LINE_BY_LINE = ("layout", "terrains", "terrain_map", "demonstrations")
_EPISODE_LABELS = {"episode_sources": "source", "episode_subjects": "subject"}
_MAX_KEYS = 1000


def parse_experiment(text: str) -> Experiment:
    return experiment_from_fields(parse_json(text))


def experiment_from_fields(document: Any) -> Experiment:
    pairs = document.items() if isinstance(document, dict) else ()
    if len(pairs) > _MAX_KEYS:
        raise InputError(f"the file has {len(pairs):,} keys; the limit is {_MAX_KEYS:,}")
    version = take_version(_lowered(pairs, 1), FORMAT, "world", VERSION)
    fields = _lowered(pairs, version)
    del fields["format"], fields["version"]
    newer = {key: fields.pop(key) for key in world_keys.NEW_IN_2 if key in fields and version > 1}
    world = _world(fields, newer)
    methods = [_method(*pair) for pair in take(fields, "method_settings", dict, {}).items()]
    shelved = {method.name: method for method in methods}
    chosen = _method(fields.pop("method", METHOD_SPEC.default), {})
    challenge = _challenge(take(newer, "challenge", dict, None))
    return Experiment(
        world,
        _observation(fields.pop("observation", {})),
        shelved.pop(chosen.name, chosen),
        _arrows(_take_cells(fields, "arrows", []), world.shape),
        _demonstrations(fields),
        _kept_reward(fields, newer, world.shape),
        shelved,
        world_keys.foreign_keys(fields | newer, version),
        challenge,
    )


def format_experiment(experiment: Experiment) -> str:
    entries = (_entry(key, value) for key, value in experiment_fields(experiment).items())
    return "{\n" + ",\n".join(entries) + "\n}\n"


def experiment_fields(experiment: Experiment) -> Fields:
    """Version 1's settings are all written out, so that later defaults cannot change them."""
    world, observation = experiment.world, experiment.observation
    fields: Fields = {"format": FORMAT, "version": 1, "name": world.name}
    if world.notes:
        fields["notes"] = world.notes
    if isinstance(world, GridWorld):
        fields |= {"layout": _rows(world.layout), "rewards": _triples(world.rewards)}
        if world.terrains:
            fields["terrains"] = list(map(asdict, world.terrains))
            fields["terrain_map"] = _rows(world.terrain_map)
        if world.site:
            fields["site"] = site_fields(world.site)
    elif isinstance(world, ContinuousWorld):
        fields["continuous"] = world.kind
    defaults = Observation().settings()
    methods = (experiment.method, *experiment.shelved.values())
    fields |= {k: value for k, value in world.settings().items() if value or k != "diagonals"} | {
        "observation": {
            k: value
            for k, value in observation.settings().items()
            if k in world_keys.OBSERVATION_1 or value != defaults[k]
        },
        "method": experiment.method.name,
        "method_settings": {method.name: _method_fields(method) for method in methods},
    }
    if experiment.arrows.any():
        fields["arrows"] = [
            (row, column, "".join(c for a, c in enumerate(_LETTERS) if bits >> a & 1))
            for row, column, bits in _triples(experiment.arrows)
        ]
    if episodes := experiment.demonstrations:
        fields["demonstrations"] = [each.steps.tolist() for each in episodes]
        for key, label in _EPISODE_LABELS.items():
            if any(labels := [getattr(each, label) for each in episodes]):
                fields[key] = labels
    if model := experiment.kept_reward:
        fields["kept_reward"] = _triples(model.cells)
        if model.function:
            fields["kept_model"] = model_fields(model)
        if model.guessed:
            fields["kept_guess"] = True
    if challenge := experiment.challenge:
        truth = challenge.truth
        fields["challenge"] = {"truth": experiment_fields(truth)} if truth else {}
    fields["version"] = world_keys.least_version(fields)
    extras = world_keys.set_aside(experiment.extras, fields["version"])
    return fields | {key: value for key, value in extras.items() if key not in fields}


def _method_fields(method: Method) -> Fields:
    """What version 1 cannot read is left out while it has its default."""
    old, specs = world_keys.METHODS_1.get(method.name, method.specs()), method.specs()
    return {
        name: value
        for name, value in method.settings().items()
        if value != specs[name].default or (name in old and name != "shrinkage")
    }


def _entry(key: str, value: Any) -> str:
    """One line per key, except that a layout is drawn row by row."""
    encode = json.JSONEncoder(ensure_ascii=False).encode
    if key in _LINE_BY_LINE and isinstance(value, list):
        return f'  "{key}": [\n    ' + ",\n    ".join(map(encode, value)) + "\n  ]"
    return f"  {encode(key)}: {encode(value)}"


def _rows(symbols: Bytes) -> list[str]:
    return [row.tobytes().decode() for row in symbols]


def _triples(grid: Floats | Arrows) -> list[tuple[int, int, Any]]:
    rows, columns = np.nonzero(grid)
    return list(zip(rows.tolist(), columns.tolist(), grid[rows, columns].tolist(), strict=True))


def _lowered(pairs: Any, version: int) -> Fields:
    ours = world_keys.KEYS[version]
    return unique((key.lower() if key.lower() in ours else key, value) for key, value in pairs)


def _take_cells(fields: Fields, key: str, default: Any = ...) -> Any:
    """A list with at most one entry per cell."""
    entries = take(fields, key, list, default)
    if entries and len(entries) > MAX_CELLS:
        raise InputError(f'"{key}" has {len(entries):,} entries; the limit is {MAX_CELLS:,}')
    return entries


def _take_rows(fields: Fields, key: str, example: str, default: Any = ...) -> list[str]:
    rows = take(fields, key, list, default)
    if len(rows) > MAX_SIDE:
        raise InputError(f'"{key}" has {len(rows):,} rows; the limit is {SIZE_LIMIT}')
    if not all(isinstance(row, str) for row in rows):
        raise InputError(
            f'"{key}" must be a list of rows, each a piece of text such as "{example}"'
        )
    return [row.strip() for row in rows]


def _world(fields: Fields, newer: Fields) -> World:
    def settings_of(kind: type[World]) -> Fields:
        keys = ("name", "notes", *kind.specs())
        holders = ((key, newer if key in world_keys.NEW_IN_2 else fields) for key in keys)
        return {key: holder.pop(key) for key, holder in holders if key in holder}

    if (name := take(fields, "continuous", str, None)) is not None:
        if name not in CONTINUOUS_WORLDS:
            raise InputError(f'"continuous" must be one of {", ".join(CONTINUOUS_WORLDS)}')
        return CONTINUOUS_WORLDS[name](**settings_of(CONTINUOUS_WORLDS[name]))
    return GridWorld.from_rows(
        _take_rows(fields, "layout", "S..T"),
        _take_cells(fields, "rewards"),
        [_terrain(each) for each in take(newer, "terrains", list, [])],
        _take_rows(newer, "terrain_map", ".mm.", []),
        site=parse_site(take(newer, "site", dict, None)),
        **settings_of(GridWorld),
    )


def _terrain(values: Any) -> Terrain:
    given = known_keys(values, "a terrain", [*Terrain.__annotations__, "color"])
    if "color" in given:
        given.setdefault("colour", given.pop("color"))
    if missing := [key for key in ("symbol", "name", "reward") if key not in given]:
        raise InputError(f'a terrain lacks its "{missing[0]}"')
    return Terrain(**given)


def _observation(values: Any) -> Observation:
    if isinstance(values, dict):
        EXPERTS.check_known(values.get("expert"), "expert")
    return Observation().with_settings(**known_keys(values, "observation", Observation.all_specs()))


def _method(name: Any, values: Any) -> Method:
    METHODS.check_known(name, "method")
    kind = METHODS[METHOD_SPEC.checked("method", name)]
    return kind(**known_keys(values, kind.name, kind.specs()))


def _kept_reward(fields: Fields, newer: Fields, shape: tuple[int, int]) -> RewardModel | None:
    if (triples := _take_cells(fields, "kept_reward", None)) is None and "kept_model" not in newer:
        return None
    cells, rest = grid_from_triples(triples or [], shape), take(newer, "kept_model", dict, None)
    guessed = take(newer, "kept_guess", bool, False)
    return RewardModel(cells, guessed=guessed) if rest is None else parse_model(cells, rest)


def _challenge(values: Fields | None) -> Challenge | None:
    if values is None:
        return None
    truth = take(known_keys(values, "challenge", ["truth"]), "truth", dict, None)
    if truth and "challenge" in map(str.lower, truth):
        raise InputError("the truth behind a challenge cannot be another challenge")
    return Challenge(None if truth is None else experiment_from_fields(truth))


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


def _demonstrations(fields: Fields) -> tuple[Demonstration, ...]:
    episodes = take(fields, "demonstrations", list, [])
    check_amount(len(episodes), sum(len(steps) for steps in episodes if isinstance(steps, list)))
    labels = {}
    for key, label in _EPISODE_LABELS.items():
        # An older release keeps these lists as they are, even when it adds or deletes episodes.
        given = fields.get(key)
        fits = episodes and isinstance(given, list) and len(given) == len(episodes)
        if fits and all(isinstance(each, str) for each in fields[key]):
            labels[label] = fields.pop(key)
    demonstrations = []
    for number, steps in enumerate(episodes):
        try:
            own = {label: texts[number] for label, texts in labels.items()}
            demonstrations.append(Demonstration(steps, **own))
        except ValueError:
            raise InputError(
                f"episode {number} must be a list of [row, column, action] whole numbers"
            ) from None
    return tuple(demonstrations)
