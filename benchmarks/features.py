"""Seconds for each feature, from 5×5 up: ``python -m benchmarks.features [WORLD ...]``."""

import argparse
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from threadpoolctl import threadpool_limits

import irl_engine as irl
from benchmarks.speed import timed
from irl_engine.methods import METHODS
from irl_engine.worlds.base import Tile
from irl_gui.maps.figure import save_figure


def _with_goal(world: irl.GridWorld, tile: Tile) -> irl.Experiment:
    layout, rewards = world.layout.copy(), world.rewards.copy()
    goal = tuple(world.cells[world.n_states * 3 // 7])
    layout[goal], rewards[goal] = tile, 1
    return irl.Experiment(replace(world, layout=layout, rewards=rewards))


def _features(world: irl.GridWorld, folder: Path) -> Iterator[tuple[str, Callable[[], object]]]:
    plain, ending = _with_goal(world, Tile.FLOOR), _with_goal(world, Tile.TERMINAL)
    yield "Algorithm 1, a non-terminal goal", partial(irl.run, plain)
    for name, method in METHODS.items():
        yield (
            f"{method.title}, a terminal goal",
            partial(irl.run, ending.with_settings(method=name)),
        )
    outcome, file = irl.run(plain.with_settings(lam=1e6)), folder / "a.json"
    yield "sample 1,000 episodes", partial(irl.sample_demonstrations, plain, irl.Sampling(1000))
    yield "save", partial(irl.save_experiment, plain, file)
    yield "open", partial(irl.load_experiment, file)
    for name in ("a.csv", "a.npz"):
        yield f"export {name[2:].upper()}", partial(irl.export_numbers, outcome, folder / name)
    for name in ("a.png", "a.svg", "a.pdf"):
        yield f"export {name[2:].upper()}", partial(save_figure, outcome, folder / name)
    command = [sys.executable, "-m", "irl_engine", "solve", file]
    yield "`irl-engine solve`, from start to exit", partial(subprocess.check_output, command)


def _seconds(work: Callable[[], object]) -> str:
    try:
        return f"{timed(work)[0]:.2g}"
    except irl.InputError:
        return "refused"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("worlds", nargs="*", help="by default, open grids")
    worlds = {Path(name).stem: irl.load_world(name) for name in parser.parse_args().worlds}
    worlds = worlds or {f"{n}×{n}": irl.GridWorld.blank(n, n) for n in (5, 20, 64, 256, 512)}
    table: dict[str, list[str]] = {}
    with tempfile.TemporaryDirectory() as folder, threadpool_limits(1):
        for world in worlds.values():
            for name, work in _features(world, Path(folder)):
                table.setdefault(name, []).append(_seconds(work))
                print(world.shape, name, table[name][-1], file=sys.stderr)
    print(f"| seconds | {' | '.join(worlds)} |\n" + "|---" * (len(worlds) + 1) + "|")
    for name, cells in table.items():
        print(f"| {name} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
