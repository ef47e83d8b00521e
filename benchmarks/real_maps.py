"""MovingAI maps, beside another checkout: ``python -m benchmarks.real_maps MAPS CHECKOUT``.

Each run is a fresh process, and uses only what the first release already had.
"""

import json
import os
import subprocess
import sys
import time
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np
from scipy.ndimage import label

import irl_engine as irl

SEED = 10_000
CASES = [
    *(("Berlin_1_256", "linear", *each) for each in product("T.", ("uniform", "sideways"))),
    ("Berlin_1_256", "maxent", "T", "uniform"),
    ("maze-128-128-2", "linear", "T", "uniform"),
    ("maze-128-128-2", "basis", "T", "uniform"),
    ("maze-128-128-2", "basis", ".", "sideways"),
]


def measure(path, method, tile, slip_model):
    """One goal, drawn from the largest connected part of the map."""
    world = irl.load_world(path)
    parts, _ = label(world.layout != ord("#"))
    goal = np.random.default_rng(SEED).choice(
        np.flatnonzero(parts == np.bincount(parts[parts > 0]).argmax())
    )
    layout, rewards = world.layout.copy(), np.zeros(world.shape)
    layout.flat[goal], rewards.flat[goal] = ord(tile), 1
    world = replace(world, layout=layout, rewards=rewards, gamma=0.95, slip_model=slip_model)
    experiment = irl.Experiment(world).with_settings(method=method)
    if method == "maxent":
        episodes = irl.sample_demonstrations(experiment, irl.Sampling(200))
        experiment = irl.with_demonstrations(experiment, episodes)
    began = time.process_time()
    scores = irl.run(experiment).scores
    return time.process_time() - began, scores.agreement, scores.return_lost


def in_checkout(checkout, *case):
    environment = os.environ | {"PYTHONPATH": str(checkout), "OPENBLAS_NUM_THREADS": "1"}
    command = [sys.executable, __file__, "--one", *map(str, case)]
    return json.loads(subprocess.check_output(command, env=environment))


def main(maps, other):
    print("| map | method | goal, slip | ours | theirs | ratio | agreement | return lost |")
    print("|---" * 8 + "|")
    for name, method, tile, slip_model in CASES:
        case = Path(maps) / f"{name}.map", method, tile, slip_model
        ours, theirs = (in_checkout(each, *case) for each in (Path(__file__).parents[1], other))
        goal = "terminal" if tile == "T" else "non-terminal"
        print(
            f"| {name} | {method} | {goal}, {slip_model} | {ours[0]:.2g} s | {theirs[0]:.3g} s "
            f"| {theirs[0] / ours[0]:.1f}× | {ours[1]:.3f} ({theirs[1]:.3f}) "
            f"| {ours[2]:.1g} ({theirs[2]:.1g}) |",
            flush=True,
        )


if __name__ == "__main__":
    if sys.argv[1:2] == ["--one"]:
        print(json.dumps(measure(*sys.argv[2:])))
    elif len(sys.argv) == 3:
        main(*sys.argv[1:])
    else:
        sys.exit(__doc__)
