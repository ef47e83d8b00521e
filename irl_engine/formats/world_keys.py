"""Which keys each version of the world file has. A released version's lists never change."""

import difflib
from collections.abc import Mapping
from typing import Any

from irl_engine.formats.json_fields import Fields
from irl_engine.support.errors import InputError

_VERSION_1 = (
    *("format", "version", "name", "notes", "layout", "rewards", "continuous", "task"),
    *("observation", "method", "method_settings", "arrows", "demonstrations", "kept_reward"),
    *("gamma", "slip", "slip_model", "step_reward", "stay_action"),
)
NEW_IN_2 = ("terrains", "terrain_map", "kept_model", "diagonals", "site", "kept_guess", "challenge")
"""In a version 1 file these are foreign keys, like any other."""
KEYS = {1: _VERSION_1, 2: (*_VERSION_1, *NEW_IN_2)}

OBSERVATION_1 = ("expert", "ties", "epsilon", "temperature", "looks", "dynamics", "samples", "seed")
_BASIS_1 = ("basis", "across", "down", "width", "overhang", "penalty")
METHODS_1 = {
    "linear": ("lam", "r_max", "constraints"),
    "sparse": (),
    "basis": (*_BASIS_1, "states"),
    "trajectory": (*_BASIS_1, "iterations", "rollouts", "horizon"),
    "maxent": ("shrinkage", "iterations"),
}
_MISPLACED = dict.fromkeys(OBSERVATION_1, "observation") | {
    name: "method_settings" for names in METHODS_1.values() for name in names
}


def least_version(fields: Fields) -> int:
    """The oldest version whose readers would take these ``fields`` rightly."""
    methods: Mapping[str, Mapping[str, Any]] = fields["method_settings"]
    is_newer = (
        any(key in fields for key in NEW_IN_2)
        or fields["observation"].keys() - OBSERVATION_1
        or any(set(letters) - set("URDLS") for _, _, letters in fields.get("arrows", ()))
        or any(settings.get("basis") == "terrain" for settings in methods.values())
        or any(
            settings.keys() - METHODS_1.get(name, settings) for name, settings in methods.items()
        )
    )
    return 2 if is_newer else 1


def foreign_keys(fields: Fields, version: int) -> Fields:
    """They are kept, but one that looks like ours would silently change the result."""
    for key in fields:
        if key in KEYS[version]:
            raise InputError(f'"{key}" does not apply to this kind of world')
        if key in _MISPLACED.keys() - {"seed", "width", "states"}:
            raise InputError(f'"{key}" belongs inside "{_MISPLACED[key]}"')
        if close := _resembled(key, version):
            raise InputError(f'unknown key {key!r:.40}: did you mean "{close}"?')
    return fields


def set_aside(extras: Mapping[str, Any], version: int) -> Fields:
    """Foreign keys from an older version, renamed if they would be taken for ours in this one."""
    kept: Fields = {}
    for key, value in extras.items():
        name = key
        while _resembled(name, version) or (name != key and name in extras):
            name = f"foreign_{name}"
        kept[name] = value
    return kept


def _resembled(key: str, version: int) -> str:
    return "".join(difflib.get_close_matches(key.lower()[:40], KEYS[version], n=1, cutoff=0.8))
