"""The lesson file: JSON with a list of scenes, each of which holds a world file."""

import json
from pathlib import Path
from typing import Any

from irl_engine.experiments.lesson import USUAL_CONTROLS, Lesson, Scene, check_scene_count
from irl_engine.formats.files import (
    MAX_BYTES,
    PathLike,
    checked_extension,
    reading,
    write_atomically,
)
from irl_engine.formats.json_fields import (
    Fields,
    check_parts,
    known_keys,
    parse_json,
    take,
    take_version,
    unique,
)
from irl_engine.formats.world_file import experiment_from_fields, format_experiment
from irl_engine.support.errors import InputError

FORMAT = "irl-lesson"
VERSION = 1
EXTENSION = ".lesson"
_KEYS = ("format", "version", "title", "scenes")
_SCENE_KEYS = ("title", "caption", "controls", "view", "world", "draft")
_encode = json.JSONEncoder(ensure_ascii=False).encode


def is_lesson(path: PathLike) -> bool:
    return Path(path).suffix.lower() == EXTENSION


def load_lesson(path: PathLike) -> Lesson:
    """The lesson in the file at ``path``. An ``InputError`` names the scene at fault."""
    with reading(path) as text:
        document = parse_json(text)
        pairs = document.items() if isinstance(document, dict) else ()
        fields = unique((k.lower() if k.lower() in _KEYS else k, value) for k, value in pairs)
        take_version(fields, FORMAT, "lesson", VERSION)
        scenes, title = take(fields, "scenes", list), take(fields, "title", str, "")
        check_scene_count(len(scenes))
        return Lesson(title, tuple(_scene(*each) for each in enumerate(scenes, 1)), fields)


def save_lesson(lesson: Lesson, path: PathLike) -> None:
    """Write ``lesson`` to ``path``, unless it is too large to be read again."""
    checked_extension(path, "a lesson", [EXTENSION])
    head = {**lesson.extras, "format": FORMAT, "version": VERSION, "title": lesson.title}
    entries = "".join(f"  {_encode(key)}: {_encode(value)},\n" for key, value in head.items())
    scenes = ",\n".join(map(_format_scene, lesson.scenes))
    text = f'{{\n{entries}  "scenes": [\n{scenes}\n  ]\n}}\n'
    check_parts(text)
    if len(data := text.encode(errors="backslashreplace")) > MAX_BYTES:
        raise InputError(f"the lesson is larger than the limit of {MAX_BYTES >> 20} MB")
    write_atomically(path, data)


def _scene(number: int, values: Any) -> Scene:
    try:
        fields = known_keys(values, "scene", _SCENE_KEYS)
        draft = take(fields, "draft", dict, None)
        controls = take(fields, "controls", list, USUAL_CONTROLS)
        return Scene(
            experiment_from_fields(take(fields, "world", dict)),
            take(fields, "title", str, ""),
            take(fields, "caption", str, ""),
            take(fields, "view", dict, {}),
            tuple(dict.fromkeys(str(name).strip().lower() for name in controls)),
            None if draft is None else experiment_from_fields(draft),
        )
    except InputError as error:
        raise InputError(f"scene {number}: {error}") from None


def _format_scene(scene: Scene) -> str:
    plain: Fields = {key: getattr(scene, key) for key in ("title", "caption", "controls", "view")}
    texts = {key: _encode(value) for key, value in plain.items()}
    for key, experiment in (("world", scene.experiment), ("draft", scene.draft)):
        if experiment:
            texts[key] = format_experiment(experiment).rstrip().replace("\n", "\n      ")
    return "    {\n" + ",\n".join(f'      "{k}": {text}' for k, text in texts.items()) + "\n    }"
