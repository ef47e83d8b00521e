"""Episodes from a Minari dataset on disk. Minari is optional, and is imported only here."""

import json
from pathlib import Path
from typing import Any

import numpy as np

from irl_engine.experts.demonstrations import Demonstration, check_amount, find_faults
from irl_engine.experts.trajectories import NO_ACTION
from irl_engine.formats.action_numbering import from_frozen_lake, in_our_numbering
from irl_engine.formats.files import reading
from irl_engine.formats.state_numbering import Episodes, Notify, in_either_numbering
from irl_engine.support.arrays import Ints
from irl_engine.support.errors import InputError
from irl_engine.worlds.base import World

OUR_ENVIRONMENT = "IRLWorkbench-v0"


def is_dataset(path: Path) -> bool:
    return (_data_folder(path) / "metadata.json").is_file()


def load_dataset(path: Path, world: World, notify: Notify) -> Episodes:
    folder, mdp = _data_folder(path), world.mdp()
    environment = _environment(folder)
    logged = _logged(folder)

    def read(numbered: Ints, tell: Notify) -> Episodes:
        if any(not 0 <= states.min() <= states.max() < len(numbered) for states, _ in logged):
            raise InputError(f"{path} has states that this world lacks: it has {world.n_states:,}")
        episodes = tuple(
            Demonstration(
                np.column_stack([numbered[states], np.append(actions, NO_ACTION)]),
                folder.resolve().parent.name,
            )
            for states, actions in logged
        )
        if environment.startswith("FrozenLake"):
            episodes = tuple(map(from_frozen_lake, episodes))
        elif environment != OUR_ENVIRONMENT:
            episodes = in_our_numbering(episodes, world, mdp, True, tell)
        for number, fault in find_faults(world, mdp, episodes).items():
            raise InputError(f"{path}: episode {number}, step {fault.step}: {fault.cause}")
        return episodes

    if environment == OUR_ENVIRONMENT:
        return read(world.cells, notify)
    return in_either_numbering(world, read, notify)


def _data_folder(path: Path) -> Path:
    """From the dataset's folder, its data folder, or the main file in that."""
    if path.name == "main_data.hdf5":
        return path.parent
    return path / "data" if (path / "data").is_dir() else path


def _environment(folder: Path) -> str:
    """The name of the environment that was logged, once it is known to be a discrete one."""
    with reading(folder / "metadata.json") as text:
        try:
            metadata = json.loads(text)
            # Without these two, Minari would run the code that the dataset names.
            kinds = {json.loads(metadata[f"{k}_space"])["type"] for k in ("observation", "action")}
            episodes, steps = int(metadata["total_episodes"]), int(metadata["total_steps"])
            name = str(json.loads(metadata.get("env_spec") or "{}").get("id"))
        except (AttributeError, KeyError, TypeError, ValueError) as error:
            raise InputError(f"this is not a Minari dataset's metadata ({error!r})") from None
        if kinds != {"Discrete"}:
            raise InputError("the dataset's observations and actions must both be Discrete")
        if not episodes:
            raise InputError("the dataset has no episodes")
        check_amount(episodes, episodes + steps)
    return name


def _logged(folder: Path) -> list[Any]:
    try:
        from minari import MinariDataset

        return [
            (np.asarray(each.observations, np.intp), np.asarray(each.actions, np.intp))
            for each in MinariDataset(folder).iterate_episodes()
        ]
    except ImportError:
        raise InputError('Minari datasets need the minari extra: pip install ".[minari]"') from None
    except (AssertionError, KeyError, OSError, ValueError) as error:
        raise InputError(f"Minari cannot read {folder}: {error}") from None
