"""Opening a world by its extension or an example by its name, and saving."""

from pathlib import Path

from irl_engine.experiments.experiment import Experiment
from irl_engine.formats.files import PathLike, checked_extension, reading, write_atomically
from irl_engine.formats.floor_plan import IMAGE_EXTENSIONS
from irl_engine.formats.grid_table import parse_grid_table
from irl_engine.formats.json_fields import reopenable
from irl_engine.formats.text_maps import parse_moving_ai, parse_text_map
from irl_engine.formats.world_file import format_experiment, parse_experiment
from irl_engine.support.bundled import example_files
from irl_engine.support.errors import InputError
from irl_engine.worlds.base import World

_IMPORTERS = {".txt": parse_text_map, ".map": parse_moving_ai, ".csv": parse_grid_table}
EXTENSIONS = (".json", *_IMPORTERS)


def load_experiment(source: PathLike) -> Experiment:
    """The experiment in ``source``: a .json, .txt, .map or .csv file, or an example's name."""
    path, examples = Path(source), example_files()
    if not path.suffix and not path.is_file():
        if str(source) not in examples:
            raise InputError(f"{source} is neither a file nor an example: {', '.join(examples)}")
        path = examples[str(source)]
    if path.suffix.lower() in IMAGE_EXTENSIONS:
        raise InputError(f"{path} is a picture: bring it in as a floor plan, with its extent")
    extension = checked_extension(path, "a world", EXTENSIONS)
    with reading(path) as text:
        if extension == ".json":
            return parse_experiment(text)
        return Experiment(_IMPORTERS[extension](text, path.stem))


def load_world(source: PathLike) -> World:
    """Only the world of ``source``, which is as in ``load_experiment``."""
    return load_experiment(source).world


def save_experiment(experiment: Experiment, path: PathLike) -> None:
    """Write ``experiment`` to the .json file ``path``. A failure leaves the old file whole."""
    checked_extension(path, "a saved world", [".json"])
    write_atomically(path, reopenable(format_experiment(experiment)))


def save_world(world: World, path: PathLike) -> None:
    """Write ``world`` to the .json file ``path``, with the default expert and method."""
    save_experiment(Experiment(world), path)
