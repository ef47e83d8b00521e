"""Reading our JSON files key by key, with errors that name the key."""

import json
from collections.abc import Collection, Iterable
from typing import Any

from irl_engine.experts.demonstrations import MAX_EPISODES, MAX_STEPS
from irl_engine.formats.files import MAX_BYTES
from irl_engine.support.errors import InputError

Fields = dict[str, Any]
_KIND_NAMES: dict[type, str] = {
    list: "a list",
    dict: "an object",
    str: "text",
    bool: "true or false",
}
# Room for a reward in every cell and the most steps. Parsed, so much takes about 500 MB.
_MOST_PARTS = {"[{": 2_300_000, ",": 7_000_000, ":": 600_000}


def check_parts(text: str) -> None:
    """Parsed JSON takes many times the room of its text, so its parts are counted first."""
    if any(sum(map(text.count, marks)) > most for marks, most in _MOST_PARTS.items()):
        raise InputError(
            f"the file holds too many values; the limit is 1024×1024 cells, "
            f"and {MAX_EPISODES:,} episodes with {MAX_STEPS:,} steps"
        )


def check_size(text: str) -> None:
    check_parts(text)


def reopenable(text: str) -> str:
    """``text``, unless a file that holds it would be refused."""
    try:
        check_size(text)
        if len(text.encode(errors="replace")) > MAX_BYTES:
            raise InputError(f"the file would be larger than the limit of {MAX_BYTES >> 20} MB")
    except InputError as error:
        remedy = "Release the kept reward, or export and delete some episodes"
        raise InputError(
            f"it was not saved, as it could not be opened again: {error}. {remedy}"
        ) from None
    return text


def parse_json(text: str) -> Any:
    check_size(text)
    try:
        return json.loads(text, object_pairs_hook=unique)
    except InputError:
        raise
    except json.JSONDecodeError as error:
        cause = "the file is cut short" if error.pos >= len(text.rstrip()) else error.msg
        raise InputError(f"line {error.lineno}, column {error.colno}: not JSON: {cause}") from None
    except (RecursionError, ValueError):
        raise InputError("the JSON is nested too deeply, or holds an enormous number") from None


def unique(pairs: Iterable[tuple[str, Any]]) -> Fields:
    fields: Fields = {}
    for key, value in pairs:
        if key in fields:
            raise InputError(f"the key {key!r:.40} is given twice")
        fields[key] = value
    return fields


def take(fields: Fields, key: str, kind: type, default: Any = ...) -> Any:
    if key not in fields and default is ...:
        raise InputError(f'"{key}" is missing')
    value = fields.pop(key, default)
    if value is not default and not isinstance(value, kind):
        raise InputError(f'"{key}" must be {_KIND_NAMES[kind]}')
    return value


def known_keys(values: Any, where: str, keys: Collection[str]) -> Fields:
    """An object whose keys, in any letter case, are all among ``keys``."""
    if not isinstance(values, dict):
        raise InputError(f'"{where}" must be an object')
    lowered = unique((key.lower(), value) for key, value in values.items())
    if unknown := sorted(lowered.keys() - keys):
        raise InputError(f'"{where}" has no setting {unknown[0]!r:.40}')
    return lowered


def take_version(fields: Fields, format: str, kind: str, newest: int) -> int:
    """The version of a file that must be of this ``format``."""
    if str(fields.pop("format", None)).lower() != format:
        raise InputError(f'this is not a {kind} file: it lacks "format": "{format}"')
    version = fields.pop("version", None)
    if type(version) in (int, float) and version > newest:
        raise InputError(
            f"this is a version {version} file, from a newer IRL Workbench; "
            f"this one reads up to version {newest}"
        )
    if version not in (versions := range(1, newest + 1)):
        raise InputError(f'"version" must be {" or ".join(map(str, versions))}')
    return int(version)
